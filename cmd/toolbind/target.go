package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/diag"
)

// target is what generate and check work on: a config file, or catalogs with an output folder.
type target struct {
	config, out string
	accept      []string
}

func (t *target) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&t.config, "config", "c", config.FileName, "the config `file`")
	cmd.Flags().StringVarP(&t.out, "out", "o", "", "the output `folder`, for catalogs given as arguments")
	cmd.MarkFlagsMutuallyExclusive("config", "out")
}

func (t *target) checkUsage(files []string) error {
	switch {
	case t.out != "" && len(files) == 0:
		return usagef("--out needs at least one catalog file or folder")
	case t.out == "" && len(files) > 0:
		return usagef("catalogs given as arguments need --out DIR")
	case t.out == "":
		if _, err := os.Stat(t.config); errors.Is(err, fs.ErrNotExist) {
			return noConfig(t.config, "run toolbind init, or give --out DIR FILE...")
		}
	}
	return nil
}

func (t *target) load(fsys fs.FS, files []string) (*config.Config, diag.List) {
	if t.out == "" {
		return config.Load(fsys, t.config)
	}
	cfg := &config.Config{Version: 1, Out: filepath.ToSlash(t.out)}
	for _, file := range files {
		cfg.Catalogs = append(cfg.Catalogs, filepath.ToSlash(file))
	}
	return cfg, nil
}
