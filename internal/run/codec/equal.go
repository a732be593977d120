package codec

import (
	"maps"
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
	case formMap:
		if p.typ == anyMapType && p.hasExtras(a) == p.hasExtras(b) {
			return maps.EqualFunc(*(*map[string]any)(a), *(*map[string]any)(b), reflect.DeepEqual)
		}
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
		if !fields[i].equal(a, b) {
			return false
		}
	}
	return true
}

// equal compares the field in two structs.
func (f *field) equal(a, b unsafe.Pointer) bool {
	if f.scalar == nil {
		return f.typ == nil || f.plan.equal(unsafe.Add(a, f.offset), unsafe.Add(b, f.offset))
	}
	a, b = unsafe.Add(a, f.offset), unsafe.Add(b, f.offset)
	if f.indirect {
		a, b = *(*unsafe.Pointer)(a), *(*unsafe.Pointer)(b)
	}
	return a == b || a != nil && b != nil && f.scalar.equal(a, b)
}
