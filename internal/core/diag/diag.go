// Package diag is the one form in which toolbind reports a finding.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Severity says whether a finding stops the command.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Position is a place in a file. Line and Column count from 1, and are 0 where unknown.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitzero"`
	Column int    `json:"column,omitzero"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Diagnostic is one finding.
type Diagnostic struct {
	Position
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	Message  string   `json:"message"`
	Tool     string   `json:"tool,omitzero"`
	Fix      string   `json:"fix,omitzero"`
}

// String gives one line that is safe to print on a terminal.
func (d Diagnostic) String() string {
	var b strings.Builder
	if d.File != "" {
		b.WriteString(d.Position.String() + ": ")
	}
	b.WriteString(string(d.Severity) + ": ")
	if d.Tool != "" {
		b.WriteString(d.Tool + ": ")
	}
	b.WriteString(d.Advice())
	return Printable(b.String() + " [" + d.Rule + "]")
}

// Advice is the message, with the fix if there is one.
func (d Diagnostic) Advice() string {
	if d.Fix == "" {
		return d.Message
	}
	return d.Message + "; " + d.Fix
}

// List collects the findings of one run.
type List []Diagnostic

// Errorf adds an error.
func (l *List) Errorf(at Position, rule, format string, args ...any) {
	*l = append(*l, Diagnostic{Position: at, Severity: Error, Rule: rule, Message: fmt.Sprintf(format, args...)})
}

// Warnf adds a warning.
func (l *List) Warnf(at Position, rule, format string, args ...any) {
	*l = append(*l, Diagnostic{Position: at, Severity: Warning, Rule: rule, Message: fmt.Sprintf(format, args...)})
}

// HasErrors reports whether any finding is an error.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d Diagnostic) bool { return d.Severity == Error })
}

// Sorted orders the findings by place, in place, and drops repeats.
func (l List) Sorted() List {
	slices.SortFunc(l, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column,
			cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(l)
}

// Printable spells out control and invisible characters, so that others' text
// cannot steer a terminal or hide in a source file.
func Printable(text string) string {
	if !strings.ContainsFunc(text, IsHidden) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if IsHidden(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// IsHidden reports whether r is a control, format or unassigned character.
func IsHidden(r rune) bool {
	return (r < ' ' || r > '~') && (r == unicode.ReplacementChar || !unicode.IsGraphic(r))
}
