package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolbind/toolbind/generator"
)

func checkCommand() *cobra.Command {
	var t target
	cmd := &cobra.Command{
		Use:     "check [--out DIR FILE...]",
		Short:   "Fail where generated files are stale, missing or left over",
		Long:    "Generate in memory, and fail where the files on disk are stale, missing or left over. Nothing in the project is written.",
		Example: "  toolbind check",
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := t.checkUsage(files); err != nil {
				return err
			}
			run := t.run(files, (*generator.Output).Check)
			if err := printDiagnostics(cmd, run.Diagnostics); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %s; up to date\n", run.Out, run.Summary)
			return nil
		},
	}
	t.addFlags(cmd)
	return cmd
}
