package codec

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
)

// mayChange reports whether text may hold what encoding/json could silently turn
// into something else: null, or a number with many digits or an exponent.
func mayChange(text []byte) bool {
	for value := range values(view(text)) {
		if value[0] != '"' && (value == "null" || len(value) > 7 || strings.ContainsAny(value, "eE")) {
			return true
		}
	}
	return false
}

// custom reads a value into a user's own type, by encoding/json.
func (d *decoder) custom(p *plan, at unsafe.Pointer) error {
	text, err := d.jx.Raw()
	if err != nil {
		return err
	}
	target := reflect.NewAt(p.typ, at).Interface()
	if err = UnmarshalStandard(text, target); err != nil {
		if tree, syntaxErr := jsontree.Parse(text); syntaxErr == nil && plainIntegers(tree) {
			p.zero(at)
			err = UnmarshalStandard(tree.JSON(), target)
		}
	}
	if err == nil && (!mayChange(text) || survives(text, target)) {
		return nil
	}
	// The error's own text may quote the value, and seldom says where that is.
	before := len(d.faults)
	path, typ := blame(text, p.typ), "its Go type"
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		typ = "the Go type " + mismatch.Type.String()
	} else if path == nil {
		typ = "the Go type " + p.typ.String()
	}
	if err = d.fail(func() string { return "does not fit " + typ }); len(d.faults) > before {
		d.faults[before].Path = path
	}
	return err
}

// blame finds the part of text that typ refuses, by trying the parts one at a time.
func blame(text []byte, typ reflect.Type) (path jsontree.Path) {
	if len(text) > limits.RepairBytes {
		return nil
	}
	root, err := jsontree.Parse(text)
	refused := func() bool {
		part, target := root.JSON(), reflect.New(typ).Interface()
		return UnmarshalStandard(part, target) != nil || !survives(part, target)
	}
	const deepest = 8 // each level reads its part again
	for v := root; err == nil && v != nil && len(path) < deepest; {
		members, items, holder := v.Members, v.Items, v
		if v.Members, v.Items = nil, nil; refused() { // it is refused whatever it holds
			break
		}
		v = nil
		for i := 0; v == nil && i < len(members); i++ {
			if holder.Members = members[i : i+1]; refused() {
				v, path = members[i].Value, append(path, jsontree.Step{Key: members[i].Key})
			}
		}
		for i := 0; v == nil && i < len(items); i++ {
			if holder.Items = items[i : i+1]; refused() {
				v, path = items[i], append(path, jsontree.Step{Index: i, IsIndex: true})
			}
		}
	}
	return path
}

type standardEncoder struct {
	*json.Encoder
	text bytes.Buffer
}

var standardEncoders = sync.Pool{New: func() any {
	e := new(standardEncoder)
	e.Encoder = json.NewEncoder(&e.text)
	e.SetEscapeHTML(false)
	return e
}}

// MarshalStandard is json.Marshal without the escapes for HTML, which only cost a model tokens.
func MarshalStandard(v any) ([]byte, error) {
	e := standardEncoders.Get().(*standardEncoder)
	e.text.Reset()
	err := e.Encode(v)
	text := bytes.TrimSuffix(e.text.Bytes(), []byte("\n"))
	if e.text.Cap() <= largestPooledBuffer {
		text = bytes.Clone(text)
		standardEncoders.Put(e)
	}
	return text, err
}

// UnmarshalStandard is json.Unmarshal, with a number in an interface as a json.Number.
func UnmarshalStandard(text []byte, target any) error {
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	return dec.Decode(target)
}

// plainIntegers rewrites 1.0 as 1, which encoding/json needs for an int. It reports whether there was any.
func plainIntegers(root *jsontree.Value) (changed bool) {
	for _, v := range root.Walk() {
		if v.Kind != jsontree.Number || !strings.ContainsAny(v.Text, ".eE") {
			continue
		}
		if i, ok := jsontree.ParseDecimal(v.Text).Int64(); ok {
			v.Text, changed = strconv.FormatInt(i, 10), true
		}
	}
	return changed
}

// survives reports whether target gives back each null and each whole number of text.
func survives(text []byte, target any) bool {
	again, err := json.Marshal(target)
	return err != nil || sameNullsAndWholes(text, again) // a type that cannot be written changes nothing on the wire
}

func sameNullsAndWholes(before, after jx.Raw) bool {
	was, is := jx.DecodeBytes(before), jx.DecodeBytes(after)
	same := true
	switch kind := was.Next(); {
	case after == nil:
	case kind != is.Next():
		return kind != jx.Null
	case kind == jx.Number:
		number := jsontree.ParseDecimal(strings.TrimSpace(view(before)))
		return !number.IsWhole() || number.Compare(jsontree.ParseDecimal(view(after))) == 0
	case kind == jx.Array:
		written, _ := is.ArrIter()
		for items, _ := was.ArrIter(); same && items.Next() && written.Next(); {
			same = sameNullsAndWholes(next(was), next(is))
		}
	case kind == jx.Object:
		written := map[string]jx.Raw{}
		for members, _ := is.ObjIter(); members.Next(); {
			written[view(members.Key())] = next(is)
		}
		for members, _ := was.ObjIter(); same && members.Next(); {
			same = sameNullsAndWholes(next(was), written[view(members.Key())])
		}
	}
	return same
}

// next gives the next value of a text that is known to be JSON.
func next(d *jx.Decoder) jx.Raw {
	d.Next() // so that it starts after white space
	text, _ := d.Raw()
	return text
}
