package codec

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"
)

// Cloneable reports whether the codec's type has none of the user's own types in it.
func (c *Codec) Cloneable() bool { return c.cloneable }

// Clone copies v, a pointer to the codec's type that was decoded or for which Encode reported "same".
// The copy shares only the text of strings, so it is much quicker than decoding.
func (c *Codec) Clone(v any) any {
	d := decoders.Get().(*decoder)
	clone := reflect.New(c.root.typ)
	clone.Elem().Set(reflect.ValueOf(v).Elem())
	d.unshare(c.root, clone.UnsafePointer())
	decoders.Put(d)
	return clone.Interface()
}

// CloneInto is Clone into spare, an earlier value that nothing else holds, or nil. It copies only the fields that differ.
func (c *Codec) CloneInto(spare, v any) any {
	p := c.root
	if spare == nil || p.form != formStruct || p.nonObject.typ != nil {
		return c.Clone(v)
	}
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	to, from := reflect.ValueOf(spare).UnsafePointer(), reflect.ValueOf(v).UnsafePointer()
	for i := range p.fields {
		if f := &p.fields[i]; !f.equal(to, from) {
			f.plan.reflected(unsafe.Add(to, f.offset)).Set(f.plan.reflected(unsafe.Add(from, f.offset)))
			d.unshare(f.plan, unsafe.Add(to, f.offset))
		}
	}
	if p.extras.typ != nil {
		*(*unsafe.Pointer)(p.extras.in(to)) = *(*unsafe.Pointer)(p.extras.in(from))
	}
	if p.hasExtras(to) {
		d.unshareExtras(p, p.extras.in(to))
	}
	return spare
}

// unshare replaces each pointer, slice and map in the value at at by a copy.
func (m *memory) unshare(p *plan, at unsafe.Pointer) {
	if p.form <= formBool || p.isNil(at) {
		return
	}
	switch p.form {
	case formRaw:
		*(*[]byte)(at) = bytes.Clone(*(*[]byte)(at))
	case formAny:
		*(*any)(at) = cloneAny(*(*any)(at))
	case formPointer, formNullable:
		m.unsharePointer(p.elem, (*unsafe.Pointer)(at))
	case formUnion:
		m.unshareFields(p.bare.fields, at)
	default:
		m.unshareFields(p.fields, at)
		m.unshareFields(p.items, at)
		if p.nonObject.typ != nil {
			text := (*[]byte)(p.nonObject.in(at))
			*text = bytes.Clone(*text)
		}
		if p.hasExtras(at) {
			m.unshareExtras(p, p.extras.in(at))
		}
	}
}

func (m *memory) unshareFields(fields []field, at unsafe.Pointer) {
	for i := range fields {
		switch f := &fields[i]; {
		case f.indirect:
			m.unsharePointer(f.scalar, (*unsafe.Pointer)(unsafe.Add(at, f.offset)))
		case f.scalar == nil && f.typ != nil:
			m.unshare(f.plan, unsafe.Add(at, f.offset))
		}
	}
}

func (m *memory) unsharePointer(target *plan, pointer *unsafe.Pointer) {
	old := *pointer
	switch {
	case old == nil:
	case target.form == formString:
		*pointer = unsafe.Pointer(m.pointerTo(*(*string)(old)))
	case target.form == formInt, target.form == formFloat:
		*pointer = m.word()
		*(*int64)(*pointer) = *(*int64)(old)
	case target.form == formBool:
		*pointer = m.word()
		*(*bool)(*pointer) = *(*bool)(old)
	default:
		*pointer = m.allocate(target)
		target.reflected(*pointer).Set(target.reflected(old))
		m.unshare(target, *pointer)
	}
}

// cloneAny copies what the decoder makes of any JSON.
func cloneAny(v any) any {
	switch v := v.(type) {
	case []any:
		clone := make([]any, len(v))
		for i, item := range v {
			clone[i] = cloneAny(item)
		}
		return clone
	case map[string]any:
		clone := make(map[string]any, len(v))
		for key, value := range v {
			clone[key] = cloneAny(value)
		}
		return clone
	}
	return v
}

// unshareExtras copies the slice or the map at at.
func (m *memory) unshareExtras(p *plan, at unsafe.Pointer) {
	switch {
	case p.extras.typ == anyMapType:
		*(*map[string]any)(at) = cloneAny(*(*map[string]any)(at)).(map[string]any)
	case p.rest != nil && p.rest.form == formString:
		*(*[]string)(at) = slices.Clone(*(*[]string)(at))
	case p.rest != nil:
		list := reflect.NewAt(p.extras.typ, at).Elem()
		clone := reflect.MakeSlice(list.Type(), list.Len(), list.Len())
		reflect.Copy(clone, list)
		for i := 0; p.rest.form > formBool && i < list.Len(); i++ {
			m.unshare(p.rest, clone.Index(i).Addr().UnsafePointer())
		}
		list.Set(clone)
	default:
		old := reflect.NewAt(p.extras.typ, at).Elem()
		clone, value := reflect.MakeMapWithSize(old.Type(), old.Len()), reflect.New(p.elem.typ)
		for entries := old.MapRange(); entries.Next(); {
			value.Elem().SetIterValue(entries)
			m.unshare(p.elem, value.UnsafePointer())
			clone.SetMapIndex(entries.Key(), value.Elem())
		}
		old.Set(clone)
	}
}
