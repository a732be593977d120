package wire

import (
	"cmp"
	"encoding/json"

	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// ResponsesOutput is a response of OpenAI's Responses API, as the SDK has read it.
type ResponsesOutput struct {
	Status, IncompleteReason, Error string
	// Items is the JSON of each item of the output.
	Items []string
	Usage agent.Usage
}

// Read gives the response as a turn.
func (r ResponsesOutput) Read() *agent.Response {
	var blocks []agent.Block
	var refusal, lastType string
	for _, text := range r.Items {
		item := parse(text)
		lastType = item.Get("type").Str()
		switch {
		case isOwnSearch(item):
			blocks = append(blocks, searchBlock(item))
		case lastType == "function_call":
			blocks = append(blocks, agent.Block{Call: new(responsesCall(item)), Echo: echoOf(without(item, "type", "call_id", "name", "arguments"))})
		case lastType == "message":
			for _, part := range item.Get("content").Elements() {
				refusal += part.Get("refusal").Str()
				blocks = append(blocks, messageBlock(item, part))
			}
		default:
			blocks = append(blocks, agent.Block{Echo: jsontree.NewObject().Add("item", item).JSON(), Media: lastType == "image_generation_call"})
		}
	}
	response := NewResponse(blocks, r.end(blocks), r.Usage)
	switch {
	case refusal != "":
		response.End = provider.End{Kind: provider.Refused, Detail: refusal}
	case response.End.Kind == provider.Finished && lastType == "program_output":
		response.End.Kind = provider.Paused // the model has yet to read what its program gave
	}
	return response
}

func (r ResponsesOutput) end(blocks []agent.Block) provider.End {
	if r.Error != "" && gravity(r.Status) <= gravity("incomplete") {
		return provider.End{Kind: provider.Broken, Detail: r.Error}
	}
	// Gateways say "completed" of every response, and leave the details.
	switch status := WorseReason(r.Status, r.IncompleteReason); {
	case status == "":
		return InferEnd(blocks)
	case r.Status == "incomplete":
		end := provider.EndOf(cmp.Or(r.IncompleteReason, r.Status))
		if end.Err() == nil {
			end.Kind = provider.CutOff
		}
		return end
	case r.Status == "queued", r.Status == "in_progress":
		// One in the background is fetched again, and its first calls would run twice.
		return provider.End{Kind: provider.Broken, Reason: r.Status, Detail: "it has not finished"}
	default:
		return provider.EndOf(status).Because(r.Error)
	}
}

func responsesCall(item *jsontree.Value) provider.Call {
	call := provider.Call{ID: item.Get("call_id").Str(), Name: item.Get("name").Str(), Arguments: joinArguments(textOf(item.Get("arguments")))}
	if status := item.Get("status").Str(); status == "incomplete" || status == "in_progress" {
		call.Truncated = true
	}
	call.Caller = textOf(item.Get("caller"))
	return call
}

// messageBlock gives one part of a message. Its echo is the message with only that part, less the text.
func messageBlock(item, part *jsontree.Value) agent.Block {
	echo := without(item, "type", "content").Add("content", jsontree.NewArray(without(part, "text", "refusal")))
	return agent.Block{Text: part.Get("text").Str() + part.Get("refusal").Str(), Echo: echo.JSON()}
}

// ResponsesItems gives the input items for a message's blocks.
func ResponsesItems(m agent.Message) []json.RawMessage {
	if m.Offered != nil && m.Blocks == nil {
		return []json.RawMessage{additionalTools(m.Offered)}
	}
	var items []*jsontree.Value
	for _, b := range m.Blocks {
		item := responsesItem(m.Role, b)
		if last := len(items) - 1; last >= 0 && sameMessage(items[last], item) {
			content := items[last].Get("content")
			content.Items = append(content.Items, item.Get("content").Elements()...)
		} else {
			items = append(items, item)
		}
	}
	return provider.Map(items, func(item *jsontree.Value) json.RawMessage { return item.JSON() })
}

func sameMessage(a, b *jsontree.Value) bool {
	id := a.Get("id").Str()
	return id != "" && id == b.Get("id").Str() && a.Get("type").Str() == "message" && b.Get("type").Str() == "message"
}

func responsesItem(role agent.Role, b agent.Block) *jsontree.Value {
	item := parse(string(b.Echo))
	switch {
	case b.Call != nil && b.Call.Name == provider.VendorSearch:
		return searchItem(b)
	case b.Call != nil:
		setText(item, "type", "function_call")
		setText(item, "call_id", b.Call.ID)
		setText(item, "name", provider.ReplayName(b.Call.Name))
		setText(item, "arguments", provider.Replay(b.Call.Arguments))
		return item
	case b.File != nil:
		setText(item, "role", string(role))
		return item.Set("content", jsontree.NewArray(responsesFile(b.File)))
	case item.Get("item") != nil:
		return item.Get("item")
	case b.Echo == nil: // the program wrote it
		setText(item, "role", string(role))
		setText(item, "content", b.Text)
		return item
	}
	setText(item, "type", "message")
	setDefault(item, "role", jsontree.NewString(string(role)))
	setDefault(item, "status", jsontree.NewString("completed"))
	part := jsontree.NewObject()
	if parts := item.Get("content").Elements(); len(parts) > 0 {
		part = without(parts[0])
	}
	setDefault(part, "type", jsontree.NewString("output_text"))
	if part.Get("type").Str() == "refusal" {
		setText(part, "refusal", b.Text)
	} else {
		setText(part, "text", b.Text)
		setDefault(part, "annotations", jsontree.NewArray())
	}
	return item.Set("content", jsontree.NewArray(part))
}

func responsesFile(file *agent.File) *jsontree.Value {
	part := jsontree.NewObject()
	if IsImage(file) {
		setText(part, "type", "input_image")
		setText(part, "image_url", DataURL(file))
		setText(part, "detail", "auto")
	} else {
		setText(part, "type", "input_file")
		setText(part, "filename", file.Name)
		setText(part, "file_data", DataURL(file))
	}
	return part
}
