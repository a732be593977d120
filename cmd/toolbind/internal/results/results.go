// Package results reads tools' results from files: plain JSON, saved MCP replies, and the recordings of package executortest.
package results

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/gen/learn"
)

const recordingVersion = 1

// Each calls use for each result in a file's bytes. Those of a recording name their tools.
func Each(name string, data []byte, diags *diag.List, use func(learn.Result)) {
	file, values := source.SplitValues(name, data, diags)
	for v := range values {
		top, _ := v.Members("version", "calls", "jsonrpc", "method", "content")
		isRPC := top["jsonrpc"].Str() == "2.0"
		switch {
		case isRecording(top["version"], top["calls"]):
			recorded(file, top["version"], top["calls"], diags, use)
		case isRPC && top["method"].IsSet(): // a saved stream also holds requests, and notes of progress
		case isRPC || top["content"].IsSet():
			r := unwrap(v)
			r.Position = file.Position(v.Offset)
			use(r)
		case isPrintedParts(v):
			r := inTexts(v)
			r.Position = file.Position(v.Offset)
			use(r)
		default:
			use(learn.Result{JSON: v.Text, Position: file.Position(v.Offset)})
		}
	}
}

// FromCall gives a result as a typed call would read it.
func FromCall(result *executor.Result, arguments json.RawMessage) learn.Result {
	r := learn.Result{JSON: result.JSON(), Arguments: arguments, Failed: result.Failed()}
	if r.JSON != nil {
		return r
	}
	for _, part := range result.Parts() {
		if text := strings.TrimSpace(part.Text); json.Valid([]byte(text)) && (text[0] == '{' || text[0] == '[') {
			r.Pieces++
		}
	}
	return r
}

// isPrintedParts reports whether v is a list of parts, as toolbind call prints for a result that has no one JSON value.
func isPrintedParts(v source.Span) bool {
	kinds := []executor.PartKind{executor.TextPart, executor.ImagePart, executor.AudioPart, executor.ResourcePart}
	found := false
	for item := range v.Items() {
		part, hasOnly := item.Members("kind", "text", "data", "mediaType", "uri", "name")
		hasContent := firstSet(part["text"], part["data"], part["uri"]).IsSet()
		if !hasOnly || !hasContent || !slices.Contains(kinds, executor.PartKind(part["kind"].Str())) {
			return false
		}
		found = true
	}
	return found
}

func isRecording(version, calls source.Span) bool {
	if !version.IsSet() || calls.Kind() != jsontree.Array {
		return false
	}
	hasCalls := false
	for call := range calls.Items() {
		names, _ := call.Members("tool", "toolkit")
		if names["tool"].Str() == "" || names["toolkit"].Kind() == jsontree.Absent {
			return false
		}
		hasCalls = true
	}
	return hasCalls || version.Kind() == jsontree.Number
}

func recorded(file *source.File, version, calls source.Span, diags *diag.List, use func(learn.Result)) {
	if number, _ := strconv.ParseFloat(string(version.Text), 64); number != recordingVersion {
		diags.Errorf(file.Position(version.Offset), "learned",
			"the recording is of version %s, and this toolbind reads version %d; upgrade it, or record again", version.Text, recordingVersion)
		return
	}
	for item := range calls.Items() {
		call, _ := item.Members("toolkit", "tool", "arguments", "result", "error")
		stored, _ := call["result"].Members("json", "parts", "failed")
		r := learn.Result{JSON: stored["json"].Text}
		if r.JSON == nil {
			r = inTexts(stored["parts"])
		}
		r.Toolkit, r.Tool, r.Arguments = call["toolkit"].Str(), call["tool"].Str(), call["arguments"].Text
		r.Failed = call["error"].IsSet() || stored["failed"].IsTrue()
		r.Position = file.Position(item.Offset)
		use(r)
	}
}

// unwrap takes a result out of an MCP reply. Any other value is the result itself.
func unwrap(v source.Span) learn.Result {
	body := v
	if rpc, isRPC := v.Members("jsonrpc", "id", "result", "error"); isRPC {
		if rpc["error"].Kind() == jsontree.Object {
			return learn.Result{Failed: true}
		}
		body = rpc["result"]
	}
	// Python's clients save the keys in their own spelling.
	reply, hasOnly := body.Members("content", "structuredContent", "structured_content", "isError", "is_error", "resultType", "result_type", "_meta", "meta")
	structured, isError := firstSet(reply["structuredContent"], reply["structured_content"]), firstSet(reply["isError"], reply["is_error"])
	parts, areParts := countParts(reply["content"])
	if !hasOnly || !areParts || parts == 0 && !structured.IsSet() && !isError.IsSet() {
		return learn.Result{JSON: v.Text}
	}
	r := learn.Result{JSON: structured.Text}
	if r.JSON == nil {
		r = inTexts(reply["content"])
	}
	r.Failed = isError.IsTrue()
	return r
}

func firstSet(spans ...source.Span) source.Span {
	if i := slices.IndexFunc(spans, source.Span.IsSet); i >= 0 {
		return spans[i]
	}
	return source.Span{}
}

// countParts also reports whether each item is one of MCP's kinds of part.
func countParts(content source.Span) (count int, areParts bool) {
	for part := range content.Items() {
		if !slices.Contains([]string{"text", "image", "audio", "resource", "resource_link"}, part.Get("type").Str()) {
			return 0, false
		}
		count++
	}
	return count, content.Kind() == jsontree.Array || !content.IsSet()
}

// inTexts gives what the executor would find in a list of parts.
func inTexts(parts source.Span) learn.Result {
	var texts []executor.Part
	for item := range parts.Items() {
		part, _ := item.Members("text", "resource")
		for _, text := range []source.Span{part["text"], part["resource"].Get("text")} {
			if text.Kind() == jsontree.String {
				texts = append(texts, executor.Text(text.Str()))
			}
		}
	}
	return FromCall(executor.NewResult(nil, texts...), nil)
}

// WithoutEnvelope takes a result out of a saved reply of Composio's. It leaves any other as it is.
func WithoutEnvelope(r learn.Result) learn.Result {
	reply, _ := source.Span{Text: r.JSON}.Members("successful", "data")
	if reply["successful"].Kind() == jsontree.Bool && reply["data"].Kind() != jsontree.Absent {
		r.JSON, r.Failed = reply["data"].Text, !reply["successful"].IsTrue()
	}
	return r
}
