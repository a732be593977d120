package codec

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"unsafe"

	"github.com/go-faster/jx"
)

// opaque reads a union, raw JSON, an any or a user's own type: the schema goes over the value first.
func (d *decoder) opaque(p *plan, at unsafe.Pointer, kind jx.Type) error {
	if p.form == formRaw {
		return d.raw(p.check, at)
	}
	if at == nil && p.form == formCustom && d.fitting { // only converting tells whether a branch of the user's own type fits
		at = reflect.New(p.typ).UnsafePointer()
	}
	// Where any value is allowed, a container is still held to the limits, and to no repeated keys.
	if p.node != anyValue || p.form != formUnion && !d.lenient && kind != jx.String {
		start, before := d.jx, len(d.faults)
		if err := d.value(p.check, nil); err != nil || len(d.faults) > before {
			return err
		}
		if at == nil && p.form != formUnion {
			return nil
		}
		d.jx = start
	}
	switch {
	case p.form == formUnion:
		return d.union(p.bare, at, kind)
	case at == nil:
		return d.jx.Skip()
	case p.form == formAny:
		v, err := d.anything()
		*(*any)(at) = v
		return err
	}
	return d.custom(p, at)
}

// raw keeps the text of a value that check allows.
func (d *decoder) raw(check *plan, at unsafe.Pointer) error {
	start := d.jx
	if !d.lenient {
		if err := d.value(check, nil); err != nil || at == nil {
			return err
		}
		d.jx = start
	}
	text, err := d.jx.Raw()
	if at != nil {
		*(*[]byte)(at) = bytes.Clone(text)
	}
	return err
}

// anything reads a value as encoding/json would, but with numbers as json.Number, which keeps their digits.
func (d *decoder) anything() (any, error) {
	d.depth++
	defer func() { d.depth-- }()
	switch d.jx.Next() {
	case jx.String:
		return d.text()
	case jx.Number:
		text, err := d.jx.Raw()
		return json.Number(d.keep(text)), err
	case jx.Bool:
		return d.jx.Bool()
	case jx.Array:
		list := []any{}
		err := d.jx.Arr(func(*jx.Decoder) error {
			if len(list) == cap(list) {
				list = slices.Grow(list, d.room(len(list)))
			}
			item, err := d.anything()
			list = append(list, item)
			return err
		})
		return list, err
	case jx.Object:
		object := map[string]any{}
		err := d.jx.ObjBytes(func(_ *jx.Decoder, key []byte) (err error) {
			object[d.keep(key)], err = d.anything()
			return err
		})
		return object, err
	}
	return nil, d.jx.Null()
}
