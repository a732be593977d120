package codec

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// chosen gives the first branch of a union that is set, and how many are.
func (p *plan) chosen(at unsafe.Pointer) (first *field, count int) {
	for i := range slices.Backward(p.fields) {
		if f := &p.fields[i]; !f.plan.isNil(unsafe.Add(at, f.offset)) {
			first, count = f, count+1
		}
	}
	return first, count
}

func (p *plan) isUnset(union unsafe.Pointer) bool {
	_, count := p.bare.chosen(union)
	return count == 0
}

func (e *encoder) union(p *plan, at unsafe.Pointer) Faults {
	branch, count := p.chosen(at)
	switch {
	case count > 1:
		return cannot("has more than one branch of " + p.typ.Name() + " set")
	case count == 0 && e.isOutput:
		return e.null(p)
	case count == 0:
		return cannot("has no branch of " + p.typ.Name() + " set")
	}
	start, value := len(e.out), unsafe.Add(at, branch.offset)
	faults := e.value(branch.plan, value)
	if mark := branch.unsetMark(value); faults == nil && mark != nil && e.out[start] == '{' {
		// An optional mark is sent only where it is needed, so that a value which came without one stays as it was.
		e.found |= unmarked
		if e.markAll || !p.readsAs(branch, e.out[start:], e.isOutput) {
			member := mark.prefix[1:] + jsontree.NewString(mark.is[0]).String()
			if e.out[start+1] != '}' {
				member += ","
			}
			others := string(e.out[start+1:])
			e.out = append(append(e.out[:start+1], member...), others...)
			e.found |= reshaped
		}
	}
	return faults
}

// unsetMark gives the optional field that marks a branch's struct, if that is nil.
func (f *field) unsetMark(at unsafe.Pointer) *field {
	if f.plan.form != formPointer || f.plan.elem.form != formStruct {
		return nil
	}
	p, target := f.plan.elem, *(*unsafe.Pointer)(at)
	for i := range p.fields {
		if mark := &p.fields[i]; len(mark.is) == 1 && mark.plan.isNil(unsafe.Add(target, mark.offset)) && (!p.isOutput || p.keptIn(target).find(i) == nil) {
			return mark
		}
	}
	return nil
}

// readsAs reports whether decoding text would pick that branch.
func (p *plan) readsAs(branch *field, text []byte, lenient bool) bool {
	at := reflect.New(p.typ).UnsafePointer()
	_ = decode(p, text, at, settings{quiet: true, lenient: lenient}) // a result with faults still takes a branch
	picked, _ := p.chosen(at)
	return picked == branch
}
