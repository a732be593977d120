package codec

import (
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/schema"
)

// noBranch words the failure of every branch: by the faults of the one that was plainly meant, if there is one.
func (d *decoder) noBranch(plans []*plan, kind jx.Type) error {
	var types schema.Types
	var near []*plan
	for _, p := range plans {
		possible := p.node.PossibleTypes()
		if p.orNull {
			possible |= schema.Null
		}
		if types |= possible; possible&kindTypes[kind] != 0 {
			near = append(near, p)
		}
	}
	if values := listedValues(plans); values != nil {
		return d.fail(func() string { return mustBeOneOf(values) })
	}
	if near == nil {
		return d.fail(func() string { return mustBe(types, kindTypes[kind]) })
	}
	if len(near) > 1 && kind == jx.Object {
		members, err := d.survey(nil)
		if err != nil {
			return err
		}
		if key, values := unknownMark(near, members); values != nil {
			return d.failAt(key, func() string { return mustBeOneOf(values) })
		}
		near = nearest(near, members)
	}
	if len(near) == 1 {
		return d.explain(near[0])
	}
	return d.fail(func() string { return "must fit one of these: " + describeAll(near) })
}

// listedValues gives the values of branches that are all enums.
func listedValues(plans []*plan) []*jsontree.Value {
	var values []*jsontree.Value
	for _, p := range plans {
		switch {
		case p.node.Enum != nil:
			values = append(values, p.node.Enum...)
		case p.types == schema.Null:
			values = append(values, jsontree.NewNull())
		default:
			return nil
		}
	}
	return values
}

// marks gives the values that a branch allows for key, if it lists them.
func marks(p *plan, key string) []*jsontree.Value {
	for _, part := range p.node.Parts() {
		if property := part.Property(key); property != nil {
			for _, part := range property.Parts() {
				if part.Enum != nil {
					return part.Enum
				}
			}
		}
	}
	return nil
}

func (m member) among(values []*jsontree.Value) bool {
	return slices.ContainsFunc(values, func(v *jsontree.Value) bool { return v.Text == m.scalar })
}

// unknownMark finds a key whose values every branch lists, and whose value none has.
func unknownMark(plans []*plan, members []member) (string, []*jsontree.Value) {
	for _, m := range members {
		var all []*jsontree.Value
		for _, p := range plans {
			values := marks(p, m.key)
			if values == nil || m.among(values) {
				all = nil
				break
			}
			all = append(all, values...)
		}
		if all != nil {
			return m.key, all
		}
	}
	return "", nil
}

// nearest gives the branches that an object's keys and marks agree with best.
func nearest(plans []*plan, members []member) []*plan {
	var best []*plan
	bestScore := 0
	for _, p := range plans {
		score, parts := 0, p.node.Parts()
		for _, m := range members {
			if values := marks(p, m.key); values != nil && m.among(values) {
				score += len(members)
			}
			if slices.ContainsFunc(parts, func(n *schema.Node) bool { return n.Property(m.key) != nil || slices.Contains(n.Required, m.key) }) {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore {
			best = append(best, p)
		}
	}
	return best
}

func describeAll(plans []*plan) string {
	texts := make([]string, len(plans))
	for i, p := range plans {
		texts[i] = "(" + describe(p) + ")"
	}
	return list(texts)
}

// describe sums up a branch in a few words.
func describe(p *plan) string {
	var details []string
	for _, n := range p.node.Parts() {
		for _, key := range n.Required {
			if values := marks(p, key); len(values) == 1 {
				key += " " + values[0].String()
			}
			details = append(details, "needs "+key)
		}
		var stated breach
		for rule, isStated := range map[breach]bool{
			notInEnum: n.Enum != nil, tooShort: n.MinLength != nil, tooLong: n.MaxLength != nil, noMatch: n.Pattern != "",
			belowMinimum: n.Minimum != nil, notAbove: n.ExclusiveMinimum != nil, aboveMaximum: n.Maximum != nil,
			notBelow: n.ExclusiveMaximum != nil, noMultiple: n.MultipleOf != nil,
		} {
			stated |= when(isStated, rule)
		}
		details = append(details, stated.messages(n)...)
		if n.Items != nil && n.Items.PossibleTypes() != schema.AllTypes {
			details = append(details, "each item is "+withArticles(n.Items.PossibleTypes()))
		}
	}
	if types := p.node.PossibleTypes(); types != schema.AllTypes || details == nil {
		details = append([]string{withArticles(types)}, details...)
	}
	return strings.Join(details, ", ")
}
