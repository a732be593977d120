package provider

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/rules"
)

// NoLimit as a [Rules.ToolLimit] allows any number of tools, and in [WithResultLimit] any size.
const NoLimit = -1

// Rules picks the form of the definitions. The zero Rules gives those that every provider accepts.
type Rules struct {
	// Name is one that toolbind show takes, such as "anthropic" or "openai-strict".
	Name string
	// Compact drops examples and boilerplate.
	Compact bool
	// NameLimit lowers the provider's limit on the length of a tool's name.
	NameLimit int
	// ToolLimit replaces the provider's limit on the tools of one request.
	ToolLimit int
	// Deferral is how the adapter gives a model the tools that a search has found.
	Deferral Deferral
}

// Definition is a tool as its provider accepts it.
type Definition struct {
	Tool              *executor.Tool
	Name, Description string
	// Schema is an object schema that has properties. Do not change the bytes.
	Schema json.RawMessage
	// Strict says that the vendor's strict flag is to be set.
	Strict bool
	// Deferred says that a model sees the tool only once a search has found it.
	Deferred bool
	// CachePoint marks the last tool that is not deferred, for a vendor that must be told how much to cache.
	CachePoint bool
}

// Set is the tools of one request. It is safe for concurrent use.
type Set struct {
	// Parallel bounds the read-only calls that run side by side. It starts at 4; change it before use.
	Parallel int

	executor    *executor.Executor
	definitions []Definition // those of a request
	all         []Definition // those of the program's tools
	byName      map[string]*entry
	deferred    *deferred // nil without search
}

const defaultParallel = 4

// NewSet fails, before anything is sent, where the provider would refuse the request.
// Under a strict mode with a budget, tools are strict in the order given for as long as it lasts.
func NewSet(r Rules, ex *executor.Executor, tools []*executor.Tool, opts ...executor.Option) (*Set, error) {
	vendor, err := rules.Lookup(cmp.Or(r.Name, rules.Portable))
	if err != nil {
		return nil, executor.Errorf(executor.Misconfigured, "%w", err)
	}
	if ex == nil || slices.Contains(tools, nil) {
		return nil, executor.Errorf(executor.Misconfigured, "the executor or one of the tools is nil")
	}
	tools, err = distinct(tools)
	if err != nil {
		return nil, err
	}
	if len(opts) > 0 {
		ex = ex.With(opts...)
	}
	s := &Set{Parallel: defaultParallel, executor: ex, byName: make(map[string]*entry, len(tools))}
	if err := s.fill(r, vendor, tools); err != nil {
		return nil, err
	}
	return s, nil
}

// identity is what makes two descriptors the same tool.
func identity(t *executor.Tool) rules.Identity {
	return rules.Identity{Toolkit: t.Toolkit(), Slug: t.Slug()}
}

// indexOfTool gives -1 for a tool that has none of the definitions, and for nil.
func indexOfTool(definitions []Definition, tool *executor.Tool) int {
	return slices.IndexFunc(definitions, func(d Definition) bool { return tool != nil && identity(d.Tool) == identity(tool) })
}

// distinct keeps the first descriptor of each tool. It fails where a later one
// takes other arguments, since the program may count on either.
func distinct(tools []*executor.Tool) ([]*executor.Tool, error) {
	kept := make([]*executor.Tool, 0, len(tools))
	seen := make(map[rules.Identity]*executor.Tool, len(tools))
	for _, tool := range tools {
		first := seen[identity(tool)]
		if first == nil {
			seen[identity(tool)] = tool
			kept = append(kept, tool)
		} else if !sameJSON(first.Spec.InputSchema, tool.Spec.InputSchema) {
			return nil, executor.Errorf(executor.Misconfigured, "two tools of the toolkit %q are called %q, and their schemas differ; pass one", tool.Toolkit(), tool.Slug())
		}
	}
	return kept, nil
}

func sameJSON(a, b string) bool {
	if a == b {
		return true
	}
	first, err := jsontree.Parse([]byte(a))
	if err != nil {
		return false
	}
	second, err := jsontree.Parse([]byte(b))
	return err == nil && jsontree.Equal(first, second)
}

// Definitions gives the list of a request: the tools in the order in which they were given, unless search is enabled.
func (s *Set) Definitions() []Definition { return slices.Clone(s.definitions) }
