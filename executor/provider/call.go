package provider

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/run/codec"
)

// Call is a model's call of a tool.
type Call struct {
	ID   string `json:"id,omitzero"`
	Name string `json:"name"`
	// Arguments is the text that the model wrote, which may not be JSON.
	Arguments string `json:"arguments"`
	// FromFloats says that the SDK may have read the numbers as float64. A call with an integer that this could have changed is refused.
	FromFloats bool `json:"fromFloats,omitzero"`
	// Refusal, if set, is what the model is told in place of running the call.
	Refusal string `json:"refusal,omitzero"`
	// Truncated says that the response was cut off in the call. It is not run, and fails with [ErrTruncated].
	Truncated bool `json:"truncated,omitzero"`
	// Caller is the vendor's JSON for the program that made the call, where it must go back with the result.
	Caller string `json:"caller,omitzero"`
}

func (c Call) isRefused() bool { return c.Refusal != "" || c.Truncated }

// Batch is the calls of one response.
type Batch[C any] struct {
	Calls []C
	// End is how the response ended, which decides whether the calls run. [EndOf] makes one.
	End End
	// Truncated is short for an End of the kind [CutOff]: the last call, and any whose arguments are empty, is not run.
	Truncated bool
}

// Replay gives a call's arguments as a JSON object, which is all that vendors take back in a history.
func Replay(arguments string) string {
	if isObject([]byte(arguments)) {
		return arguments
	}
	if mended, _ := codec.Unwrap([]byte(arguments)); isObject(mended) {
		return string(mended)
	}
	return "{}"
}

func isObject(text []byte) bool { return jx.DecodeBytes(text).Next() == jx.Object && jx.Valid(text) }

// Result is the answer to one call, after the output modifiers.
type Result struct {
	// ID, Name and Caller are the call's.
	ID     string `json:"id,omitzero"`
	Name   string `json:"name"`
	Caller string `json:"caller,omitzero"`
	// Parts is what the model reads, within the bound on size. It is never empty, and has no blank text.
	Parts  []executor.Part `json:"parts"`
	Failed bool            `json:"failed,omitzero"`
	// Waiting is set where the call has not run yet: it waits for approval, or for an earlier call that does.
	Waiting *Job `json:"waiting,omitzero"`
	// Decided is the id under which the call was approved or denied, if it has waited.
	Decided string `json:"decided,omitzero"`
	// Outdated says that it was denied when its plan no longer fitted the run, as after a change of a bound value.
	Outdated bool `json:"outdated,omitzero"`
	// Loaded is what a search has found, where the vendor has deferred tools. Its adapter sends these in place of Parts.
	Loaded []LoadedTool `json:"loaded,omitzero"`
	// Output is set for a success, and Err for a failure. Both are whole, and for the program, not the model.
	Output *executor.Result `json:"-"`
	Err    *executor.Error  `json:"-"`
}

func success(call Call, output *executor.Result, limit int) Result {
	return Result{Output: output}.answering(call, limit)
}

func failure(call Call, err *executor.Error, limit int) Result {
	return Result{Failed: true, Err: err}.answering(call, limit)
}

func (r Result) answering(call Call, limit int) Result {
	r.ID, r.Name, r.Caller = call.ID, call.Name, call.Caller
	r.Parts = r.orMark(cut(withData(r.told()), limit))
	return r
}

// Whole gives the tool's own parts, uncut and with no data added, for a receiver that is
// a program, such as an MCP client. Of a result that was stored, it gives Parts.
func (r Result) Whole() []executor.Part {
	if r.Output == nil && r.Err == nil {
		return r.Parts
	}
	return r.orMark(readableParts(r.told()))
}

// told gives what the caller may be told.
func (r Result) told() *executor.Result {
	switch err := r.Err; {
	case err == nil:
		return r.Output
	case err.Code == executor.Misconfigured: // the message is advice for the programmer
		return executor.TextResult("the tool is not available")
	case err.Result != nil && err.Result.Text() == err.Message:
		return err.Result
	default:
		return executor.TextResult(err.Message)
	}
}

// orMark puts words in the place of no parts, which vendors refuse.
func (r Result) orMark(parts []executor.Part) []executor.Part {
	switch {
	case len(parts) > 0:
		return parts
	case r.Failed:
		return []executor.Part{executor.Text("the tool failed")}
	}
	return []executor.Part{executor.Text("(no output)")}
}

// Text gives the parts, each on a line. Media become marks such as [image: image/png].
func (r Result) Text() string { return strings.Join(Map(r.Parts, executor.Part.String), "\n") }

// Marked gives a copy in which a failure's text says so, for a vendor that has no flag for it.
func (r Result) Marked() Result {
	if r.Failed && len(r.Parts) > 0 {
		r.Parts = append([]executor.Part{executor.Text("Error: " + r.Parts[0].String())}, r.Parts[1:]...)
	}
	return r
}

// WithoutLargeImages gives a copy with a note in the place of each image over 3.75 MiB.
// Anthropic and Bedrock refuse every request whose history has one.
func (r Result) WithoutLargeImages() Result {
	r.Parts = Map(r.Parts, func(p executor.Part) executor.Part {
		if len(p.Data) > limits.ClaudeImageBytes && imageType(p.Data) != "" {
			return executor.Text(fmt.Sprintf("[An image was left out here: it has %d bytes, and the limit is %d.]", len(p.Data), limits.ClaudeImageBytes))
		}
		return p
	})
	return r
}

// Content gives the parts as text and as images of the four types that vendors take: PNG, JPEG, GIF and WebP.
// A failure is all text, as Anthropic demands.
func (r Result) Content() []executor.Part {
	return Map(r.Parts, func(p executor.Part) executor.Part {
		if mediaType := imageType(p.Data); mediaType != "" && !r.Failed {
			return executor.Image(mediaType, p.Data)
		}
		return executor.Text(p.String())
	})
}

// SplitSchema gives the two members of the root that some frameworks ask for. Each call makes a new map,
// whose numbers are json.Number, and neither result is nil.
func (d Definition) SplitSchema() (properties map[string]any, required []string) {
	root := struct {
		Properties map[string]any
		Required   []string
	}{map[string]any{}, []string{}}
	dec := json.NewDecoder(strings.NewReader(string(d.Schema)))
	dec.UseNumber()
	_ = dec.Decode(&root) // the rules wrote it
	return root.Properties, root.Required
}

// Keywords gives the schema for an SDK that wants a map. Each value is a json.RawMessage, so properties keep their order and numbers their digits.
func (d Definition) Keywords() map[string]any {
	keywords := map[string]any{}
	_ = jx.DecodeBytes(d.Schema).Obj(func(dec *jx.Decoder, key string) error { // the rules wrote it
		value, err := dec.Raw()
		keywords[key] = json.RawMessage(value)
		return err
	})
	return keywords
}
