package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/rules"
)

// WithResultLimit bounds the bytes of text that a model reads of one result, in place of the default of 200,000.
// [NoLimit] lifts the bound. The model is told what was cut, and the program keeps the whole.
func WithResultLimit(size int) executor.Option {
	return executor.Observe(func(ctx context.Context, call *executor.Call) (context.Context, func(*executor.Result, *executor.Error)) {
		// The calls that a tool makes in its turn have this context too.
		if limit, ok := ctx.Value(resultLimitKey{}).(*resultLimit); ok && limit.tool == identity(call.Tool()) {
			limit.size.Store(int64(size))
		}
		return ctx, nil
	})
}

type resultLimitKey struct{}

// resultLimit is where [WithResultLimit] leaves its value for the set that made the call.
type resultLimit struct {
	tool rules.Identity
	size atomic.Int64
}

// readableParts gives a result's parts less the blank ones, and with each image's true type.
func readableParts(result *executor.Result) []executor.Part {
	parts := slices.DeleteFunc(result.Parts(), isBlank)
	for i, p := range parts {
		if actual := imageType(p.Data); actual != "" {
			parts[i].MediaType = actual
		}
	}
	return parts
}

// withData gives the readable parts, each link with its name, and then the structured data unless they hold it.
func withData(result *executor.Result) []executor.Part {
	parts := readableParts(result)
	for i, p := range parts {
		if p.Kind == executor.ResourcePart && p.Name != "" && p.Text == "" && p.Data == nil {
			parts[i] = executor.Text(p.String() + " " + p.Name)
		}
	}
	if data := result.JSON(); saysSomething(data) && !holdsData(parts, data) {
		parts = append(parts, executor.Text(string(data)))
	}
	return parts
}

// isBlank knows the text that Anthropic and Bedrock refuse.
func isBlank(p executor.Part) bool { return strings.TrimSpace(p.String()) == "" }

func saysSomething(data []byte) bool {
	return len(data) > 0 && string(data) != "{}" && string(data) != "null"
}

// holdsData reports whether the text of parts has all of the structured data.
func holdsData(parts []executor.Part, data []byte) bool {
	var texts []string
	for _, p := range parts {
		if p.Text != "" {
			texts = append(texts, strings.TrimSpace(p.Text))
		}
	}
	if slices.ContainsFunc(texts, func(text string) bool { return text == string(data) }) {
		return true
	}
	// A larger value is not parsed. At worst it comes twice, and the bound on size cuts that.
	if len(data) > limits.ModelResultBytes {
		return false
	}
	value, err := jsontree.Parse(data)
	if err != nil {
		return false
	}
	if slices.ContainsFunc(texts, func(text string) bool { return isTextOf(text, value) || quotes(text, data) }) {
		return true
	}
	// Python's servers wrap a value that is no object, and send a list's items as a text each.
	if len(value.Members) != 1 {
		return false
	}
	inner := value.Members[0].Value
	return len(texts) == 1 && isTextOf(texts[0], inner) || len(texts) > 0 && slices.EqualFunc(texts, inner.Elements(), isTextOf)
}

// isTextOf reports whether text is the string v, or is v as JSON in any layout.
func isTextOf(text string, v *jsontree.Value) bool {
	if v.Is(jsontree.String) && text == strings.TrimSpace(v.Text) {
		return true
	}
	const roomForLayout = 4
	if len(text) > roomForLayout*limits.ModelResultBytes {
		return false
	}
	parsed, err := jsontree.Parse([]byte(text))
	return err == nil && jsontree.Equal(parsed, v)
}

// quotes reports whether an object or a list stands somewhere in a longer text.
func quotes(text string, data []byte) bool {
	start := strings.IndexAny(text, "{[")
	if start < 0 || !bytes.ContainsAny(data[:1], "{[") {
		return false
	}
	if strings.Contains(text, string(data)) {
		return true
	}
	var first json.RawMessage
	return json.NewDecoder(strings.NewReader(text[start:])).Decode(&first) == nil && len(first) <= limits.ModelResultBytes && sameJSON(string(first), string(data))
}

// imageType gives the type of an image of the four kinds that vendors take, and else "".
// It goes by the bytes, since vendors refuse a whole request over a wrong label.
func imageType(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		return "image/png"
	case bytes.HasPrefix(data, []byte("\xff\xd8\xff")):
		return "image/jpeg"
	case bytes.HasPrefix(data, []byte("GIF8")):
		return "image/gif"
	case len(data) >= 12 && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP":
		return "image/webp"
	}
	return ""
}

// cut keeps the first limit bytes of the parts' text and all media, and says what is missing.
func cut(parts []executor.Part, limit int) []executor.Part {
	total := 0
	for _, p := range parts {
		total += textSize(p)
	}
	if limit < 0 || total <= limit {
		return parts
	}
	var kept []executor.Part
	room := limit
	for _, p := range parts {
		size := textSize(p)
		if size > room {
			p = executor.Text(firstBytes(p.String(), room))
		}
		room = max(room-size, 0)
		if !isBlank(p) {
			kept = append(kept, p)
		}
	}
	note := fmt.Sprintf("[The result was cut off here: it has %d bytes, and the limit is %d. Ask for less to see the rest.]", total, limit)
	return append(kept, executor.Text(note))
}

// textSize counts a link too, since a data: URI can hold a whole file.
func textSize(p executor.Part) int {
	if p.Text == "" && (p.URI == "" || imageType(p.Data) != "") {
		return 0
	}
	return len(p.String())
}

// firstBytes cuts between two characters, and copies, so that a history does not keep the whole text alive.
func firstBytes(text string, size int) string {
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return strings.Clone(text[:size])
}
