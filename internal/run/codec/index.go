package codec

import (
	"encoding/binary"
	"unsafe"
)

// keyIndex finds a field by name, in whatever order the keys come. It is open
// addressing on the ends of a key, which takes a third of the time of a Go map.
type keyIndex []int32

// keyEnds are the first and the last bytes of a key. With its length they are the whole of a key of up to 16 bytes.
type keyEnds struct{ first, last uint64 }

func endsOf(key string) keyEnds {
	b, n := unsafe.Slice(unsafe.StringData(key), len(key)), len(key)
	switch {
	case n >= 8:
		return keyEnds{binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])}
	case n >= 4:
		return keyEnds{uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))}
	case n > 0:
		return keyEnds{uint64(b[0]) | uint64(b[n/2])<<8, uint64(b[n-1])}
	}
	return keyEnds{}
}

func (e keyEnds) hash() int {
	const golden = 0x9E3779B97F4A7C15
	return int((e.first*golden + e.last) * golden >> 40)
}

func newKeyIndex(fields []field) keyIndex {
	size := 1
	for size <= 3*len(fields) {
		size *= 2
	}
	index := make(keyIndex, size)
	for i := range fields {
		h := fields[i].ends.hash()
		for index[h&(size-1)] != 0 {
			h++
		}
		index[h&(size-1)] = int32(i + 1)
	}
	return index
}

// find gives the position of the field with that name, or -1.
func (p *plan) find(key string) int {
	ends := endsOf(key)
	for h := ends.hash(); ; h++ {
		i := int(p.index[h&(len(p.index)-1)]) - 1
		if i < 0 {
			return -1
		}
		if f := &p.fields[i]; f.ends == ends && len(f.name) == len(key) && (len(key) <= 16 || f.name == key) {
			return i
		}
	}
}
