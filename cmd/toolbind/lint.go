package main

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/check/lint"
	"github.com/toolbind/toolbind/internal/check/report"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/rules"
	"github.com/toolbind/toolbind/internal/gen/adapter"
	"github.com/toolbind/toolbind/internal/gen/naming"
	"github.com/toolbind/toolbind/internal/gen/output"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
	"github.com/toolbind/toolbind/templates"
)

func lintCommand() *cobra.Command {
	var (
		c             checking
		names         []string
		top           uint
		strict, quiet bool
	)
	cmd := &cobra.Command{
		Use:   "lint [FILE...]",
		Short: "Report what is wrong with catalogs, and what each provider makes of them",
		Long: `Report broken defaults, examples and references, missing descriptions and invisible characters; what
each provider gets aliased, demoted or non-strict; and the size of each definition, the largest first.

It reads the catalogs given, or those of toolbind.yaml with its changes. An error gives exit code 1. A warning
does so only with --strict, since the text of someone else's catalog is not yours to correct.`,
		Example: "  toolbind lint\n  toolbind lint --strict schemas/ours.json\n  toolbind lint --provider openai-strict --top 10 schemas/github.json",
		RunE: interruptible(func(cmd *cobra.Command, files []string) error {
			cfg, err := c.config(cmd)
			if err != nil {
				return err
			}
			locked, diags := output.NewLock(), diag.List(nil)
			switch {
			case len(files) > 0:
				cfg = &config.Config{Waivers: cfg.Waivers}
				for _, file := range files {
					cfg.Catalogs = append(cfg.Catalogs, filepath.ToSlash(file))
				}
			case cfg.Out == "":
				return usageError{noConfig(c.configFile, "give the catalogs to lint")}
			default:
				locked = output.ReadLock(generator.Disk, path.Join(cfg.Out, output.LockName), &diags)
			}
			providers, err := providersToLint(names, cfg, &diags)
			if err != nil {
				return usageError{err}
			}
			toolkits := toolkit.Load(cfg, generator.Disk, &diags)
			naming.Assign(toolkits, locked, &diags)
			if err := c.refuse(cmd, diags); err != nil {
				return err
			}
			r := lint.Run(toolkits, diags.Sorted(), providers, cfg.ProviderSettings)
			report.Waive(cfg.Waivers, r.Findings)
			r.Summary = report.Count(len(r.Sizes), "tool") + ": " + report.Tally(r.Findings)
			if cmd.Flags().Changed("top") && top < uint(len(r.Sizes)) {
				r.Sizes = r.Sizes[:top]
			}
			failing := []diag.Severity{diag.Error}
			if strict {
				failing = append(failing, diag.Warning)
			}
			if quiet {
				r.Findings = slices.DeleteFunc(r.Findings, func(f report.Finding) bool { return !f.Fails(failing...) })
			}
			return printReport(cmd, c.format, r, failing...)
		}),
	}
	c.addFlags(cmd)
	cmd.Flags().StringSliceVarP(&names, "provider", "p", nil, "the providers' `names`, if not the config's or else all: "+strings.Join(rules.Names(), ", "))
	cmd.Flags().UintVar(&top, "top", 0, "list only the `N` largest definitions")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too, as for a catalog of your own")
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "print only the findings that fail, and count the others")
	return cmd
}

// providersToLint gives the rules with those names, or else those that the config's adapters follow, or else every vendor's.
func providersToLint(names []string, cfg *config.Config, diags *diag.List) ([]*rules.Rules, error) {
	if len(names) == 0 {
		if _, configured := adapter.Render(cfg, generator.Disk, templates.Adapters, diags); len(configured) > 0 {
			return configured, nil
		}
		names = slices.DeleteFunc(rules.Names(), func(name string) bool { return name == rules.Portable })
	}
	var providers []*rules.Rules
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		r, err := rules.Lookup(name)
		if err != nil {
			return nil, err
		}
		providers = append(providers, r)
	}
	return providers, nil
}
