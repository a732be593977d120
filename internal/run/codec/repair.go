package codec

import (
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/schema"
)

// Repair is one change to a model's arguments.
type Repair struct {
	Path   jsontree.Path
	Change string
}

// Repair mends the usual slips in arguments that failed the strict reading,
// where the meaning is plain. What it gives may still have other faults.
func (c *Codec) Repair(data []byte) ([]byte, []Repair) {
	if len(data) > limits.RepairBytes {
		return data, nil
	}
	v, err := jsontree.Parse(data)
	if err != nil {
		return data, nil // cut-off JSON is never completed
	}
	r := repairer{budget: limits.Rereading / 2}
	if v = r.value(c.root.check, v, nil); r.repairs == nil || r.budget < 0 {
		return data, nil
	}
	return v.JSON(), r.repairs
}

// stepCost is what visiting one value takes from the budget, in bytes that could be skipped in that time.
const stepCost = 32

// repairer never changes a value in place, so that a branch can be tried and given up.
type repairer struct {
	repairs []Repair
	budget  int // bounds the work on nested unions
}

func (r *repairer) note(path jsontree.Path, change string) {
	r.repairs = append(r.repairs, Repair{slices.Clone(path), change})
}

func (r *repairer) fits(p *plan, v *jsontree.Value) bool {
	if r.budget < 0 {
		return false
	}
	text := v.JSON()
	r.budget -= treeCost*len(text) + stepCost
	return decode(p, text, nil, settings{quiet: true, budget: &r.budget}) == nil
}

func (r *repairer) value(p *plan, v *jsontree.Value, path jsontree.Path) *jsontree.Value {
	if r.budget -= stepCost; r.budget < 0 || p.node == anyValue || len(path) > limits.ArgumentDepth {
		return v
	}
	if v.Kind == jsontree.String {
		v = r.listed(p, r.unquote(p, v, path), path)
	}
	for _, part := range p.allOf {
		v = r.value(part, v, path)
	}
	switch v.Kind {
	case jsontree.Object:
		v = r.object(p, v, path)
	case jsontree.Array:
		v = new(*v)
		v.Items = slices.Clone(v.Items)
		for i, item := range v.Items {
			itemPlan := p.rest
			if i < len(p.items) {
				itemPlan = p.items[i].plan
			}
			v.Items[i] = r.value(itemPlan, item, append(path, jsontree.Step{Index: i, IsIndex: true}))
		}
	}
	return r.branches(p.oneOf, r.branches(p.anyOf, v, path), path)
}

// unquote reads the JSON in a string, where the schema wants that type and no string.
func (r *repairer) unquote(p *plan, v *jsontree.Value, path jsontree.Path) *jsontree.Value {
	types := p.node.PossibleTypes()
	if types&schema.String != 0 {
		return v
	}
	text := v.Text
	if types&schema.Boolean != 0 && (text == "True" || text == "False") {
		text = strings.ToLower(text)
	}
	inner, err := jsontree.Parse([]byte(text))
	if err != nil || inner.Kind == jsontree.Null || schema.TypeOf(inner)&types == 0 {
		return v
	}
	r.note(path, "a string was read as "+inner.Kind.String())
	return inner
}

// listed gives the one value of an enum that a string differs from only by letter case or the space around it.
func (r *repairer) listed(p *plan, v *jsontree.Value, path jsontree.Path) *jsontree.Value {
	if v.Kind != jsontree.String || p.enum[v.Text] {
		return v
	}
	r.budget -= len(p.node.Enum)
	fitting := slices.DeleteFunc(slices.Clone(p.node.Enum), func(listed *jsontree.Value) bool {
		return listed.Kind != jsontree.String || !strings.EqualFold(listed.Text, strings.TrimSpace(v.Text))
	})
	if len(fitting) != 1 {
		return v
	}
	r.note(path, "a value was spelt as the enum spells it")
	return fitting[0]
}

func (r *repairer) object(p *plan, v *jsontree.Value, path jsontree.Path) *jsontree.Value {
	repaired, seen := jsontree.NewObject(), map[string]bool{}
	for _, m := range v.Members {
		if seen[m.Key] { // dropping one of the two would hide the repeat
			return v
		}
		seen[m.Key] = true
	}
	for _, m := range v.Members {
		inner, value := append(path, jsontree.Step{Key: m.Key}), p.elem
		if i := p.find(m.Key); i >= 0 {
			value = p.fields[i].plan
			if !p.fields[i].required && meansUnset(p.node.Property(m.Key), m.Value) && !r.fits(value, m.Value) {
				r.note(inner, "an empty optional value was left out")
				continue
			}
		} else if i := slices.IndexFunc(p.patterns, func(k keyPattern) bool { return k.MatchString(m.Key) }); i >= 0 {
			value = p.patterns[i].plan
		}
		repaired.Add(m.Key, r.value(value, m.Value, inner))
	}
	return repaired
}

// meansUnset reports whether v is how models write "no value": null, "null" where no string can be meant, or "" for a file or for what is not free text.
func meansUnset(property *schema.Node, v *jsontree.Value) bool {
	if v.Kind != jsontree.String || property == nil {
		return v.Kind == jsontree.Null
	}
	if v.Text != "" { // where null is allowed, the string may mean that
		return v.Text == "null" && property.PossibleTypes()&(schema.String|schema.Null) == 0
	}
	isNoText := func(n *schema.Node) bool { return n.Enum != nil || n.Annotation("file_uploadable").IsTrue() }
	return property.PossibleTypes()&schema.String == 0 || slices.ContainsFunc(property.Variants(), isNoText)
}

// branches takes a branch's repair only if every branch that can be reached by repair reads the value alike.
func (r *repairer) branches(plans []*plan, v *jsontree.Value, path jsontree.Path) *jsontree.Value {
	if plans == nil || slices.ContainsFunc(plans, func(p *plan) bool { return r.fits(p, v) }) {
		return v
	}
	before := r.repairs
	var agreed *jsontree.Value
	var repairs []Repair
	for _, p := range plans {
		r.repairs = nil
		candidate := r.value(p, v, path)
		switch {
		case r.repairs == nil || !r.fits(p, candidate):
		case agreed == nil:
			agreed, repairs = candidate, r.repairs
		case !jsontree.Equal(agreed, candidate):
			r.repairs = before
			return v
		}
	}
	if r.repairs = append(before, repairs...); agreed == nil {
		return v
	}
	return agreed
}
