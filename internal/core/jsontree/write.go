package jsontree

import (
	"bytes"
	"encoding/json"
	"slices"
	"unsafe"

	"github.com/go-faster/jx"
)

// JSON gives v as compact JSON.
func (v *Value) JSON() []byte { return v.Append(nil) }

// String gives v as compact JSON.
func (v *Value) String() string { return string(v.JSON()) }

// Indented gives v with one entry on each line and a final newline, for files that diff well.
func (v *Value) Indented() []byte {
	var text bytes.Buffer
	_ = json.Indent(&text, v.JSON(), "", "  ") // we have just written it, so it is JSON
	return append(text.Bytes(), '\n')
}

// Append writes v as compact JSON.
func (v *Value) Append(out []byte) []byte {
	start := len(out)
	switch v.Kind {
	case String:
		out, _ = AppendString(out, v.Text)
		return out
	case Array:
		for _, item := range v.Items {
			out = item.Append(append(out, ','))
		}
		return Enclose(out, start, "[]")
	case Object:
		for _, m := range v.Members {
			out = m.Value.Append(AppendKey(out, m.Key))
		}
		return Enclose(out, start, "{}")
	}
	return append(out, v.Text...)
}

// AppendKey writes a comma, the key and a colon.
func AppendKey(out []byte, key string) []byte {
	out, _ = AppendString(append(out, ','), key)
	return append(out, ':')
}

// Enclose puts brackets around the entries from start on, each of which was written after a comma.
func Enclose(out []byte, start int, brackets string) []byte {
	if len(out) == start {
		return append(out, brackets...)
	}
	out[start] = brackets[0]
	return append(out, brackets[1])
}

// Equal reports whether JSON Schema calls two values equal.
func Equal(a, b *Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || a.Kind == String {
		return a.Kind == b.Kind && a.Text == b.Text
	}
	return a.Canonical() == b.Canonical()
}

// Canonical gives one text to all values that JSON Schema calls equal.
func (v *Value) Canonical() string { return string(Canonical(v.JSON())) }

// Canonical is [Value.Canonical] for a text that is known to be JSON. It builds no tree.
func Canonical(text []byte) []byte { return appendCanonical(nil, jx.DecodeBytes(text)) }

func appendCanonical(out []byte, d *jx.Decoder) []byte {
	start := len(out)
	switch d.Next() {
	case jx.String:
		text, _ := d.Str()
		out, _ = AppendString(out, text)
		return out
	case jx.Array:
		for items, _ := d.ArrIter(); items.Next(); {
			out = appendCanonical(append(Reserve(out), ','), d)
		}
		return Enclose(out, start, "[]")
	case jx.Object:
		var sorted []string
		for members, _ := d.ObjIter(); members.Next(); out = out[:start] {
			out = appendCanonical(AppendKey(out, string(members.Key())), d)
			sorted = append(sorted, string(out[start:]))
		}
		slices.Sort(sorted)
		for _, member := range sorted {
			out = append(out, member...)
		}
		return Enclose(out, start, "{}")
	case jx.Number:
		literal, _ := d.Raw()
		return ParseDecimal(unsafe.String(&literal[0], len(literal))).AppendCanonical(out)
	}
	literal, _ := d.Raw()
	return append(out, literal...)
}

// Reserve doubles a buffer that is nearly full. Left to append, a large one is copied five times over.
func Reserve(out []byte) []byte {
	if cap(out)-len(out) < 64 {
		return slices.Grow(out, len(out)+64)
	}
	return out
}
