package schema

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/decimal"
	"github.com/toolbind/toolbind/internal/jsontree"
)

// reader reads the keywords of one schema object into its node.
type reader struct {
	*loader
	n   *Node
	v   *jsontree.Value
	ctx context
}

func (l *loader) object(n *Node, v *jsontree.Value, ctx context) {
	if url := v.Get("$schema"); url.Str() != "" {
		if d, ok := draftOf(url.Text); ok {
			ctx.draft = d
		} else {
			l.warn(url.Offset, ruleGuess, "name a standard draft",
				"the dialect %s needs a remote document, so the schema is read as draft 2020-12", url)
		}
	}
	r := reader{l, n, v, ctx}
	alone := ctx.draft.refStandsAlone() && v.Get("$ref").Is(jsontree.String)
	for _, m := range v.Members {
		keyword := cmp.Or(spellings[m.Key], m.Key)
		switch {
		case m.Value.Kind == jsontree.Null && keyword != "default" && keyword != "const": // how some SDKs write "unset"
		case r.annotation(keyword, m.Value), structural[keyword], alone && keyword != "$ref":
		case !ctx.draft.has(keyword):
			l.warn(m.Offset, ruleUnknownKeyword, "name a draft that has it", "%s is not part of the draft that $schema names, and is ignored", keyword)
		case r.constraint(keyword, m.Value), r.rareConstraint(keyword, m.Value):
		default:
			n.Annotations = append(n.Annotations, jsontree.Member{Key: keyword, Offset: m.Offset, Value: m.Value.Sorted()})
			if !annotations[keyword] && !strings.HasPrefix(keyword, "x-") {
				l.warn(m.Offset, ruleUnknownKeyword, "", "%q is no JSON Schema keyword, and constrains nothing", keyword)
			}
		}
	}
	slices.SortStableFunc(n.Annotations, func(a, b jsontree.Member) int { return strings.Compare(a.Key, b.Key) })
	r.finish()
}

func (r reader) annotation(keyword string, v *jsontree.Value) bool {
	switch n := r.n; keyword {
	case "title":
		n.Title = v.Str()
	case "description":
		n.Description = v.Str()
	case "format":
		n.Format = v.Str()
	case "default":
		n.Default = v.Sorted()
	case "deprecated":
		n.Deprecated = v.IsTrue()
	case "examples", "example":
		if keyword == "examples" && v.Kind == jsontree.Array {
			n.Examples = append(n.Examples, v.Sorted().Items...)
		} else {
			n.Examples = append(n.Examples, v.Sorted())
		}
	default:
		return false
	}
	return true
}

func (r reader) constraint(keyword string, v *jsontree.Value) bool {
	switch n := r.n; keyword {
	case "type":
		r.types(v)
	case "enum":
		if r.expect(keyword, v, jsontree.Array) {
			r.restrict(v.Items)
		}
	case "const":
		r.restrict([]*jsontree.Value{v})
	case "minimum":
		n.Minimum = r.number(keyword, v)
	case "maximum":
		n.Maximum = r.number(keyword, v)
	case "exclusiveMinimum":
		n.ExclusiveMinimum = r.exclusive(keyword, v)
	case "exclusiveMaximum":
		n.ExclusiveMaximum = r.exclusive(keyword, v)
	case "multipleOf":
		if n.MultipleOf = r.number(keyword, v); n.MultipleOf != nil && n.MultipleOf.Sign() <= 0 {
			n.MultipleOf = nil
			r.malformed(keyword, v, "a number above zero")
		}
	case "minLength":
		n.MinLength = r.count(keyword, v)
	case "maxLength":
		n.MaxLength = r.count(keyword, v)
	case "minItems":
		n.MinItems = r.count(keyword, v)
	case "maxItems":
		n.MaxItems = r.count(keyword, v)
	case "minProperties":
		n.MinProperties = r.count(keyword, v)
	case "maxProperties":
		n.MaxProperties = r.count(keyword, v)
	case "pattern":
		if r.expect(keyword, v, jsontree.String) && r.isPattern(v) {
			n.Pattern = v.Text
		}
	case "uniqueItems":
		n.UniqueItems = r.expect(keyword, v, jsontree.Bool) && v.IsTrue()
	case "prefixItems":
		n.PrefixItems = r.list(keyword, v)
	case "items":
		if v.Kind != jsontree.Array {
			n.Items = r.child(v)
			break
		}
		n.PrefixItems = r.list(keyword, v)
		if rest := r.v.First("additionalItems"); rest != nil {
			n.Items = r.child(rest)
		}
	case "properties":
		n.Properties = r.named(keyword, v)
	case "patternProperties":
		n.PatternProperties = r.named(keyword, v)
	case "additionalProperties":
		n.AdditionalProperties = r.child(v)
	case "required":
		if v.Kind != jsontree.Bool { // a flag on a property is read by its parent
			n.Required = r.names(keyword, v)
		}
	case "allOf":
		n.AllOf = r.list(keyword, v)
	case "anyOf":
		n.AnyOf = r.list(keyword, v)
	case "oneOf":
		n.OneOf = r.list(keyword, v)
	case "$ref", "$dynamicRef", "$recursiveRef":
		if r.expect(keyword, v, jsontree.String) {
			r.pending = append(r.pending, reference{n, r.v, v, keyword != "$ref", r.ctx.scope})
		}
	case "nullable", "additionalItems": // read with the keywords that they modify
	default:
		return false
	}
	return true
}

func (r reader) rare() *Rare {
	if r.n.Rare == nil {
		r.n.Rare = &Rare{}
	}
	return r.n.Rare
}

func (r reader) rareConstraint(keyword string, v *jsontree.Value) bool {
	switch keyword {
	case "not":
		if v.IsTrue() || v.Kind == jsontree.Object && len(v.Members) == 0 { // how Zod writes undefined
			r.n.Never = true
		} else {
			r.rare().Not = r.child(v)
		}
	case "if":
		r.rare().If = r.child(v)
	case "then":
		r.rare().Then = r.child(v)
	case "else":
		r.rare().Else = r.child(v)
	case "contains":
		r.rare().Contains = r.child(v)
	case "minContains":
		r.rare().MinContains = r.count(keyword, v)
	case "maxContains":
		r.rare().MaxContains = r.count(keyword, v)
	case "propertyNames":
		if len(v.Members) != 1 || v.Get("type").Str() != "string" { // true of every key
			r.rare().PropertyNames = r.child(v)
		}
	case "unevaluatedItems":
		r.rare().UnevaluatedItems = r.child(v)
	case "unevaluatedProperties":
		r.rare().UnevaluatedProperties = r.child(v)
	case "dependencies", "dependentRequired", "dependentSchemas":
		if r.expect(keyword, v, jsontree.Object) {
			r.dependencies(keyword, v)
		}
	default:
		return false
	}
	return true
}

func (r reader) dependencies(keyword string, v *jsontree.Value) {
	for _, m := range v.Members {
		n := &Node{Offset: m.Value.Offset}
		if m.Value.Kind == jsontree.Array {
			n.Required = r.names(keyword, m.Value)
		} else {
			n = r.child(m.Value)
		}
		rare := r.rare()
		if i := slices.IndexFunc(rare.DependentSchemas, func(p Property) bool { return p.Name == m.Key }); i >= 0 {
			rare.DependentSchemas[i].Schema = &Node{AllOf: []*Node{rare.DependentSchemas[i].Schema, n}}
		} else {
			rare.DependentSchemas = append(rare.DependentSchemas, Property{m.Key, n})
		}
	}
}

func (r reader) child(v *jsontree.Value) *Node { return r.node(v, r.ctx) }

func (r reader) malformed(keyword string, v *jsontree.Value, want string) {
	r.warn(v.Offset, ruleMalformed, "make it "+want, "%s cannot be read as %s, and is ignored", keyword, want)
	r.gaps = append(r.gaps, r.n)
}

func (r reader) expect(keyword string, v *jsontree.Value, kind jsontree.Kind) bool {
	if v.Kind != kind {
		r.malformed(keyword, v, kind.String())
	}
	return v.Kind == kind
}

func (r reader) isPattern(v *jsontree.Value) bool {
	if r.runs == nil || r.runs(v.Text) {
		return true
	}
	r.malformed("the pattern "+v.String(), v, "an ECMAScript pattern")
	return false
}

func (r reader) types(v *jsontree.Value) {
	names := v.Items
	if v.Kind != jsontree.Array {
		names = []*jsontree.Value{v}
	}
	var all Types
	for _, name := range names {
		types, guessed := parseType(name.Text) // YAML reads a bare null as a value, whose text is "null"
		switch {
		case types == 0:
			r.malformed("the type "+name.String(), name, "a JSON Schema type")
			return
		case guessed && types == AllTypes:
			r.warn(name.Offset, ruleGuess, "leave type out", "the type %s is read as any value", name)
		case guessed:
			r.warn(name.Offset, ruleGuess, "use JSON Schema's name", "the type %s is read as %s", name, types)
		}
		all |= types
	}
	r.n.Types = all.stated()
}

// restrict narrows the enum, which const shares, to values.
func (r reader) restrict(values []*jsontree.Value) {
	before, seen := r.n.Enum, map[string]bool{}
	r.n.Enum = make([]*jsontree.Value, 0, len(values))
	for _, v := range values {
		key := v.Canonical()
		if !seen[key] && (before == nil || slices.ContainsFunc(before, func(b *jsontree.Value) bool { return jsontree.Equal(b, v) })) {
			r.n.Enum = append(r.n.Enum, v.Sorted())
		}
		seen[key] = true
	}
}

// unquoted gives the number that a string holds, as protobuf's JSON writes 64-bit numbers, and otherwise v.
func unquoted(v *jsontree.Value) *jsontree.Value {
	if v.Kind == jsontree.String {
		if inner, err := jsontree.Parse([]byte(v.Text)); err == nil && inner.Kind == jsontree.Number {
			return inner
		}
	}
	return v
}

func (r reader) number(keyword string, v *jsontree.Value) *decimal.Number {
	if v = unquoted(v); !r.expect(keyword, v, jsontree.Number) {
		return nil
	}
	return new(decimal.Parse(v.Text))
}

func (r reader) exclusive(keyword string, v *jsontree.Value) *decimal.Number {
	if v.Kind == jsontree.Bool { // draft 4's flag: see finish
		return nil
	}
	return r.number(keyword, v)
}

func (r reader) count(keyword string, v *jsontree.Value) *int {
	n := r.number(keyword, v)
	if n == nil {
		return nil
	}
	if !n.IsWhole() || n.Sign() < 0 {
		r.malformed(keyword, v, "a count")
		return nil
	}
	if i, ok := n.Int64(); ok && i < math.MaxInt {
		return new(int(i))
	}
	return new(math.MaxInt)
}

func (r reader) names(keyword string, v *jsontree.Value) []string {
	if !r.expect(keyword, v, jsontree.Array) {
		return nil
	}
	var names []string
	seen := map[string]bool{}
	for _, item := range v.Items {
		if r.expect("an entry of "+keyword, item, jsontree.String) && !seen[item.Text] {
			seen[item.Text] = true
			names = append(names, item.Text)
		}
	}
	return names
}

func (r reader) list(keyword string, v *jsontree.Value) []*Node {
	if !r.expect(keyword, v, jsontree.Array) {
		return nil
	}
	var nodes []*Node
	for _, item := range v.Items {
		nodes = append(nodes, r.child(item))
	}
	return nodes
}

func (r reader) named(keyword string, v *jsontree.Value) []Property {
	isEmpty := len(v.Members) == 0 && v.Kind == jsontree.Object || len(v.Items) == 0 && v.Kind == jsontree.Array // PHP's {}
	if isEmpty || !r.expect(keyword, v, jsontree.Object) {
		return nil
	}
	properties := make([]Property, 0, len(v.Members))
	index := make(map[string]int, len(v.Members))
	for _, m := range v.Members {
		if i, repeated := index[m.Key]; repeated {
			r.warn(m.Offset, ruleGuess, "remove one", "the property %q is declared twice, and the last stands", m.Key)
			properties[i].Schema = r.child(m.Value)
			continue
		}
		index[m.Key] = len(properties)
		properties = append(properties, Property{m.Key, r.child(m.Value)})
	}
	return properties
}
