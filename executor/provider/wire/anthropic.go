package wire

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// AnthropicText gives a text block. Its echo has what else the block's JSON holds, such as citations.
func AnthropicText(text, block string) agent.Block {
	return agent.Block{Text: text, Echo: echoOf(without(parse(block), "type", "text"))}
}

// AnthropicCall gives a tool_use block. Its echo has what else the block's JSON holds, such as the caller.
func AnthropicCall(call provider.Call, block string) agent.Block {
	call.Arguments = joinArguments(call.Arguments)
	return agent.Block{Call: &call, Echo: echoOf(without(parse(block), "type", "id", "name", "input"))}
}

// IsAnthropicBlock tells the echo of a whole block, such as thinking, from that of a text or a call.
func IsAnthropicBlock(echo json.RawMessage) bool { return parse(string(echo)).Get("type") != nil }

// AnthropicEcho gives the echo of a message, from the JSON of its container.
func AnthropicEcho(container string) json.RawMessage {
	v := parse(container)
	if v.Get("id").Str() == "" {
		return nil
	}
	return jsontree.NewObject().Add("container", v).JSON()
}

// AnthropicContainer gives the id of the container in which the conversation's code last ran, or "".
// One that has expired is left out, so that a stored conversation goes on in a new one.
func AnthropicContainer(messages []agent.Message, now time.Time) string {
	for _, m := range slices.Backward(messages) {
		if m.Echo == nil {
			continue
		}
		container := parse(string(m.Echo)).Get("container")
		if container == nil {
			continue
		}
		expiry, err := time.Parse(time.RFC3339, container.Get("expires_at").Str())
		if err == nil && now.After(expiry) && !waitsForResults(m, messages) {
			return ""
		}
		return container.Get("id").Str()
	}
	return ""
}

// waitsForResults reports whether the last message answers the calls of m. Code that made them cannot move to another container.
func waitsForResults(m agent.Message, messages []agent.Message) bool {
	calls, results := m.Calls(), messages[len(messages)-1].Results
	return len(calls) > 0 && len(results) > 0 && calls[0].ID == results[0].ID
}

// AnthropicEnd gives the ending of a message, from its reason and its JSON. Without a reason it goes by the blocks,
// unless the JSON lacks them: that is what the SDK's accumulator leaves of a stream that closed early.
func AnthropicEnd(reason, message string, blocks []agent.Block) provider.End {
	if reason != "" {
		return provider.EndOf(reason)
	}
	v := parse(message)
	if words := errorIn(v); words != "" || len(v.Get("content").Elements()) != len(blocks) {
		return provider.End{Kind: provider.Broken, Detail: words}
	}
	return InferEnd(blocks)
}
