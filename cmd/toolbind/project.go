package main

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

// project is a config with its tools, for the commands that work on single tools.
type project struct {
	config   *config.Config
	toolkits []*toolkit.Toolkit
}

func isMissing(name string) bool {
	_, err := os.Stat(name)
	return errors.Is(err, fs.ErrNotExist)
}

// loadProject prints errors only. Warnings about a catalog are for generate and lint to give.
func loadProject(cmd *cobra.Command, configFile string, changes ...func(*config.Config)) (*project, error) {
	if isMissing(configFile) {
		return nil, noConfig(configFile, "run toolbind init")
	}
	p, diags := readProject(configFile, changes...)
	return p, printDiagnostics(cmd, errorsOf(diags).Sorted())
}

func errorsOf(diags diag.List) diag.List {
	return slices.DeleteFunc(diags, func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
}

// withoutFields drops the changes to results' fields. They may name a field that is yet to be learned, and must not stand in the way of that.
func withoutFields(cfg *config.Config) {
	for _, kit := range cfg.Toolkits {
		for selector, tool := range kit.Tools {
			tool.Fields = nil
			kit.Tools[selector] = tool
		}
	}
}

func readProject(configFile string, changes ...func(*config.Config)) (*project, diag.List) {
	cfg, diags := config.Load(generator.Disk, configFile)
	if cfg == nil {
		return new(project), diags
	}
	for _, change := range changes {
		change(cfg)
	}
	toolkits := toolkit.Load(cfg, generator.Disk, &diags)
	return &project{cfg, toolkits}, diags
}

// completeTools offers the names of the config's tools to a shell.
func completeTools(configFile *string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		p, _ := readProject(*configFile) // a shell has no place for errors
		toolkitsWith := map[string]int{}
		for _, kit := range p.toolkits {
			for _, t := range kit.Tools {
				toolkitsWith[t.Slug]++
			}
		}
		var names []cobra.Completion
		for _, kit := range p.toolkits {
			for _, t := range kit.Tools {
				name := t.Slug
				if toolkitsWith[name] > 1 || strings.HasPrefix(typed, kit.Name+"/") {
					name = kit.Name + "/" + name
				}
				names = appendCompletion(names, typed, name, t.Description)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// appendCompletion leaves out a name that a shell would read as more than text. Its script runs what is offered through eval.
func appendCompletion(list []cobra.Completion, typed, name, description string) []cobra.Completion {
	isSpecial := func(r rune) bool { return diag.IsHidden(r) || strings.ContainsRune(" $`\"'\\;&|<>()*?[]{}!~#", r) }
	if !strings.HasPrefix(name, typed) || strings.ContainsFunc(name, isSpecial) {
		return list
	}
	summary, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
	summary, _, _ = strings.Cut(summary, ". ")
	summary = strings.Map(func(r rune) rune {
		if r != ' ' && isSpecial(r) {
			return -1
		}
		return r
	}, summary)
	return append(list, cobra.CompletionWithDesc(name, summary))
}
