package codec

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Kept is the part of a result that its struct has no place for: values of the
// wrong type, nulls, and the absence of required fields. Encoding restores them.
type Kept struct{ misfits *[]misfit }

type misfit struct {
	field int    // a position in the plan, or one of the constants below
	key   string // for undeclaredKey
	text  []byte // nil for an absent field
}

const (
	wholeValue    = -1
	undeclaredKey = -2
)

func (p *plan) misfits(at unsafe.Pointer) []misfit {
	if p.kept.typ == nil {
		return nil
	}
	if kept := (*Kept)(p.kept.in(at)); kept.misfits != nil {
		return *kept.misfits
	}
	return nil
}

func (p *plan) keep(at unsafe.Pointer, m misfit) {
	if at == nil || p.kept.typ == nil {
		return
	}
	kept := (*Kept)(p.kept.in(at))
	if kept.misfits == nil {
		kept.misfits = new([]misfit)
	}
	*kept.misfits = append(*kept.misfits, m)
}

// attempt runs read. If the value does not fit, it gives the value's text.
func (d *decoder) attempt(read func() error) ([]byte, error) {
	d.jx.Next() // so that the text starts after white space
	start, depth := d.jx, d.depth
	err := read()
	if err == nil || !errors.Is(err, errMismatch) && !errors.Is(err, errTooDeep) && !errors.Is(err, errTooLong) {
		return nil, err
	}
	d.jx, d.depth = start, depth
	text, err := d.jx.Raw()
	return bytes.Clone(text), err
}

// keeping reads into an output struct, which keeps a value that is of another shape altogether.
func (d *decoder) keeping(p *plan, at unsafe.Pointer) error {
	text, err := d.attempt(func() error { return d.value(p, at) })
	if text != nil {
		p.zero(at)
		p.keep(at, misfit{field: wholeValue, text: text})
	}
	return err
}

func (d *decoder) lenientField(p *plan, at unsafe.Pointer, i int, isNew bool) error {
	f := &p.fields[i]
	target := offset(at, f.offset)
	if !isNew { // the last stands
		f.plan.zero(target)
		if kept := (*Kept)(p.kept.in(at)); kept.misfits != nil {
			*kept.misfits = slices.DeleteFunc(*kept.misfits, func(m misfit) bool { return m.field == i })
		}
	}
	text, err := d.attempt(func() error { return d.value(f.plan, target) })
	if text != nil {
		f.plan.zero(target)
		p.keep(at, misfit{field: i, text: text})
	}
	return err
}

func (d *decoder) lenientExtra(p *plan, at unsafe.Pointer, key string) error {
	if p.kept.typ == nil { // a map, which fits as a whole or not at all
		return d.extra(p, at, key, p.elem)
	}
	text, err := d.attempt(func() error { return d.extra(p, at, key, p.elem) })
	if text != nil {
		p.keep(at, misfit{field: undeclaredKey, key: strings.Clone(key), text: text})
	}
	return err
}

// keptWhole gives the value that the struct stands in for, as long as none of its fields was set since.
func (p *plan) keptWhole(at unsafe.Pointer) []byte {
	misfits := p.misfits(at)
	if len(misfits) == 0 || misfits[0].field != wholeValue {
		return nil
	}
	v := reflect.New(p.typ)
	v.Elem().Set(p.reflected(at))
	*(*Kept)(p.kept.in(v.UnsafePointer())) = Kept{}
	if !v.Elem().IsZero() {
		return nil
	}
	return misfits[0].text
}
