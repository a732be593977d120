package codec

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/suggest"
)

// keys records which keys of one object have been read.
type keys struct {
	first  uint64       // the first 64 fields
	later  map[int]bool // the other fields
	few    [4]string    // undeclared keys
	many   map[string]bool
	others int
	count  int
}

func (k *keys) has(i int) bool {
	if i < 64 {
		return k.first&(1<<i) != 0
	}
	return k.later[i]
}

// add reports whether field i is new.
func (k *keys) add(i int) bool {
	if i >= 64 {
		return k.addLater(i)
	}
	before := k.first
	k.first |= 1 << uint(i)
	return k.first != before
}

func (k *keys) addLater(i int) bool {
	if k.later == nil {
		k.later = map[int]bool{}
	}
	isNew := !k.later[i]
	k.later[i] = true
	return isNew
}

// addOther reports whether an undeclared key is new.
func (k *keys) addOther(key string) bool {
	if slices.Contains(k.few[:min(k.others, len(k.few))], key) || k.many[key] {
		return false
	}
	switch {
	case k.others < len(k.few):
		k.few[k.others] = key
	case k.many == nil:
		k.many = map[string]bool{key: true}
	default:
		k.many[key] = true
	}
	k.others++
	return true
}

// The tokenizer's callbacks are a third quicker than its iterators. But it gives each error of theirs a stack
// trace, which is dear where branches are tried. So a callback that fails ends the loop with one of these instead.
var endOfObject, endOfArray = []byte("}"), []byte("]")

func (d *decoder) object(p *plan, at unsafe.Pointer) error {
	if d.depth++; d.depth > limits.ArgumentDepth {
		return errTooDeep
	}
	if at != nil && p.form == formMap {
		p.reflected(at).Set(reflect.MakeMap(p.typ)) // {} is not "unset"
	}
	var seen keys
	var stopped error
	err := d.jx.ObjBytes(func(_ *jx.Decoder, name []byte) (err error) {
		key, before := view(name), len(d.faults)
		switch i := p.find(key); {
		case i < 0:
			err = d.undeclared(p, at, key, &seen)
		case !seen.add(i):
			err = d.repeatedField(p, at, i)
		case p.fields[i].scalar != nil && p.fields[i].kind == d.jx.Next() && at != nil:
			err = d.scalarField(p, at, i)
		default:
			err = d.field(p, at, i)
		}
		seen.count++
		if len(d.faults) > before {
			d.faults[before:].under(jsontree.Step{Key: key})
		}
		if err != nil {
			stopped = err
			d.jx.ResetBytes(endOfObject)
		}
		return nil
	})
	if stopped != nil {
		return stopped
	}
	if err != nil {
		return err
	}
	d.depth--
	d.opaqueInside = d.opaqueInside || p.isOutput
	if seen.first&p.needed == p.needed && !p.countsKeys && !d.fitting && !d.lenient {
		return nil
	}
	return d.objectEnd(p, at, &seen)
}

func (d *decoder) repeated() error {
	return d.refuse(func() string { return "is given twice" })
}

// repeatedField refuses a second value for a field, except in a result, where the last stands.
func (d *decoder) repeatedField(p *plan, at unsafe.Pointer, i int) error {
	if !d.lenient {
		return d.repeated()
	}
	p.fields[i].plan.zero(offset(at, p.fields[i].offset))
	p.keptIn(at).forget(i)
	return d.field(p, at, i)
}

// field reads a property that the plan knows.
func (d *decoder) field(p *plan, at unsafe.Pointer, i int) error {
	f := &p.fields[i]
	switch {
	case d.lenient:
		return d.keeping(p, at, i, f.plan, offset(at, f.offset))
	case f.direct:
		return d.value(f.plan, offset(at, f.offset))
	}
	if err := d.ahead(f.also...); err != nil {
		return err
	}
	if f.typ == nil {
		return d.extra(p, at, f.name, f.plan)
	}
	return d.value(f.plan, offset(at, f.offset))
}

func (d *decoder) undeclared(p *plan, at unsafe.Pointer, key string, seen *keys) error {
	if d.lenient {
		return d.extra(p, at, key, p.elem)
	}
	if !seen.addOther(key) {
		return d.repeated()
	}
	d.sawOthers = d.sawOthers || p.fields != nil || d.nesting > 0 // another branch may declare what this one leaves free
	value := p.elem
	for _, pattern := range p.patterns {
		if pattern.MatchString(key) {
			value = p.elem.bare
			if err := d.ahead(pattern.plan); err != nil {
				return err
			}
		}
	}
	if value.types == 0 && !value.orNull {
		return d.refuse(func() string { return unknownKey(key, p) })
	}
	return d.extra(p, at, key, value)
}

func unknownKey(key string, plans ...*plan) string {
	var names []string
	for _, p := range plans {
		for _, f := range p.fields {
			if f.plan.types != 0 && !slices.Contains(names, f.name) {
				names = append(names, f.name)
			}
		}
	}
	if name, ok := suggest.Nearest(key, names); ok {
		return "is not a known key; did you mean " + jsontree.QuoteKey(name) + "?"
	}
	if names == nil {
		return "is not a known key"
	}
	return "is not a known key; the keys are " + list(names)
}

// extra reads a property into the map.
func (d *decoder) extra(p *plan, at unsafe.Pointer, key string, value *plan) error {
	if p.extras.typ == nil && p.form != formNone && value.types != 0 {
		return d.refuse(func() string { return unknownKey(key, p) })
	}
	if at == nil || p.extras.typ == nil {
		return d.value(value, nil)
	}
	if p.extras.typ == anyMapType {
		m := (*map[string]any)(p.extras.in(at))
		if *m == nil {
			*m = map[string]any{}
		}
		err := d.value(value, unsafe.Pointer(&d.anyValue))
		(*m)[d.keep(unsafe.Slice(unsafe.StringData(key), len(key)))], d.anyValue = d.anyValue, nil
		return err
	}
	v := reflect.New(value.typ)
	if d.lenient {
		fits, err := d.entry(value, v.UnsafePointer())
		if !fits || err != nil { // a map has no positions to keep, so the entry is left out; its key is data too
			d.opaqueInside, d.unseen = true, append(d.unseen, nil)
			return err
		}
	} else if err := d.value(value, v.UnsafePointer()); err != nil {
		return err
	}
	m := reflect.NewAt(p.extras.typ, p.extras.in(at)).Elem()
	if m.IsNil() {
		m.Set(reflect.MakeMap(p.extras.typ))
	}
	m.SetMapIndex(reflect.ValueOf(strings.Clone(key)), v.Elem())
	return nil
}

func (d *decoder) objectEnd(p *plan, at unsafe.Pointer, seen *keys) error {
	for i := range p.fields {
		switch f := &p.fields[i]; {
		case seen.has(i):
		case d.lenient && !f.optional:
			d.absent(p, at, i)
		case f.required || d.fitting && !f.optional:
			if err := d.failAt(f.name, func() string { return f.missing(seen) }); err != nil {
				return err
			}
		}
	}
	switch n := p.node; {
	case n.MinProperties != nil && seen.count < *n.MinProperties:
		return d.fail(func() string { return "must have at least " + plural(*n.MinProperties, "key") })
	case n.MaxProperties != nil && seen.count > *n.MaxProperties:
		return d.fail(func() string { return "must have at most " + plural(*n.MaxProperties, "key") })
	case p.enum != nil && !p.whole:
		return d.breached(p, notInEnum)
	}
	return nil
}

func (f *field) missing(seen *keys) string {
	message := "is required"
	if types := f.plan.node.PossibleTypes(); f.plan.node.Enum != nil {
		message += ", and " + mustBeOneOf(f.plan.node.Enum)
	} else if types != 0 && f.plan.node != anyValue {
		message += ", and must be " + withArticles(types)
	}
	others := slices.Clone(seen.few[:min(seen.others, len(seen.few))])
	if len(seen.many) <= 100 { // past that it is no slip, and the search would be slow
		others = append(others, slices.Sorted(maps.Keys(seen.many))...)
	}
	if key, ok := suggest.Nearest(f.name, others); ok {
		message += misspelling(key)
	}
	return message
}
