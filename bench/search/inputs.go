package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolbind/toolbind/bench/madeup"
	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/dynamic"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// inputs takes the tools and the queries from the corpus, or makes both up, and says which.
func inputs(count int) ([]*executor.Tool, []string, error) {
	corpus, err := testkit.CorpusDir()
	if err != nil {
		return nil, nil, err
	}
	tools, err := readTools(corpus)
	if err != nil {
		return nil, nil, err
	}
	queries, err := readQueries(corpus)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	if tools != nil && queries != nil {
		fmt.Printf("The tools are %d real ones from %s, repeated under other names. An agent typed the queries.\n", len(tools), corpus)
		return repeated(tools, count), queries, nil
	}
	fmt.Printf("There is no corpus with catalogs and queries in %s, so real tools and an agent's queries are left out; see docs/reference/corpus.md.\n"+
		"The tools are %d made-up ones, repeated under other names. They and the queries have few different words, so each search matches more tools than a real one.\n",
		corpus, madeup.Tools)
	tools, _, err = dynamic.Tools("github", madeup.Catalog())
	if err != nil {
		return nil, nil, err
	}
	return repeated(tools, count), madeup.Queries(100), nil
}

func readTools(corpus string) ([]*executor.Tool, error) {
	var all []*executor.Tool
	for _, pattern := range []string{"composio/*.json", "mcp/*.json", "search/*/tools.json"} {
		files, _ := filepath.Glob(filepath.Join(corpus, pattern)) // the patterns are well formed
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			tools, _, err := dynamic.Tools(strings.TrimSuffix(filepath.Base(file), ".json"), text)
			if err != nil {
				return nil, err
			}
			all = append(all, tools...)
		}
	}
	return all, nil
}

// repeated gives the tools, and then the same again under other names until there are enough.
func repeated(all []*executor.Tool, count int) []*executor.Tool {
	tools, taken := make([]*executor.Tool, count), map[string]int{}
	for i := range tools {
		spec := all[i%len(all)].Spec
		taken[spec.Slug]++
		if n := taken[spec.Slug]; n > 1 {
			spec.Slug += fmt.Sprintf("__%d", n)
		}
		tools[i] = &executor.Tool{Spec: spec}
	}
	return tools
}

// readQueries gives the searches that an agent typed.
func readQueries(corpus string) ([]string, error) {
	text, err := os.ReadFile(filepath.Join(corpus, "search", "livemcp", "queries.jsonl"))
	if err != nil {
		return nil, err
	}
	var queries []string
	for line := range strings.Lines(string(text)) {
		var q struct{ Query, Kind string }
		if err := json.Unmarshal([]byte(line), &q); err != nil {
			return nil, err
		}
		if q.Kind == "agent" {
			queries = append(queries, q.Query)
		}
	}
	return queries, nil
}
