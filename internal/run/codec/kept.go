package codec

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"
)

// Kept is the part of a result that its struct has no place for: values of the
// wrong type, nulls, and the absence of required fields. Encoding restores them.
type Kept struct {
	nulls, absent uint64 // among the first 64 fields; they are too common to be misfits
	misfits       *[]misfit
}

const wholeValue = -1

type misfit struct {
	field int    // a position in the plan, or wholeValue
	text  []byte // as it came; nil for an absent field
	read  []byte // what the Go value took of it, encoded; nil if it took nothing
	safe  []byte // text without what a typed hook cannot see; nil if that is not known
	// holes says that a list has a zero in the place of an item, and unseen that text holds more than the Go value.
	holes, unseen bool
}

func (p *plan) keptIn(at unsafe.Pointer) *Kept { return (*Kept)(p.kept.in(at)) }

func (p *plan) keep(at unsafe.Pointer, m misfit) {
	kept := p.keptIn(at)
	if kept.misfits == nil {
		kept.misfits = new([]misfit)
	}
	*kept.misfits = append(*kept.misfits, m)
}

func (k *Kept) forget(field int) {
	k.nulls &^= 1 << field
	if k.misfits != nil {
		*k.misfits = slices.DeleteFunc(*k.misfits, func(m misfit) bool { return m.field == field })
	}
}

var nullMisfit, absentMisfit = misfit{text: []byte("null")}, misfit{}

// find gives what is kept of one field, or nil.
func (k *Kept) find(field int) *misfit {
	if field >= 0 && k.nulls&(1<<field) != 0 {
		return &nullMisfit
	}
	if field >= 0 && k.absent&(1<<field) != 0 {
		return &absentMisfit
	}
	for i := 0; k.misfits != nil && i < len(*k.misfits); i++ {
		if m := &(*k.misfits)[i]; m.field == field {
			return m
		}
	}
	return nil
}

// withoutWhole gives a copy of an output struct that keeps only what concerns its fields.
func (p *plan) withoutWhole(at unsafe.Pointer) unsafe.Pointer {
	clone := reflect.New(p.typ)
	clone.Elem().Set(p.reflected(at))
	kept := p.keptIn(clone.UnsafePointer())
	others := (*kept.misfits)[:len(*kept.misfits)-1] // the whole is noted last
	if kept.misfits = nil; len(others) > 0 {
		kept.misfits = &others
	}
	return clone.UnsafePointer()
}

func encodeOutput(p *plan, at unsafe.Pointer) []byte {
	e := encoder{isOutput: true}
	if e.value(p, at) != nil {
		return nil
	}
	return e.out
}

// restore writes a value of which something was kept: as it came, if the Go value is still as the decoder left it.
// It writes nothing for a value that was absent, or that is withheld.
func (e *encoder) restore(m *misfit, p *plan, at unsafe.Pointer) Faults {
	stands := m.read == nil && p.reflected(at).IsZero() || m.read != nil && bytes.Equal(m.read, encodeOutput(p, at))
	if e.withhold == nil && stands {
		e.out = append(e.out, m.text...)
		return nil
	}
	if m.unseen {
		e.found |= withheld
	}
	switch {
	case stands && m.read == nil && !m.unseen:
		e.out = append(e.out, m.text...)
	case stands && m.safe != nil:
		e.out = append(e.out, m.safe...)
	case stands && m.read == nil, p.isNil(at):
	default:
		// Once the list has changed, a zero that came cannot be told from one that fills a hole. None is passed on as a value.
		defer func(outer bool) { e.holes = outer }(e.holes)
		e.holes = e.holes || m.holes
		return e.value(p, at)
	}
	return nil
}
