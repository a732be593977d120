package codec

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// special sets the high bit of the first byte of w that needs an escape, and perhaps of later ones.
func special(w uint64) uint64 {
	return ((w - lowBits*' ') | ((w ^ lowBits*'"') - lowBits) | ((w ^ lowBits*'\\') - lowBits)) &^ w & highBits
}

// escapes has, for a byte that needs one, the letter after the backslash.
var escapes = func() (table [256]byte) {
	for c := range ' ' {
		table[c] = 'u'
	}
	table['"'], table['\\'], table['\n'], table['\r'], table['\t'] = '"', '\\', 'n', 'r', 't'
	return table
}()

// string writes s in quotes. It checks and copies eight bytes at a time, where
// the tokenizer's writer takes one: text is most of what a call sends.
func (e *encoder) string(s string) Faults {
	const slack = 16 // for the quotes, one escape and one whole word
	in := unsafe.Slice(unsafe.StringData(s), len(s))
	out, n := e.room(len(in)+slack), len(e.out)
	out[n] = '"'
	n++
	var seen uint64 // every byte, ORed together
	for len(in) > 0 {
		if len(in) >= 8 {
			w := binary.LittleEndian.Uint64(in)
			binary.LittleEndian.PutUint64(out[n:], w)
			seen |= w
			found := special(w)
			if found == 0 {
				in, n = in[8:], n+8
				continue
			}
			clean := bits.TrailingZeros64(found) / 8
			in, n = in[clean:], n+clean
		}
		c := in[0]
		in, seen = in[1:], seen|uint64(c)
		letter := escapes[c]
		if letter == 0 {
			out[n] = c
			n++
			continue
		}
		out[n], out[n+1] = '\\', letter
		if n += 2; letter == 'u' {
			const hex = "0123456789abcdef"
			n += copy(out[n:], []byte{'0', '0', hex[c>>4], hex[c&0xf]})
		}
		if len(out)-n < len(in)+slack {
			out = slices.Grow(out[:n], len(in)+len(in)/8+slack)
			out = out[:cap(out)]
			e.out = out[:len(e.out)]
		}
	}
	if seen&highBits != 0 && !utf8.ValidString(s) {
		if e.isOutput {
			return e.string(strings.ToValidUTF8(s, string(utf8.RuneError)))
		}
		return cannot("is not valid UTF-8")
	}
	out[n] = '"'
	e.out = e.out[:n+1]
	return nil
}

// room gives the whole buffer, with at least n bytes free.
func (e *encoder) room(n int) []byte {
	if cap(e.out)-len(e.out) < n {
		e.out = slices.Grow(e.out, n)
	}
	return e.out[:cap(e.out)]
}
