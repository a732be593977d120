package codec

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/schema"
)

func (e *encoder) object(p *plan, at unsafe.Pointer) Faults {
	if p.nonObject.typ != nil {
		if text := *(*[]byte)(p.nonObject.in(at)); text != nil {
			e.found |= reshaped // the fields are not sent, so a hook must not be shown them
			return e.raw(p, text)
		}
	}
	var kept Kept
	if p.isOutput {
		kept = *p.keptIn(at)
	}
	isPlain := kept.misfits == nil && !e.withhold.needsSums()
	out, start := e.out, len(e.out)
	for i := range p.fields {
		f := &p.fields[i]
		value := unsafe.Add(at, f.offset)
		if f.indirect {
			value = *(*unsafe.Pointer)(value)
		}
		isScalar := f.scalar != nil && isPlain && (kept.nulls|kept.absent)&(1<<uint(i)) == 0
		var faults Faults
		switch {
		case isScalar && value != nil:
			out, faults = e.scalar(append(out, f.prefix...), f.scalar, value)
		case isScalar && f.optional && !f.nullable:
			e.note(f.required)
		default:
			e.out = out
			faults = e.field(p, at, i)
			out = e.out
		}
		if faults != nil {
			faults.under(jsontree.Step{Key: f.name})
			return faults
		}
	}
	if p.hasExtras(at) {
		e.out = out
		if faults := e.extras(p, at); faults != nil {
			return faults
		}
		out = e.out
	}
	e.out = jsontree.Enclose(out, start, "{}")
	e.note(p.types&schema.Object == 0)
	return nil
}

// field writes field i of the struct at at, unless it is unset or withheld.
func (e *encoder) field(p *plan, at unsafe.Pointer, i int) (faults Faults) {
	f := &p.fields[i]
	plan, value := f.plan, unsafe.Add(at, f.offset)
	var kept *misfit
	if p.isOutput {
		kept = p.keptIn(at).find(i)
	}
	switch {
	case kept != nil:
	case plan.form > formBool && !f.nullable && plan.isNil(value) && (f.optional || !e.isOutput),
		plan.form == formUnion && !e.isOutput && plan.isUnset(value):
		e.note(f.required)
		return nil
	case len(f.is) == 1 && plan.form == formString && *(*string)(value) == "":
		value = unsafe.Pointer(&f.is[0]) // the branch implies its mark
		e.found |= reshaped
	}
	e.out = append(e.out, f.prefix...)
	start := len(e.out)
	if kept != nil {
		faults = e.restore(kept, plan, value)
	} else {
		faults = e.value(plan, value)
	}
	if e.withhold.needsSums() {
		e.withhold.noteField(f, e.out[start:])
	}
	if len(e.out) == start { // it was absent, or is withheld
		e.out = e.out[:start-len(f.prefix)]
	}
	return faults
}

// extras writes a map in the order of its keys, so that equal values give equal JSON.
func (e *encoder) extras(p *plan, at unsafe.Pointer) Faults {
	var few [8]string
	names := few[:0]
	var valueOf func(name string) unsafe.Pointer
	if p.extras.typ == anyMapType { // the commonest needs no reflection
		m := *(*map[string]any)(p.extras.in(at))
		defer func() { e.anyValue = nil }()
		for name := range m {
			names = append(names, name)
		}
		valueOf = func(name string) unsafe.Pointer {
			e.anyValue = m[name]
			return unsafe.Pointer(&e.anyValue)
		}
	} else {
		m := reflect.NewAt(p.extras.typ, p.extras.in(at)).Elem()
		key, value := reflect.New(p.extras.typ.Key()).Elem(), reflect.New(p.elem.typ)
		for entries := m.MapRange(); entries.Next(); {
			key.SetIterKey(entries)
			names = append(names, key.String())
		}
		valueOf = func(name string) unsafe.Pointer {
			key.SetString(name)
			value.Elem().Set(m.MapIndex(key))
			return value.UnsafePointer()
		}
	}
	slices.Sort(names)
	for _, name := range names {
		if faults := e.extra(p, name, valueOf(name)); faults != nil {
			faults.under(jsontree.Step{Key: name})
			return faults
		}
	}
	return nil
}

func (e *encoder) extra(p *plan, name string, value unsafe.Pointer) Faults {
	if p.find(name) >= 0 {
		return cannot("is a declared property, and must not be repeated among the additional ones")
	}
	start := len(e.out)
	e.out = append(e.out, ',')
	if faults := e.string(name); faults != nil {
		return faults
	}
	e.out = append(e.out, ':')
	if faults := e.value(p.elem, value); faults != nil {
		return faults
	}
	if edit := e.withhold; edit != nil && p.form == formStruct {
		edit.hasUndeclared = true
		if edit.leavesOut != nil && edit.leavesOut(p, name, view(e.out[start:])) {
			e.out = e.out[:start]
			e.found |= withheld
		}
	}
	return nil
}
