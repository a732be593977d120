// Command toolbind turns catalogs of AI tools into typed Go. Run toolbind --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/toolbind/toolbind/internal/check/govet"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/vet"
)

// The exit codes.
const (
	exitDone     = 0
	exitFindings = 1
	exitUsage    = 2
)

func main() {
	govet.ServeIfCalled(vet.Analyzer)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// errFindings ends a command that has already printed why.
var errFindings = errors.New("findings")

// usageError is a wrong use of flags or arguments that cobra cannot see.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "toolbind",
		Short: "Turn catalogs of AI tools into typed Go",
		Long: `toolbind turns catalogs of AI tools (Composio, MCP, OpenAI, Anthropic, Gemini) into typed Go.

Exit codes: 0 done, 1 findings or bad input, 2 wrong usage.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(initCommand(), pullCommand(), generateCommand(), checkCommand(), showCommand(), callCommand(), learnCommand(),
		searchCommand(), vetCommand(), diffCommand(), lintCommand(), logoutCommand())
	return root
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	started := false // cobra's own errors come before this
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	root.SetArgs(append([]string{}, args...))
	root.SetOut(stdout)
	root.SetErr(stderr)
	if len(args) == 0 {
		root.SetOut(stderr)
		_ = root.ExecuteContext(ctx) // prints the help
		return exitUsage
	}
	cmd, err := root.ExecuteContextC(ctx)
	_, wrongUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errFindings):
		return exitFindings
	case wrongUsage || !started:
		fmt.Fprintf(stderr, "toolbind: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitUsage
	}
	fmt.Fprintln(stderr, "toolbind:", diag.Printable(err.Error()))
	return exitFindings
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// printDiagnostics gives errFindings if one of them is an error.
func printDiagnostics(cmd *cobra.Command, diags diag.List) error {
	for _, d := range diags {
		cmd.PrintErrln(d)
	}
	if diags.HasErrors() {
		return errFindings
	}
	return nil
}
