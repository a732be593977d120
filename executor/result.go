package executor

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/run/codec"
)

// Result is what a tool gave back: JSON, parts, or both. It is the output type
// of every tool whose catalog declares no output fields.
//
// Servers often send the same data as JSON and as text. So each setter drops the
// other form, and what a hook removes from one does not live on in the other.
type Result struct {
	// LogID is the backend's own id for the execution, if it has one.
	LogID string

	data   json.RawMessage
	parts  []Part
	failed bool
}

// PartKind is the kind of a [Part].
type PartKind string

// The kinds of part.
const (
	TextPart     PartKind = "text"
	ImagePart    PartKind = "image"
	AudioPart    PartKind = "audio"
	ResourcePart PartKind = "resource" // a link, or a document with its Text or Data
)

// Part is one piece of a result.
type Part struct {
	Kind      PartKind `json:"kind"`
	Text      string   `json:"text,omitzero"`
	Data      []byte   `json:"data,omitzero"`
	MediaType string   `json:"mediaType,omitzero"`
	URI       string   `json:"uri,omitzero"`
	Name      string   `json:"name,omitzero"`
}

// Text makes a text part.
func Text(text string) Part { return Part{Kind: TextPart, Text: text} }

// Image makes an image part.
func Image(mediaType string, data []byte) Part {
	return Part{Kind: ImagePart, MediaType: mediaType, Data: data}
}

// String gives the part's text, or a mark such as [image: image/png].
func (p Part) String() string {
	switch {
	case p.Kind == TextPart || p.Text != "":
		return p.Text
	case p.URI != "":
		return "[" + string(p.Kind) + ": " + p.URI + "]"
	}
	return "[" + string(p.Kind) + ": " + p.MediaType + "]"
}

// NewResult makes a result from JSON, parts, or both. Data that is not JSON becomes text.
func NewResult(data json.RawMessage, parts ...Part) *Result {
	if len(data) == 0 {
		return &Result{parts: parts}
	}
	if !jx.Valid(data) {
		return &Result{parts: append([]Part{Text(string(data))}, parts...)}
	}
	return &Result{data: data, parts: parts}
}

// TextResult makes a result of one text.
func TextResult(text string) *Result { return NewResult(nil, Text(text)) }

// ResultOf makes a result from a tool's output, or from any value that encoding/json can write.
func ResultOf(v any) (*Result, error) {
	if r, ok := v.(*Result); ok {
		return r, nil
	}
	r := new(Result)
	return r, r.SetJSON(v)
}

// AsFailure gives a copy that says that the tool failed. A backend returns that, with a nil error.
func (r *Result) AsFailure() *Result {
	c := *r
	c.failed = true
	return &c
}

// Failed reports whether this is a failure on its way through the output modifiers.
func (r *Result) Failed() bool { return r.failed }

// JSON gives the structured data; or else the text, if that is JSON; or else the one
// text of several that is an object or an array; or else nil. Do not change the bytes.
func (r *Result) JSON() json.RawMessage {
	if r.data != nil {
		return r.data
	}
	var found []byte
	starts := "{["
	if r.textParts() == 1 {
		starts = `{["tfn-0123456789`
	}
	for _, p := range r.parts {
		text := strings.TrimSpace(p.Text)
		if text == "" || !strings.Contains(starts, text[:1]) {
			continue
		}
		data := []byte(text)
		if !jx.Valid(data) {
			continue
		}
		if found != nil {
			return nil
		}
		found = data
	}
	return found
}

func (r *Result) textParts() (count int) {
	for _, p := range r.parts {
		if hasText(p) {
			count++
		}
	}
	return count
}

func hasText(p Part) bool { return p.Kind == TextPart || p.Text != "" }

// Parts gives the parts. Where none is text, the JSON comes first as one.
func (r *Result) Parts() []Part {
	if r.data != nil && !slices.ContainsFunc(r.parts, func(p Part) bool { return p.Kind == TextPart }) {
		return append([]Part{Text(string(r.data))}, r.parts...)
	}
	return slices.Clone(r.parts)
}

// Text gives what a model reads: the parts, each on a line.
func (r *Result) Text() string {
	if r.parts == nil {
		return string(r.data)
	}
	parts := r.Parts()
	lines := make([]string, len(parts))
	for i, p := range parts {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Decode reads the JSON into v as encoding/json does. A number in an interface becomes a json.Number.
// A generated output type is filled as by a typed call, and the error may then be a [ResultMismatch].
func (r *Result) Decode(v any) error {
	data := r.JSON()
	if data == nil {
		return errors.New("the result is not JSON")
	}
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return &json.InvalidUnmarshalError{Type: reflect.TypeOf(v)}
	}
	if inner := target.Elem(); inner.Kind() == reflect.Pointer && codec.IsOutput(inner.Interface()) {
		inner.Set(reflect.New(inner.Type().Elem()))
		v = inner.Interface()
	}
	if codec.IsOutput(v) {
		if faults := codec.DecodeOutput(data, v); faults != nil {
			failure := mismatch(faults.Plain(), r)
			failure.Ran = RanUnknown
			return failure
		}
		return nil
	}
	if u, ok := v.(json.Unmarshaler); ok {
		return u.UnmarshalJSON(data)
	}
	return codec.UnmarshalStandard(data, v)
}

// SetJSON replaces the data with v, encoded. Text is rebuilt from it, documents are dropped, and images, audio and links stay.
func (r *Result) SetJSON(v any) error {
	data, err := marshal(v)
	if err == nil {
		r.setData(data)
	}
	return err
}

func marshal(v any) ([]byte, error) {
	m, ok := v.(json.Marshaler)
	switch {
	case !ok:
		return codec.MarshalStandard(v)
	case codec.IsOutput(v) && !reflect.ValueOf(v).IsNil(): // the codec's own JSON needs no second pass
		return codec.Marshal(v)
	}
	data, err := m.MarshalJSON()
	if err == nil && !jx.Valid(data) {
		err = errors.New("the value is not valid JSON")
	}
	return data, err
}

func (r *Result) setData(data []byte) {
	var media []Part
	for _, p := range r.parts {
		if !hasText(p) && (p.Kind != ResourcePart || p.Data == nil) { // a document may hold the data too
			media = append(media, p)
		}
	}
	r.data, r.parts = data, media
}

// SetText replaces the whole result with a text.
func (r *Result) SetText(text string) { r.SetParts(Text(text)) }

// SetParts replaces the whole result with parts.
func (r *Result) SetParts(parts ...Part) { r.data, r.parts = nil, slices.Clone(parts) }

// AddParts adds parts at the end, and keeps the JSON.
func (r *Result) AddParts(parts ...Part) { r.data, r.parts = r.JSON(), append(r.Parts(), parts...) }

// Clone makes a copy that shares no bytes with r.
func (r *Result) Clone() *Result {
	c := *r
	c.data, c.parts = slices.Clone(r.data), slices.Clone(r.parts)
	for i := range c.parts {
		c.parts[i].Data = slices.Clone(c.parts[i].Data)
	}
	return &c
}

// MarshalJSON gives the JSON; for plain text, a string; and for other parts, a list of them. To keep all, use [Result.Stored].
func (r Result) MarshalJSON() ([]byte, error) {
	switch data := r.JSON(); {
	case data != nil && (r.data != nil || r.textParts() == 1):
		return slices.Clone(data), nil
	case len(r.parts) == 1 && r.parts[0].Kind == TextPart:
		return marshal(r.parts[0].Text)
	}
	return marshal(r.parts)
}

// UnmarshalJSON makes data the result's JSON.
func (r *Result) UnmarshalJSON(data []byte) error {
	*r = Result{data: slices.Clone(data)}
	return nil
}
