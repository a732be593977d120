package codec

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"sync"
	"unsafe"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/schema"
)

// encoder writes a Go value and checks it on the way. It only notes that a rule
// is broken; the decoder, run on the output, says which. Its own errors are for
// values that JSON cannot hold.
type encoder struct {
	out []byte
	// block is where small results are cut from, to save an allocation for each.
	block    []byte
	used     int
	anyValue any // scratch for one value of a map

	withhold *Edit // if set, what a typed hook could not see is left out
	markAll  bool  // send every optional mark of a branch
	isOutput bool
	holes    bool // a list's zero is written as null
	depth    int
	found    findings
}

// findings are what the encoder has noticed in a value.
type findings uint8

const (
	suspect  findings = 1 << iota // a rule seems to be broken
	unmarked                      // a branch has an optional mark that was not set
	withheld                      // something was left out
	reshaped                      // decoding the output would not give the same Go value
)

func (f findings) has(all findings) bool { return f&all == all }

var encoders = sync.Pool{New: func() any { return new(encoder) }}

const largestPooledBuffer = 4 << 20

func encode(p *plan, at unsafe.Pointer, withhold *Edit, markAll bool) ([]byte, findings, error) {
	e := encoders.Get().(*encoder)
	e.out, e.markAll, e.isOutput, e.depth, e.found = e.out[:0], markAll, p.isOutput, 0, 0
	if withhold != nil {
		e.out, e.withhold = slices.Grow(e.out, withhold.size+withhold.size/64), withhold
	}
	faults := e.value(p, at)
	data, found := e.out, e.found
	if cap(data) <= largestPooledBuffer {
		data, e.withhold = e.copyOut(), nil
		encoders.Put(e)
	}
	if faults != nil {
		return nil, found, faults
	}
	return data, found, nil
}

func (e *encoder) copyOut() []byte {
	n := len(e.out)
	if n > byteBlock {
		return bytes.Clone(e.out)
	}
	if e.used+n > len(e.block) {
		e.block, e.used = make([]byte, 4*byteBlock), 0
	}
	data := e.block[e.used:][:n:n]
	e.used += copy(data, e.out)
	return data
}

func cannot(message string) Faults { return Faults{{Message: message}} }

func (e *encoder) note(broken bool) {
	if broken {
		e.found |= suspect
	}
}

func (e *encoder) value(p *plan, at unsafe.Pointer) (faults Faults) {
	if p.encodeFirst {
		start := len(e.out)
		faults = e.value(p.bare, at)
		if faults == nil {
			e.verify(p, start)
		}
		return faults
	}
	switch p.form {
	case formString, formInt, formFloat, formBool:
		e.out, faults = e.scalar(e.out, p, at)
		return faults
	case formPointer, formNullable:
		target := *(*unsafe.Pointer)(at)
		if target == nil {
			return e.null(p)
		}
		if p.form == formNullable && (*nullable)(at).null {
			return cannot("has both a value and Null set")
		}
		return e.value(p.elem, target)
	case formRaw:
		return e.raw(p, *(*[]byte)(at))
	case formAny:
		return e.anything(p, at)
	case formCustom:
		return e.custom(p, at)
	default:
		return e.container(p, at)
	}
}

// scalar appends a string, a number or a boolean. It is given e.out, so that a loop can keep that in registers.
func (e *encoder) scalar(out []byte, p *plan, at unsafe.Pointer) ([]byte, Faults) {
	start := len(out)
	switch p.form {
	case formString:
		s := *(*string)(at)
		e.note(p.types&schema.String == 0 || p.limited && p.stringBreach(s) != 0)
		out, valid := jsontree.AppendString(out, s)
		if !valid && !e.isOutput { // in an output it has been mended
			return out, cannot("is not valid UTF-8")
		}
		return out, nil
	case formInt:
		i := *(*int64)(at)
		out = strconv.AppendInt(out, i, 10)
		e.note(p.types&schema.Integer == 0 || (i < p.least || i > p.most) && p.numberBreach(view(out[start:])) != 0)
	case formFloat:
		f := *(*float64)(at)
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return out, cannot("must be a finite number")
		}
		out = appendFloat(out, f)
		isInside := float64(p.least) < f && f < float64(p.most)
		e.note(p.types&schema.Fraction == 0 || p.limited && !isInside && p.numberBreach(view(out[start:])) != 0)
	default:
		text := boolText(*(*bool)(at))
		out = append(out, text...)
		e.note(p.types&schema.Boolean == 0 || p.limited && p.literalBreach(text) != 0)
	}
	return out, nil
}

func (e *encoder) string(s string) (faults Faults) {
	e.out, faults = e.scalar(e.out, unlimited[formString], unsafe.Pointer(&s))
	return faults
}

// verify checks what was written from start on.
func (e *encoder) verify(p *plan, start int) {
	e.note(!e.found.has(suspect) && decode(p.check, e.out[start:], nil, settings{quiet: true}) != nil)
}

func (e *encoder) null(p *plan) Faults {
	e.out = append(e.out, "null"...)
	if !p.orNull && p.node != anyValue {
		e.verify(p, len(e.out)-len("null"))
	}
	return nil
}

func (e *encoder) container(p *plan, at unsafe.Pointer) (faults Faults) {
	if e.depth++; e.depth > 2*limits.ArgumentDepth { // a union adds a level that JSON does not have
		return cannot(errTooDeep.Error())
	}
	e.note(e.depth > limits.ArgumentDepth)
	switch start := len(e.out); {
	case p.isOutput && p.keptIn(at).find(wholeValue) != nil:
		e.depth--
		faults = e.restore(p.keptIn(at).find(wholeValue), p, p.withoutWhole(at))
		if len(e.out) == start {
			e.out = append(e.out, "null"...)
		}
		return faults
	case p.nullable && p.isNil(at):
		faults = e.null(p)
	case p.form == formUnion:
		faults = e.union(p, at)
	case p.form == formList || p.form == formTuple:
		faults = e.array(p, at)
	default:
		faults = e.object(p, at)
	}
	e.depth--
	return faults
}
