package providers

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

var chatDialect = dialect{read: readChat, reply: replyChat, stream: streamChat}

func readChat(body []byte) (request, error) {
	var sent struct {
		Tools    []json.RawMessage
		Messages []struct {
			Role, Content string
			ToolCallID    string `json:"tool_call_id"`
			ToolCalls     []struct {
				ID       string
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
	}
	err := json.Unmarshal(body, &sent)
	r := request{tools: sent.Tools}
	for _, m := range sent.Messages {
		if m.Role == "tool" {
			r.results = append(r.results, result{id: m.ToolCallID, text: m.Content, failed: strings.HasPrefix(m.Content, "Error: ")})
			continue
		}
		err = errors.Join(err, unless(len(r.calls) == len(r.results), "a message comes before the results"))
		for _, c := range m.ToolCalls {
			r.calls, err = append(r.calls, c.ID), errors.Join(err, unless(isObject([]byte(c.Function.Arguments)), "arguments are no object"), legalName(c.Function.Name))
		}
	}
	return r, err
}

func replyChat(t turn) any {
	message := object{"role": "assistant", "content": finalText}
	if t.calls != nil {
		var calls []object
		for _, c := range t.calls {
			calls = append(calls, object{"id": c.id, "type": "function", "function": object{"name": c.tool, "arguments": c.arguments}})
		}
		message = object{"role": "assistant", "tool_calls": calls}
	}
	return object{"id": "chat", "choices": []object{{"message": message, "finish_reason": t.reason("stop", "tool_calls", "length")}}}
}

// streamChat interleaves the calls' pieces.
func streamChat(w http.ResponseWriter, t turn) {
	send := func(delta object, reason any) {
		sendEvent(w, object{"id": "chat", "choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}}})
	}
	send(object{"role": "assistant"}, nil)
	for half := range 2 {
		if t.calls == nil {
			send(object{"content": halves(finalText)[half]}, nil)
		}
		for i, c := range t.calls {
			function := object{"arguments": halves(c.arguments)[half]}
			piece := object{"index": i, "function": function}
			if half == 0 {
				piece["id"], piece["type"], function["name"] = c.id, "function", c.tool
			}
			send(object{"tool_calls": []object{piece}}, nil)
		}
	}
	send(object{}, t.reason("stop", "tool_calls", "length"))
	fmt.Fprint(w, "data: [DONE]\n\n")
}

var responsesDialect = dialect{read: readResponses, reply: replyResponses, stream: streamResponses}

func readResponses(body []byte) (request, error) {
	var sent struct {
		Tools []json.RawMessage
		Input []struct {
			Type, ID, Name, Arguments string
			CallID                    string `json:"call_id"`
			EncryptedContent          string `json:"encrypted_content"`
			Output                    json.RawMessage
		}
	}
	err := json.Unmarshal(body, &sent)
	r, reasoned := request{tools: sent.Tools}, false
	for _, item := range sent.Input {
		switch item.Type {
		case "reasoning":
			reasoned = item.EncryptedContent == "sealed"
		case "function_call":
			r.calls = append(r.calls, item.CallID)
			err = errors.Join(err, unless(isObject([]byte(item.Arguments)), "arguments are no object"), legalName(item.Name),
				unless(reasoned && item.ID == "fc_"+item.CallID, "a call and its reasoning item are not both there"))
		case "function_call_output":
			output := result{id: item.CallID, image: strings.Contains(string(item.Output), `"image_url":"data:image/png;base64,`)}
			_ = json.Unmarshal(item.Output, &output.text)
			output.failed = strings.HasPrefix(output.text, "Error: ")
			r.results, reasoned = append(r.results, output), false
		}
	}
	return r, err
}

func replyResponses(t turn) any {
	output := []object{{"type": "reasoning", "id": "rs", "summary": []any{}, "encrypted_content": "sealed"}}
	for _, c := range t.calls {
		output = append(output, object{"type": "function_call", "id": "fc_" + c.id, "call_id": c.id, "name": c.tool, "arguments": c.arguments})
	}
	if t.calls == nil {
		output = append(output, object{"type": "message", "id": "msg", "role": "assistant", "content": []object{{"type": "output_text", "text": finalText}}})
	}
	return object{"id": "resp", "status": t.reason("completed", "completed", "incomplete"), "output": output}
}

func streamResponses(w http.ResponseWriter, t turn) {
	if t.calls == nil {
		sendEvent(w, object{"type": "response.output_text.delta", "delta": finalText})
	}
	sendEvent(w, object{"type": "response." + t.reason("completed", "completed", "incomplete"), "response": replyResponses(t)})
}
