// Package generator is what the toolbind command does, as a library: a config and
// a file system in, files and diagnostics out.
package generator

import (
	"io/fs"
	"path"
	"slices"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/parallel"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/gen/adapter"
	"github.com/toolbind/toolbind/internal/gen/backend"
	"github.com/toolbind/toolbind/internal/gen/emit"
	"github.com/toolbind/toolbind/internal/gen/guard"
	"github.com/toolbind/toolbind/internal/gen/naming"
	"github.com/toolbind/toolbind/internal/gen/output"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
	"github.com/toolbind/toolbind/internal/run/codec"
	"github.com/toolbind/toolbind/templates"
)

type (
	// Diagnostic is one finding. It has File, Line, Column, Severity, Rule, Message,
	// Tool and Fix, and its String is "file:line:col: severity: message [rule]".
	Diagnostic = diag.Diagnostic
	// Diagnostics is a list of findings, with the method HasErrors.
	Diagnostics = diag.List
	// File is a generated file: its Path under the output folder, and its Data.
	File = output.File
)

// Output is what a config generates.
type Output struct {
	// Files has the lock file first.
	Files           []File
	Toolkits, Tools int
}

// Generate reads the catalogs and the lock file from fsys. It writes nothing and
// never uses the network. The output is nil if the diagnostics hold an error.
func Generate(cfg *config.Config, fsys fs.FS) (*Output, Diagnostics) {
	var diags diag.List
	toolkits := toolkit.Load(cfg, fsys, &diags)
	dropLearnedTrees(toolkits)
	suggestPull(cfg, diags)
	oldLock := output.ReadLock(fsys, path.Join(cfg.Out, output.LockName), &diags)
	newLock := naming.Assign(toolkits, oldLock, &diags)
	guard.Recover(oldLock, cfg, fsys)
	guard.Enforce(toolkits, oldLock, newLock, cfg.Accept, &diags)
	adapters, rules := adapter.Render(cfg, fsys, templates.Adapters, &diags)
	backends, err := backend.Files(backend.PackageName(toolkits, fsys, cfg.Out), toolkits, publicSources(cfg, &diags), templates.Render)
	if err != nil && !diags.HasErrors() {
		diags.Errorf(diag.Position{}, "internal", "%v", err)
	}
	if diags.HasErrors() {
		return nil, diags.Sorted()
	}
	out, err := render(toolkits, newLock, emit.Providers{Rules: rules, Compact: cfg.Compact, Checker: codec.Checker}, append(adapters, backends...))
	if err != nil {
		diags.Errorf(diag.Position{}, "internal", "%v", err)
	}
	return out, diags.Sorted()
}

// dropLearnedTrees frees the parsed files of learned schemas, which are large, and from here on give only positions.
func dropLearnedTrees(toolkits []*toolkit.Toolkit) {
	for _, kit := range toolkits {
		for _, t := range kit.Tools {
			if t.Learned != nil {
				t.Learned.Root = nil
			}
		}
	}
}

func render(toolkits []*toolkit.Toolkit, lock *output.Lock, providers emit.Providers, adapters []File) (*Output, error) {
	jobs := []func() ([]File, error){func() ([]File, error) {
		locked, err := lock.Bytes()
		return []File{{Path: output.LockName, Data: locked}}, err
	}}
	out := &Output{Toolkits: len(toolkits)}
	for _, kit := range toolkits {
		jobs = append(jobs, func() ([]File, error) { return emit.Toolkit(kit, providers, templates.Render) })
		out.Tools += len(kit.Tools)
	}
	files, err := parallel.Try(jobs, func(job func() ([]File, error)) ([]File, error) { return job() })
	if err != nil {
		return nil, err
	}
	out.Files = append(slices.Concat(files...), adapters...)
	return out, nil
}

// Disk is the operating system's files, from the working directory. Unlike
// os.DirFS it opens absolute paths and those with "..", as configs have them.
var Disk = source.Disk
