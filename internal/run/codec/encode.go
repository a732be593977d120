package codec

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"sync"
	"unsafe"

	"github.com/go-faster/jx"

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
	encoding
}

// encoding is the state of one value's encoding.
type encoding struct {
	withhold *Edit // if set, what a typed hook could not see is left out
	holes    bool  // a list's zero is written as null
	markAll  bool  // send every optional mark of a branch
	isOutput bool
	unmarked bool // there is such a mark that was not set
	withheld bool
	suspect  bool
	reshaped bool // decoding the output would not give the same Go value
	depth    int
	size     int // expected of the output, if known
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

const largestPooledBuffer = 4 << 20

// encode gives the JSON, and how's state at the end.
func encode(p *plan, at unsafe.Pointer, how encoding) ([]byte, encoding, error) {
	e := encoders.Get().(*encoder)
	e.out, e.encoding = e.out[:0], how
	if how.size > cap(e.out) {
		e.out = make([]byte, 0, how.size+how.size/64)
	}
	e.isOutput = p.isOutput
	faults := e.value(p, at)
	data, state := e.out, e.encoding
	if cap(data) <= largestPooledBuffer {
		data = e.copyOut()
		encoders.Put(e)
	}
	if faults != nil {
		return nil, state, faults
	}
	return data, state, nil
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

func (e *encoder) note(broken bool) { e.suspect = e.suspect || broken }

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
		e.note(p.types&schema.Fraction == 0 || p.limited && p.numberBreach(view(out[start:])) != 0)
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
	e.note(!e.suspect && decode(p.check, e.out[start:], nil, settings{quiet: true}) != nil)
}

func (e *encoder) null(p *plan) Faults {
	e.out = append(e.out, "null"...)
	if !p.orNull && p.node != anyValue {
		e.verify(p, len(e.out)-len("null"))
	}
	return nil
}

func (e *encoder) raw(p *plan, text []byte) Faults {
	if text == nil {
		return e.null(p)
	}
	// Unchecked, the text could close its object and add keys of its own.
	if e.isOutput && !jx.Valid(text) {
		return cannot(errSyntax.Error())
	}
	if !e.isOutput {
		if err := decode(p.bare.check, text, nil, settings{}); err != nil {
			return err.(Faults) //nolint:errorlint // decode gives nothing else unless it is quiet
		}
	}
	e.out = append(e.out, text...)
	return nil
}

// anything writes what the decoder makes of any JSON, and leaves other Go values to encoding/json.
func (e *encoder) anything(p *plan, at unsafe.Pointer) Faults {
	switch v := (*(*any)(at)).(type) {
	case nil:
		return e.null(p)
	case string:
		return e.string(v)
	case bool:
		e.out = append(e.out, boolText(v)...)
		return nil
	case json.Number:
		if text := []byte(v); jx.Raw(text).Type() == jx.Number {
			return e.raw(p, text)
		}
	case []any:
		if v != nil && e.depth < limits.ArgumentDepth {
			return e.value(barePlan(&v))
		}
	case map[string]any:
		if v != nil && e.depth < limits.ArgumentDepth {
			return e.value(barePlan(&v))
		}
	}
	return e.custom(p, at)
}

func (e *encoder) custom(p *plan, at unsafe.Pointer) Faults {
	e.reshaped = true
	text, err := MarshalStandard(reflect.NewAt(p.typ, at).Interface())
	if err != nil { // its text may quote the value
		return cannot("holds a Go value that encoding/json cannot write")
	}
	return e.raw(p, text)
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
