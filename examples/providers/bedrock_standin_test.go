package providers

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
)

var bedrockDialect = dialect{read: readBedrock, reply: replyBedrock, stream: streamBedrock}

type bedrockBlock struct {
	Text  string
	JSON  json.RawMessage
	Image *struct {
		Format string
		Source struct{ Bytes []byte }
	}
	ReasoningContent struct {
		ReasoningText struct{ Text, Signature string }
	}
	ToolUse, ToolResult *struct {
		ToolUseID, Name string
		Input           json.RawMessage
		Content         []bedrockBlock
	}
}

func readBedrock(body []byte) (request, error) {
	var sent struct {
		ToolConfig struct{ Tools []json.RawMessage }
		Messages   []struct {
			Role    string
			Content []bedrockBlock
		}
	}
	err := json.Unmarshal(body, &sent)
	r := request{tools: sent.ToolConfig.Tools}
	for i, m := range sent.Messages {
		for _, b := range m.Content {
			if thought := m.Content[0].ReasoningContent.ReasoningText; b.ToolUse != nil {
				r.calls, r.thought = append(r.calls, b.ToolUse.ToolUseID), true
				err = errors.Join(err, unless(isObject(b.ToolUse.Input), "input is no object"), legalName(b.ToolUse.Name),
					unless(thought.Text == "Let me see." && thought.Signature == "sealed", "the reasoning is lost"))
			} else if b.ToolResult != nil {
				first := b.ToolResult.Content[0]
				if first.Image != nil {
					err = errors.Join(err, trueImage("image/"+first.Image.Format, first.Image.Source.Bytes))
				}
				r.results = append(r.results, result{b.ToolResult.ToolUseID, first.Text, strings.HasPrefix(first.Text, "Error: "), first.Image != nil})
				err = errors.Join(err, unless(first.JSON == nil || isObject(first.JSON), "a json block is no object"))
			}
		}
		err = errors.Join(err, unless((m.Role == "user") == (i%2 == 0), "roles do not alternate"))
	}
	return r, err
}

func replyBedrock(t turn) any {
	content := []object{{"text": finalText}}
	if t.calls != nil {
		content = []object{{"reasoningContent": object{"reasoningText": object{"text": "Let me see.", "signature": "sealed"}}}}
	}
	for _, c := range t.calls {
		content = append(content, object{"toolUse": object{"toolUseId": c.id, "name": c.tool, "input": c.parsed()}})
	}
	return object{"output": object{"message": object{"role": "assistant", "content": content}}, "stopReason": t.reason("end_turn", "tool_use", "max_tokens")}
}

func streamBedrock(w http.ResponseWriter, t turn) {
	send := func(name string, event object) { sendBedrockEvent(w, name, event) }
	delta := func(index int, delta object) {
		send("contentBlockDelta", object{"contentBlockIndex": index, "delta": delta})
	}
	send("messageStart", object{"role": "assistant"})
	if t.calls == nil {
		for _, piece := range t.pieces(finalText) {
			delta(0, object{"text": piece})
		}
	} else {
		delta(0, object{"reasoningContent": object{"text": "Let me see."}})
		delta(0, object{"reasoningContent": object{"signature": "sealed"}})
	}
	for i, c := range t.calls {
		send("contentBlockStart", object{"contentBlockIndex": i + 1, "start": object{"toolUse": object{"toolUseId": c.id, "name": c.tool}}})
		for _, piece := range t.pieces(c.arguments) {
			delta(i+1, object{"toolUse": object{"input": piece}})
		}
	}
	send("messageStop", object{"stopReason": t.reason("end_turn", "tool_use", "max_tokens")})
}

func sendBedrockEvent(w http.ResponseWriter, name string, event any) {
	w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
	var message eventstream.Message
	message.Headers.Set(":message-type", eventstream.StringValue("event"))
	message.Headers.Set(":event-type", eventstream.StringValue(name))
	message.Headers.Set(":content-type", eventstream.StringValue("application/json"))
	message.Payload, _ = json.Marshal(event)
	_ = eventstream.NewEncoder().Encode(w, message)
}
