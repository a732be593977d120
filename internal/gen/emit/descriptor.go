package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolbind/toolbind/internal/core/lookalike"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

// shared is a toolkit with the values that its descriptors have in common.
// They stand in one file, so that a change to one of them rewrites no other.
type shared struct {
	*toolkit.Toolkit
	version    string // the one that most tools have
	lookalikes []string
}

// Each name that a generated package keeps for itself has a capital letter. No import has one, so none can collide with it.
const (
	versionName    = "catalogVersion"
	lookalikesName = "realLookalikes"
)

func newShared(kit *toolkit.Toolkit) *shared {
	s, counts := &shared{Toolkit: kit}, map[string]int{}
	for _, t := range slices.Concat(kit.Tools, kit.Triggers) {
		s.lookalikes = append(s.lookalikes, t.Lookalikes...)
		if t.Version == "" {
			continue
		}
		counts[t.Version]++
		if counts[t.Version] > counts[s.version] {
			s.version = t.Version
		}
	}
	return s
}

func (s *shared) sources() []source {
	if s.version == "" && s.lookalikes == nil {
		return nil
	}
	return []source{{"catalog.go", func(f *file) {
		if s.version != "" {
			f.fill(comment(versionName+" is the version of the toolkit that this package was generated from."), constantForm(), versionName, strconv.Quote(s.version))
		}
		if s.lookalikes != nil {
			const doc = lookalikesName + " are real names that differ little from others of this toolkit. " +
				"The executor refuses a tool whose name a guard just misses, unless the guard has one of these."
			f.fill(comment(doc), constantForm(), lookalikesName, "`\n"+lookalike.Text(s.lookalikes)+"`") // they are only letters, digits and dots
		}
	}}}
}

// constantForm takes a name and a literal.
var constantForm = fixedForm(func() jen.Code { return jen.Const().Id(hole(0)).Op("=").Id(hole(1)) })

// entries writes the fields of a struct literal in a form, and leaves out those that would be zero.
type entries struct {
	*jen.Group
	words *words
}

func (e entries) add(key string, value jen.Code) { e.Id(key).Op(":").Add(value) }

// word adds a value that is given as Go text.
func (e entries) word(key, value string) {
	if value != "" {
		e.add(key, e.words.hole(value))
	}
}

func (e entries) text(key, s string) {
	if s != "" {
		e.word(key, strconv.Quote(s))
	}
}

func (e entries) count(key string, n int) {
	if n != 0 {
		e.word(key, strconv.Itoa(n))
	}
}

func (e entries) list(key string, texts []string) {
	if texts == nil {
		return
	}
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	e.add(key, jen.Index().String().Values(e.words.hole(strings.Join(quoted, ", "))))
}

func (e entries) nilPointer(key, typeName string) {
	e.add(key, jen.Parens(jen.Op("*").Add(e.words.hole(typeName))).Call(jen.Nil()))
}

func (e entries) flag(key string, set bool) {
	if set {
		e.add(key, jen.True())
	}
}

// descriptor gives the *executor.Tool of a tool or a trigger. It holds only
// constants and nil pointers: a call here would keep the tool in every program.
func (s *shared) descriptor(w *words, t *toolkit.Tool, input, output string, definitions []wrapped) jen.Code {
	spec := executor("Spec").CustomFunc(onePerLine, func(g *jen.Group) {
		e := entries{g, w}
		s.identity(e, t)
		if !t.Trigger {
			e.text("Description", t.Description)
			e.list("Tags", t.Tags)
			e.flag("ReadOnly", t.ReadOnly)
			e.flag("NonDestructive", !t.ReadOnly && !t.Destructive)
		}
		e.list("Hidden", t.Hidden)
		e.list("Bound", t.Bound)
		if t.Formats {
			e.add("Validator", jen.Qual(fullschemaPath, "CompileWithFormats"))
		} else if t.Rare {
			e.add("Validator", jen.Qual(fullschemaPath, "Compile"))
		}
		e.nilPointer("Input", input)
		e.nilPointer("Output", output)
		e.word("InputSchema", schemaLiteral(t.Input))
		if t.Out != nil {
			e.word("OutputSchema", schemaLiteral(t.Output))
		}
		s.generated(e, t, definitions)
	})
	return jen.Op("&").Add(executor("Tool")).Values(jen.Id("Spec").Op(":").Add(spec))
}

func (s *shared) identity(e entries, t *toolkit.Tool) {
	e.text("Slug", t.Slug)
	if t.Trigger { // the catalog's name and not the config's, since the version is sent under it
		e.text("Toolkit", t.Toolkit)
	} else {
		e.text("Toolkit", s.Name)
	}
	if !t.Trigger && t.NamesToolkit && t.Toolkit != s.Name {
		e.text("Service", t.Toolkit)
	}
	if t.Version != "" && t.Version == s.version {
		e.add("Version", jen.Id(versionName))
	} else {
		e.text("Version", t.Version)
	}
}

func (s *shared) generated(spec entries, t *toolkit.Tool, definitions []wrapped) {
	if !t.Before && !t.After && t.Lookalikes == nil && definitions == nil {
		return
	}
	spec.add("Generated", jen.Qual(supportPath, "Generated").ValuesFunc(func(g *jen.Group) {
		e := entries{g, spec.words}
		e.flag("NeedsBefore", t.Before)
		e.flag("NeedsAfter", t.After)
		if t.Lookalikes != nil {
			e.add("Lookalikes", jen.Id(lookalikesName))
		}
		if definitions != nil {
			e.add("Wrapped", wrappedList(e.words, definitions))
		}
	}))
}
