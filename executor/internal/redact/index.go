package redact

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sort"
)

// index holds the removed values, and finds the longest that a text starts with.
//
// It is a sorted list behind filters on the values' first bytes. An Aho-Corasick automaton would
// take tens of bytes for each byte of the values, and they may be as large as the result.
type index struct {
	chunks    [][]byte // the values, one after another
	entries   []entry
	hasSpaces bool
	// heads has the first four bytes of each value. starts has the first eight, or of a shorter value the first four inverted.
	heads, starts filter
}

type entry struct {
	chunk, start, end uint32
	// guess is the key of a qualified label, if that is all that picked the value.
	guess uint32
}

func (x *index) text(e entry) []byte { return x.chunks[e.chunk][e.start:e.end] }

func (x *index) add(value []byte, guess int) {
	if n := len(x.entries); n > 0 && x.entries[n-1].guess == uint32(guess) && bytes.Equal(x.text(x.entries[n-1]), value) {
		return
	}
	last := len(x.chunks) - 1
	if last < 0 || cap(x.chunks[last])-len(x.chunks[last]) < len(value) {
		last++
		x.chunks = append(x.chunks, make([]byte, 0, max(len(value), 256<<min(last, 8))))
	}
	start := len(x.chunks[last])
	x.chunks[last] = append(x.chunks[last], value...)
	x.entries = append(roomFor(x.entries, 1), entry{uint32(last), uint32(start), uint32(start + len(value)), uint32(guess)})
}

// build makes the index ready. It drops the guesses for keys where JSON has shown which values the path means.
func (x *index) build(matched []bool) {
	x.entries = slices.DeleteFunc(x.entries, func(e entry) bool { return e.guess != 0 && matched[e.guess] })
	slices.SortFunc(x.entries, func(a, b entry) int { return bytes.Compare(x.text(a), x.text(b)) })
	x.entries = slices.CompactFunc(x.entries, func(a, b entry) bool { return bytes.Equal(x.text(a), x.text(b)) })

	x.heads, x.starts = newFilter(len(x.entries)), newFilter(len(x.entries))
	for _, e := range x.entries {
		value := x.text(e)
		x.heads.add(firstFour(value))
		if len(value) >= 8 {
			x.starts.add(firstEight(value))
		} else {
			x.starts.add(^firstFour(value))
		}
		x.hasSpaces = x.hasSpaces || bytes.IndexByte(value, ' ') >= 0
	}
}

func firstFour(text []byte) uint64  { return uint64(binary.LittleEndian.Uint32(text)) }
func firstEight(text []byte) uint64 { return binary.LittleEndian.Uint64(text) }

// mayStart is false if text surely starts with no value. It has at least shortestValue bytes.
func (x *index) mayStart(text []byte) bool {
	return x.starts.mayHave(^firstFour(text)) || len(text) >= 8 && x.starts.mayHave(firstEight(text))
}

// next gives the first position from i on at which a value may start, or the end of the text.
func (x *index) next(text []byte, i int) int {
	heads := x.heads
	for ; i+shortestValue <= len(text); i++ {
		if heads.mayHave(firstFour(text[i:i+shortestValue])) && x.mayStart(text[i:]) {
			return i
		}
	}
	return len(text)
}

func (x *index) has(value []byte) bool {
	if len(value) < shortestValue || !x.mayStart(value) {
		return false
	}
	length, _ := x.longest(value)
	return length == len(value)
}

// longest gives the length of the longest value that text starts with, or 0, and how many bytes it compared.
func (x *index) longest(text []byte) (length, compared int) {
	for limit := len(x.entries); len(text) >= shortestValue; {
		// The longest is a prefix of the last value that does not sort after the text.
		limit = sort.Search(limit, func(i int) bool { return bytes.Compare(x.text(x.entries[i]), text) > 0 })
		if limit < len(x.entries) {
			compared += commonPrefix(x.text(x.entries[limit]), text)
		}
		if limit == 0 {
			break
		}
		value := x.text(x.entries[limit-1])
		common := commonPrefix(value, text)
		compared += common
		if common == len(value) {
			return common, compared
		}
		text = text[:common]
	}
	return 0, compared
}

func commonPrefix(a, b []byte) int {
	const block = 64
	n, most := 0, min(len(a), len(b))
	for n+block <= most && bytes.Equal(a[n:n+block], b[n:n+block]) {
		n += block
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}

// maskRepeats masks each removed value in a text.
func (r *Redactor) maskRepeats(text []byte) {
	if !r.rewriting || len(r.values.entries) == 0 {
		return
	}
	for i := r.values.next(text, 0); i < len(text); i = r.values.next(text, i+1) {
		for end := len(text); ; end-- {
			length, compared := r.values.longest(text[i:end])
			if !r.spend(compared / 8) { // comparing is much quicker than reading
				return
			}
			if length == 0 {
				break
			}
			end = i + length
			if standsAlone(text, i, end) {
				r.edit(i, end, putMark)
				i = end - 1
				break
			}
		}
	}
}

// standsAlone is false for a short word within a longer word, and for a number within a longer number.
func standsAlone(text []byte, start, end int) bool {
	value := text[start:end]
	var alike func(byte) bool
	switch {
	case isAll(value, isDigit) && len(value) < shortestNumber && isPieceOfNumber(text, start, end):
		return false
	case isAll(value, isDigit) && len(value) < 12:
		alike = isDigit
	case len(value) < 8 && isAll(value, isLetter):
		alike = isLetter
	default:
		return true
	}
	return (start == 0 || !alike(text[start-1])) && (end == len(text) || !alike(text[end]))
}

// isPieceOfNumber reports whether digits are the year of a date such as 2027-01-02, or the fraction of a decimal.
func isPieceOfNumber(text []byte, start, end int) bool {
	isYear := byteAt(text, end) == '-' && skip(text, end+1, isDigit) == end+3 && byteAt(text, end+3) == '-'
	return isYear || byteAt(text, start-1) == '.' && isDigit(byteAt(text, start-2))
}
