package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/check/diff"
	"github.com/toolbind/toolbind/internal/check/gitfs"
	"github.com/toolbind/toolbind/internal/check/report"
	"github.com/toolbind/toolbind/internal/check/usage"
	"github.com/toolbind/toolbind/internal/core/diag"
)

func diffCommand() *cobra.Command {
	var (
		c        checking
		patterns []string
	)
	cmd := &cobra.Command{
		Use:   "diff OLD [NEW]",
		Short: "Say what a change to a catalog breaks",
		Long: `Report each change as breaking the Go build, breaking calls, changing what the model reads, or safe.
A breaking change gives exit code 1.

OLD and NEW are each a file, a folder, a git revision, or REVISION:PATH. A revision stands for the other
side's path or, if there is none, for all the catalogs of toolbind.yaml. NEW is then the working tree by default.
The config's selection, changes and hooks apply to the catalogs that it lists.`,
		Example: "  toolbind diff old.json new.json\n  toolbind diff HEAD schemas/github.json\n  toolbind diff origin/main --packages ./...",
		Args:    cobra.RangeArgs(1, 2),
		RunE: interruptible(func(cmd *cobra.Command, args []string) error {
			cfg, err := c.config(cmd)
			if err != nil {
				return err
			}
			old, next, err := sides(cmd, args, cfg)
			if err != nil {
				return err
			}
			changes, diags := diff.Sides(cfg, old, next)
			if err := c.refuse(cmd, diags); err != nil {
				return err
			}
			report.Waive(cfg.Waivers, changes)
			if patterns != nil {
				if err := usage.Annotate(cmd.Context(), patterns, changes); err != nil {
					return err
				}
			}
			return printReport(cmd, c.format, report.Report{Findings: changes, Summary: diff.Summary(changes)}, diag.Error)
		}),
	}
	c.addFlags(cmd)
	cmd.Flags().StringSliceVarP(&patterns, "packages", "p", nil, "name the call sites and hooks that are affected in these Go `packages`")
	return cmd
}

func sides(cmd *cobra.Command, args []string, cfg *config.Config) (old, next diff.Side, err error) {
	next.FS = generator.Disk
	old, err = side(cmd, args[0])
	if len(args) == 1 && err == nil && old.Revision == "" {
		return old, next, usagef("give OLD and NEW, or a git revision")
	}
	if len(args) == 2 && err == nil {
		next, err = side(cmd, args[1])
	}
	if err == nil && old.Path == "" && next.Path == "" && cfg.Out == "" {
		err = usageError{noConfig(config.FileName, "say which catalog to compare: toolbind diff "+args[0]+" FILE")}
	}
	return old, next, err
}

// side reads an argument as a path if there is such a file, and else as git would.
func side(cmd *cobra.Command, arg string) (diff.Side, error) {
	if _, err := os.Stat(arg); err == nil {
		return diff.Side{FS: generator.Disk, Path: filepath.ToSlash(arg)}, nil
	}
	revision, name, _ := strings.Cut(arg, ":")
	fsys, err := gitfs.Revision(cmd.Context(), revision)
	if err != nil {
		return diff.Side{}, fmt.Errorf("%s is neither a file nor a git revision: %w", arg, err)
	}
	if name != "" {
		name = path.Clean(name)
	}
	return diff.Side{FS: fsys, Path: name, Revision: revision}, nil
}
