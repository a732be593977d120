package redact

import "math/bits"

// filter is a set of numbers that now and then says yes to one that it lacks. It has a bit for each hash.
type filter struct {
	words []uint64
	shift uint8
}

// newFilter makes one for so many numbers, with at least 64 bits for each.
func newFilter(count int) filter {
	wordBits := max(bits.Len(uint(count)), 7)
	return filter{words: make([]uint64, 1<<wordBits), shift: uint8(64 - 6 - wordBits)}
}

func (f filter) bit(number uint64) uint64 { return number * 0x9e3779b97f4a7c15 >> (f.shift % 64) }

func (f filter) add(number uint64) {
	bit := f.bit(number)
	f.words[bit/64] |= 1 << (bit % 64)
}

func (f filter) mayHave(number uint64) bool {
	bit := f.bit(number)
	return f.words[bit/64]&(1<<(bit%64)) != 0
}
