package rank

import (
	"cmp"
	"slices"
	"strings"
)

// Twin is a document that a search cannot tell from an earlier one, except by its own name or its toolkit's.
type Twin struct {
	Document, Of int
	// SameDescription is false where the names and descriptions differ, but in no word that carries weight.
	SameDescription bool
}

// Two tools are twins if the terms that they share have this much of the weight of all their terms.
const leastOverlap = 0.9

// Twins gives the twins in the order of the documents.
func Twins(documents []Document) []Twin {
	f := twinFinder{ix: New(documents), termsOfRun: map[string][]string{}, withTerm: map[toolkitTerm][]int{}}
	// One description makes twins within a toolkit, and across toolkits if the names are the same too.
	type key struct{ toolkit, name, description string }
	firstWith := map[key]int{}
	var twins []Twin
	for i, d := range documents {
		description := f.textTerms(d.Description)
		f.mainTerms = append(f.mainTerms, f.ids(append(f.textTerms(d.Name), description...)))
		inToolkit := key{toolkit: d.Toolkit, description: strings.Join(description, " ")}
		anywhere := key{name: bare(d.Name), description: inToolkit.description}
		first, seen := firstWith[inToolkit]
		if !seen {
			first, seen = firstWith[anywhere]
		}
		if seen && len(description) > 0 {
			twins = append(twins, Twin{Document: i, Of: first, SameDescription: true})
			continue
		}
		firstWith[inToolkit], firstWith[anywhere] = i, i
		if nearest, found := f.nearestEarlier(i, d.Toolkit); found {
			twins = append(twins, Twin{Document: i, Of: nearest})
		}
		for _, term := range f.mainTerms[i] {
			at := toolkitTerm{d.Toolkit, term}
			f.withTerm[at] = append(f.withTerm[at], i)
		}
	}
	return twins
}

// twinFinder holds what is known of the documents so far.
type twinFinder struct {
	ix         *Index
	termsOfRun map[string][]string
	mainTerms  [][]termID // of each document's name and description, sorted
	withTerm   map[toolkitTerm][]int
}

type toolkitTerm struct {
	toolkit string
	term    termID
}

func (f *twinFinder) textTerms(text string) []string {
	var all []string
	for run := range runs([]byte(text)) {
		terms, known := f.termsOfRun[string(run)]
		if !known {
			terms = runTerms(string(run))
			f.termsOfRun[string(run)] = terms
		}
		all = append(all, terms...)
	}
	return all
}

func (f *twinFinder) ids(terms []string) []termID {
	var ids []termID
	for _, term := range terms {
		if id, known := f.ix.id(term); known {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// nearestEarlier gives the twin that overlaps most with a document. A twin can lack only a little of its
// weight, so it has one of the rarest terms, and only the few documents that do are compared.
func (f *twinFinder) nearestEarlier(document int, toolkit string) (nearest int, found bool) {
	terms, rarities := f.mainTerms[document], f.ix.rarities
	var mayLack float32
	for _, term := range terms {
		mayLack += (1 - leastOverlap) * rarities[term]
	}
	rarestFirst := slices.SortedFunc(slices.Values(terms), func(a, b termID) int { return cmp.Compare(rarities[b], rarities[a]) })
	var candidates []int
	for i := 0; i < len(rarestFirst) && mayLack >= 0; i++ {
		candidates = append(candidates, f.withTerm[toolkitTerm{toolkit, rarestFirst[i]}]...)
		mayLack -= rarities[rarestFirst[i]]
	}
	slices.Sort(candidates)
	var most float32
	for _, other := range slices.Compact(candidates) {
		if overlap := f.ix.overlap(terms, f.mainTerms[other]); overlap > most {
			nearest, most = other, overlap
		}
	}
	return nearest, most >= leastOverlap
}

// overlap is the Jaccard index of two sorted sets of terms, weighted by rarity.
func (ix *Index) overlap(a, b []termID) float32 {
	var shared, all float32
	for len(a)+len(b) > 0 {
		switch {
		case len(b) == 0, len(a) > 0 && a[0] < b[0]:
			all += ix.rarities[a[0]]
			a = a[1:]
		case len(a) == 0, b[0] < a[0]:
			all += ix.rarities[b[0]]
			b = b[1:]
		default:
			shared += ix.rarities[a[0]]
			all += ix.rarities[a[0]]
			a, b = a[1:], b[1:]
		}
	}
	if all == 0 {
		return 0
	}
	return shared / all
}
