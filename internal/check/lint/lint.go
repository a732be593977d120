// Package lint finds what is wrong with a catalog's tools, and what each provider makes of them.
package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/check/report"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/parallel"
	"github.com/toolbind/toolbind/internal/core/rank"
	"github.com/toolbind/toolbind/internal/core/rules"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
	"github.com/toolbind/toolbind/internal/run/codec"
)

const (
	ruleInvisible   = "invisible-characters"
	ruleDefault     = "invalid-default"
	ruleExample     = "invalid-example"
	ruleDescription = "missing-description"
	ruleAlias       = "provider-alias"
	ruleDemoted     = "provider-demoted"
	ruleNonStrict   = "provider-non-strict"
)

// Run gives the findings in the order of the files, with the loader's warnings among them, and the sizes from the largest down.
func Run(toolkits []*toolkit.Toolkit, warnings diag.List, providers []*rules.Rules, settings config.ProviderSettings) report.Report {
	var linters []*linter
	for _, kit := range toolkits {
		for _, t := range slices.Concat(kit.Tools, kit.Triggers) {
			linters = append(linters, &linter{kit: kit.Name, tool: t})
		}
	}
	tools := slices.DeleteFunc(slices.Clone(linters), func(l *linter) bool { return l.tool.Trigger })
	twins := make(chan []rank.Twin)
	go func() { twins <- findTwins(tools) }()
	parallel.Each(linters, func(_ int, l *linter) {
		l.content()
		if !l.tool.Trigger {
			l.definitions(providers, settings.Compact)
		}
	})
	r := report.Report{Findings: report.From(warnings)}
	noteTwins(tools, <-twins)
	for _, provider := range providers {
		r.Findings = append(r.Findings, names(tools, provider, settings.NameLimit)...)
	}
	for _, l := range linters {
		r.Findings = append(r.Findings, l.findings...)
	}
	for _, l := range tools {
		for _, size := range l.bytes {
			l.mostBytes = max(l.mostBytes, size)
		}
	}
	slices.SortStableFunc(tools, func(a, b *linter) int { return b.mostBytes - a.mostBytes })
	for _, l := range tools {
		r.Sizes = append(r.Sizes, report.Size{Toolkit: l.kit, Tool: l.tool.Slug, Bytes: l.bytes})
	}
	r.Findings = report.Sorted(r.Findings, func(a, b *report.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return r
}

// linter checks one tool.
type linter struct {
	kit       string
	tool      *toolkit.Tool
	findings  []report.Finding
	bytes     map[string]int // by provider
	mostBytes int
	notes     map[[3]string]int // the index of each provider's finding, by rule, path and message
}

func (l *linter) add(severity diag.Severity, rule string, offset int32, path, message string) *report.Finding {
	at := l.tool.PositionAt(path, offset)
	l.findings = append(l.findings, report.Finding{
		Diagnostic: diag.Diagnostic{Position: at, Severity: severity, Rule: rule, Tool: l.tool.Slug, Message: message},
		Toolkit:    l.kit, Path: path,
	})
	return &l.findings[len(l.findings)-1]
}

var noteRules = map[rules.NoteKind]string{rules.Aliased: ruleAlias, rules.Demoted: ruleDemoted, rules.NotStrict: ruleNonStrict}

// note tells once what several providers do alike.
func (l *linter) note(provider string, n rules.Note) {
	if n.Path != "" {
		n.Path = "input." + n.Path
	}
	key := [3]string{noteRules[n.Kind], n.Path, n.Message}
	i, known := l.notes[key]
	if !known {
		i, l.notes[key] = len(l.findings), len(l.findings)
		l.add(diag.Note, noteRules[n.Kind], n.Offset, n.Path, n.Message)
	}
	if f := &l.findings[i]; !slices.Contains(f.Providers, provider) {
		f.Providers = append(f.Providers, provider)
	}
}

func (l *linter) definitions(providers []*rules.Rules, compact bool) {
	lean := rules.NewTool(l.tool.Slug, l.tool.Description, l.tool.Shown(), compact, codec.Checker)
	l.bytes, l.notes = map[string]int{}, map[[3]string]int{}
	var text []byte
	for _, provider := range providers {
		d := provider.Define(lean)
		text = d.Wire().Append(text[:0])
		l.bytes[provider.Name] = len(text) - len(d.Name) // names adds the one that it has among the others
		for _, n := range d.Notes {
			if n.Kind != rules.Aliased || n.Path != "" {
				l.note(provider.Name, n)
			}
		}
	}
}

// names notes the tools that are aliased when all are sent together.
func names(tools []*linter, provider *rules.Rules, limit int) []report.Finding {
	identities := make([]rules.Identity, len(tools))
	for i, l := range tools {
		identities[i] = rules.Identity{Toolkit: l.kit, Slug: l.tool.Slug}
	}
	sent, err := provider.ToolNames(identities, limit)
	if err != nil {
		return []report.Finding{{Diagnostic: diag.Diagnostic{Severity: diag.Error, Rule: ruleAlias, Message: err.Error()}, Providers: []string{provider.Name}}}
	}
	for i, l := range tools {
		if l.bytes[provider.Name] += len(sent[i]); sent[i] != l.tool.Slug {
			l.note(provider.Name, rules.Note{Kind: rules.Aliased, Message: fmt.Sprintf("the tool is sent as %q", sent[i])})
		}
	}
	return nil
}
