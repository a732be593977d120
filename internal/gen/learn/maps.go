package learn

import (
	"slices"

	"github.com/go-faster/jx"
)

// verdict says how many of an object's keys are data, and not the names of fields.
type verdict uint8

const (
	noData   verdict = iota
	fewData          // a struct with a stray key or two, whose values are left untyped
	manyData         // a map with a few fields beside its entries
	allData
)

// judgeKeys decides from one object alone, so that no other result can take the decision back.
func (o *observer) judgeKeys(members []member, at place) verdict {
	total := len(members)
	var data, common, echoed, foreign, symbols int
	for _, m := range members {
		switch k := m.key; {
		case k.isData:
			data++
		case k.isCommon:
			common++
		case o.echoes.has(m.key.name): // an unusual word that is also a value in this call
			echoed++
		case k.isForeign:
			foreign++
		case k.isSymbol:
			symbols++
		}
	}
	common += min(foreign, 1) // such keys may be common words, so it takes more of them to make a map
	kind, alike := commonKind(members)
	switch {
	case total == 0:
		return noData
	case data == total, alike && symbols == total && !at.isItem:
		return allData
	case alike && !at.isItem && (at.key.holdsMap || at.key.holdsNames && 2*common < total):
		return allData
	case alike && !at.isItem && at.key.holdsThings && kind == jx.Object && total >= 2:
		return allData
	case alike && !at.isItem && at.depth > 1 && common == 0 && total >= 2: // a result or a list's item is mostly a record
		return allData
	case echoed > 0 && 2*(data+echoed) >= total:
		return allData
	case alike && data+echoed > 0 && (common <= data+echoed || kind == jx.Object):
		return allData
	case alike && (looksKeyed(kind, total, common) || isNumbered(members)):
		return allData
	case data == 0:
		return noData
	case 2*data >= total:
		return manyData
	}
	return fewData
}

// looksKeyed judges an object whose values are alike, by how few of its keys are words that fields are named with.
// The more structure the values share, the fewer keys it takes.
func looksKeyed(kind jx.Type, total, common int) bool {
	const manyObjects = 12
	switch kind {
	case jx.Object:
		return total >= manyObjects || total >= 2 && 2*common < total
	case jx.Array:
		return total >= 2 && 4*common < total
	}
	return total >= 3 && 4*common < total
}

// isNumbered reports whether there are several keys, and they differ only in a number, as user1 and user2 do.
func isNumbered(members []member) bool {
	stem := members[0].key.stem
	differs := func(m member) bool { return m.key.stem != stem }
	return len(members) >= 2 && stem != "" && !slices.ContainsFunc(members, differs)
}

// commonKind reports whether the values, nulls aside, have one type. Objects must also have keys in common.
func commonKind(members []member) (kind jx.Type, alike bool) {
	objects := 0
	for _, m := range members {
		switch {
		case m.kind == jx.Null:
			continue
		case kind != jx.Invalid && m.kind != kind:
			return kind, false
		case len(m.innerKeys) > 0:
			objects++
		}
		kind = m.kind
	}
	if objects < 2 {
		return kind, kind != jx.Invalid
	}
	return kind, shareKeys(members, objects)
}

// shareKeys reports whether most of the keys in the members' objects are keys that most of those objects have.
func shareKeys(members []member, objects int) bool {
	counts := map[string]int{}
	for _, m := range members {
		for _, inner := range m.innerKeys {
			counts[inner]++
		}
	}
	all, shared := 0, 0
	for _, count := range counts {
		all += count
		if 2*count > objects {
			shared += count
		}
	}
	return 2*shared > all
}
