package mcpclient

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/remote/transport"
)

const inputRequired = "input_required"

// readResult reads the result of a call. The tool has run, so a result in the wrong form is kept as far as it can be.
func readResult(answer reply, peer transport.Peer) (*transport.Result, error) {
	members := answer.members
	if failure := incomplete(members, peer); failure != nil {
		return nil, failure
	}
	result := &transport.Result{
		JSON:   slices.Clone(members["structuredContent"]),
		Failed: isTrue(members.text("isError")) || isTrue(members.text("is_error")),
	}
	for _, block := range readList(members["content"]) {
		result.Parts = append(result.Parts, readPart(block))
	}
	if result.JSON == nil && result.Parts == nil && holdsOwnData(members) {
		result.JSON = slices.Clone(answer.text)
	}
	if result.Failed {
		result.JSON = []byte(peer.Secrets.Hide(string(result.JSON)))
		for i, part := range result.Parts {
			result.Parts[i].Text, result.Parts[i].URI = peer.Secrets.Hide(part.Text), peer.Secrets.Hide(part.URI)
		}
	}
	return result, nil
}

func isTrue(text string) bool { return strings.EqualFold(text, "true") || text == "1" }

// holdsOwnData reports whether a result is a tool's bare value, which some servers give in place of content.
func holdsOwnData(members object) bool {
	for key := range members {
		if !slices.Contains([]string{"content", "isError", "resultType", "_meta"}, key) {
			return true
		}
	}
	return members == nil
}

// incomplete gives the failure for a result that is not the end of its request, or nil.
func incomplete(members object, peer transport.Peer) *transport.Failure {
	kind := members.text("resultType")
	if kind == "" && members["content"] == nil && readObject(members["task"])["taskId"] != nil {
		kind = "task"
	}
	switch kind {
	case "", "complete":
		return nil
	case inputRequired:
		questions, _ := transport.Tree(members["inputRequests"]) // nil where there are none
		var requests []*jsontree.Value
		for _, entry := range questions.Entries() {
			request := entry.Value
			if params := request.Get("params"); params.Get("message") != nil {
				request = params
			}
			requests = append(requests, request)
		}
		failure := peer.Questions(requests, questions)
		if failure.Code == transport.Denied { // nobody has said no: this client cannot ask
			failure.Code = transport.ToolFailed
		}
		return failure
	}
	failure := transport.Failf(transport.OutcomeUnknown, "%s gave the resultType %q, which this client does not know, so the outcome is unknown", peer.Name, peer.Quote(kind))
	failure.Ran = transport.RanUnknown
	return failure
}

func readPart(block []byte) transport.Part {
	members := readObject(block)
	kind := transport.PartKind(members.text("type"))
	switch {
	case kind == transport.ImagePart, kind == transport.AudioPart:
	case kind == transport.ResourcePart, kind == "resource_link":
		kind = transport.ResourcePart
		if inner := readObject(members["resource"]); inner != nil {
			members = inner
		}
	case kind == transport.TextPart && len(members) == 1, members["text"] != nil:
		return transport.Text(members.text("text"))
	case kind != "" && len(members) == 1:
		return transport.Text("[content of an unknown type]")
	default: // a bare value, or a type that we do not know, whose JSON is better than nothing
		return transport.Text(transport.Words(block))
	}
	part := transport.Part{
		Kind: kind, Text: members.text("text"), URI: members.text("uri"), Name: members.text("name"),
		MediaType: cmp.Or(members.text("mimeType"), members.text("mime_type")),
	}
	if encoded := cmp.Or(members.text("data"), members.text("blob")); encoded != "" {
		var err error
		part.Data, err = decodeBase64(encoded)
		if err != nil {
			return transport.Text("[" + string(kind) + " that is not valid base64]")
		}
	}
	// It becomes text here, and not on its way to the model, so that redaction sees it.
	if part.Text == "" && isTextType(part.MediaType) && utf8.Valid(part.Data) {
		part.Text = string(part.Data)
	}
	return part
}

func isTextType(mediaType string) bool {
	mediaType = strings.ToLower(mediaType)
	return strings.HasPrefix(mediaType, "text/") || strings.HasPrefix(mediaType, "application/json")
}

// decodeBase64 takes either alphabet, with or without padding, and a data URL.
func decodeBase64(text string) ([]byte, error) {
	if strings.HasPrefix(text, "data:") {
		_, text, _ = strings.Cut(text, ",")
	}
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}
	return encoding.DecodeString(strings.TrimRight(text, "=\r\n"))
}
