package learn

import (
	"bytes"
	"hash/maphash"
	"slices"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

// echoes knows which keys of one result are also values in that call, in any letter case.
type echoes struct {
	keys              keyCache
	result, arguments []byte
	// isValue is by the hash of each key. It is nil until the first question, which only an unusual key raises.
	isValue map[uint64]bool
}

var seed = maphash.MakeSeed()

func hashOf(text []byte) uint64 {
	if slices.ContainsFunc(text, func(c byte) bool { return 'A' <= c && c <= 'Z' || c >= utf8.RuneSelf }) {
		text = bytes.ToLower(text)
	}
	return maphash.Bytes(seed, text)
}

func (e *echoes) has(key string) bool {
	if e.isValue == nil {
		e.find()
	}
	return e.isValue[hashOf([]byte(key))]
}

// find notes the keys first, since a result has fewer of them than of values. An error in the JSON is left for the observer.
func (e *echoes) find() {
	e.isValue = map[uint64]bool{}
	_ = walk(jx.DecodeBytes(e.result), nil, func(name []byte) { e.isValue[hashOf(name)] = false }, nil)
	note := func(name, text []byte) {
		if len(text) > longestKey {
			return
		}
		hash := hashOf(text)
		// A kind may name a sibling, as in {"type": "card", "card": {}}.
		if _, isKey := e.isValue[hash]; isKey && !e.keys.get(name).namesKind {
			e.isValue[hash] = true
		}
	}
	_ = walk(jx.DecodeBytes(e.result), nil, nil, note)
	_ = walk(jx.DecodeBytes(e.arguments), nil, nil, note)
}

// walk reads a value that stands under a key, or none. It tells of each key in it, and of each string with the key that holds it.
// Either function may be nil.
func walk(d *jx.Decoder, name []byte, onKey func(name []byte), onString func(name, text []byte)) error {
	switch kind := d.Next(); {
	case kind == jx.Array:
		return d.Arr(func(d *jx.Decoder) error { return walk(d, nil, onKey, onString) })
	case kind == jx.Object:
		return d.ObjBytes(func(d *jx.Decoder, name []byte) error {
			if onKey != nil {
				onKey(name)
			}
			return walk(d, name, onKey, onString)
		})
	case kind == jx.String && onString != nil:
		text, err := d.StrBytes()
		onString(name, text)
		return err
	}
	return d.Skip()
}
