package redact

import (
	"cmp"
	"slices"
	"strings"
)

// edit replaces a span of the text that is being read.
type edit struct {
	start, end uint32
	with       replacement
	escapings  uint8 // how many strings lie around the span
}

type replacement uint8

const (
	putMark replacement = iota
	putQuotedMark
	putNothing
	putNull
	putZero
	putFalse
	putTime
)

func (r *Redactor) edit(start, end int, with replacement) {
	if r.rewriting && start < end {
		r.edits = append(roomFor(r.edits, 1), edit{start: uint32(start), end: uint32(end), with: with})
	}
}

// roomFor grows a list by doubling. On its way to a large size, append allocates five times that size.
func roomFor[T any](list []T, more int) []T {
	if cap(list)-len(list) >= more {
		return list
	}
	return append(make([]T, 0, max(2*cap(list), len(list)+more, 16)), list...)
}

// merge sorts the edits from an index on, and joins those that overlap.
func (r *Redactor) merge(from int) {
	edits := r.edits[from:]
	if len(edits) < 2 {
		return
	}
	slices.SortFunc(edits, func(a, b edit) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return cmp.Or(cmp.Compare(b.end, a.end), cmp.Compare(b.with, a.with))
	})
	r.edits = r.edits[:from]
	for _, e := range edits {
		if last := len(r.edits) - 1; last >= from && e.start < r.edits[last].end {
			r.edits[last].end = max(r.edits[last].end, e.end)
		} else {
			r.edits = append(r.edits, e)
		}
	}
}

// apply gives a new text with the edits made.
func (r *Redactor) apply(text []byte) []byte {
	r.merge(0)
	texts := [...]string{putMark: r.Mark, putNull: "null", putZero: "0", putFalse: "false", putTime: "1970-01-01T00:00:00Z"}
	var quotedMarks [9]string
	for i := range quotedMarks {
		quote := strings.Repeat(`\`, 1<<i-1) + `"`
		quotedMarks[i] = quote + r.Mark + quote
	}
	textOf := func(e edit) string {
		if e.with != putQuotedMark {
			return texts[e.with]
		}
		if int(e.escapings) < len(quotedMarks) {
			return quotedMarks[e.escapings]
		}
		return "null"
	}

	size := len(text)
	for _, e := range r.edits {
		size += len(textOf(e)) - int(e.end-e.start)
	}
	out, done := make([]byte, 0, size), uint32(0)
	for _, e := range r.edits {
		out = append(out, text[done:e.start]...)
		out = append(out, textOf(e)...)
		done = e.end
	}
	return append(out, text[done:]...)
}
