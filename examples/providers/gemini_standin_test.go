package providers

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/toolbind/toolbind/executor/provider"
)

var geminiDialect = dialect{read: readGemini, reply: replyGemini, stream: streamGemini}

func readGemini(body []byte) (request, error) {
	var sent struct {
		Tools    []struct{ FunctionDeclarations []json.RawMessage }
		Contents []struct {
			Role  string
			Parts []struct {
				Text             string
				ThoughtSignature []byte
				InlineData       *struct{ Data []byte }
				FunctionCall     *struct{ Name string }
				FunctionResponse *struct {
					Name     string
					Response struct{ Output, Error string }
					Parts    []any
				}
			}
		}
	}
	if err := json.Unmarshal(body, &sent); err != nil || len(sent.Tools) != 1 {
		return request{}, errors.Join(err, errors.New("want one list of declarations"))
	}
	var err error
	r := request{tools: sent.Tools[0].FunctionDeclarations}
	for _, content := range sent.Contents {
		for _, part := range content.Parts {
			switch f := part.FunctionResponse; {
			case part.FunctionCall != nil:
				r.calls = append(r.calls, part.FunctionCall.Name)
				err = errors.Join(err, unless(content.Role == "model" && string(content.Parts[0].ThoughtSignature) == "sealed", "the thought signature is lost"))
			case f != nil:
				r.results = append(r.results, result{f.Name, f.Response.Output + f.Response.Error, f.Response.Error != "", f.Parts != nil})
			default:
				err = errors.Join(err, unless(part.Text != "" || part.InlineData != nil, "a part is empty"))
			}
		}
		err = errors.Join(err, unless(content.Role != "user" || len(r.calls) == len(r.results), "the results are split across contents"))
	}
	return r, err
}

// geminiParts have no ids, and a signature only on the first.
func geminiParts(t turn) []object {
	if t.calls == nil {
		return []object{{"text": finalText}}
	}
	var parts []object
	for _, c := range t.calls {
		parts = append(parts, object{"functionCall": object{"name": c.tool, "args": c.parsed()}})
	}
	parts[0]["thoughtSignature"] = []byte("sealed")
	return parts
}

func geminiResponse(reason string, parts ...object) object {
	return object{"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": reason}}}
}

func replyGemini(t turn) any {
	return geminiResponse(t.reason("STOP", "STOP", "MAX_TOKENS"), geminiParts(t)...)
}

func streamGemini(w http.ResponseWriter, t turn) {
	parts := geminiParts(t)
	if t.calls == nil && t.split != nil {
		parts = provider.Map(t.split(finalText), func(piece string) object { return object{"text": piece} })
	}
	for _, part := range parts {
		sendEvent(w, geminiResponse("", part))
	}
	sendEvent(w, geminiResponse(t.reason("STOP", "STOP", "MAX_TOKENS"), object{"text": ""}))
}
