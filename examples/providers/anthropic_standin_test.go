package providers

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/toolbind/toolbind/executor/provider"
)

var anthropicDialect = dialect{read: readAnthropic, reply: replyAnthropic, stream: streamAnthropic}

type anthropicBlock struct {
	Type, ID, Text, Thinking, Signature string
	ToolUseID                           string `json:"tool_use_id"`
	ToolName                            string `json:"tool_name"`
	IsError                             bool   `json:"is_error"`
	Input                               json.RawMessage
	Content                             []anthropicBlock
	Caller                              struct {
		ToolID string `json:"tool_id"`
	}
	Source struct {
		MediaType string `json:"media_type"`
		Data      []byte
	}
}

func readAnthropic(body []byte) (request, error) {
	var sent struct {
		Container string
		Tools     []json.RawMessage
		Messages  []struct {
			Role    string
			Content []anthropicBlock
		}
	}
	err := json.Unmarshal(body, &sent)
	r := request{tools: sent.Tools}
	for _, m := range sent.Messages {
		for _, b := range m.Content {
			switch b.Type {
			case "text":
				err = errors.Join(err, unless(strings.TrimSpace(b.Text) != "", "a text is blank"))
			case "thinking":
				r.thought = true
			case "tool_use":
				err = errors.Join(err, unless(b.Caller.ToolID == "" || sent.Container == "box", "code waits for a result, and the container is missing"))
				r.calls = append(r.calls, b.ID)
				err = errors.Join(err, unless(isObject(b.Input), "input is no object"),
					unless(m.Content[0].Thinking == "Let me see." && m.Content[0].Signature == "sealed", "the thinking block is lost"))
			case "tool_result":
				if first := b.Content[0]; first.Type == "image" {
					err = errors.Join(err, trueImage(first.Source.MediaType, first.Source.Data))
				}
				r.results = append(r.results, result{b.ToolUseID, b.Content[0].Text + b.Content[0].ToolName, b.IsError, b.Content[0].Type == "image"})
			}
		}
		err = errors.Join(err, unless(m.Role != "user" || len(r.calls) == len(r.results), "the next message lacks a result"))
	}
	return r, err
}

func anthropicMessage(content []object, reason any) object {
	return object{"id": "msg", "type": "message", "role": "assistant", "content": content, "stop_reason": reason, "usage": object{"input_tokens": 5, "output_tokens": 2}}
}

func replyAnthropic(t turn) any {
	content := []object{{"type": "text", "text": finalText}}
	if t.calls != nil {
		content = []object{{"type": "thinking", "thinking": "Let me see.", "signature": "sealed"}}
	}
	for _, c := range t.calls {
		content = append(content, object{"type": "tool_use", "id": c.id, "name": c.tool, "input": c.parsed()})
	}
	return anthropicMessage(content, t.reason("end_turn", "tool_use", "max_tokens"))
}

func streamAnthropic(w http.ResponseWriter, t turn) {
	sendEvent(w, object{"type": "message_start", "message": anthropicMessage([]object{}, nil)})
	index := 0
	block := func(start object, deltas ...object) {
		sendEvent(w, object{"type": "content_block_start", "index": index, "content_block": start})
		for _, delta := range deltas {
			sendEvent(w, object{"type": "content_block_delta", "index": index, "delta": delta})
		}
		sendEvent(w, object{"type": "content_block_stop", "index": index})
		index++
	}
	if t.calls == nil {
		block(object{"type": "text", "text": ""}, provider.Map(t.pieces(finalText), func(piece string) object { return object{"type": "text_delta", "text": piece} })...)
	} else {
		block(object{"type": "thinking", "thinking": "Let "}, object{"type": "thinking_delta", "thinking": "me "}, object{"type": "thinking_delta", "thinking": "see."},
			object{"type": "signature_delta", "signature": "sealed"})
		block(object{"type": "text", "text": ""})
	}
	for _, c := range t.calls {
		var deltas []object
		for _, piece := range t.pieces(c.arguments) {
			deltas = append(deltas, object{"type": "input_json_delta", "partial_json": piece})
		}
		block(object{"type": "tool_use", "id": c.id, "name": c.tool, "input": object{}}, deltas...)
	}
	sendEvent(w, object{"type": "message_delta", "delta": object{"stop_reason": t.reason("end_turn", "tool_use", "max_tokens")}, "usage": object{"output_tokens": 2}})
	sendEvent(w, object{"type": "message_stop"})
}
