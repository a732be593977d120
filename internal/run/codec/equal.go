package codec

import (
	"cmp"
	"reflect"
	"unsafe"
)

// Equal reports whether two pointers to the codec's type hold the same. It is reflect.DeepEqual, with quick ways for the common forms.
func (c *Codec) Equal(a, b any) bool {
	return c.root.equal(reflect.ValueOf(a).UnsafePointer(), reflect.ValueOf(b).UnsafePointer())
}

func (p *plan) equal(a, b unsafe.Pointer) bool {
	switch p.form {
	case formString:
		return *(*string)(a) == *(*string)(b)
	case formInt, formFloat:
		return *(*int64)(a) == *(*int64)(b)
	case formBool:
		return *(*bool)(a) == *(*bool)(b)
	case formPointer:
		a, b = *(*unsafe.Pointer)(a), *(*unsafe.Pointer)(b)
		return a == b || a != nil && b != nil && p.elem.equal(a, b)
	case formList:
		x, y := (*slice)(a), (*slice)(b)
		same := x.len == y.len && p.isNil(a) == p.isNil(b)
		for i := uintptr(0); same && i < uintptr(x.len); i++ {
			same = p.rest.equal(unsafe.Add(x.data, i*p.rest.size), unsafe.Add(y.data, i*p.rest.size))
		}
		return same
	case formStruct:
		if p.hasExtras(a) != p.hasExtras(b) {
			return false
		}
		if p.nonObject.typ == nil && !p.hasExtras(a) {
			return equalFields(p.fields, a, b)
		}
	}
	return p.isNil(a) && p.isNil(b) || reflect.DeepEqual(reflect.NewAt(p.typ, a).Interface(), reflect.NewAt(p.typ, b).Interface())
}

func equalFields(fields []field, a, b unsafe.Pointer) bool {
	for i := range fields {
		f := &fields[i]
		p, x, y := cmp.Or(f.scalar, f.plan), unsafe.Add(a, f.offset), unsafe.Add(b, f.offset)
		if f.indirect {
			x, y = *(*unsafe.Pointer)(x), *(*unsafe.Pointer)(y)
		}
		if f.typ != nil && x != y && (x == nil || y == nil || !p.equal(x, y)) {
			return false
		}
	}
	return true
}
