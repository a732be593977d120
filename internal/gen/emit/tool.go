package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

func executor(name string) *jen.Statement { return jen.Qual(executorPath, name) }

func contextParam() jen.Code { return jen.Id("ctx").Qual("context", "Context") }

// The forms that take a tool's name.
var (
	typedCallForm = callForm("Call", func(call, output jen.Code) []jen.Code {
		return []jen.Code{
			jen.List(jen.Id("result"), jen.Err()).Op(":=").Add(call),
			jen.List(jen.Id("out"), jen.Id("_")).Op(":=").Id("result").Assert(output),
			jen.Return(jen.Id("out"), jen.Err()),
		}
	})
	resultCallForm = callForm("CallForResult", func(call, _ jen.Code) []jen.Code { return []jen.Code{jen.Return(call)} })
	beforeForm     = hookForm("Before", "in", "Input")
	afterForm      = hookForm("After", "out", "Output")
)

// resultForm takes the name of an output for which the catalog declares no fields.
var resultForm = fixedForm(func() jen.Code { return jen.Type().Id(hole(0)).Op("=").Add(executor("Result")) })

func callForm(helper string, body func(call, output jen.Code) []jen.Code) func() *form {
	return fixedForm(func() jen.Code {
		name := hole(0)
		output := jen.Op("*").Id(name + "Output")
		call := jen.Qual(supportPath, helper).Call(jen.Id("ctx"), jen.Id("ex"), jen.Id(name+"Tool").Dot("Tool"), jen.Id("in"), jen.Id("opts"))
		return jen.Func().Id(name).Params(
			contextParam(), jen.Id("ex").Op("*").Add(executor("Executor")), jen.Id("in").Id(name+"Input"), jen.Id("opts").Op("...").Add(executor("Option")),
		).Params(output, jen.Error()).Block(body(call, output)...)
	})
}

func hookForm(phase, param, typ string) func() *form {
	return fixedForm(func() jen.Code {
		name := hole(0)
		return jen.Type().Id(name + phase).Interface(
			jen.Id(phase+name).Params(contextParam(), jen.Id("call").Op("*").Add(executor("Call")), jen.Id(param).Op("*").Id(name+typ)).Error(),
		)
	})
}

func tool(f *file, kit *shared, t *toolkit.Tool, definitions []wrapped) {
	input, output, link := t.Name+"Input", t.Name+"Output", "["+t.Name+"]"
	deprecation := ""
	if t.Deprecated {
		deprecation = "Deprecated: the catalog marks this tool as deprecated."
	}
	call := typedCallForm
	if t.Out == nil {
		call = resultCallForm
	}
	f.fill(docComment(t.Name+" calls "+t.Slug+".", t.Description, deprecation), call(), t.Name)
	declare(f, t.In, "holds the arguments of "+link+".")
	switch {
	case t.Out != nil && t.Out.Learned:
		declare(f, t.Out, "is the result of "+link+", as learned from the results seen so far.")
	case t.Out != nil:
		declare(f, t.Out, "is the result of "+link+".")
	default:
		f.fill(comment(output+" is the result of "+link+". The catalog declares no fields for it."), resultForm(), output)
	}
	f.fill(comment(t.Name+"Before is a hook that may check or change the arguments of "+link+"."), beforeForm(), t.Name)
	f.fill(comment(t.Name+"After is a hook that may change the result of "+link+"."), afterForm(), t.Name)

	var w words
	descriptor := jen.Var().Add(w.hole(t.Name+"Tool")).Op("=").Add(executor("Typed")).Types(w.hole(input), w.hole(output)).Values(
		jen.Id("Tool").Op(":").Add(kit.descriptor(&w, t, input, output, definitions)),
	)
	f.fill(comment(t.Name+"Tool describes "+link+" to hooks, handlers and providers."), formOf(descriptor), w...)
}
