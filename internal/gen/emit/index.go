package emit

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

// index writes what belongs to the toolkit as a whole.
func index(f *file, kit *toolkit.Toolkit) {
	tools := jen.Func().Id("Tools").Params().Index().Op("*").Add(executor("Tool")).Block(
		jen.Return(jen.Index().Op("*").Add(executor("Tool")).CustomFunc(onePerLine, func(g *jen.Group) {
			for _, t := range kit.Tools {
				g.Id(t.Name + "Tool").Dot("Tool")
			}
		})),
	)
	doc := comment("Tools lists every tool. A program that does not call it links only the tools that it names.")
	f.add(doc+"//\n"+noInline, tools) // else each importer would compile the whole list again
	if kit.HasHooks {
		hooks(f, kit)
	}
	for _, b := range kit.Bindings {
		bind := jen.Func().Id(b.Name).Params(jen.Id("value").Add(boundType(b.Types))).Add(executor("Option")).Block(
			jen.Return(jen.Id(toolkitName).Dot("Bind").Call(jen.Lit(b.Path), jen.Id("value"))),
		)
		f.add(docComment(b.Name+" supplies the bound parameter "+strconv.Quote(b.Path)+". The tools that have it do not run without this option."), bind)
	}
	if kit.HasHooks || kit.Bindings != nil {
		guardedTools(f, kit)
	}
}

const toolkitName = "toolkit"

// guardedTools names the tools that the config guards by their slugs, since a descriptor would link its tool.
func guardedTools(f *file, kit *toolkit.Toolkit) {
	names := []string{kit.Name}
	var guarded []jen.Code
	for _, t := range kit.Tools {
		if t.NamesToolkit && !slices.Contains(names, t.Toolkit) {
			names = append(names, t.Toolkit)
		}
		hasOtherHints := t.ReadOnly != t.Claimed.ReadOnly || t.Destructive != t.Claimed.Destructive
		if t.Before || t.After || hasOtherHints || len(t.Hidden)+len(t.Bound)+len(t.Narrowed) > 0 {
			guarded = append(guarded, jen.Lit(t.Slug))
		}
	}
	value := jen.Qual(supportPath, "Toolkit").CustomFunc(onePerLine, func(g *jen.Group) {
		g.Id("Names").Op(":").Index().String().ValuesFunc(func(g *jen.Group) {
			for _, name := range names {
				g.Lit(name)
			}
		})
		if guarded != nil {
			g.Id("Guarded").Op(":").Index().String().Custom(onePerLine, guarded...)
		}
	})
	f.add(comment(toolkitName+" lets the options above guard a tool that has the name of one in this package, and was not generated."),
		jen.Var().Id(toolkitName).Op("=").Add(value))
}

func boundType(types schema.Types) jen.Code {
	switch types &^ schema.Null {
	case schema.String:
		return jen.String()
	case schema.Integer:
		return jen.Int64()
	case schema.Number:
		return jen.Float64()
	case schema.Boolean:
		return jen.Bool()
	}
	return jen.Any() // each tool has its own type for it
}

func hooks(f *file, kit *toolkit.Toolkit) {
	var members []jen.Code
	options := []jen.Code{jen.Id(toolkitName).Dot("RefuseNamesakes").Call()}
	for _, t := range kit.Tools {
		add := func(phase string) {
			members = append(members, jen.Id(t.Name+phase))
			options = append(options, jen.Qual(supportPath, phase).Call(jen.Id(t.Name+"Tool"), jen.Id("hooks").Dot(phase+t.Name)))
		}
		if t.Before {
			add("Before")
		}
		if t.After {
			add("After")
		}
	}
	f.add(comment("Hooks is every hook that the config asks for."), jen.Type().Id("Hooks").Interface(members...))
	install := jen.Func().Id("WithHooks").Params(jen.Id("hooks").Id("Hooks")).Add(executor("Option")).Block(
		jen.Return(executor("Chain").Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, options...)),
	)
	f.add(comment("WithHooks installs the hooks. The tools that have one do not run without this option."), install)
}
