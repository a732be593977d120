package search_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/dynamic"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/executor/search"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// BenchmarkSearch builds an index of GitHub's tools, once and ten times over, and searches it: as a program,
// as a model, and as a model behind a server that makes a set for each request.
func BenchmarkSearch(b *testing.B) {
	var queries []string
	for line := range strings.Lines(string(readCorpus(b, "search", "livemcp", "queries.jsonl"))) {
		var q labelledQuery
		require.NoError(b, json.Unmarshal([]byte(line), &q))
		if q.Kind == "agent" {
			queries = append(queries, q.Query)
		}
	}
	modelSearches := func(b *testing.B, set *provider.Set, i int) {
		arguments, _ := json.Marshal(map[string]string{"query": queries[i%len(queries)]})
		result, err := set.Execute(b.Context(), provider.Call{Name: "search_tools", Arguments: string(arguments)})
		require.NoError(b, err)
		require.False(b, result.Failed)
	}
	for _, times := range []int{1, 10} {
		tools, _, err := dynamic.Tools("github", []byte(testkit.Multiplied(string(readCorpus(b, "composio", "github.json")), times)))
		require.NoError(b, err)
		ex := executor.New(nil, search.Enable())
		makeSet := func(b *testing.B) *provider.Set {
			set, err := provider.NewSet(provider.Rules{Name: "openai"}, ex, tools)
			require.NoError(b, err)
			return set
		}
		b.Run(fmt.Sprint("build/", len(tools)), func(b *testing.B) {
			for b.Loop() {
				search.New(tools)
			}
		})
		b.Run(fmt.Sprint("program/", len(tools)), func(b *testing.B) {
			index := search.New(tools)
			for i := 0; b.Loop(); i++ {
				index.Search(queries[i%len(queries)], 5)
			}
		})
		b.Run(fmt.Sprint("model/", len(tools)), func(b *testing.B) {
			set := makeSet(b)
			modelSearches(b, set, 0)
			for i := 0; b.Loop(); i++ {
				modelSearches(b, set, i)
			}
		})
		b.Run(fmt.Sprint("request/", len(tools)), func(b *testing.B) {
			modelSearches(b, makeSet(b), 0)
			for i := 0; b.Loop(); i++ {
				modelSearches(b, makeSet(b), i)
			}
		})
	}
}
