package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// WithDeclaredReferences gives the messages without their references to tools that the request
// lacks, which Anthropic refuses. A stored conversation has them once a tool has been taken away.
func WithDeclaredReferences(messages []agent.Message, tools []provider.Definition) []agent.Message {
	isUndeclared := func(t provider.LoadedTool) bool {
		return !slices.ContainsFunc(tools, func(d provider.Definition) bool { return d.Name == t.Name })
	}
	hasUndeclared := func(r provider.Result) bool { return slices.ContainsFunc(r.Loaded, isUndeclared) }
	return provider.Map(messages, func(m agent.Message) agent.Message {
		if slices.ContainsFunc(m.Results, hasUndeclared) {
			m.Results = provider.Map(m.Results, func(r provider.Result) provider.Result {
				r.Loaded = slices.DeleteFunc(slices.Clone(r.Loaded), isUndeclared)
				return r
			})
		}
		return m
	})
}

// AnthropicTakesCachePoint reports whether the tools can have a cache point beside those in the program's
// parameters. A request may have four, and none for an hour may come after one for five minutes.
func AnthropicTakesCachePoint(params json.Marshaler) bool {
	const most = 4
	text, err := params.MarshalJSON()
	return err == nil && bytes.Count(text, []byte(`"cache_control":{`)) < most && !bytes.Contains(text, []byte(`"ttl":"1h"`))
}

// WithoutCachePoint gives a copy of the definitions in which none is marked.
func WithoutCachePoint(tools []provider.Definition) []provider.Definition {
	return provider.Map(tools, func(d provider.Definition) provider.Definition {
		d.CachePoint = false
		return d
	})
}

var claudeWithoutCache = regexp.MustCompile(`claude-(instant|v[12]|3-(haiku|sonnet|opus|5-sonnet))`)

// BedrockTakesCachePoint reports whether the tools ask for a cache point, and the model takes one among its tools. Any but Claude refuses the request.
func BedrockTakesCachePoint(modelID string, tools []provider.Definition) bool {
	return strings.Contains(modelID, "anthropic.claude") && !claudeWithoutCache.MatchString(modelID) &&
		slices.ContainsFunc(tools, func(d provider.Definition) bool { return d.CachePoint })
}

// isOwnSearch tells a search that the program must answer from one that OpenAI has run.
func isOwnSearch(item *jsontree.Value) bool {
	return item.Get("type").Str() == "tool_search_call" && item.Get("execution").Str() == "client"
}

func searchBlock(item *jsontree.Value) agent.Block {
	call := responsesCall(item)
	call.Name = provider.VendorSearch
	return agent.Block{Call: &call, Echo: echoOf(without(item, "type", "call_id", "arguments"))}
}

// searchItem undoes searchBlock. Unlike a function's, a search's arguments are an object.
func searchItem(b agent.Block) *jsontree.Value {
	item := parse(string(b.Echo))
	setText(item, "type", "tool_search_call")
	setText(item, "call_id", b.Call.ID)
	setText(item, "execution", "client")
	return item.Set("arguments", parse(provider.Replay(b.Call.Arguments)))
}

// ResponsesSearchOutput gives the input item that answers a search. It has no place for words: see [ResponsesSearchNotes].
func ResponsesSearchOutput(r provider.Result) json.RawMessage {
	item := parse(`{"type":"tool_search_output","execution":"client","status":"completed"}`)
	setText(item, "call_id", r.ID)
	return item.Set("tools", responsesFunctions(r.Loaded, true)).JSON()
}

// ResponsesSearchNotes gives the input items that follow a turn's outputs: one for each search that loaded no tool, to say why.
func ResponsesSearchNotes(results []provider.Result) (items []json.RawMessage) {
	for i, r := range results {
		if r.Name != provider.VendorSearch || len(r.Loaded) > 0 {
			continue
		}
		why := r.Text()
		if r.Failed { // the error may quote the model, whose words must not come back as the developer's
			why = `The search failed, so tools may still exist. Search again, with arguments such as {"query": "send an email"}.`
		}
		item := parse(`{"type":"message","role":"developer"}`)
		setText(item, "content", fmt.Sprintf("On the tool search that was call %d of your last turn: %s", i+1, why))
		items = append(items, item.JSON())
	}
	return items
}

// additionalTools gives the input item for the tools that a message offers.
func additionalTools(tools []provider.LoadedTool) json.RawMessage {
	return parse(`{"type":"additional_tools","role":"developer"}`).Set("tools", responsesFunctions(tools, false)).JSON()
}

func responsesFunctions(tools []provider.LoadedTool, deferred bool) *jsontree.Value {
	return jsontree.NewArray(provider.Map(tools, func(t provider.LoadedTool) *jsontree.Value {
		function := parse(`{"type":"function"}`)
		setText(function, "name", t.Name)
		if t.Description != "" {
			setText(function, "description", t.Description)
		}
		function.Set("parameters", parse(string(t.Schema))).Set("strict", jsontree.NewBool(t.Strict))
		if deferred {
			function.Set("defer_loading", jsontree.NewBool(true))
		}
		return function
	})...)
}
