// Package codec decodes, validates and encodes every generated type.
//
// Generated code holds no logic, only a schema and tagged structs. On first use
// the two are compiled into one plan, which a single pass over the JSON follows.
// A plan without a Go type only validates; a plan without a schema only converts.
package codec

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/schema"
)

// Codec is a schema compiled for one Go type. It is safe for concurrent use.
type Codec struct {
	root               *plan
	partial, cloneable bool
}

// Target is the Go side of a Codec. The zero Target stands for none.
type Target struct {
	Type reflect.Type
	// Custom marks a type that toolbind did not generate, which encoding/json converts.
	Custom bool
}

// New compiles a schema.
func New(n *schema.Node, target Target) *Codec {
	c := newCompiler(n.NeedsLibrary())
	root := c.compile(goType{typ: target.Type, custom: target.Custom}, n)
	return &Codec{root, c.relaxed, !c.custom}
}

// Checker compiles a schema into a test of values, for the providers' rules.
func Checker(n *schema.Node) func(*jsontree.Value) bool {
	c := New(n, Target{})
	return func(v *jsontree.Value) bool { return c.Check(v.JSON(), Exact) == nil }
}

// Partial reports whether the schema needs a library. The codec then refuses
// only what it is sure of, and the caller must ask that library too.
func (c *Codec) Partial() bool { return c.partial }

// Mode says how suspicious a reading is.
type Mode uint8

const (
	// Exact refuses what the schema refuses, and repeated keys.
	Exact Mode = iota
	// Guarded also refuses an undeclared key that differs from a declared one only by letter case or punctuation.
	Guarded
	// Closed also refuses any undeclared key in an object that declares properties and does not itself allow others.
	Closed
	// Unchecked ignores the schema, and only converts.
	Unchecked
)

// Decode gives a pointer to a new value, or nil for a Codec without a type. An error is a Faults.
func (c *Codec) Decode(data []byte, mode Mode) (any, error) {
	if c.root.typ == nil {
		return nil, c.Check(data, mode)
	}
	v, p := reflect.New(c.root.typ), c.root
	if mode == Unchecked {
		p = p.bare
	}
	if err := c.read(p, data, v.UnsafePointer(), mode); err != nil {
		return nil, err
	}
	return v.Interface(), nil
}

// Check validates without keeping a value. An error is a Faults.
func (c *Codec) Check(data []byte, mode Mode) error {
	return c.read(c.root.check, data, nil, mode)
}

// CheckResult is Check for a result, which the limit on arguments does not bind.
func (c *Codec) CheckResult(data []byte, mode Mode) error {
	return decode(c.root.check, data, nil, settings{mode: mode})
}

// WithoutUndeclaredKeys puts * in place of each key in the faults' paths that the schema does not declare.
func (c *Codec) WithoutUndeclaredKeys(faults Faults) Faults {
	for _, f := range faults {
		var declared schema.Path
		for i, step := range f.Path {
			if step.IsIndex {
				continue
			}
			if declared = append(declared, step.Key); c.root.node.At(declared) == nil {
				f.Path[i].Key = "*"
			}
		}
	}
	return faults
}

var anyCodec = sync.OnceValue(func() *Codec { return New(anyValue, Target{}) })

// CheckSyntax refuses what no schema could allow: broken JSON, repeated keys, and what passes a limit.
func CheckSyntax(data []byte) error { return anyCodec().Check(data, Exact) }

func (c *Codec) read(p *plan, data []byte, at unsafe.Pointer, mode Mode) error {
	if len(data) > limits.ArgumentBytes {
		return errTooLarge
	}
	return decode(p, data, at, settings{mode: mode})
}

var errTooLarge = Faults{{Message: fmt.Sprintf("the arguments are larger than the argument size limit of %d MiB", limits.ArgumentBytes>>20), unreadable: true}}

// Encode validates and encodes v, a pointer to the codec's type. same reports
// that decoding the data would give a value equal to v. An error is a Faults.
func (c *Codec) Encode(v any) (data []byte, same bool, err error) {
	data, found, err := encode(c.root, reflect.ValueOf(v).UnsafePointer(), nil, false)
	if err == nil && found.has(suspect|unmarked) && c.Check(data, Exact) != nil { // oneOf may need the marks
		data, found, err = encode(c.root, reflect.ValueOf(v).UnsafePointer(), nil, true)
	}
	if err == nil && (found.has(suspect) || len(data) > limits.ArgumentBytes) {
		err = c.Check(data, Exact) // the decoder words the faults
	}
	if err != nil {
		return nil, false, err
	}
	return data, !found.has(reshaped), nil
}

// EncodeUnchecked encodes v without asking the schema.
func (c *Codec) EncodeUnchecked(v any) ([]byte, error) {
	data, _, err := encode(c.root.bare, reflect.ValueOf(v).UnsafePointer(), nil, false)
	return data, err
}

var barePlans sync.Map // reflect.Type of a pointer → *plan

func barePlan(v any) (*plan, unsafe.Pointer) {
	value := reflect.ValueOf(v)
	p, ok := barePlans.Load(value.Type())
	if !ok {
		p, _ = barePlans.LoadOrStore(value.Type(), newCompiler(false).compile(goType{typ: value.Type().Elem()}, nil))
	}
	return p.(*plan), value.UnsafePointer()
}

// Marshal encodes a pointer to any generated struct, without its schema.
func Marshal(v any) ([]byte, error) {
	p, at := barePlan(v)
	data, _, err := encode(p, at, nil, false)
	return data, err
}

// Unmarshal replaces the generated struct that v points to, without its
// schema. An output type takes any JSON, and keeps what does not fit.
func Unmarshal(data []byte, v any) error {
	p, at := barePlan(v)
	if p.isOutput && jx.Valid(data) {
		_ = DecodeOutput(data, v) // what does not fit is kept, so that a stored output comes back
		return nil
	}
	p.zero(at)
	if isNull(data) && !p.holdsNull() {
		return nil // as encoding/json does
	}
	return decode(p, data, at, settings{})
}

// IsOutput reports whether v points to a generated output struct.
func IsOutput(v any) bool {
	t := reflect.TypeOf(v)
	if p, ok := barePlans.Load(t); ok {
		return p.(*plan).isOutput
	}
	if t == nil || t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct || t.Elem().NumField() == 0 {
		return false
	}
	return t.Elem().Field(t.Elem().NumField()-1).Type == keptType
}

// DecodeOutput replaces the output struct that v points to with as much of data as fits.
// It gives the places where the struct now has a zero or a gap that data does not have.
func DecodeOutput(data []byte, v any) Faults {
	p, at := barePlan(v)
	p.zero(at)
	faults, _ := errors.AsType[Faults](decode(p, data, at, settings{lenient: true}))
	return faults
}
