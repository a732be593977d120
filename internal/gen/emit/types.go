package emit

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/tags"
	"github.com/toolbind/toolbind/internal/gen/ir"
)

// declare writes a model's types. role says what the root is.
func declare(f *file, m *ir.Model, role string) {
	for _, t := range m.Types {
		summary := t.Name + " " + role
		if t != m.Root {
			summary = t.Name + " is " + place(t) + "."
		}
		if t != m.Root && t.Shared {
			summary = t.Name + " is " + place(t) + ", among others."
		}
		if t.Kind == ir.Union && len(t.Fields) > 1 {
			summary += " Exactly one field is set."
		}
		description := ""
		if t != m.Root && t.Via == nil || t.Suffix != "" {
			description = t.Description // else it stands on the tool or the field
		}
		doc := docComment(summary, description)
		switch t.Kind {
		case ir.Enum:
			enum(f, doc, t)
		case ir.List, ir.Map:
			f.add(doc, jen.Type().Id(t.Name).Add(underlying(t)))
		default:
			f.add(doc, structType(t, m.Output))
			f.fill("", marshalForm(), t.Name)
			f.fill("", unmarshalForm(), t.Name)
		}
		for _, alias := range t.Aliases {
			f.add(comment(alias.Name+" was a type of its own, until a result showed that it is ["+t.Name+"]."), jen.Type().Id(alias.Name).Op("=").Id(t.Name))
		}
	}
}

func place(t *ir.Type) string {
	switch {
	case t.Via != nil && t.Suffix != "":
		return "an element of [" + t.Parent.Name + "." + t.Via.Name + "]"
	case t.Via != nil:
		return "the type of [" + t.Parent.Name + "." + t.Via.Name + "]"
	}
	return "a part of [" + t.Parent.Name + "]"
}

func enum(f *file, doc string, t *ir.Type) {
	f.add(doc, jen.Type().Id(t.Name).Add(underlying(&ir.Type{Kind: t.Base})))
	if t.Values == nil {
		return
	}
	values := jen.Const().DefsFunc(func(g *jen.Group) {
		for _, v := range t.Values {
			literal := jen.Id(v.Text) // a number, as strconv wrote it
			if t.Base == ir.String {
				literal = jen.Lit(v.Text)
			}
			g.Id(v.Name).Id(t.Name).Op("=").Add(literal)
		}
	})
	f.add(comment("The values of ["+t.Name+"]."), values)
}

func structType(t *ir.Type, isOutput bool) *jen.Statement {
	special := func(g *jen.Group, doc, name string, typ jen.Code, tag string) {
		g.Add(commentCode(name + " " + doc))
		g.Id(name).Add(typ).Tag(map[string]string{"json": "-", "toolbind": tag})
	}
	return jen.Type().Id(t.Name).StructFunc(func(g *jen.Group) {
		for _, field := range t.Fields {
			g.Add(fieldComment(field))
			g.Id(field.Name).Add(fieldType(t, field, isOutput)).Tag(tagsOf(t, field))
		}
		if t.Fields != nil && (t.Elem != nil || t.NonObject) {
			g.Empty()
		}
		if t.Elem != nil && t.Kind == ir.Tuple {
			special(g, "holds any further items.", "Rest", jen.Index().Add(element(*t.Elem)), tags.Rest)
		} else if t.Elem != nil {
			special(g, "holds the keys that the schema does not name.", "AdditionalProperties", jen.Map(jen.String()).Add(element(*t.Elem)), tags.Additional)
		}
		if t.NonObject {
			special(g, "stands in for the whole value where that is no object, as the schema allows.", "NonObject", rawMessage(), tags.NonObject)
		}
		if isOutput {
			g.Empty()
			g.Id("kept").Qual(supportPath, "Kept")
		}
	})
}

// The forms that take a struct's name.
var (
	marshalForm = fixedForm(func() jen.Code {
		return jen.Func().Params(jen.Id("v").Id(hole(0))).Id("MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error()).Block(
			jen.Return(jen.Qual(supportPath, "Marshal").Call(jen.Op("&").Id("v"))),
		)
	})
	unmarshalForm = fixedForm(func() jen.Code {
		return jen.Func().Params(jen.Id("v").Op("*").Id(hole(0))).Id("UnmarshalJSON").Params(jen.Id("data").Index().Byte()).Error().Block(
			jen.Return(jen.Qual(supportPath, "Unmarshal").Call(jen.Id("data"), jen.Id("v"))),
		)
	})
)

func fieldComment(f *ir.Field) jen.Code {
	notes := f.Notes
	if len(f.Is) == 1 && f.Required {
		notes = append(notes, "sent as "+strconv.Quote(f.Is[0])+" if left empty")
	}
	switch {
	case f.Bound:
		notes = append(notes, "bound, so the toolkit's Bind option overrides it")
	case f.Hidden:
		notes = append(notes, "hidden from models")
	}
	text, deprecation := strings.TrimSpace(f.Description), ""
	if line := strings.Join(notes, "; "); line != "" {
		text = strings.TrimSpace(text + "\n" + strings.ToUpper(line[:1]) + line[1:] + ".")
	}
	if f.Deprecated {
		deprecation = "Deprecated: the catalog marks this field as deprecated."
	}
	return commentCode(text, deprecation)
}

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
		return jen.Index().Add(element(*t.Elem))
	case ir.Map:
		return jen.Map(jen.String()).Add(element(*t.Elem))
	}
	return rawMessage()
}

func element(use ir.Use) *jen.Statement {
	if use.Nullable {
		return jen.Op("*").Add(typeName(use.Type))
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
		return executor("Nullable").Types(typeName(f.Type))
	case hasNil(f.Type), f.Required && !f.Nullable && !f.Indirect:
		return typeName(f.Type)
	}
	return jen.Op("*").Add(typeName(f.Type))
}

func tagsOf(owner *ir.Type, f *ir.Field) map[string]string {
	values := map[string]string{}
	var words []string
	add := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	tagged := owner.Kind == ir.Struct && fitsJSONTag(f.Wire)
	switch {
	case tagged && f.Required:
		values["json"] = f.Wire
	case tagged:
		values["json"] = f.Wire + ",omitzero"
	case owner.Kind == ir.Struct:
		values["json"], values["key"] = "-", f.Wire
	}
	add(owner.Kind == ir.Union, tags.Branch)
	add(owner.Kind == ir.Tuple, tags.Item)
	add(owner.Kind != ir.Union && !tagged && !f.Required, tags.Optional)
	add(owner.Kind != ir.Union && f.Required && f.Nullable && hasNil(f.Type), tags.Nullable)
	add(f.IsCustom(), tags.Custom)
	add(f.Bound, tags.Bound)
	if words != nil {
		values["toolbind"] = strings.Join(words, ",")
	}
	if f.Is != nil {
		values["is"] = strings.Join(f.Is, "|")
	}
	return values
}

func fitsJSONTag(name string) bool {
	return name != "" && name != "-" && !strings.ContainsFunc(name, func(r rune) bool {
		return diag.IsHidden(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~", r)
	})
}
