package learn

import (
	"hash/maphash"
	"slices"
)

// mostCompared bounds the different records of one result that are compared in pairs. Beyond it only equal ones are shared.
const mostCompared = 500

// One field says little, so records that have no more are shared only where leastSiblings of them stand side by side.
const leastSiblings = 3

type sibling struct {
	owner     *record
	signature uint64
}

// shareRecords merges the records of one result that are of one type. It picks them all before it merges any,
// so that the order of the merges makes no difference.
func shareRecords(root *shape) {
	var (
		m        merger
		distinct []*record
	)
	bySignature := map[uint64]*record{}
	siblings := map[sibling][]*record{}
	for _, at := range uses(root) {
		if len(at.record.fields) == 1 {
			like := sibling{at.owner, signatureOf(at.record)}
			siblings[like] = append(siblings[like], at.record)
		}
		if len(at.record.fields) < 2 {
			continue
		}
		if isChild(at) {
			m.later(at.owner, at.record)
		}
		signature := signatureOf(at.record)
		if twin := bySignature[signature]; twin != nil {
			m.later(twin, at.record)
			continue
		}
		bySignature[signature] = at.record
		distinct = append(distinct, at.record)
	}
	for _, group := range siblings {
		if len(group) < leastSiblings {
			continue
		}
		for _, r := range group[1:] {
			m.later(group[0], r)
		}
	}
	if len(distinct) <= mostCompared {
		for i, a := range distinct {
			for _, b := range distinct[:i] {
				if areAlike(a, b) {
					m.later(a, b)
				}
			}
		}
	}
	m.finish()
}

// signatureOf gives a hash of a record's keys with their types.
func signatureOf(r *record) (signature uint64) {
	type typedKey struct {
		key   string
		kinds kinds
	}
	for key, field := range r.fields {
		signature += maphash.Comparable(seed, typedKey{key, field.kinds}) // a sum is the same in any order
	}
	return signature
}

// overlap counts the keys that two records share. It gives 0 if they disagree on the type of one.
func overlap(a, b *record) int {
	shared := 0
	for key, field := range a.fields {
		other := b.fields[key]
		if other == nil {
			continue
		}
		if disagree(field, other) {
			return 0
		}
		shared++
	}
	return shared
}

func disagree(a, b *shape) bool {
	if a == nil || b == nil || a.kinds == 0 || b.kinds == 0 {
		return false
	}
	return a.kinds&b.kinds == 0 || disagree(a.items, b.items)
}

// areAlike reports whether two records have the same keys, or share at least four, which are 3 in 4 of all their keys.
func areAlike(a, b *record) bool {
	fewer, more := min(len(a.fields), len(b.fields)), max(len(a.fields), len(b.fields))
	if 4*fewer < 3*more {
		return false
	}
	shared := overlap(a, b)
	all := fewer + more - shared
	return shared == all || shared >= 4 && 4*shared >= 3*all
}

var childKeys = []string{"children", "kids", "replies", "subtasks", "subfolders", "subcategories"}

// isChild reports whether a record is a node of the same tree as its owner. A leaf often lacks the key for children.
func isChild(at use) bool {
	if at.owner == nil || at.record.fields[at.key] == nil && !slices.Contains(childKeys, at.key) {
		return false
	}
	shared := overlap(at.owner, at.record)
	return shared >= 2 && 2*shared >= max(len(at.owner.fields), len(at.record.fields))
}
