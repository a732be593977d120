package codec

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/schema"
)

type settings struct {
	mode    Mode
	lenient bool // for a result: output structs keep what does not fit
	quiet   bool // stop at the first fault with errMismatch, and word nothing
	budget  *int // of work, where several readings share one
}

// decoder follows a plan through one document. Wherever a method takes an
// address, nil means that nothing is stored; else the memory there is zero.
type decoder struct {
	jx             jx.Decoder
	mode           Mode
	lenient, quiet bool // as in settings
	fitting        bool // a field that the struct requires must be there
	memory
	trials
	partial
	// sawOthers says that there may be an undeclared key, so that the keys need a closer look.
	sawOthers bool
	isShort   bool // no string of the document can be long
	depth     int
	work      int // how many bytes may yet be read over again
	faults    Faults
	anyValue  any    // scratch for one value of a map
	scratch   []byte // empty; where a string is unescaped
}

var (
	errMismatch = errors.New("the value does not fit")
	errEnough   = errors.New("too many faults")
	errTooDeep  = fmt.Errorf("values are nested deeper than the nesting limit of %d", limits.ArgumentDepth)
	errTooSlow  = errors.New("checking its unions passes the work limit")
	errSyntax   = errors.New("not valid JSON")
)

func isLimit(err error) bool {
	return errors.Is(err, errTooDeep) || errors.Is(err, jsontree.ErrTooLong) || errors.Is(err, errTooSlow)
}

var decoders = sync.Pool{New: func() any { return &decoder{memory: memory{bytes: new([byteBlock]byte)}} }}

func decode(p *plan, data []byte, at unsafe.Pointer, s settings) error {
	if !s.lenient && !jsontree.IsUTF8(data) {
		return unreadable("the JSON is not valid UTF-8")
	}
	d := decoders.Get().(*decoder)
	d.jx.ResetBytes(data)
	d.mode, d.lenient, d.quiet, d.fitting = s.mode, s.lenient, s.quiet || s.lenient, false
	d.depth, d.sawOthers, d.isShort = 0, false, len(data) <= shortDocument
	d.work = limits.Rereading + limits.RereadingPerByte*len(data)
	if s.budget != nil {
		d.work = *s.budget
	}
	var err error
	if s.lenient {
		err = d.keeping(p, at, wholeValue, p, at)
	} else {
		err = d.value(p, at)
	}
	if err == nil && d.jx.Skip() != io.EOF { //nolint:errorlint // a wrapped EOF is a cut-off second value
		err = errSyntax
	}
	if err == nil && d.sawOthers && (s.mode == Guarded || s.mode == Closed) {
		d.jx.ResetBytes(data)
		d.work = limits.Rereading + limits.RereadingPerByte*len(data)
		err = d.guard([]*plan{p.check}, []*plan{p.check})
	}
	if s.budget != nil {
		*s.budget = d.work
	}
	faults := d.faults
	d.jx.ResetBytes(nil)
	d.faults = nil
	if cap(d.scratch) > largestPooledBuffer {
		d.scratch = nil
	}
	decoders.Put(d)

	switch {
	case err == nil && faults == nil:
		return nil
	case err == nil:
		return faults.Bounded()
	case errors.Is(err, errEnough):
		faults = faults.Bounded()
		faults[len(faults)-1].unreadable = true // the rest was not held to the limits
		return faults
	case errors.Is(err, errMismatch):
		return err
	case isLimit(err):
		return unreadable(err.Error())
	}
	if cause := jsontree.Explain(data); !errors.Is(cause, jsontree.ErrTooDeep) {
		return unreadable("not valid JSON: " + cause.Error())
	}
	return unreadable(errTooDeep.Error())
}

// fail records a fault at the current value. Reading goes on, to find the others, unless it returns an error.
func (d *decoder) fail(message func() string) error {
	if d.quiet {
		return errMismatch
	}
	if d.faults = append(d.faults, Fault{Message: message()}); len(d.faults) > 4*limits.Faults {
		return errEnough
	}
	return nil
}

// failAt is fail for a property of the current value.
func (d *decoder) failAt(key string, message func() string) error {
	before := len(d.faults)
	err := d.fail(message)
	d.faults[before:].under(jsontree.Step{Key: key})
	return err
}

// refuse is fail for a value that has not been read yet.
func (d *decoder) refuse(message func() string) error {
	if err := d.fail(message); err != nil {
		return err
	}
	return d.jx.Skip()
}

var kindTypes = [...]schema.Types{
	jx.String: schema.String, jx.Number: schema.Number, jx.Null: schema.Null,
	jx.Bool: schema.Boolean, jx.Array: schema.Array, jx.Object: schema.Object,
}

func (d *decoder) value(p *plan, at unsafe.Pointer) error {
	kind := d.jx.Next()
	if p.form >= formPointer {
		switch {
		case kind == jx.Invalid:
			return errSyntax
		case p.form > formNullable:
			return d.opaque(p, at, kind)
		case kind == jx.Null && (p.form == formNullable || p.nullable || d.lenient || !p.elem.holdsNull()):
			return d.null(p, at)
		case at != nil:
			target := d.allocate(p.elem)
			*(*unsafe.Pointer)(at) = target
			at = target
		}
		if p = p.elem; p.form >= formPointer {
			return d.value(p, at)
		}
	}
	if p.whole && (kind != jx.Null || !p.orNull) {
		before := len(d.faults)
		if err := d.wholeRules(p, kind); err != nil {
			return err
		}
		if len(d.faults) > before {
			p, at, d.sawOthers = p.check, nil, true // the Go type would only repeat the faults
		} else if p.onlyBranches { // one of them has read all of the value
			return d.jx.Skip()
		}
	}
	switch {
	case kind == jx.String && p.form <= formString && p.types&schema.String != 0:
		return d.string(p, at)
	case kind == jx.Number && (p.form == formInt || p.form == formFloat || p.form == formNone) && p.types&schema.Number != 0:
		return d.number(p, at)
	case kind == jx.Bool && (p.form == formBool || p.form == formNone) && p.types&schema.Boolean != 0:
		return d.bool(p, at)
	case kind == jx.Object && p.elem != nil && p.types&schema.Object != 0:
		return d.object(p, at)
	case kind == jx.Array && p.rest != nil && p.types&schema.Array != 0:
		return d.array(p, at)
	}
	return d.other(p, at, kind)
}

// other reads null, or a value of a type that the schema or the Go type does not expect.
func (d *decoder) other(p *plan, at unsafe.Pointer, kind jx.Type) error {
	switch {
	case kind == jx.Invalid:
		return errSyntax
	case kind == jx.Null && p.form == formNone && p.orNull:
		return d.jx.Null()
	case p.types&kindTypes[kind] == 0 && (kind != jx.Null || !p.orNull):
		return d.refuse(func() string { return p.wrongType(p.types, kindTypes[kind]) })
	case p.form == formNone: // null, since a plan without a Go type reads all else
		if err := d.jx.Null(); err != nil {
			return err
		}
		return d.breached(p, p.literalBreach("null"))
	case p.nonObject.typ != nil:
		return d.raw(p.check, offset(at, p.nonObject.offset))
	case kind == jx.Null:
		return d.null(p, at)
	}
	return d.misfit(p, kind)
}

func (p *plan) wrongType(want, got schema.Types) string {
	if p.orNull {
		want |= schema.Null
	}
	if p.node.Enum != nil && p.node.OwnTypes() != 0 {
		if got != schema.Fraction { // "1" for 1 is hard to see
			return mustBeOneOf(p.node.Enum) + ", not " + withArticles(got)
		}
		return mustBeOneOf(p.node.Enum)
	}
	return mustBe(want, got)
}

// misfit refuses a value that the Go type cannot hold, in the schema's words if it refuses it too.
func (d *decoder) misfit(p *plan, kind jx.Type) error {
	if d.quiet {
		return errMismatch
	}
	before := len(d.faults)
	if err := d.value(p.check, nil); err != nil || len(d.faults) > before {
		return err
	}
	return d.fail(func() string { return mustBe(p.bare.kinds(), kindTypes[kind]) })
}

func (d *decoder) null(p *plan, at unsafe.Pointer) error {
	if !p.nullable && p.form != formNullable {
		return d.misfit(p, jx.Null)
	}
	if p.form == formNullable && at != nil {
		(*nullable)(at).null = true
	}
	return d.value(p.check, nil)
}

func (d *decoder) breached(p *plan, b breach) error {
	if b == 0 {
		return nil
	}
	if d.quiet {
		return errMismatch
	}
	for _, message := range b.messages(p.node) {
		if err := d.fail(func() string { return message }); err != nil {
			return err
		}
	}
	return nil
}

func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
