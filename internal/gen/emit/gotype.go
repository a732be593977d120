package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolbind/toolbind/internal/gen/ir"
)

// joined writes its parts with no space between them. jennifer puts one between any two, and leaves the rest to gofmt.
func joined(parts ...jen.Code) *jen.Statement { return jen.Custom(jen.Options{}, parts...) }

func pointerTo(typ jen.Code) *jen.Statement { return joined(jen.Id("*"), typ) }
func sliceOf(typ jen.Code) *jen.Statement   { return joined(jen.Index(), typ) }
func mapOf(typ jen.Code) *jen.Statement     { return joined(jen.Map(jen.String()), typ) }

func rawMessage() *jen.Statement { return jen.Qual("encoding/json", "RawMessage") }

func typeName(t *ir.Type) *jen.Statement {
	if t.Declared() {
		return jen.Id(t.Name)
	}
	return underlying(t)
}

func underlying(t *ir.Type) *jen.Statement {
	switch t.Kind {
	case ir.Any:
		return jen.Any()
	case ir.String:
		return jen.String()
	case ir.Integer:
		return jen.Int64()
	case ir.Number:
		return jen.Float64()
	case ir.Boolean:
		return jen.Bool()
	case ir.Custom:
		if t.Custom.Import == "" {
			return jen.Id(t.Custom.Name)
		}
		return jen.Qual(t.Custom.Import, t.Custom.Name)
	case ir.List:
		return sliceOf(element(*t.Elem))
	case ir.Map:
		return mapOf(element(*t.Elem))
	}
	return rawMessage()
}

func element(use ir.Use) *jen.Statement {
	if use.Nullable {
		return pointerTo(typeName(use.Type))
	}
	return typeName(use.Type)
}

func hasNil(t *ir.Type) bool { return t.Kind == ir.Raw || t.Kind == ir.List || t.Kind == ir.Map }

// fieldType is the one place that turns required and nullable into a Go form.
func fieldType(owner *ir.Type, f *ir.Field, isOutput bool) *jen.Statement {
	// In an array and at the root, an absent value cannot stand in for null.
	threeStates := owner.Kind == ir.Union || !f.Required && (!isOutput || owner.Kind == ir.Tuple)
	switch {
	case f.Nullable && threeStates:
		return joined(executor("Nullable"), jen.Types(typeName(f.Type)))
	case hasNil(f.Type), f.Required && !f.Nullable && !f.Indirect:
		return typeName(f.Type)
	}
	return pointerTo(typeName(f.Type))
}
