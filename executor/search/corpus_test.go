package search_test

import (
	"encoding/json"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/dynamic"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/executor/search"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

func readCorpus(t testing.TB, elem ...string) []byte {
	text, err := os.ReadFile(testkit.Corpus(t, elem...))
	require.NoError(t, err)
	return text
}

func corpusTools(t *testing.T, elem ...string) []*executor.Tool {
	tools, _, err := dynamic.Tools("tools", readCorpus(t, elem...))
	require.NoError(t, err)
	return tools
}

type labelledQuery struct {
	Query, Kind string
	Tools       []string
	Same        map[string][]string // tools that count in a right one's place
}

// heldOut marks the queries on which no setting may be chosen: all that an agent typed, and those for a third of the other sets' tools.
func (q labelledQuery) heldOut() bool {
	return q.Kind == "agent" || q.Kind == "" && crc32.ChecksumIEEE([]byte(q.Tools[0]))%3 == 0
}

// recall gives the mean share of a query's right tools among the first five, in percent, and the number of queries.
func recall(index *search.Index, queries []labelledQuery, pick func(labelledQuery) bool) (percent float64, count int) {
	for _, q := range queries {
		if !pick(q) {
			continue
		}
		count++
		found := slugs(index.Search(q.Query, 5))
		for _, right := range q.Tools {
			if slices.ContainsFunc(found, func(slug string) bool { return slug == right || slices.Contains(q.Same[right], slug) }) {
				percent += 100 / float64(len(q.Tools))
			}
		}
	}
	return percent / float64(max(count, 1)), count
}

func TestRecallAtFive(t *testing.T) {
	for _, set := range []struct {
		name, kind string
		least      float64
	}{{"bfcl-live", "", 82}, {"metatool", "", 70}, {"livemcp", "agent", 85}, {"livemcp", "task", 34}} {
		index := search.New(corpusTools(t, "search", set.name, "tools.json"))
		var queries []labelledQuery
		for line := range strings.Lines(string(readCorpus(t, "search", set.name, "queries.jsonl"))) {
			var q labelledQuery
			require.NoError(t, json.Unmarshal([]byte(line), &q))
			if q.Kind == set.kind {
				queries = append(queries, q)
			}
		}
		whole, count := recall(index, queries, func(labelledQuery) bool { return true })
		held, heldCount := recall(index, queries, labelledQuery.heldOut)
		t.Logf("%s %s: %.1f of %d queries; %.1f of the %d held out", set.name, set.kind, whole, count, held, heldCount)
		assert.GreaterOrEqual(t, whole, set.least, set.name)
	}
}

func TestShortSearches(t *testing.T) {
	tools := corpusTools(t, "composio", "github.json")
	index := search.New(tools)
	text, err := os.ReadFile("testdata/github.txt")
	require.NoError(t, err)
	set := newSet(t, provider.Rules{Name: "mcp"}, tools, search.Enable())
	var answered, refused, toldSo int
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		query, labels, _ := strings.Cut(line, ":")
		endings, given := strings.Fields(labels), found(t.Context(), t, set, query)
		isRight := func(slug string) bool {
			return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(slug, "_"+ending) })
		}
		switch {
		case slices.ContainsFunc(given, isRight):
			answered++
		case len(endings) == 0 && len(given) == 0:
			toldSo++
			if len(index.Search(query, 5)) == 0 {
				refused++
			}
		}
	}
	t.Logf("%d of 40 answered; of the 20 that no tool fits, a model is told so for %d, and nothing at all is found for %d", answered, toldSo, refused)
	assert.GreaterOrEqual(t, answered, 32)
	assert.GreaterOrEqual(t, toldSo, 12)
	assert.GreaterOrEqual(t, refused, 10)
}

func TestEveryToolIsFirstForItsName(t *testing.T) {
	for _, catalog := range []string{"composio/github.json", "search/bfcl-live/tools.json", "search/livemcp/tools.json", "search/metatool/tools.json"} {
		tools := corpusTools(t, catalog)
		index := search.New(tools)
		for _, tool := range tools {
			require.Equal(t, []string{tool.Slug()}, slugs(index.Search(tool.Slug(), 1)))
		}
	}
}
