package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/internal/listing"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/rules"
)

// Deferral is a vendor's way to give a model tools in the middle of a run. It matters where package search is enabled.
type Deferral int

const (
	// CallTool needs nothing of the vendor: a search answers with text, and the model runs what it found through a second tool.
	CallTool Deferral = iota
	// Declared tools are all in the request, marked [Definition.Deferred]. A search refers to them by name. It is Anthropic's way.
	Declared
	// Loaded tools are only in the search's result, and the search is the vendor's own [VendorSearch]. It is the way of OpenAI's Responses.
	Loaded
)

// VendorSearch is the search's name in definitions, calls and results under [Loaded]. No function can have it.
const VendorSearch = "<tool_search>"

// LoadedTool is a definition that a conversation has given the model. encoding/json stores it.
type LoadedTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitzero"`
	Schema      json.RawMessage `json:"schema"`
	Strict      bool            `json:"strict,omitzero"`
}

// Definition gives the tool for an adapter to wrap.
func (t LoadedTool) Definition() Definition {
	return Definition{Name: t.Name, Description: t.Description, Schema: t.Schema, Strict: t.Strict, Deferred: true}
}

// deferred is the part of a set that a model must search for.
type deferred struct {
	finder       listing.Finder
	way          Deferral
	entries      []*entry
	search, call *entry // call is nil unless the way is CallTool
}

// wayOf picks how the deferred tools reach the model.
func wayOf(r Rules, search listing.Search, count int) Deferral {
	if search.NeedsCallTool() || r.Deferral == Declared && count > limits.DeclaredDeferredTools {
		return CallTool
	}
	return r.Deferral
}

// ownIdentities names the search tool and the call tool so that no tool of the program has to give up its name.
func ownIdentities(tools []rules.Identity) (own []rules.Identity) {
	for _, slug := range []string{listing.SearchName, listing.CallName} {
		for slices.ContainsFunc(tools, func(t rules.Identity) bool { return t.Slug == slug }) {
			slug += "_"
		}
		own = append(own, rules.Identity{Slug: slug})
	}
	return own
}

// addDeferred comes after the visible tools, which so get a strict mode's budget first.
func (s *Set) addDeferred(d *definer, search listing.Search, way Deferral, tools []shownTool, searchName, callName string) error {
	if way != CallTool {
		callName = ""
	}
	shown := Map(tools, func(t shownTool) listing.Tool {
		return listing.Tool{Tool: t.tool, Name: t.name, Description: t.Description, Schema: t.InputSchema}
	})
	s.deferred = &deferred{finder: search.Over(shown, searchName, callName), way: way}
	if err := s.addOwnTools(d.notStrict()); err != nil {
		return err
	}
	for _, t := range tools {
		e, err := d.deferredEntry(t, way)
		if err != nil {
			return err
		}
		s.deferred.entries = append(s.deferred.entries, e)
		s.byName[e.Name] = e
	}
	return nil
}

func (s *Set) addOwnTools(d *definer) (err error) {
	add := func(tool *executor.Tool, name string) (*entry, error) {
		own := executor.Definition{Description: tool.Spec.Description, InputSchema: []byte(tool.Spec.InputSchema)}
		e, err := d.entry(shownTool{own, tool, name})
		s.byName[name] = e
		return e, err
	}
	tool := s.deferred.finder.SearchTool()
	if s.deferred.way == Loaded {
		s.deferred.search, err = add(tool, VendorSearch)
		return err
	}
	s.deferred.search, err = add(tool, tool.Slug())
	if err == nil && s.deferred.way == CallTool {
		tool = s.deferred.finder.CallTool()
		s.deferred.call, err = add(tool, tool.Slug())
	}
	return err
}

// deferredEntry applies the rules only once the tool is found or called, unless every request must have it.
func (d *definer) deferredEntry(t shownTool, way Deferral) (*entry, error) {
	if way == Declared {
		e, err := d.entry(t)
		if err == nil {
			e.Deferred = true
		}
		return e, err
	}
	vendor := d.vendor
	if way == CallTool { // the model reads the schema as text, so no vendor can refuse a keyword
		vendor, _ = rules.Lookup("mcp")
	}
	e := &entry{Definition: Definition{Tool: t.tool, Name: t.name, Description: t.Description, Schema: t.InputSchema, Deferred: true}}
	e.finish = sync.OnceValues(func() (*entry, error) { return newDefiner(vendor, d.compact).entry(t) })
	return e, nil
}

// finished gives the entry with the rules applied.
func (e *entry) finished() (*entry, error) {
	if e.finish == nil {
		return e, nil
	}
	return e.finish()
}

// All gives the definitions of the program's tools, the deferred ones last. Those that no request has are not in the vendor's form.
func (s *Set) All() []Definition { return slices.Clone(s.all) }

// Listed gives the list of a request for what [Set.All] gave. With search, it adds the search's own tools and drops those that are not sent.
func (s *Set) Listed(all []Definition) []Definition {
	if s.deferred == nil {
		return all
	}
	var listed, declared []Definition
	for _, d := range all {
		if !d.Deferred {
			listed = append(listed, d)
		} else if s.deferred.way == Declared {
			declared = append(declared, d)
		}
	}
	for _, own := range []*entry{s.deferred.search, s.deferred.call} {
		if own != nil {
			listed = append(listed, own.Definition)
		}
	}
	return append(listed, declared...)
}

// Resolve gives, for a call of the call tool, the call inside it under the same id. Any other call stays as it is.
// Where the call tool's arguments are wrong, the call gets a Refusal.
func (s *Set) Resolve(call Call) Call {
	if s.deferred == nil || s.deferred.call == nil || call.isRefused() || s.find(call.Name) != s.deferred.call {
		return call
	}
	name, arguments, err := s.deferred.finder.Unwrap(call.Arguments)
	switch {
	case err != nil:
		call.Refusal = err.Error()
	case s.find(name) == s.deferred.call:
		call.Refusal = "name must be that of a tool which a search has found"
	default:
		call.Name, call.Arguments = name, arguments
	}
	return call
}

// isSearch is for a call that [Set.Resolve] gave.
func (s *Set) isSearch(call Call) bool {
	return s.deferred != nil && !call.isRefused() && s.find(call.Name) == s.deferred.search
}

// find runs a search. It takes none of the executor's steps, which are for the program's own tools.
func (d *deferred) find(ctx context.Context, arguments string) (*executor.Result, []LoadedTool, error) {
	allowed := func(tool *executor.Tool) bool { return !isWithheld(ctx, tool) }
	places, noneFits, err := d.finder.Find(ctx, arguments, allowed, d.size)
	if err != nil {
		return nil, nil, err
	}
	if len(places) == 0 {
		return executor.TextResult(noneFits), nil, nil
	}
	found, loaded, err := load(Map(places, func(place int) *entry { return d.entries[place] }))
	if err != nil {
		return nil, nil, err
	}
	if d.way == CallTool {
		loaded = nil // the text is all that the model gets
	}
	return executor.TextResult(d.finder.Answer(found)), loaded, nil
}

func (d *deferred) size(place int) int {
	e, err := d.entries[place].finished()
	if err != nil { // load reports it
		return 0
	}
	return len(e.Name) + len(e.Description) + len(e.Schema)
}

// Offer gives what a model must be sent to use deferred tools that it has not searched for: their definitions, and a text for a
// vendor that takes none in the middle of a run. It leaves out the tools that are visible, withheld or named in except,
// and fails for one that is not in the set.
func (s *Set) Offer(ctx context.Context, tools []*executor.Tool, except []string) (text string, loaded []LoadedTool, err error) {
	ctx = s.withholdNamed(ctx, except)
	var entries []*entry
	for _, tool := range tools {
		i := indexOfTool(s.all, tool)
		if i < 0 {
			return "", nil, executor.Errorf(executor.Misconfigured, "the tool %q is offered, and is not in the set", cmp.Or(tool, new(executor.Tool)).Slug())
		}
		if e := s.byName[s.all[i].Name]; e.Deferred && !isWithheld(ctx, e.Tool) && !slices.Contains(entries, e) {
			entries = append(entries, e)
		}
	}
	found, loaded, err := load(entries)
	if err != nil || loaded == nil || s.deferred.way == Loaded {
		return "", loaded, err
	}
	return s.deferred.finder.Offer(found, s.deferred.way == Declared), loaded, nil
}

func load(entries []*entry) (found []listing.Tool, loaded []LoadedTool, err error) {
	for _, unfinished := range entries {
		e, err := unfinished.finished()
		if err != nil {
			return nil, nil, err
		}
		found = append(found, listing.Tool{Tool: e.Tool, Name: e.Name, Description: e.Description, Schema: e.Schema})
		loaded = append(loaded, LoadedTool{e.Name, e.Description, e.Schema, e.Strict})
	}
	return found, loaded, nil
}

// hint also ends the refusal of a withheld tool. It names no deferred one, since the request may not be allowed to know of it.
func (d *deferred) hint() string {
	const findTools = ", or it is not available in this turn; find tools with "
	switch d.way {
	case CallTool:
		return findTools + d.search.Name + ", and run them with " + d.call.Name
	case Declared:
		return findTools + d.search.Name
	}
	return findTools + "the tool search"
}
