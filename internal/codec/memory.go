package codec

import (
	"reflect"
	"unsafe"
)

// memory hands out the small pieces of one decoded value from a few larger
// blocks. Nothing is shared with the input, or between two values.
type memory struct {
	inputSize int
	bytes     []byte   // the text of strings, and optional numbers and booleans
	strings   []string // optional strings, and lists of them
}

const wordSize = 8

// reserve makes the block for bytes. The input's size is enough for all its strings.
func (m *memory) reserve() {
	words := make([]uint64, m.inputSize/wordSize+1)
	m.bytes = unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), len(words)*wordSize)[:0]
}

// text reads a string.
func (d *decoder) text() (string, error) {
	if d.bytes == nil {
		d.reserve()
	}
	start := len(d.bytes)
	b, err := d.jx.StrAppend(d.bytes)
	if d.bytes = b; len(b) == start {
		return "", err
	}
	return unsafe.String(&b[start], len(b)-start), err
}

// allocate gives zeroed memory for the target of a pointer.
func (m *memory) allocate(p *plan) unsafe.Pointer {
	switch p.form {
	case formString:
		return unsafe.Pointer(&m.takeStrings(1)[0])
	case formInt, formFloat, formBool:
		if m.bytes == nil {
			m.reserve()
		}
		// Words are cut from the far end, which keeps them aligned.
		if end := cap(m.bytes)&^(wordSize-1) - wordSize; end >= len(m.bytes) {
			word := unsafe.Pointer(&m.bytes[:end+1][end])
			m.bytes = m.bytes[:len(m.bytes):end]
			return word
		}
		return unsafe.Pointer(new(uint64))
	}
	return reflect.New(p.typ).UnsafePointer()
}

func (m *memory) takeStrings(n int) []string {
	if len(m.strings) < n {
		m.strings = make([]string, max(n, min(m.inputSize/32+1, 32)))
	}
	taken := m.strings[:n:n]
	m.strings = m.strings[n:]
	return taken
}

// slice is the layout of every slice.
type slice struct {
	data     unsafe.Pointer
	len, cap int
}

var emptyArray [1]uint64

// push adds a zero element to the slice at at, and gives its address.
func push(at unsafe.Pointer, typ reflect.Type, size uintptr) unsafe.Pointer {
	s := (*slice)(at)
	if s.len == s.cap {
		reflect.NewAt(typ, at).Elem().Grow(max(s.cap, 2))
	}
	s.len++
	return unsafe.Add(s.data, uintptr(s.len-1)*size)
}
