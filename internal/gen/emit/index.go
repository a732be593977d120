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
	toolList(f, kit)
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

// toolList writes Tools. Its list is static data: as code in the function, it would be slow to compile.
func toolList(f *file, kit *toolkit.Toolkit) {
	const doc = "Tools lists every tool. A program that does not call it links only the tools that it names."
	f.fill(comment(doc), toolsForm())
	rows := make([]jen.Code, len(kit.Tools))
	for i, t := range kit.Tools {
		rows[i] = row(jen.Id("&" + t.Name + "Tool.Tool"))
	}
	list := joined(sliceOf(pointerTo(pointerTo(executor("Tool")))), jen.Custom(onePerLine, rows...))
	f.addSpaced(comment(listName+" holds addresses, since the tools themselves would be copied in as any program starts."), jen.Var().Id(listName).Op("=").Add(list))
}

const listName = "allTools"

var toolsForm = fixedForm(func() jen.Code {
	list := sliceOf(pointerTo(executor("Tool")))
	return jen.Func().Id("Tools").Params().Add(list).Block(
		jen.Id("tools").Op(":=").Make(list, jen.Len(jen.Id(listName))),
		jen.For(jen.List(jen.Id("i"), jen.Id("tool")).Op(":=").Range().Id(listName)).Block(
			jen.Id("tools").Index(jen.Id("i")).Op("=").Op("*").Id("tool"),
		),
		jen.Return(jen.Id("tools")),
	)
})

const toolkitName = "thisToolkit"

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
	// A statement for each hook: the time to compile one long list of calls grows with its square.
	opts := jen.Id("opts")
	body := []jen.Code{jen.Add(opts).Op(":=").Index().Add(executor("Option")).Values(jen.Id(toolkitName).Dot("RefuseNamesakes").Call())}
	for _, t := range kit.Tools {
		add := func(phase string) {
			members = append(members, jen.Id(t.Name+phase))
			body = append(body, jen.Add(opts).Op("=").Qual(supportPath, "Append"+phase).Call(opts, jen.Id(t.Name+"Tool").Dot("Tool"), jen.Id("hooks").Dot(phase+t.Name)))
		}
		if t.Before {
			add("Before")
		}
		if t.After {
			add("After")
		}
	}
	f.add(comment("Hooks is every hook that the config asks for."), jen.Type().Id("Hooks").Interface(members...))
	body = append(body, jen.Return(executor("Chain").Call(jen.Add(opts).Op("..."))))
	install := jen.Func().Id("WithHooks").Params(jen.Id("hooks").Id("Hooks")).Add(executor("Option")).Block(body...)
	f.add(comment("WithHooks installs the hooks. The tools that have one do not run without this option."), install)
}
