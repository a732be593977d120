package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolbind/toolbind/internal/gen/ir"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

// Declaration is a name that a program can use.
type Declaration struct {
	Name string // Type.Field for a field
	Type string // as Go writes it; the underlying one for a type
	Key  string // its place in the schema, such as input.author
	// Member is set for a field or constant, which goes when its type does.
	Member bool
	Offset int32 // of a field's schema
}

// Surface lists the types, fields and constants that are written for a model. Each type comes before what lies in it.
func Surface(m *ir.Model) []Declaration {
	var all []Declaration
	r := newRenderer("p")
	typeText := func(typ jen.Code) string { return string(r.text(typ)) }
	for _, t := range m.Types {
		form := "struct"
		switch t.Kind {
		case ir.Enum:
			form = typeText(underlying(&ir.Type{Kind: t.Base}))
		case ir.List, ir.Map:
			form = typeText(underlying(t))
		}
		all = append(all, Declaration{Name: t.Name, Type: form, Key: t.Key})
		for _, alias := range t.Aliases {
			all = append(all, Declaration{Name: alias.Name, Type: form, Key: alias.Key})
		}
		for _, v := range t.Values {
			all = append(all, Declaration{Name: v.Name, Type: t.Name, Key: t.Key, Member: true})
		}
		field := func(name, key string, typ jen.Code, offset int32) {
			all = append(all, Declaration{Name: t.Name + "." + name, Type: typeText(typ), Key: key, Member: true, Offset: offset})
		}
		for _, f := range t.Fields {
			field(f.Name, t.FieldKey(f), fieldType(t, f, m.Output), f.Offset)
		}
		if t.Elem != nil && t.Kind == ir.Tuple {
			field("Rest", t.Key+"[]", sliceOf(element(*t.Elem)), 0)
		} else if t.Elem != nil && t.Kind == ir.Struct {
			field("AdditionalProperties", t.Key+"{}", mapOf(element(*t.Elem)), 0)
		}
		if t.NonObject {
			field("NonObject", t.Key, rawMessage(), 0)
		}
	}
	return all
}

// BindingType gives the type of the value that a binding's function takes.
func BindingType(b *toolkit.Binding) string { return string(newRenderer("p").text(boundType(b.Types))) }
