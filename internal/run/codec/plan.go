package codec

import (
	"reflect"
	"regexp"
	"sync"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/schema"
)

// plan is one schema for one Go type.
type plan struct {
	// What every call reads comes first, to share cache lines.
	form     form
	nullable bool // nil stands for null
	custom   bool // the Go type is, or holds, a user's own
	isOutput bool // the struct has a Kept

	types  schema.Types // that the type keyword allows
	orNull bool         // null passes whatever else is said: "T or null"
	// whole marks rules that need the whole value before it is read: branches, unique items, an enum of containers.
	whole        bool
	branches     bool // the schema has allOf, anyOf, oneOf, or a reference beside other rules
	onlyBranches bool // there are no other rules, and no Go value
	// limited marks a scalar with more rules than its type.
	limited bool
	// encodeFirst marks rules that are simpler to check on the encoded JSON than on the Go value.
	encodeFirst bool
	// countsKeys marks an object with more to check at its end than the needed bits.
	countsKeys bool

	typ    reflect.Type
	elem   *plan   // of a pointer, or of undeclared properties
	fields []field // of an object or a union
	index  keyIndex
	needed uint64 // the required fields among the first 64

	extras    slot // the map of undeclared properties, or the slice of further items
	nonObject slot
	kept      slot

	items              []field // an array's leading items
	rest               *plan   // its further ones
	minItems, maxItems int

	size uintptr
	node *schema.Node

	check *plan // the schema alone
	bare  *plan // the Go type alone

	least, most         int64 // numbers in between break no rule
	patterns            []keyPattern
	listed              []string // a short enum's strings, which are quicker to compare than to hash
	pattern             *regexp.Regexp
	enum                map[string]bool // by enumKey
	allOf, anyOf, oneOf []*plan

	names     map[string]bool // see allNames
	namesOnce sync.Once
}

// slot is a struct field with a special job. It is absent where typ is nil.
type slot struct {
	typ    reflect.Type
	offset uintptr
}

func (s slot) in(at unsafe.Pointer) unsafe.Pointer { return unsafe.Add(at, s.offset) }

// field is a property that the schema or the struct knows, an item of a tuple, or a branch of a union.
type field struct {
	// What every call reads comes first, to share a cache line.
	ends   keyEnds
	name   string
	offset uintptr
	// scalar is set for a string, number or boolean of the struct, or a pointer to one, to which no other plan applies.
	// Most fields are such, and a value of the right kind then goes straight to it.
	scalar   *plan
	kind     jx.Type // of the scalar
	indirect bool    // the field points to the scalar

	direct   bool   // in the struct, with no pattern to check
	required bool   // by the schema
	optional bool   // by the struct
	prefix   string // ,"name":
	plan     *plan
	folded   string   // the name without letter case and punctuation
	also     []*plan  // the patternProperties that match the name
	is       []string // the values that mark a union's branch

	goType // typ is nil for a property that the struct lacks
}

type keyPattern struct {
	*regexp.Regexp
	plan *plan
}

// readsAsZero reports whether the Go type has no way to say that there was no value.
func (p *plan) readsAsZero() bool {
	switch p.form {
	case formPointer, formList, formMap, formRaw, formAny:
		return false
	case formCustom:
		return p.typ.Kind() != reflect.Slice && p.typ.Kind() != reflect.Map
	case formUnion:
		return len(p.fields) > 1 // one of one only wraps a pointer, slice or map
	}
	return true
}

// holdsNull reports whether a struct has a place of its own for null.
func (p *plan) holdsNull() bool {
	return (p.form == formStruct || p.form == formUnion) && p.bare.kinds()&schema.Null != 0
}

// kinds gives the JSON types that the Go type can hold.
func (p *plan) kinds() schema.Types {
	switch p.form {
	case formString:
		return schema.String
	case formInt:
		return schema.Integer
	case formFloat:
		return schema.Number
	case formBool:
		return schema.Boolean
	case formList, formTuple:
		return schema.Array
	case formMap, formStruct:
		if p.nonObject.typ == nil {
			return schema.Object
		}
	case formPointer:
		return p.elem.kinds()
	case formNullable:
		return p.elem.kinds() | schema.Null
	case formUnion:
		var kinds schema.Types
		for _, f := range p.fields {
			kinds |= f.plan.kinds()
		}
		return kinds
	}
	return schema.AllTypes
}

// hasExtras reports whether the map of undeclared properties, or the slice of further items, is set.
func (p *plan) hasExtras(at unsafe.Pointer) bool {
	return p.extras.typ != nil && *(*unsafe.Pointer)(p.extras.in(at)) != nil
}

func (p *plan) reflected(at unsafe.Pointer) reflect.Value { return reflect.NewAt(p.typ, at).Elem() }

func (p *plan) zero(at unsafe.Pointer) { p.reflected(at).SetZero() }

// isNil reports whether a pointer, slice, map or Nullable is unset.
func (p *plan) isNil(at unsafe.Pointer) bool {
	switch p.form {
	case formPointer, formList, formMap, formRaw:
		return *(*unsafe.Pointer)(at) == nil
	case formNullable:
		return *(*nullable)(at) == nullable{}
	case formCustom:
		kind := p.typ.Kind()
		return (kind == reflect.Slice || kind == reflect.Map) && *(*unsafe.Pointer)(at) == nil
	}
	return false
}
