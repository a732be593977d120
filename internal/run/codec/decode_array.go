package codec

import (
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
)

func (d *decoder) array(p *plan, at unsafe.Pointer) error {
	if d.depth++; d.depth > limits.ArgumentDepth {
		return errTooDeep
	}
	var count int
	var stopped error
	err := d.jx.Arr(func(*jx.Decoder) error {
		before := len(d.faults)
		err := d.element(p, at, count)
		if len(d.faults) > before {
			d.faults[before:].under(jsontree.Step{Index: count, IsIndex: true})
		}
		count++
		if err != nil {
			stopped = err
			d.jx.ResetBytes(endOfArray)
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
	if count == 0 && at != nil && p.form == formList {
		(*slice)(at).data = unsafe.Pointer(&emptyArray) // [] is not "unset"
	}
	return d.arrayEnd(p, count)
}

func (d *decoder) element(p *plan, at unsafe.Pointer, i int) error {
	item := p.rest
	if i < len(p.items) {
		f := &p.items[i]
		if item = f.plan; f.typ != nil {
			return d.tupleItem(item, offset(at, f.offset))
		}
	}
	if p.extras.typ == nil && p.form != formNone && item.types != 0 {
		return d.refuse(func() string { return "is not allowed" })
	}
	if at == nil || p.extras.typ == nil {
		return d.value(item, nil)
	}
	target := d.push(p.extras.in(at), p.extras.typ, item)
	if d.lenient {
		fits, err := d.entry(item, target)
		d.holes = d.holes || !fits
		return err
	}
	return d.value(item, target)
}

// tupleItem converts what it can in a result. If the item does not fit even so, the tuple as a whole does not.
func (d *decoder) tupleItem(p *plan, at unsafe.Pointer) error {
	if !d.lenient {
		return d.value(p, at)
	}
	fits, err := d.entry(p, at)
	if !fits && err == nil {
		return errMismatch
	}
	return err
}

func offset(at unsafe.Pointer, by uintptr) unsafe.Pointer {
	if at == nil {
		return nil
	}
	return unsafe.Add(at, by)
}

func (d *decoder) arrayEnd(p *plan, count int) error {
	switch {
	case count < p.minItems:
		return d.fail(func() string { return "must have at least " + plural(p.minItems, "item") })
	case count > p.maxItems:
		return d.fail(func() string { return "must have at most " + plural(p.maxItems, "item") })
	case count < len(p.items) && p.items[count].typ != nil && !p.items[count].optional:
		return d.fail(func() string { return "has too few items" })
	case p.enum != nil && !p.whole:
		return d.breached(p, notInEnum)
	}
	return nil
}
