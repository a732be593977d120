package codec

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
	"unsafe"
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// string writes s in quotes. It looks at eight bytes at a time, where the
// tokenizer's writer looks at one: long text is most of what a call sends.
func (e *encoder) string(s string) Faults {
	in := unsafe.Slice(unsafe.StringData(s), len(s))
	out := append(e.out, '"')
	var seen uint64 // every byte, ORed together
	from := 0
	for i := 0; i < len(in); {
		if len(in)-i >= 8 {
			w := binary.LittleEndian.Uint64(in[i:])
			seen |= w
			special := ((w - lowBits*' ') | ((w ^ lowBits*'"') - lowBits) | ((w ^ lowBits*'\\') - lowBits)) &^ w & highBits
			if special == 0 {
				i += 8
				continue
			}
			i += bits.TrailingZeros64(special) / 8
		}
		c := in[i]
		seen |= uint64(c)
		if i++; c < ' ' || c == '"' || c == '\\' {
			out = appendEscape(append(out, in[from:i-1]...), c)
			from = i
		}
	}
	if seen&highBits != 0 && !utf8.ValidString(s) {
		if e.isOutput {
			return e.string(strings.ToValidUTF8(s, string(utf8.RuneError)))
		}
		return cannot("is not valid UTF-8")
	}
	e.out = append(append(out, in[from:]...), '"')
	return nil
}

func appendEscape(out []byte, c byte) []byte {
	const hex = "0123456789abcdef"
	switch c {
	case '"', '\\':
		return append(out, '\\', c)
	case '\n':
		return append(out, '\\', 'n')
	case '\r':
		return append(out, '\\', 'r')
	case '\t':
		return append(out, '\\', 't')
	}
	return append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
}
