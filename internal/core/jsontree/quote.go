package jsontree

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/segmentio/asm/ascii"
	simd "github.com/segmentio/asm/utf8"
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// special sets the high bit of each byte of w that needs an escape.
func special(w uint64) uint64 {
	const below = lowBits * 0x7f // added to seven bits, it carries unless they are zero
	low := w & below
	plain := (low + lowBits*(0x80-' ')) & ((low ^ lowBits*'"') + below) & ((low ^ lowBits*'\\') + below)
	return ^(plain | w) & highBits
}

// escapes has, for a byte that needs one, the letter after the backslash.
var escapes = func() (table [256]byte) {
	for c := range ' ' {
		table[c] = 'u'
	}
	table['"'], table['\\'], table['\n'], table['\r'], table['\t'] = '"', '\\', 'n', 'r', 't'
	table['\b'], table['\f'] = 'b', 'f'
	return table
}()

// IsUTF8 reports whether text is valid UTF-8.
func IsUTF8(text []byte) bool {
	const long = 256 // the vector instructions take a while to start
	return len(text) < long && ascii.Valid(text) || simd.Valid(text)
}

// AppendString writes s in quotes. It replaces what is not valid UTF-8, and reports whether all was.
func AppendString(out []byte, s string) (_ []byte, valid bool) {
	const piece, growth = 2048, len(`\u0000`) // the room for a piece is made beforehand
	start, seen := len(out), uint64(0)
	out = append(out, '"')
	for rest := s; rest != ""; {
		part, n := rest[:min(len(rest), piece)], len(out)
		if room := growth*len(part) + 8; cap(out)-n < room {
			out = slices.Grow(out, room+max(len(rest), start)) // doubling what came before, as Reserve does
		}
		written, all := escape(unsafe.Pointer(&out[:n+1][n]), part)
		out, rest, seen = out[:n+written], rest[len(part):], seen|all
	}
	if seen&highBits == 0 || simd.Valid(unsafe.Slice(unsafe.StringData(s), len(s))) {
		return append(out, '"'), true
	}
	out, _ = AppendString(out[:start], strings.ToValidUTF8(s, string(utf8.RuneError)))
	return out, false
}

func word(at unsafe.Pointer, offset int) []byte { return (*[8]byte)(unsafe.Add(at, offset))[:] }

// lastBytes gives the last count bytes of s, which are 1 to 7, as the low bytes of a word.
func lastBytes(s string, count int) uint64 {
	b := unsafe.Slice(unsafe.StringData(s), len(s))
	switch {
	case len(b) >= 8:
		return binary.LittleEndian.Uint64(b[len(b)-8:]) >> (8 * (8 - count) & 63)
	case len(b) >= 4: // the two halves overlap
		return uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[count-4:]))<<(8*(count-4)&63)
	}
	return uint64(b[0]) | uint64(b[count/2])<<(8*(count/2)&63) | uint64(b[count-1])<<(8*(count-1)&63)
}

// escape writes s to out, which must have room for it and one word more. It gives
// the length, and all of s ORed together. It checks and copies eight bytes at a
// time, where the tokenizer's writer takes one: text is most of what a call sends.
func escape(out unsafe.Pointer, s string) (n int, seen uint64) {
	in := unsafe.Pointer(unsafe.StringData(s))
	for i := 0; i < len(s); i += 8 {
		var w, found uint64
		count := min(len(s)-i, 8)
		if count == 8 {
			w = binary.LittleEndian.Uint64(word(in, i))
			found = special(w)
		} else {
			w = lastBytes(s, count)
			found = special(w) & (1<<(8*count&63) - 1)
		}
		seen |= w
		binary.LittleEndian.PutUint64(word(out, n), w)
		// n stays the place of the word's first byte, as if the escapes so far had come before it.
		for ; found != 0; found &= found - 1 {
			at := bits.TrailingZeros64(found) / 8
			rest := w >> (8 * at & 63)
			c, to := byte(rest), word(out, n+at)
			to[0], to[1] = '\\', escapes[c]
			n++
			if escapes[c] == 'u' {
				const hex = "0123456789abcdef"
				to[2], to[3], to[4], to[5] = '0', '0', hex[c>>4], hex[c&0xf]
				n += 4
			}
			binary.LittleEndian.PutUint64(word(out, n+at+1), rest>>8)
		}
		n += count
	}
	return n, seen
}
