package schema

import (
	"slices"

	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// Narrow makes n also demand what by demands. Keywords merge where that is
// exact, so that a model reads one plain schema; the rest goes under allOf.
func (n *Node) Narrow(by *Node) {
	rest := by.Copy()
	if both := n.OwnTypes() & rest.Types; both != 0 {
		n.Types, rest.Types = both, 0
		if both&Fraction != 0 {
			n.Types |= Integer
		}
	}
	if rest.Enum != nil {
		n.narrowEnum(rest.Enum)
		rest.Enum = nil
	}
	above := func(a, b jsontree.Decimal) bool { return a.Compare(b) > 0 }
	below := func(a, b jsontree.Decimal) bool { return a.Compare(b) < 0 }
	tighten(&n.Minimum, &rest.Minimum, above)
	tighten(&n.ExclusiveMinimum, &rest.ExclusiveMinimum, above)
	tighten(&n.Maximum, &rest.Maximum, below)
	tighten(&n.ExclusiveMaximum, &rest.ExclusiveMaximum, below)
	more, fewer := func(a, b int) bool { return a > b }, func(a, b int) bool { return a < b }
	tighten(&n.MinLength, &rest.MinLength, more)
	tighten(&n.MinItems, &rest.MinItems, more)
	tighten(&n.MaxLength, &rest.MaxLength, fewer)
	tighten(&n.MaxItems, &rest.MaxItems, fewer)
	if n.Pattern == "" {
		n.Pattern, rest.Pattern = rest.Pattern, ""
	}
	for _, name := range rest.Required {
		if !slices.Contains(n.Required, name) {
			n.Required = append(n.Required, name)
		}
	}
	rest.Required = nil
	if rest.Items != nil && n.Items != nil && n.PrefixItems == nil && rest.PrefixItems == nil {
		n.Items = n.Items.Copy()
		n.Items.Narrow(rest.Items)
		rest.Items = nil
	}
	if !rest.AllowsAll() {
		n.AllOf = append(n.AllOf, rest)
	}
}

func tighten[T any](bound, by **T, tighter func(a, b T) bool) {
	if *by != nil && (*bound == nil || tighter(**by, **bound)) {
		*bound = *by
	}
	*by = nil
}

// narrowEnum allows only those of values that n allowed before.
func (n *Node) narrowEnum(values []*jsontree.Value) {
	kept := []*jsontree.Value{}
	for _, v := range values {
		if n.Enum == nil || slices.ContainsFunc(n.Enum, func(old *jsontree.Value) bool { return jsontree.Equal(old, v) }) {
			kept = append(kept, v)
		}
	}
	n.Enum = kept
}
