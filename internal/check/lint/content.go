package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/check/judge"
	"github.com/toolbind/toolbind/internal/check/report"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/schema"
)

// content checks what the catalog says of a tool, whatever the provider.
func (l *linter) content() {
	t := l.tool
	if strings.TrimSpace(t.Description) == "" {
		l.add(diag.Warning, ruleDescription, 0, "", "the tool has no description").Fix = "give it one under tools in the config"
	}
	l.visible(0, "", "name", t.Slug)
	l.visible(0, "", "title", t.Title)
	l.visible(0, "", "description", t.Description)
	l.schema(t.Input, "input")
	if t.Output != nil {
		l.schema(t.Output, "output")
	}
	if !t.Trigger {
		l.parameters(t.Shown())
	}
}

func (l *linter) schema(root *schema.Node, side string) {
	walk(root, side, func(n *schema.Node, path string) {
		l.visible(n.Offset, path, "title", n.Title)
		l.visible(n.Offset, path, "description", n.Description)
		for _, p := range n.Properties {
			l.visible(p.Schema.Offset, path+report.Step(p.Name), "name", p.Name)
		}
		for keyword, values := range map[string][]*jsontree.Value{"enum": n.Enum, "examples": n.Examples, "default": {n.Default}} {
			for _, v := range values {
				if v != nil && v.Kind >= jsontree.String {
					l.visible(v.Offset, path, keyword, strings.Join(texts(v, nil), "\n"))
				}
			}
		}
		l.samples(n, path)
	})
}

func texts(v *jsontree.Value, found []string) []string {
	for _, item := range v.Items {
		found = texts(item, found)
	}
	for _, m := range v.Members {
		found = texts(m.Value, append(found, m.Key))
	}
	return append(found, v.Str())
}

// walk visits each schema once, by the shortest path to a value that it applies to.
func walk(root *schema.Node, side string, visit func(n *schema.Node, path string)) {
	paths := map[*schema.Node]string{root: side}
	for n := range root.All() {
		path := paths[n]
		visit(n, path)
		name := func(inner *schema.Node, step string) {
			if _, named := paths[inner]; !named {
				paths[inner] = path + step
			}
		}
		for _, p := range n.Properties {
			name(p.Schema, report.Step(p.Name))
		}
		for _, p := range n.PatternProperties {
			name(p.Schema, "{}")
		}
		for i, item := range n.PrefixItems {
			name(item, fmt.Sprintf("[%d]", i))
		}
		name(n.Items, "[]")
		name(n.AdditionalProperties, "{}")
		for slot := range n.Slots() {
			name(*slot, "")
		}
	}
}

// samples holds a schema's default and examples against it. A null default only says that there is none.
func (l *linter) samples(n *schema.Node, path string) {
	hasDefault := n.Default != nil && n.Default.Kind != jsontree.Null
	if !hasDefault && n.Examples == nil {
		return
	}
	faultsOf := judge.New(n, false)
	fault := func(v *jsontree.Value) string {
		faults := faultsOf(v)
		if len(faults) == 0 {
			return ""
		}
		return fmt.Sprintf("%s breaks its own schema: %s", brief(v), strings.TrimSpace(faults[0].Path+" "+faults[0].Message))
	}
	if hasDefault {
		if message := fault(n.Default); message != "" {
			l.add(diag.Warning, ruleDefault, n.Default.Offset, path, "the default "+message)
		}
	}
	broken := slices.DeleteFunc(slices.Clone(n.Examples), faultsOf.Allows)
	if len(broken) > 0 {
		f := l.add(diag.Warning, ruleExample, broken[0].Offset, path, "the example "+fault(broken[0]))
		if len(broken) > 1 {
			f.Message += " (and " + report.Count(len(broken)-1, "other") + ")"
		}
	}
}

func brief(v *jsontree.Value) string {
	const longest = 60
	text := v.String()
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}

// parameters notes those that a model is told nothing about. One that has a single value needs no words.
func (l *linter) parameters(shown *schema.Node) {
	explains := func(n *schema.Node) bool {
		return strings.TrimSpace(n.Description) != "" || len(n.Enum) == 1 || n.Never
	}
	told := map[string]bool{}
	var silent []schema.Property
	walk(shown, "input", func(n *schema.Node, path string) {
		for _, p := range n.Properties {
			if inner := path + report.Step(p.Name); slices.ContainsFunc(p.Schema.Variants(), explains) {
				told[inner] = true
			} else {
				silent = append(silent, schema.Property{Name: inner, Schema: p.Schema})
			}
		}
	})
	for _, p := range silent {
		if !told[p.Name] { // another branch may describe it
			told[p.Name] = true
			l.add(diag.Note, ruleDescription, p.Schema.Offset, p.Name, "the parameter has no description")
		}
	}
}
