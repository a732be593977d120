package rank

import (
	"slices"
	"strings"
	"sync"

	"github.com/toolbind/toolbind/internal/core/wordset"
)

// grammar is not indexed.
const grammar = `a an the this that these those i me my mine myself we us our ours ourselves you your yours yourself he him his
she her hers it its itself they them their theirs what which who whom whose when where why how am is are was were be been being
have has had having do does did doing will would shall should can could may might must and but or nor if then else because as
so than too very of at by for with about into onto through during to from in on there here any some such also just
s t d m ll re ve don doesn didn isn aren wasn won wouldn couldn shouldn`

// courtesy is how a request is put, not what it is about. Catalogs seldom use these words, so they would pass for telling ones.
const courtesy = `please kindly thanks thank hi hello hey want need like wish hope try help assist able possible tell know
let give provide show look interested wonder curious really actually maybe perhaps something anything thing way good great sure
specific specifically particular certain use using tool now`

// actions say little without their object: most catalogs have a tool that gets something.
const actions = `get fetch retrieve read list find search create make add new set update change edit delete remove run check send
generate start stop`

// lexicon is what the ranking knows of English. Other languages are matched by their words alone.
type lexicon struct {
	grammar           map[string]bool // by word
	courtesy, actions map[string]bool // by term
	// A phrase is its two terms with a space between them.
	synonyms, topics, initials map[string][]string
}

var englishLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		grammar: wordset.In(grammar), courtesy: wordset.Of(termsOf(courtesy)), actions: wordset.Of(termsOf(actions)),
		synonyms: map[string][]string{}, topics: table(topics), initials: table(initials),
	}
	for line := range strings.Lines(synonyms) {
		group := termsOf(line)
		for i, term := range group {
			l.synonyms[term] = slices.Concat(l.synonyms[term], group[:i], group[i+1:])
		}
	}
	return l
})

// table leads from each word after a line's colon to those before it.
func table(lines string) map[string][]string {
	meanings := map[string][]string{}
	for line := range strings.Lines(lines) {
		meaning, entries, _ := strings.Cut(line, ":")
		for _, term := range termsOf(entries) {
			meanings[term] = append(meanings[term], termsOf(meaning)...)
		}
	}
	return meanings
}

func termsOf(list string) []string {
	var terms []string
	for entry := range strings.FieldsSeq(list) {
		first, second, _ := strings.Cut(entry, "-")
		terms = append(terms, strings.TrimSpace(stem(first)+" "+stem(second)))
	}
	return terms
}
