package diff

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/check/report"
	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/gen/output"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

// Side is where one version of some catalogs lies.
type Side struct {
	FS fs.FS
	// Path is a file or folder. If it is empty, it is the other side's, or else all that the config lists.
	Path string
	// Revision is the name of FS, if that is a git revision. A catalog that it lacks is then an empty one.
	Revision string
}

// Sides reads two versions and gives their changes, or the errors that kept it from reading them.
// Where the new path is that of one of the config's toolkits, the config applies to both.
func Sides(cfg *config.Config, old, next Side) ([]report.Finding, diag.List) {
	old.Path, next.Path = cmp.Or(old.Path, next.Path), cmp.Or(next.Path, old.Path)
	old, next = forCatalog(old, next)
	old, next = shareLearned(old, next)
	oldCfg, nextCfg := cfg, cfg
	if next.Path != "" {
		oldCfg, nextCfg = only(cfg, next.Path, old.Path), only(cfg, next.Path, next.Path)
	}
	var oldDiags, nextDiags diag.List
	var changes []report.Finding
	locked := output.NewLock()
	if cfg.Out != "" {
		locked = output.ReadLock(next.FS, path.Join(cfg.Out, output.LockName), &nextDiags)
	}
	var readingOld sync.WaitGroup
	if next.Path != "" && len(nextCfg.Toolkits) == 0 {
		var before []*catalog.Tool
		if !old.lacks(old.Path) || next.lacks(next.Path) {
			readingOld.Go(func() { before = toolkit.ReadCatalog(old.FS, old.Path, &oldDiags) })
		}
		after := toolkit.ReadCatalog(next.FS, next.Path, &nextDiags)
		readingOld.Wait()
		changes = catalogs(before, after, locked)
	} else {
		var before []*toolkit.Toolkit
		readingOld.Go(func() { before = toolkit.Load(old.present(oldCfg), old.FS, &oldDiags) })
		after := toolkit.Load(nextCfg, next.FS, &nextDiags)
		readingOld.Wait()
		changes = toolkits(before, after, locked, locked)
		// The config is written for one side. That it no longer suits the new one is a change like any other.
		for _, d := range nextDiags {
			if d.Rule == "config" && d.Severity == diag.Error {
				changes = slices.Insert(changes, 0, report.Finding{Diagnostic: d, Impact: report.BreaksBuild})
			}
		}
	}
	if errs := slices.Concat(old.unread(oldDiags), next.unread(nextDiags)); errs != nil {
		return nil, errs
	}
	return changes, nil
}

// only gives the config with just the toolkits whose catalog is listed, which then read from name.
func only(cfg *config.Config, listed, name string) *config.Config {
	c := *cfg
	c.Catalogs, c.Toolkits = nil, map[string]config.Toolkit{}
	wanted, _ := filepath.Abs(listed)
	for key, kit := range cfg.Toolkits {
		if have, _ := filepath.Abs(kit.Schema); have == wanted {
			kit.Schema = name
			c.Toolkits[key] = kit
		}
	}
	return &c
}

func (s Side) lacks(name string) bool {
	if s.Revision == "" {
		return false
	}
	_, err := fs.Stat(s.FS, name)
	return errors.Is(err, fs.ErrNotExist)
}

// present gives the config without the catalogs that the side lacks.
func (s Side) present(cfg *config.Config) *config.Config {
	c := *cfg
	c.Catalogs, c.Toolkits = slices.DeleteFunc(slices.Clone(c.Catalogs), s.lacks), maps.Clone(c.Toolkits)
	maps.DeleteFunc(c.Toolkits, func(_ string, kit config.Toolkit) bool { return s.lacks(kit.Schema) })
	return &c
}

// unread gives the errors that mean a file was not read.
func (s Side) unread(diags diag.List) (errs diag.List) {
	for _, d := range diags {
		if d.Severity == diag.Error && d.Rule != "config" {
			d.File = strings.TrimPrefix(s.Revision+":"+d.File, ":")
			errs = append(errs, d)
		}
	}
	return errs
}
