package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/rules"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
	"github.com/toolbind/toolbind/internal/run/codec"
)

// showing holds the flags of toolbind show.
type showing struct {
	provider, tool, configFile string
	settings                   config.ProviderSettings
}

func showCommand() *cobra.Command {
	var s showing
	cmd := &cobra.Command{
		Use:   "show (TOOL | --provider NAME [FILE...])",
		Short: "Print a tool's parameters, or the definitions that a provider gets",
		Long: `Print one tool of toolbind.yaml for a person: its parameters and its result.

With --provider, print as a JSON array the definitions that a provider gets for the catalogs given, or for
those of toolbind.yaml with its changes. Every tool is printed as it would be sent alone. A limit on one
request only gives a warning.

With --tool, either form is for that one tool.`,
		Example: `  toolbind show GITHUB_CREATE_AN_ISSUE
  toolbind show --tool GITHUB_CREATE_AN_ISSUE schemas/github.json
  toolbind show --provider openai-strict schemas/github.json
  toolbind show --provider gemini --compact`,
		ValidArgsFunction: s.complete,
		RunE:              s.run,
	}
	cmd.Flags().StringVarP(&s.provider, "provider", "p", "", "the provider's `name`: "+strings.Join(rules.Names(), ", "))
	cmd.Flags().StringVarP(&s.tool, "tool", "t", "", "the one `tool` to print")
	cmd.Flags().StringVarP(&s.configFile, "config", "c", config.FileName, "the config `file`, where no catalog is given")
	cmd.Flags().BoolVar(&s.settings.Compact, "compact", false, "drop examples and boilerplate too")
	cmd.Flags().IntVar(&s.settings.NameLimit, "name-limit", 0, "the longest tool name, in `characters`, if below the provider's own")
	_ = cmd.RegisterFlagCompletionFunc("tool", completeTools(&s.configFile)) // the flag exists
	return cmd
}

func (s *showing) complete(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if s.provider == "" && s.tool == "" && len(args) == 0 {
		return completeTools(&s.configFile)(cmd, args, typed)
	}
	return nil, cobra.ShellCompDirectiveDefault
}

func (s *showing) run(cmd *cobra.Command, files []string) error {
	if s.provider == "" {
		return s.describe(cmd, files)
	}
	r, err := rules.Lookup(s.provider)
	if err != nil {
		return usageError{err}
	}
	if s.settings.NameLimit != 0 && s.settings.NameLimit < rules.ShortestNameLimit {
		return usagef("--name-limit must be at least %d", rules.ShortestNameLimit)
	}
	p, err := s.load(cmd, files)
	if err != nil {
		return err
	}
	if s.tool != "" {
		kit, tool, err := toolkit.Find(p.toolkits, s.tool)
		if err != nil {
			return err
		}
		p.toolkits = []*toolkit.Toolkit{{Name: kit.Name, Tools: []*toolkit.Tool{tool}}}
	}
	settings := p.config.ProviderSettings
	settings.Compact = settings.Compact || s.settings.Compact
	settings.NameLimit = cmp.Or(s.settings.NameLimit, settings.NameLimit)
	return show(cmd, r, p.toolkits, settings)
}

func (s *showing) describe(cmd *cobra.Command, args []string) error {
	name, files := s.tool, args
	if name == "" && len(args) == 1 && !isCatalogName(args[0]) {
		name, files = args[0], nil
	}
	if name == "" {
		return usagef(`give a tool, or the flag "provider"`)
	}
	p, err := s.load(cmd, files)
	if err != nil {
		return err
	}
	kit, tool, err := toolkit.Find(p.toolkits, name)
	if err != nil {
		return err
	}
	return describe(cmd.OutOrStdout(), kit, tool)
}

func isCatalogName(arg string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(arg)))
}

// load reads the catalogs given, or else the config's. It prints the warnings about them, unless one tool is asked for.
func (s *showing) load(cmd *cobra.Command, files []string) (*project, error) {
	if len(files) == 0 && isMissing(s.configFile) {
		return nil, noConfig(s.configFile, "run toolbind init, or give a catalog")
	}
	var (
		p     *project
		diags diag.List
	)
	switch {
	case len(files) == 0:
		p, diags = readProject(s.configFile)
	case cmd.Flags().Changed("config"):
		return nil, usagef("give either --config or catalogs, not both")
	default:
		p = &project{config: new(config.Config)}
		for _, file := range files {
			p.config.Catalogs = append(p.config.Catalogs, filepath.ToSlash(file))
		}
		p.toolkits = toolkit.Load(p.config, generator.Disk, &diags)
	}
	if s.provider == "" || s.tool != "" {
		diags = errorsOf(diags)
	}
	return p, printDiagnostics(cmd, diags.Sorted())
}

func show(cmd *cobra.Command, r *rules.Rules, toolkits []*toolkit.Toolkit, settings config.ProviderSettings) error {
	var (
		tools       []rules.Identity
		definitions []*rules.Definition
	)
	for _, kit := range toolkits {
		for _, t := range kit.Tools {
			tools = append(tools, rules.Identity{Toolkit: kit.Name, Slug: t.Slug})
			definitions = append(definitions, r.Define(rules.NewTool(t.Slug, t.Description, t.Shown(), settings.Compact, codec.Checker)))
		}
	}
	names, err := r.ToolNames(tools, settings.NameLimit)
	if err != nil {
		return err
	}
	list, budget, overBudget := jsontree.NewArray(), r.Budget(), 0
	for i, d := range definitions {
		d.Name = names[i]
		list.Items = append(list.Items, d.Wire())
		if !budget.Spend(d.Cost) {
			overBudget++
		}
	}
	var warnings diag.List
	if limit := cmp.Or(settings.ToolLimit, r.ToolLimit); limit > 0 && len(tools) > limit {
		warnings.Warnf(diag.Position{}, "request-limit", "%s takes %d tools in one request, and these are %d; give each request fewer", r.Name, limit, len(tools))
	}
	if overBudget > 0 {
		warnings.Warnf(diag.Position{}, "request-limit", "%s allows %s in one request; with all these tools, %d more would be sent non-strict",
			r.Name, r.Budget(), overBudget)
	}
	if _, err := cmd.OutOrStdout().Write(list.Indented()); err != nil {
		return fmt.Errorf("cannot print the definitions: %w", err)
	}
	return printDiagnostics(cmd, warnings)
}
