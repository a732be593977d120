package search

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/internal/listing"
	"github.com/toolbind/toolbind/internal/core/rank"
)

// Enable gives a model a search in place of the tools' definitions. It works wherever an executor's options do: in
// [executor.New], in an adapter's constructor, in an MCP server's, and in an agent's WithToolOptions. Under [executor.For]
// it holds for those tools alone. Make it once and share it, since it keeps its index.
//
// A tool that was found takes all its own steps: gates, hooks and approvals.
func Enable(opts ...Option) executor.Option {
	const keptIndexes = 16
	indexes, _ := lru.New[uint64, func() *rank.Index](keptIndexes) // it fails only for a size below 1
	e := &enabled{settings: newSettings(opts), seed: maphash.MakeSeed(), indexes: indexes}
	return listing.Option(func(s *listing.Settings) { s.Search = e })
}

// AlwaysVisible makes [Enable] list the tools that filter picks as usual, so that a model need not search for them.
func AlwaysVisible(filter executor.Filter) Option {
	return func(s *settings) { s.visible = append(s.visible, filter) }
}

// WithCallTool makes [Enable] use the pair of a search tool and a call tool even where the vendor has deferred tools.
// It is for the models that came before those: Claude before 4.5, GPT before 5.4, and those of most compatible servers.
func WithCallTool() Option { return func(s *settings) { s.needsCallTool = true } }

// WithSummary makes [Enable] tell a model what there is to find, such as "GitHub, Gmail and the order database".
// The text goes into the search's description, so every request has it, whatever is withheld.
func WithSummary(text string) Option { return func(s *settings) { s.summary = text } }

type enabled struct {
	settings
	seed    maphash.Seed
	mutex   sync.Mutex
	indexes *lru.Cache[uint64, func() *rank.Index] // by the hash of their documents
}

func (e *enabled) Defers(tool *executor.Tool) bool {
	return !slices.ContainsFunc(e.visible, func(picks executor.Filter) bool { return picks(tool) })
}

func (e *enabled) NeedsCallTool() bool { return e.needsCallTool }

// index is seldom built: servers make a set for each request, mostly of the same tools.
func (e *enabled) index(deferred []listing.Tool) *Index {
	tools, documents := make([]*executor.Tool, len(deferred)), make([]rank.Document, len(deferred))
	var hash maphash.Hash
	hash.SetSeed(e.seed)
	for i, t := range deferred {
		d := document(t.Tool, t.Description, listing.SchemaText(t.Tool, t.Schema))
		d.Alias = t.Name
		tools[i], documents[i] = t.Tool, d
		maphash.WriteComparable(&hash, [...]string{d.Name, d.Alias, d.Toolkit, d.Description, d.Schema, strings.Join(d.Tags, " ")})
	}
	return &Index{tools: tools, words: e.builder(hash.Sum64(), documents)(), rankers: e.rankers}
}

// builder gives the same function to all who have the same documents, so requests that come together wait for one build.
func (e *enabled) builder(key uint64, documents []rank.Document) func() *rank.Index {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	build, isKept := e.indexes.Get(key)
	if !isKept {
		build = sync.OnceValue(func() *rank.Index { return rank.New(documents) })
		e.indexes.Add(key, build)
	}
	return build
}
