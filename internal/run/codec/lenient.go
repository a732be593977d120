package codec

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
)

// A result is read leniently. A value that fits its Go type only in another spelling is converted. One that does not fit
// leaves the zero value, and a fault. Either way the nearest output struct keeps its text, so that encoding loses nothing.

// partial says how the value that is being read differs from its text.
type partial struct {
	altered      bool     // a part was converted, or did not fit
	holes        bool     // a list has a zero in the place of an item
	opaqueInside bool     // it has parts that may have to be withheld one by one, so its text as a whole is not safe
	unseen       [][]byte // the parts that did not fit, null aside, as views of the input
}

// mismatch records a fault in a result. Reading goes on.
func (d *decoder) mismatch(message func() string) {
	if len(d.faults) <= limits.Faults {
		d.faults = append(d.faults, Fault{Message: message()})
	}
}

// fit reads the next value into target. If it does not fit even converted, target is left zero, and fit gives its text.
func (d *decoder) fit(p *plan, target unsafe.Pointer) (odd []byte, err error) {
	kind := d.jx.Next()
	start, depth, faults, outer := d.jx, d.depth, len(d.faults), d.partial
	if err = d.value(p, target); err == nil || !errors.Is(err, errMismatch) && !isLimit(err) {
		return nil, err
	}
	d.jx, d.depth, d.faults, d.partial = start, depth, d.faults[:faults], outer
	if odd, err = d.jx.Raw(); err != nil {
		return nil, err
	}
	p.zero(target)
	d.altered = true
	other := respell(odd, kind)
	if other != nil && decode(p, other, target, settings{quiet: true}) == nil {
		return nil, nil
	}
	p.zero(target)
	switch {
	case kind == jx.Null && !p.readsAsZero():
	case p.kinds()&kindTypes[kind] == 0 && (!jx.Valid(other) || p.kinds()&kindTypes[jx.DecodeBytes(other).Next()] == 0):
		d.mismatch(func() string { return mustBe(p.kinds(), kindTypes[kind]) })
	default:
		d.mismatch(func() string { return "does not fit its Go type" })
	}
	return odd, nil
}

// respell gives the number or boolean in a string, or a number as a string, and else nil.
func respell(text []byte, kind jx.Type) []byte {
	if kind == jx.Number {
		return slices.Concat([]byte(`"`), text, []byte(`"`))
	}
	if kind != jx.String {
		return nil
	}
	inner, _ := jx.DecodeBytes(text).Str()
	inner = strings.ToLower(inner)
	if inner == "true" || inner == "false" || jx.DecodeStr(inner).Next() == jx.Number {
		return []byte(inner)
	}
	return nil
}

// entry reads an item of a list or a value of a map, and reports whether target stands for it.
func (d *decoder) entry(p *plan, target unsafe.Pointer) (bool, error) {
	if p.isOutput {
		d.opaqueInside = true
		return true, d.keeping(p, target, wholeValue, p, target)
	}
	odd, err := d.fit(p, target)
	if odd != nil && !isNull(odd) {
		d.unseen = append(d.unseen, odd)
	}
	return odd == nil, err
}

func isNull(text []byte) bool { return string(text) == "null" }

// keeping reads a value into target: a field of the output struct at at, or that struct as a whole.
func (d *decoder) keeping(owner *plan, at unsafe.Pointer, field int, p *plan, target unsafe.Pointer) error {
	start, outer := d.jx, d.partial
	d.partial = partial{}
	odd, err := d.fit(p, target)
	inner := d.partial
	d.partial = outer
	switch {
	case err != nil:
	case isNull(odd) && field >= 0 && field < 64:
		owner.keptIn(at).nulls |= 1 << field
	case odd != nil:
		owner.keep(at, misfit{field: field, text: bytes.Clone(odd), unseen: !isNull(odd)})
	case inner.altered:
		text := next(&start)
		m := misfit{field: field, text: bytes.Clone(text), read: encodeOutput(p, target), holes: inner.holes, unseen: inner.unseen != nil}
		if !inner.opaqueInside {
			m.safe = withNulls(text, inner.unseen)
		}
		owner.keep(at, m)
	}
	return err
}

// withNulls copies text with null in the place of each of parts, which are views of it, in order.
func withNulls(text []byte, parts [][]byte) (out []byte) {
	for _, part := range parts {
		before := cap(text) - cap(part)
		out = append(append(out, text[:before]...), "null"...)
		text = text[before+len(part):]
	}
	return append(out, text...)
}

// absent notes that a result lacks a required field.
func (d *decoder) absent(p *plan, at unsafe.Pointer, i int) {
	if i < 64 {
		p.keptIn(at).absent |= 1 << i
	} else {
		p.keep(at, misfit{field: i})
	}
	if before := len(d.faults); p.fields[i].plan.readsAsZero() {
		d.mismatch(func() string { return "is missing" })
		d.faults[before:].under(jsontree.Step{Key: p.fields[i].name})
	}
}
