package codec

import (
	"reflect"
	"unsafe"
)

// memory cuts the small pieces of values from blocks, which saves most allocations.
// The blocks are small, and lead to no long string, so a value that is kept holds on to little else.
type memory struct {
	bytes   *[byteBlock]byte     // for short strings
	words   *[wordBlock]uint64   // for optional numbers and booleans
	strings *[stringBlock]string // for optional short strings
	// The blocks are cut by counting, since changing a pointer is dearer.
	usedBytes, freeWords, freeStrings int
}

const (
	byteBlock     = 512
	shortString   = byteBlock / 4
	wordBlock     = 32
	stringBlock   = 8
	shortDocument = 2 * byteBlock
	longList      = 1024
)

// text reads a string. That of a short document is unescaped straight into the block. In a
// long one it may be long too, and a buffer that is used again grows less often.
func (d *decoder) text() (string, error) {
	if d.isShort {
		text, err := d.jx.StrAppend(d.bytes[d.usedBytes:d.usedBytes])
		if d.usedBytes += len(text); d.usedBytes >= byteBlock { // append has moved it, or the block is full
			d.newBytes()
		}
		return view(text), err
	}
	text, err := d.jx.StrAppend(d.scratch)
	d.scratch = text[:0]
	return d.keep(text), err
}

func (m *memory) newBytes() { m.bytes, m.usedBytes = new([byteBlock]byte), 0 }

// keep copies text.
func (m *memory) keep(text []byte) string {
	if len(text) == 0 || len(text) > shortString {
		return string(text)
	}
	if m.usedBytes+len(text) > byteBlock {
		m.newBytes()
	}
	kept := m.bytes[m.usedBytes:][:len(text)]
	m.usedBytes += copy(kept, text)
	return view(kept)
}

// pointerTo gives a new pointer to s.
func (m *memory) pointerTo(s string) *string {
	if len(s) > shortString {
		return new(s)
	}
	if m.freeStrings == 0 {
		m.strings, m.freeStrings = new([stringBlock]string), stringBlock
	}
	m.freeStrings--
	m.strings[m.freeStrings] = s
	return &m.strings[m.freeStrings]
}

// word gives zeroed memory for a number or a boolean.
func (m *memory) word() unsafe.Pointer {
	if m.freeWords == 0 {
		m.words, m.freeWords = new([wordBlock]uint64), wordBlock
	}
	m.freeWords--
	return unsafe.Pointer(&m.words[m.freeWords])
}

// allocate gives zeroed memory for the target of a pointer.
func (m *memory) allocate(p *plan) unsafe.Pointer {
	switch p.form {
	case formString:
		return unsafe.Pointer(new(string))
	case formInt, formFloat, formBool:
		return m.word()
	}
	return reflect.New(p.typ).UnsafePointer()
}

// slice is the layout of every slice.
type slice struct {
	data     unsafe.Pointer
	len, cap int
}

var emptyArray [1]uint64

// push adds a zero item to the slice at at, and gives its address. The decoder stands before that item.
func (d *decoder) push(at unsafe.Pointer, typ reflect.Type, item *plan) unsafe.Pointer {
	const shortList = 4
	s := (*slice)(at)
	switch {
	case s.len < s.cap:
	case s.cap == 0 && item.form == formString:
		s.data, s.cap = unsafe.Pointer(new([shortList]string)), shortList
	case s.cap == 0 && (item.form == formInt || item.form == formFloat):
		s.data, s.cap = unsafe.Pointer(new([shortList]uint64)), shortList
	case s.cap == 0 && item.size <= byteBlock/shortList:
		reflect.NewAt(typ, at).Elem().Grow(shortList)
	default:
		reflect.NewAt(typ, at).Elem().Grow(d.room(s.len))
	}
	s.len++
	return unsafe.Add(s.data, uintptr(s.len-1)*item.size)
}

// room gives how many items to add to a full list. The rest of a long one is counted, so that it is not copied again and again.
func (d *decoder) room(length int) int {
	const deepest = 8 // each level would count the lists inside it once more
	if length < longList || d.depth > deepest {
		return max(length, 1)
	}
	ahead, count := d.jx, 0
	for more := true; more && ahead.Skip() == nil; count++ {
		more, _ = ahead.Elem()
	}
	return max(count, 1)
}
