package codec

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/core/suggest"
	"github.com/toolbind/toolbind/internal/core/tags"
)

type compiler struct {
	// relaxed is for a schema with keywords that the codec skips. Two branches
	// may differ only in those, so oneOf must be read as anyOf.
	relaxed bool
	custom  bool // whether a user's own type was met
	plans   map[planKey]*plan
}

type planKey struct {
	goType
	node   *schema.Node
	orNull bool
}

var anyValue = &schema.Node{}

func newCompiler(relaxed bool) *compiler {
	return &compiler{relaxed: relaxed, plans: map[planKey]*plan{}}
}

func (c *compiler) compile(g goType, n *schema.Node) *plan {
	n, orNull := simplify(n)
	return c.build(planKey{g, n, orNull})
}

// simplify looks through the wrappers that most references and nullable values
// come in, so that those are read in the one pass too.
func simplify(n *schema.Node) (_ *schema.Node, orNull bool) {
	for !n.AllowsAll() {
		branches := slices.Concat(n.AnyOf, n.OneOf)
		if slices.ContainsFunc(branches, func(b *schema.Node) bool { return !b.Never }) {
			branches = slices.DeleteFunc(branches, func(b *schema.Node) bool { return b.Never })
		}
		all := n.AllOf
		if n.Ref != nil {
			all = append(slices.Clip(all), n.Ref)
		}
		null := slices.IndexFunc(branches, func(b *schema.Node) bool { return b.Types == schema.Null && b.PossibleTypes() != 0 })
		switch {
		case n.HasOwnRules() || n.AnyOf != nil && n.OneOf != nil:
			return n, orNull
		case len(all)+len(branches) == 1:
			n = slices.Concat(all, branches)[0]
		case all == nil && len(branches) == 2 && null >= 0 && (n.OneOf == nil || branches[1-null].PossibleTypes()&schema.Null == 0):
			n, orNull = branches[1-null], true
		default:
			return n, orNull
		}
	}
	return anyValue, false
}

func (c *compiler) build(key planKey) *plan {
	if p := c.plans[key]; p != nil {
		return p
	}
	g, n := key.goType, key.node
	p := &plan{form: g.form(), typ: g.typ, nullable: g.nullable, custom: g.custom, node: n, orNull: key.orNull, types: n.Types, branches: n.IsComposite()}
	c.plans[key], c.custom = p, c.custom || g.custom
	if p.types == 0 {
		p.types = schema.AllTypes
	}
	if n.Never {
		p.types = 0
	}
	if g.typ != nil {
		p.size = g.typ.Size()
	}
	p.check = c.build(planKey{node: n, orNull: key.orNull})
	p.bare = c.build(planKey{goType: g, node: anyValue})

	switch p.form {
	case formPointer:
		p.elem = c.build(planKey{goType{typ: g.typ.Elem(), custom: g.custom}, n, key.orNull})
	case formNullable:
		p.elem = c.build(planKey{goType{typ: g.typ.Field(0).Type.Elem(), custom: g.custom}, n, key.orNull})
	case formUnion, formRaw, formAny, formCustom: // validated by p.check, then converted by p.bare
		p.encodeFirst = n != anyValue
		if p.form == formUnion && n == anyValue {
			p.fields = c.structFields(p)
			for i := range p.fields {
				p.fields[i].plan = c.compile(p.fields[i].goType, nil)
			}
		}
	default:
		c.scalarRules(p)
		c.branchRules(p)
		c.arrayRules(p)
		c.objectRules(p)
		p.encodeFirst = p.encodeFirst || p.whole || n.Enum != nil && p.form > formBool
	}
	return p
}

func (c *compiler) scalarRules(p *plan) {
	n := p.node
	p.limited = n.Enum != nil || n.HasStringRules() || n.HasNumberRules()
	if n.Pattern != "" {
		p.pattern, _ = schema.CompilePattern(n.Pattern) // one that fails is the library's
	}
	if n.Enum != nil {
		p.enum = make(map[string]bool, len(n.Enum))
	}
	for _, v := range n.Enum {
		p.enum[enumKey(v)] = true
		p.whole = p.whole || v.Kind == jsontree.Array || v.Kind == jsontree.Object
		if v.Kind == jsontree.String && len(n.Enum) <= 16 && !n.HasStringRules() {
			p.listed = append(p.listed, v.Text)
		}
	}
	p.least, p.most = safeRange(n)
}

// safeRange gives a range of numbers that all pass n's bounds. It may be narrower than what n allows, or empty.
func safeRange(n *schema.Node) (least, most int64) {
	least, most = math.MinInt64, math.MaxInt64
	plain := n.Enum == nil && n.MultipleOf == nil && n.ExclusiveMinimum == nil && n.ExclusiveMaximum == nil
	if plain && n.Minimum != nil {
		least, plain = n.Minimum.Int64()
	}
	if plain && n.Maximum != nil {
		most, plain = n.Maximum.Int64()
	}
	if !plain {
		return 1, 0
	}
	return least, most
}

// enumKey sets other values apart from strings by a byte that no valid string holds.
func enumKey(v *jsontree.Value) string {
	if v.Kind == jsontree.String {
		return v.Text
	}
	return "\xff" + v.Canonical()
}

func (c *compiler) branchRules(p *plan) {
	n := p.node
	checks := func(nodes ...*schema.Node) []*plan {
		var plans []*plan
		for _, node := range nodes {
			if node != nil {
				plans = append(plans, c.compile(goType{}, node))
			}
		}
		return plans
	}
	p.allOf, p.anyOf, p.oneOf = append(checks(n.Ref), checks(n.AllOf...)...), checks(n.AnyOf...), checks(n.OneOf...)
	if c.relaxed && p.oneOf != nil {
		p.allOf, p.oneOf = append(p.allOf, checks(&schema.Node{AnyOf: n.OneOf})...), nil
	}
	p.onlyBranches = p.form == formNone && len(p.allOf)+len(p.anyOf)+len(p.oneOf) > 0 && !n.HasOwnRules()
	p.whole = p.whole || n.IsComposite() || n.UniqueItems
}

// structFields gives the plain fields of p's struct, and notes those with a special job in p.
func (c *compiler) structFields(p *plan) []field {
	var fields []field
	for f := range p.typ.Fields() {
		switch {
		case f.Type == keptType:
			p.kept, p.isOutput = slot{f.Type, f.Offset}, true
		case hasTag(f, tags.Additional), hasTag(f, tags.Rest):
			p.extras = slot{f.Type, f.Offset}
		case hasTag(f, tags.NonObject):
			p.nonObject = slot{f.Type, f.Offset}
		default:
			fields = append(fields, fieldOf(f))
		}
	}
	return fields
}

// further gives the Go type of undeclared properties or further items.
func (p *plan) further() goType {
	if p.extras.typ == nil {
		return goType{}
	}
	return element(p.extras.typ, p.custom)
}

func (c *compiler) arrayRules(p *plan) {
	n := p.node
	switch p.form {
	case formList:
		p.extras = slot{typ: p.typ}
	case formTuple:
		p.fields = c.structFields(p)
	case formNone:
	default:
		return
	}
	rest := c.compile(p.further(), n.Items)
	items := p.fields
	for i := range max(len(items), len(n.PrefixItems)) {
		if i == len(items) {
			items = append(items, field{})
		}
		g, node := items[i].goType, n.Items
		if g.typ == nil {
			g = p.further()
		}
		if i < len(n.PrefixItems) {
			node = n.PrefixItems[i]
		}
		items[i].plan = c.compile(g, node)
	}
	p.fields, p.items, p.rest = nil, items, rest
	p.minItems, p.maxItems = *cmp.Or(n.MinItems, new(0)), *cmp.Or(n.MaxItems, new(math.MaxInt))
	p.encodeFirst = items != nil && n != anyValue
}

func (c *compiler) objectRules(p *plan) {
	n := p.node
	switch p.form {
	case formMap:
		p.extras = slot{typ: p.typ}
	case formStruct:
		p.fields = c.structFields(p)
	case formNone:
	default:
		return
	}
	additional := n.AdditionalProperties
	for _, pp := range n.PatternProperties {
		if re, err := schema.CompilePattern(pp.Name); err == nil {
			p.patterns = append(p.patterns, keyPattern{re, c.compile(goType{}, pp.Schema)})
		} else {
			additional = nil // only the library can tell which keys are additional
		}
	}
	p.elem = c.compile(p.further(), additional)

	positions := make(map[string]int, len(p.fields))
	for i, f := range p.fields {
		positions[f.name] = i
	}
	position := func(name string) int {
		if _, ok := positions[name]; !ok {
			positions[name] = len(p.fields)
			p.fields = append(p.fields, field{name: name, optional: true})
			p.encodeFirst = true
		}
		return positions[name]
	}
	nodes := map[int]*schema.Node{}
	for _, property := range n.Properties {
		nodes[position(property.Name)] = property.Schema
	}
	for _, name := range n.Required {
		i := position(name)
		p.fields[i].required = true
		p.needed |= 1 << i
	}
	for i := range p.fields {
		c.objectField(p, &p.fields[i], nodes[i], additional)
	}
	p.index = newKeyIndex(p.fields)
	p.countsKeys = len(p.fields) > 64 || n.MinProperties != nil || n.MaxProperties != nil || n.Enum != nil
	p.encodeFirst = p.encodeFirst || p.patterns != nil || n.MinProperties != nil || n.MaxProperties != nil ||
		p.nonObject.typ != nil && n != anyValue
}

func (c *compiler) objectField(p *plan, f *field, node, additional *schema.Node) {
	for _, pattern := range p.patterns {
		if pattern.MatchString(f.name) {
			f.also = append(f.also, pattern.plan)
		}
	}
	if node == nil && f.also == nil {
		node = additional
	}
	g := f.goType
	if g.typ == nil {
		g = p.further()
	}
	f.plan, f.direct = c.compile(g, node), f.also == nil && (f.typ != nil || p.form == formNone)
	f.prefix, f.folded = string(jsontree.AppendKey(nil, f.name)), suggest.Fold(f.name)
	f.ends = endsOf(f.name)
	if f.direct && len(f.is) == 0 {
		f.findScalar()
	}
}

var scalarKinds = [...]jx.Type{formString: jx.String, formInt: jx.Number, formFloat: jx.Number, formBool: jx.Bool}

// unlimited are the plans of scalars with no rule but their type. All fields share them, so that they stay in the processor's cache.
var unlimited = [...]*plan{
	formString: {form: formString, types: schema.String, node: anyValue},
	formInt:    {form: formInt, types: schema.Integer, node: anyValue, least: math.MinInt64, most: math.MaxInt64},
	formFloat:  {form: formFloat, types: schema.Number, node: anyValue},
	formBool:   {form: formBool, types: schema.Boolean, node: anyValue},
}

func (f *field) findScalar() {
	p := f.plan
	if p.form == formPointer {
		p = p.elem
	}
	if p == nil || p.form == formNone || p.form > formBool || p.whole || p.types&p.kinds() != p.kinds() {
		return
	}
	f.scalar, f.kind, f.indirect = p, scalarKinds[p.form], p != f.plan
	if !p.limited && !p.orNull {
		f.scalar = unlimited[p.form]
	}
}

var anyMapType = reflect.TypeFor[map[string]any]()
