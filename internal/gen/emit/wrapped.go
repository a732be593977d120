package emit

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolbind/toolbind/internal/core/rules"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

// Providers says whose definitions a toolkit's package holds.
type Providers struct {
	Rules   []*rules.Rules
	Compact bool
	Checker rules.Checker
}

// wrapped is a tool for one provider. Its texts are named by constants, or by nothing where they are the tool's own.
type wrapped struct {
	provider            string
	description, schema string
	compact, strict     bool
	restore             bool
	cost                rules.Budget
	constants           []constant // those that no earlier provider has declared
}

type constant struct{ name, literal string }

// wrap gives an entry for each provider. They are constants, so a program links only those of the tools that it uses.
func (p Providers) wrap(t *toolkit.Tool) []wrapped {
	if p.Rules == nil {
		return nil
	}
	lean, all := rules.NewTool(t.Slug, t.Description, t.Shown(), p.Compact, p.Checker), make([]wrapped, len(p.Rules))
	descriptions, schemas := map[string]string{t.Description: ""}, map[string]string{string(t.Input.JSON()): ""}
	for i, r := range p.Rules {
		d := r.Define(lean)
		w := wrapped{provider: r.Name, compact: p.Compact, strict: d.Strict, restore: d.Restorer() != nil, cost: d.Cost}
		nameOf := func(known map[string]string, kind, text string, literal func() string) string {
			if _, ok := known[text]; !ok {
				known[text] = strings.Replace(r.Name, "-s", "S", 1) + kind + t.Name
				w.constants = append(w.constants, constant{known[text], literal()})
			}
			return known[text]
		}
		w.description = nameOf(descriptions, "DescriptionOf", d.Description, func() string { return strconv.Quote(d.Description) })
		w.schema = nameOf(schemas, "SchemaOf", d.Schema.String(), func() string { return jsonLiteral(d.Schema) })
		all[i] = w
	}
	return all
}

func wrappedList(words *words, all []wrapped) jen.Code {
	return jen.Index().Add(jen.Qual(supportPath, "Wrapped")).CustomFunc(onePerLine, func(list *jen.Group) {
		for _, w := range all {
			list.ValuesFunc(func(g *jen.Group) {
				e := entries{g, words}
				e.text("Provider", w.provider)
				e.word("Description", w.description)
				e.word("Schema", w.schema)
				e.flag("Compact", w.compact)
				e.flag("Strict", w.strict)
				e.flag("Restore", w.restore)
				e.count("Optional", w.cost.Optional)
				e.count("Unions", w.cost.Unions)
			})
		}
	})
}

// sources gives a file for each provider. byTool is in the order of the toolkit's tools.
func (p Providers) sources(byTool [][]wrapped) []source {
	sources := make([]source, len(p.Rules))
	for i, r := range p.Rules {
		sources[i] = source{strings.ReplaceAll(r.Name, "-", "_") + "_provider.go", func(f *file) {
			f.add(comment("What "+r.Name+" is sent, where neither the tool itself nor another provider's file has the same."), nil)
			for _, all := range byTool {
				for _, c := range all[i].constants {
					f.fill("", constantForm(), c.name, c.literal)
				}
			}
		}}
	}
	return sources
}
