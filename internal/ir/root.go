package ir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolbind/toolbind/internal/schema"
)

// Input models a tool's arguments. The root is always a struct of some kind.
func Input(n *schema.Node, opts Options) *Model {
	l := newLowerer(opts, false)
	use := l.lower(n)
	root := use.Type
	switch {
	case root.Kind == Struct:
		root.NonObject = root.NonObject || use.Nullable
	case root.Kind == Map && !use.IsCustom():
		root = &Type{Kind: Struct, Elem: root.Elem, NonObject: use.Nullable}
	case root.Kind == Raw && n.PossibleTypes()&schema.Object != 0:
		root = &Type{Kind: Struct, Elem: &Use{Type: anyType}, NonObject: n.PossibleTypes() != schema.Object}
	case root.Kind == Union && use.Nullable:
		root.Fields = append(root.Fields, &Field{Wire: "null", Use: Use{Type: rawType}})
	case root.Kind != Union && (root.Kind != Tuple || use.Nullable):
		root = wrap(use)
	}
	return l.finish(root, "input")
}

// Output models a tool's result. It gives nil where the schema declares nothing worth a type.
func Output(n *schema.Node, opts Options) *Model {
	if n == nil {
		return nil
	}
	l := newLowerer(opts, true)
	use := l.lower(n)
	switch root := use.Type; {
	case root.Kind == Raw, (root.Kind == Map || root.Kind == List) && root.Elem.Type.Kind == Any, root.Kind == Struct && root.Fields == nil:
		return nil
	case root.Kind >= Struct:
		return l.finish(root, "output")
	}
	return l.finish(wrap(use), "output")
}

// wrap gives a value that is no struct a struct to live in: a union of one.
func wrap(use Use) *Type {
	return &Type{Kind: Union, Fields: []*Field{{Wire: "value", Use: use, Required: true}}}
}

func (l *lowerer) finish(root *Type, key string) *Model {
	for _, union := range l.unions {
		nameBranches(union)
	}
	root.Home = Home{Key: key}
	h := housing{root: root, keys: map[string]int{}, types: []*Type{root}}
	h.enter(root)
	// A type that is only referred to has no place of its own, and takes that of the first reference.
	for i := 0; i < len(h.referred); i++ {
		h.place(h.referred[i].t, h.referred[i].home)
	}
	slices.SortFunc(h.types[1:], func(a, b *Type) int { return strings.Compare(a.Key, b.Key) }) // a parent's key begins its children's
	if l.cyclic {
		breakCycles(h.types)
	}
	return &Model{Root: root, Types: h.types, Output: l.output, Truncated: l.truncated, Impossible: l.impossible}
}

// housing gives each declared type its home, in an order that the schema's own order does not affect.
type housing struct {
	root     *Type
	keys     map[string]int
	types    []*Type
	referred []lodger
}

type lodger struct {
	t    *Type
	home Home
}

func (h *housing) enter(t *Type) {
	fields := slices.Clone(t.Fields)
	slices.SortStableFunc(fields, func(a, b *Field) int { return strings.Compare(a.Wire, b.Wire) })
	for _, f := range fields {
		h.visit(f.Use, Home{Key: t.FieldKey(f), Parent: t, Via: f})
	}
	if t.Elem != nil {
		h.visit(*t.Elem, Home{Key: t.Key, Parent: t}.inside(t))
	}
}

// FieldKey is what the lock file knows a field by.
func (t *Type) FieldKey(f *Field) string { return t.Key + "." + schema.Path{f.Wire}.String() }

func (h Home) inside(container *Type) Home {
	if container.Kind == List || container.Kind == Tuple {
		return Home{h.Key + "[]", h.Parent, h.Via, h.Suffix + " item"}
	}
	return Home{h.Key + "{}", h.Parent, h.Via, h.Suffix + " value"}
}

func (h *housing) visit(use Use, home Home) {
	switch t := use.Type; {
	case t.Key != "":
	case !t.Declared():
		if t.Elem != nil {
			elem := *t.Elem
			elem.referred = elem.referred || use.referred
			if t.definition != "" {
				home, elem.referred = h.definitionHome(t), t.Elem.referred
			}
			h.visit(elem, home.inside(t))
		}
	case t.definition != "":
		h.place(t, h.definitionHome(t))
	case use.referred:
		h.referred = append(h.referred, lodger{t, home})
	default:
		h.place(t, home)
	}
}

func (h *housing) definitionHome(t *Type) Home {
	return Home{Key: h.root.Key + "#" + t.definition, Parent: h.root, Suffix: t.definition}
}

func (h *housing) place(t *Type, home Home) {
	if t.Key != "" {
		return
	}
	if h.keys[home.Key]++; h.keys[home.Key] > 1 {
		home.Key += "~" + strconv.Itoa(h.keys[home.Key])
	}
	t.Home = home
	h.types = append(h.types, t)
	h.enter(t)
}

// breakCycles makes a pointer of each required field through which a struct would hold itself.
func breakCycles(types []*Type) {
	byValue := func(f *Field) bool {
		return f.Required && !f.Nullable && (f.Type.Kind == Struct || f.Type.Kind == Tuple)
	}
	var reaches func(from, to *Type, seen map[*Type]bool) bool
	reaches = func(from, to *Type, seen map[*Type]bool) bool {
		if seen[from] {
			return false
		}
		seen[from] = true
		return from == to || slices.ContainsFunc(from.Fields, func(f *Field) bool { return byValue(f) && reaches(f.Type, to, seen) })
	}
	for _, t := range types {
		for _, f := range t.Fields {
			f.Indirect = byValue(f) && reaches(f.Type, t, map[*Type]bool{})
		}
	}
}
