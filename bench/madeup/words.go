package madeup

import (
	"math/rand/v2"
	"strings"
)

var (
	verbs  = strings.Fields("get get get list list list create create update update delete delete add remove set check")
	things = strings.Fields(`ticket comment label milestone branch tag release commit review reviewer draft pipeline job runner artifact
		secret variable webhook delivery key token member invitation team role board column card package version page snippet reaction
		alert advisory rule policy environment deployment status workspace template topic fork mirror archive quota invoice`)
	owners     = strings.Fields("project project project organization team user workspace enterprise")
	qualities  = strings.Fields("open pending public protected default required shared recent allowed pinned")
	attributes = strings.Fields(`name title body state kind color path branch ref source target visibility permission reason message summary
		language topic category format scope filter sort direction email location description prefix address revision checksum role`)
	quantities = strings.Fields("id id id number count limit size position")
	moments    = strings.Fields("created updated closed merged pushed published expires started finished")
	choices    = strings.Fields(`all open closed created updated ascending descending public private internal read write admin none selected
		active pending failed queued low medium high`)
	remarks = []string{
		"Letter case does not matter.", "Leave it out to keep the present value.", "It must be unique within its owner.",
		"Only a member with write access may set it.", "An empty value clears it.", "Give it without the `refs/` prefix.",
		`It is ignored while the state is "closed".`, "The server cuts it off after 255 characters.",
	}
	conditions = []string{
		"which must already exist and must not be archived", "if the caller is a member with the right to see it",
		"and tells everyone who watches it", "a page at a time, with the newest first", "without changing anything that depends on it",
	}
)

// random draws words. Its seed is fixed, so every run gets the same.
type random struct{ *rand.Rand }

func newRandom(seed uint64) random { return random{rand.New(rand.NewPCG(seed, 0))} }

func (r random) one(of []string) string { return of[r.IntN(len(of))] }

// some gives different words.
func (r random) some(count int, of []string) []string {
	picked := make([]string, count)
	for i, at := range r.Perm(len(of))[:count] {
		picked[i] = of[at]
	}
	return picked
}

func (r random) chance(percent int) bool { return r.IntN(100) < percent }

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// title gives Ticket Id for ticket_id, as Composio's schemas do.
func title(name string) string {
	words := strings.Fields(spaced(name))
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, " ")
}
