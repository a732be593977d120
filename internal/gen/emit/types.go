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
			f.addSpaced(doc, jen.Type().Id(t.Name).Add(underlying(t)))
		default:
			f.addSpaced(doc, structType(t, m.Output))
			f.fill("//go:noinline\n", marshalForm(), t.Name) // else the wrapper that the compiler writes for a pointer would hold it again
			f.fill("", unmarshalForm(), t.Name)
		}
		for _, alias := range t.Aliases {
			f.addSpaced(comment(alias.Name+" was a type of its own, until a result showed that it is ["+t.Name+"]."), jen.Type().Id(alias.Name).Op("=").Id(t.Name))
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
	f.addSpaced(doc, jen.Type().Id(t.Name).Add(underlying(&ir.Type{Kind: t.Base})))
	if t.Values == nil {
		return
	}
	rows := make([]jen.Code, len(t.Values))
	for i, v := range t.Values {
		literal := jen.Id(v.Text) // a number, as strconv wrote it
		if t.Base == ir.String {
			literal = jen.Lit(v.Text)
		}
		rows[i] = row(jen.Id(v.Name), jen.Id(t.Name).Op("=").Add(literal))
	}
	f.addSpaced(comment("The values of ["+t.Name+"]."), jen.Const().Custom(jen.Options{Open: "(", Close: ")", Multi: true}, rows...))
}

func structType(t *ir.Type, isOutput bool) *jen.Statement {
	var rows []jen.Code
	for _, field := range t.Fields {
		rows = append(rows, fieldComment(field), row(jen.Id(field.Name), fieldType(t, field, isOutput), jen.Tag(tagsOf(t, field))))
	}
	skipLine := func() {
		if rows != nil {
			rows = append(rows, jen.Empty())
		}
	}
	special := func(doc, name string, typ jen.Code, tag string) {
		rows = append(rows, commentRows(name+" "+doc), row(jen.Id(name), typ, jen.Tag(map[string]string{"json": "-", "toolbind": tag})))
	}
	if t.Elem != nil || t.NonObject {
		skipLine()
	}
	if t.Elem != nil && t.Kind == ir.Tuple {
		special("holds any further items.", "Rest", sliceOf(element(*t.Elem)), tags.Rest)
	} else if t.Elem != nil {
		special("holds the keys that the schema does not name.", "AdditionalProperties", mapOf(element(*t.Elem)), tags.Additional)
	}
	if t.NonObject {
		special("stands in for the whole value where that is no object, as the schema allows.", "NonObject", rawMessage(), tags.NonObject)
	}
	if isOutput {
		skipLine()
		rows = append(rows, row(jen.Id("kept"), jen.Qual(supportPath, "Kept")))
	}
	if rows == nil {
		return jen.Type().Id(t.Name).Struct()
	}
	return jen.Type().Id(t.Name).Custom(jen.Options{Open: "struct {", Close: "}", Multi: true}, rows...)
}

// The forms that take a struct's name.
var (
	marshalForm = fixedForm(func() jen.Code {
		return jen.Func().Params(jen.Id("v").Id(hole(0))).Id("MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error()).Block(
			jen.Return(jen.Qual(supportPath, "Marshal").Call(jen.Id("v"))),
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
	return commentRows(text, deprecation)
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
