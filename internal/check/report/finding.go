// Package report prints findings: for people, as JSON, and as GitHub annotations.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/schema"
)

// Finding is a diagnostic with what the checks add to it.
type Finding struct {
	diag.Diagnostic
	Toolkit string `json:"toolkit,omitzero"`
	// Path leads to a value from the root of a tool's schema, as in input.labels[].
	Path      string   `json:"path,omitzero"`
	Providers []string `json:"providers,omitzero"`
	Impact    Impact   `json:"impact,omitzero"`
	// Old and New are a text that changed.
	Old string `json:"old,omitzero"`
	New string `json:"new,omitzero"`
	// Uses are the places in the user's code that a change touches.
	Uses []Use `json:"uses,omitzero"`
	// Waived is the reason that the config gives for accepting the finding.
	Waived string `json:"waived,omitzero"`
}

// Use is a place in Go code.
type Use struct {
	diag.Position
	What string `json:"what"`
}

// Impact is what a change to a catalog does to its users.
type Impact string

// The impacts.
const (
	BreaksBuild Impact = "breaks-build"
	BreaksCalls Impact = "breaks-calls"
	ModelReads  Impact = "model-reads"
	Safe        Impact = "safe"
)

// Severity is Error for a breaking change.
func (i Impact) Severity() diag.Severity {
	switch i {
	case BreaksBuild, BreaksCalls:
		return diag.Error
	case ModelReads:
		return diag.Warning
	}
	return diag.Note
}

// From gives diagnostics as findings.
func From(diags diag.List) []Finding {
	findings := make([]Finding, len(diags))
	for i, d := range diags {
		findings[i].Diagnostic = d
	}
	return findings
}

// Fails reports whether the finding has one of the severities, and is not waived.
func (f Finding) Fails(severities ...diag.Severity) bool {
	return f.Waived == "" && slices.Contains(severities, f.Severity)
}

// Has reports whether a finding that is not waived has one of the severities.
func Has(findings []Finding, severities ...diag.Severity) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Fails(severities...) })
}

// Tally counts findings by severity, in one line.
func Tally(findings []Finding) string {
	counts, waived := map[diag.Severity]int{}, 0
	for _, f := range findings {
		if f.Waived != "" {
			waived++
		} else {
			counts[f.Severity]++
		}
	}
	var parts []string
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Note} {
		if counts[severity] > 0 {
			parts = append(parts, Count(counts[severity], string(severity)))
		}
	}
	if waived > 0 {
		parts = append(parts, fmt.Sprintf("%d waived", waived))
	}
	return cmp.Or(strings.Join(parts, ", "), "no findings")
}

// Count gives a number with its noun, as in "2 tools".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Sorted gives the findings in order, and keeps that of equal ones. It sorts their
// places: a stable sort moves each item many times over, and a finding is large.
func Sorted(findings []Finding, compare func(a, b *Finding) int) []Finding {
	places := make([]int, len(findings))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(compare(&findings[a], &findings[b]), a-b) })
	sorted := slices.Clone(findings)
	for i, place := range places {
		sorted[i] = findings[place]
	}
	return sorted
}

// Step gives what a finding's path gains on the way into a property.
func Step(key string) string { return "." + schema.Path{key}.String() }
