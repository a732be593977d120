package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/toolbind/toolbind/generator"
)

func initCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "init [FILE...]",
		Short: "Write a starter config and a go:generate line",
		Long: `Write toolbind.yaml, and generate.go with a go:generate line, in this folder.

The config lists the catalogs given, or else those in the schemas folder, or else a sample that
is written there. No file is overwritten.`,
		Example: "  toolbind init\n  toolbind init schemas/github.json",
		RunE: func(cmd *cobra.Command, catalogs []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			files, err := generator.Starter(generator.Disk, filepath.ToSlash(dir), out, catalogs)
			if err != nil {
				return err
			}
			for _, f := range files {
				if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
					return err
				}
				if err := os.WriteFile(f.Path, f.Data, 0o666); err != nil {
					return err
				}
				fmt.Fprintln(cmd.OutOrStdout(), "wrote", f.Path)
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Next, run: go generate ./...")
			return nil
		},
	}
	cmd.Flags().StringVarP(&out, "out", "o", "internal/tools", "the output `folder`")
	return cmd
}
