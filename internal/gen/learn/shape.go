package learn

import (
	"maps"
	"slices"
)

// kinds is a set of JSON types. Null is none of them, since it says nothing of a value's type.
type kinds uint8

const (
	objectKind kinds = 1 << iota
	arrayKind
	stringKind
	numberKind
	booleanKind
)

// shape is what is known of the values at one place.
type shape struct {
	kinds kinds
	null  bool
	count int // of the values that were not null

	measure   bool // a number has a fraction, or may get one
	large     bool // a number is too large for a float64 to hold exactly
	plainText bool // a string is no date-time

	items  *shape  // of the arrays; nil while all were empty
	object *record // of the objects; read it through record()
}

// record is what is known of some objects. Several places may share one.
type record struct {
	count  int // of the objects
	fields map[string]*shape
	others *shape // the values under keys that are data; nil if there were none

	isMap bool // all keys are data, so there are no fields
	loose bool // the values under some keys were passed over, so others does not speak for all

	mergedInto *record
}

// mostFields is more than any struct has. A record that passes it is a map.
const mostFields = 500

// isDateTime is false where there are other types too, since a Go type for the format could not share a union with them.
func (s *shape) isDateTime() bool { return s.kinds == stringKind && !s.plainText }

func (s *shape) record() *record {
	if s.object != nil {
		s.object = s.object.current()
	}
	return s.object
}

// current gives the record that stands for r after all merges so far.
func (r *record) current() *record {
	last := r
	for last.mergedInto != nil {
		last = last.mergedInto
	}
	for r != last {
		next := r.mergedInto
		r.mergedInto = last
		r = next
	}
	return last
}

func (r *record) keys() []string {
	keys := slices.AppendSeq(make([]string, 0, len(r.fields)), maps.Keys(r.fields))
	slices.Sort(keys)
	return keys
}

// always reports whether every object had the field, and never as null.
func (r *record) always(key string) bool { return r.fields[key].count == r.count }

// widened widens s, which may be nil, by other, which is used up, and gives the result.
func widened(s, other *shape) *shape {
	var m merger
	s = m.shapes(s, other)
	m.finish()
	return s
}

// merger merges shapes. Records may hold themselves, so their merges wait in a list and run one at a time.
type merger struct {
	waiting [][2]*record
}

// shapes widens s, which may be nil, by other, and gives the result.
func (m *merger) shapes(s, other *shape) *shape {
	if s == nil {
		return other
	}
	if other == nil {
		return s
	}
	s.kinds |= other.kinds
	s.count += other.count
	s.null = s.null || other.null
	s.measure = s.measure || other.measure
	s.large = s.large || other.large
	s.plainText = s.plainText || other.plainText
	s.items = m.shapes(s.items, other.items)
	if s.object == nil {
		s.object = other.object
	} else if other.object != nil {
		m.later(s.object, other.object)
	}
	return s
}

func (m *merger) later(a, b *record) { m.waiting = append(m.waiting, [2]*record{a, b}) }

func (m *merger) finish() {
	for len(m.waiting) > 0 {
		last := len(m.waiting) - 1
		pair := m.waiting[last]
		m.waiting = m.waiting[:last]
		m.records(pair[0].current(), pair[1].current())
	}
}

func (m *merger) records(r, other *record) {
	if r == other {
		return
	}
	if len(r.fields) < len(other.fields) {
		r, other = other, r
	}
	r.count += other.count
	r.loose = r.loose || other.loose
	r.others = m.shapes(r.others, other.others)
	for key, field := range other.fields {
		r.fields[key] = m.shapes(r.fields[key], field)
	}
	if r.isMap || other.isMap || len(r.fields) > mostFields {
		m.makeMap(r)
	}
	*other = record{mergedInto: r}
}

// makeMap forgets a record's keys, and keeps what it knows of their values.
func (m *merger) makeMap(r *record) {
	for _, field := range r.fields {
		r.others = m.shapes(r.others, field)
	}
	r.isMap, r.fields = true, nil
}

// use is one place that holds a record.
type use struct {
	record *record
	owner  *record // the nearest record around it that is no map; nil at the top
	key    string  // of the owner's field
	inside bool    // it is an element of that field, and not the field itself
}

// uses lists every place that holds a record, nearest to the root first and then by key.
func uses(root *shape) []use {
	var found []use
	add := func(s *shape, at use) {
		for ; s != nil; s = s.items {
			if s.object != nil {
				at.record = s.record()
				found = append(found, at)
			}
			at.inside = true
		}
	}
	add(root, use{})
	entered := map[*record]bool{}
	for i := 0; i < len(found); i++ {
		at := found[i]
		if entered[at.record] {
			continue
		}
		entered[at.record] = true
		for _, key := range at.record.keys() {
			add(at.record.fields[key], use{owner: at.record, key: key})
		}
		add(at.record.others, use{owner: at.owner, key: at.key, inside: true})
	}
	return found
}
