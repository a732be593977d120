package wire

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// ChatChoice is a choice of Chat Completions, as the SDK has read it.
type ChatChoice struct {
	Content, Refusal, FinishReason string
	Calls                          []ChatCall
	// Message is the JSON of the choice's message, Usage that of the usage, and Completion that of the whole.
	// Message is empty where the SDK's own accumulator has made the choice.
	Message, Usage, Completion string
}

// ChatCall is a tool call with its JSON.
type ChatCall struct {
	provider.Call
	JSON string
}

// Read gives the choice as a turn.
func (c ChatChoice) Read() *agent.Response {
	message := parse(c.Message)
	// The request's schema has no annotations, and takes only the id of audio.
	rest := without(message, "role", "content", "refusal", "annotations", "audio", "function_call", "tool_calls")
	if id := message.Get("audio").First("id"); id != nil {
		rest.Add("audio", jsontree.NewObject().Add("id", id))
	}
	text, otherParts := splitContent(message.Get("content"))
	if !message.Get("content").Is(jsontree.Array) {
		text = c.Content
	}
	if otherParts != nil {
		rest.Add("content", otherParts)
	}
	var blocks []agent.Block
	if text+c.Refusal != "" || len(rest.Members) > 0 {
		blocks = append(blocks, agent.Block{Text: text + c.Refusal, Echo: echoOf(rest), Media: rest.Get("images") != nil || rest.Get("audio") != nil})
	}
	for _, call := range c.Calls {
		blocks = append(blocks, call.block())
	}
	if legacy := message.Get("function_call"); len(c.Calls) == 0 && legacy.Get("name").Str() != "" {
		blocks = append(blocks, agent.Block{Call: &provider.Call{Name: legacy.Get("name").Str(), Arguments: joinArguments(textOf(legacy.Get("arguments")))}})
	}
	return NewResponse(blocks, c.end(blocks), chatUsage(parse(c.Usage)))
}

func (c ChatChoice) end(blocks []agent.Block) provider.End {
	completion := parseIfAny(c.Completion, "error", "native_finish_reason")
	var first *jsontree.Value
	if choices := completion.Get("choices").Elements(); len(choices) > 0 {
		first = choices[0]
	}
	end := provider.EndOf(withNativeReason(c.FinishReason, first))
	failure := cmp.Or(errorIn(first), errorIn(completion))
	switch {
	case c.Refusal != "":
		return provider.End{Kind: provider.Refused, Detail: c.Refusal}
	case failure != "" && end.Err() == nil:
		return provider.End{Kind: provider.Broken, Detail: failure}
	case failure != "":
		return end.Because(failure)
	case end.Reason == "" && c.Message != "":
		return InferEnd(blocks)
	case end.Kind == provider.WantsCalls && strings.TrimSpace(agent.Message{Blocks: blocks}.Text()) != "" && c.isOnly():
		// Some servers give this reason for every answer to a request with tools. Beside other choices, the calls may be in those.
		end.Kind = provider.Finished
	}
	return end
}

func (c ChatChoice) isOnly() bool { return len(parse(c.Completion).Get("choices").Elements()) <= 1 }

// withNativeReason sees through a gateway that says "stop" for a reason of the vendor's that it has no word for.
func withNativeReason(reason string, choice *jsontree.Value) string {
	native := choice.Get("native_finish_reason").Str()
	if kind := provider.EndOf(native).Kind; kind == provider.Unknown || kind == provider.Paused || endsWell(native) {
		return reason
	}
	return WorseReason(reason, native)
}

func (c ChatCall) block() agent.Block {
	sent := parse(c.JSON)
	rest := without(sent, "index", "id", "type", "function")
	if function := without(sent.Get("function"), "name", "arguments"); len(function.Members) > 0 {
		rest.Add("function", function)
	}
	c.Arguments = joinArguments(c.Arguments)
	return agent.Block{Call: &c.Call, Echo: echoOf(rest)}
}

// splitContent takes a content that is a string, or a list of parts as Mistral's thinking models send.
func splitContent(content *jsontree.Value) (text string, otherParts *jsontree.Value) {
	var texts strings.Builder
	var others []*jsontree.Value
	for _, part := range content.Elements() {
		if part.Get("type").Str() == "text" {
			texts.WriteString(part.Get("text").Str())
		} else {
			others = append(others, part)
		}
	}
	if others != nil {
		otherParts = jsontree.NewArray(others...)
	}
	return content.Str() + texts.String(), otherParts
}

func joinContent(text string, otherParts *jsontree.Value) *jsontree.Value {
	if text == "" {
		return otherParts
	}
	part := jsontree.NewObject()
	setText(part, "type", "text")
	setText(part, "text", text)
	return jsontree.NewArray(append(otherParts.Elements(), part)...)
}

// ChatText gives the text of a message's JSON, where its content is a list of parts.
func ChatText(message string) (text string, isList bool) {
	content := parse(message).Get("content")
	text, _ = splitContent(content)
	return text, content.Is(jsontree.Array)
}

// ChatFields gives the fields that go back with an assistant's message, such as reasoning_content.
func ChatFields(m agent.Message) map[string]any {
	for _, b := range m.Blocks {
		if b.Call == nil && b.Echo != nil {
			fields := Fields(b.Echo)
			if fields["content"] != nil {
				otherParts := parse(string(b.Echo)).Get("content")
				fields["content"] = json.RawMessage(joinContent(m.Text(), otherParts).JSON())
			}
			return fields
		}
	}
	return nil
}

// ChatCallFields gives the fields that go back with a call, such as extra_content, and those of its function.
func ChatCallFields(b agent.Block) (call, function map[string]any) {
	call = Fields(b.Echo)
	ofFunction, _ := call["function"].(json.RawMessage)
	delete(call, "function")
	return call, Fields(ofFunction)
}

func chatUsage(v *jsontree.Value) agent.Usage {
	input := v.Get("prompt_tokens_details")
	usage := agent.Usage{
		Input:  count(v, "prompt_tokens"),
		Output: count(v, "completion_tokens"),
		// DeepSeek, Kimi and gateways to Claude have their own words for the cache.
		CacheRead:  max(count(input, "cached_tokens"), count(v, "prompt_cache_hit_tokens"), count(v, "cached_tokens"), count(v, "cache_read_input_tokens")),
		CacheWrite: max(count(input, "cache_write_tokens"), count(v, "cache_creation_input_tokens")),
		Reasoning:  count(v.Get("completion_tokens_details"), "reasoning_tokens"),
	}
	// Some servers count thinking in the total, but not in the completion.
	if usage.Input+usage.Output+usage.Reasoning == count(v, "total_tokens") {
		usage.Output += usage.Reasoning
	}
	return usage
}

func count(object *jsontree.Value, key string) int {
	n, _ := strconv.Atoi(cmp.Or(textOf(object.Get(key)), "0")) // what is no number counts as 0 too
	return n
}
