package codec

import (
	"unsafe"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/schema"
)

func (e *encoder) array(p *plan, at unsafe.Pointer) Faults {
	start, count, gap := len(e.out), 0, false
	for i := range p.items {
		f := &p.items[i]
		switch value := offset(at, f.offset); {
		case f.optional && f.plan.isNil(value):
			gap = true
		case gap:
			return cannot(itemAfterGap)
		default:
			if faults := e.item(f.plan, value, count); faults != nil {
				return faults
			}
			count++
		}
	}
	if p.hasExtras(at) {
		rest := (*slice)(p.extras.in(at))
		if gap && rest.len > 0 {
			return cannot(itemAfterGap)
		}
		for i := range rest.len {
			if faults := e.item(p.rest, unsafe.Add(rest.data, uintptr(i)*p.rest.size), count); faults != nil {
				return faults
			}
			count++
		}
	}
	e.out = jsontree.Enclose(e.out, start, "[]")
	e.note(p.types&schema.Array == 0 || count < p.minItems || count > p.maxItems)
	return nil
}

const itemAfterGap = "has an item set after one that is not"

func (e *encoder) item(p *plan, at unsafe.Pointer, index int) Faults {
	if cap(e.out)-len(e.out) < 64 {
		e.out = jsontree.Reserve(e.out)
	}
	e.out = append(e.out, ',')
	if e.holes && p.reflected(at).IsZero() {
		return e.null(p)
	}
	faults := e.value(p, at)
	faults.under(jsontree.Step{Index: index, IsIndex: true})
	return faults
}
