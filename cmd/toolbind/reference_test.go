package main

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// flagCells gives the first two cells of a flag's row: its spellings with its argument, and its default.
func flagCells(f *pflag.Flag) string {
	spelling, standard := "--"+f.Name, ""
	if f.Shorthand != "" {
		spelling = "-" + f.Shorthand + ", " + spelling
	}
	if argument, _ := pflag.UnquoteUsage(f); argument != "" {
		spelling += " " + argument
	}
	if !slices.Contains([]string{"", "[]", "false", "0"}, f.DefValue) {
		standard = "`" + f.DefValue + "` "
	}
	return "| `" + spelling + "` | " + standard + "|"
}

func TestTheReferenceHasEveryCommandFlagAndExitCode(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/cli.md")
	require.NoError(t, err)
	sections := map[string]string{}
	for _, section := range regexp.MustCompile(`(?m)^##+ `).Split(string(page), -1) {
		if title, text, _ := strings.Cut(section, "\n"); strings.HasPrefix(title, "toolbind ") {
			sections[title] = text
		}
	}
	flagRow := regexp.MustCompile("(?m)^\\| `-[^|]*\\|[^|]*\\|")
	var compare func(*cobra.Command)
	compare = func(cmd *cobra.Command) {
		section, ok := sections[cmd.CommandPath()]
		assert.True(t, ok, "there is no section for %s", cmd.CommandPath())
		delete(sections, cmd.CommandPath())
		assert.Contains(t, section, "\n"+cmd.Parent().CommandPath()+" "+cmd.Use+"\n")
		var flags []string
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { flags = append(flags, flagCells(f)) })
		assert.ElementsMatch(t, flags, flagRow.FindAllString(section, -1), "list A is %s, and list B is the page", cmd.CommandPath())
		for _, sub := range cmd.Commands() {
			compare(sub)
		}
	}
	for _, cmd := range rootCommand().Commands() {
		compare(cmd)
	}
	assert.Empty(t, slices.Collect(maps.Keys(sections)), "these are no commands")

	codes := regexp.MustCompile(`(?m)^\| (\d+) \|`).FindAllString(string(page), -1)
	assert.Equal(t, fmt.Sprintf("| %d || %d || %d |", exitDone, exitFindings, exitUsage), strings.Join(codes, ""))
}
