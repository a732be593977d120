package redact

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"unicode/utf16"

	"github.com/toolbind/toolbind/executor"
)

// Removed holds the paths that a call's output modifiers remove, for a recorder, which sees the result before them.
var Removed executor.Key[[]string]

// Result gives a redacted result, or the same one if it held no secret. others are redacted along with it.
func (r *Redactor) Result(result *executor.Result, others ...*Copy) (*executor.Result, error) {
	data, parts := result.JSON(), result.Parts()
	whole := &Copy{Text: data, IsJSON: true}
	copies := []*Copy{whole}
	var putBack []func()
	for i := range parts {
		part := &parts[i]
		for _, field := range []*string{&part.Text, &part.URI, &part.Name} {
			if *field == "" {
				continue
			}
			c := &Copy{Text: data}
			if *field != string(data) {
				c.Text = []byte(*field)
			}
			copies = append(copies, c)
			putBack = append(putBack, func() { *field = string(c.Text) })
		}
		if part.Data != nil && !isMedia(*part) {
			text, encode := decodeDocument(part.Data)
			c := &Copy{Text: text}
			copies = append(copies, c)
			putBack = append(putBack, func() {
				if !bytes.Equal(c.Text, text) {
					part.Data = encode(c.Text)
				}
			})
		}
	}
	changed, err := r.Redact(append(copies, others...)...)
	if err != nil {
		return nil, err
	}
	if !changed {
		return result, nil
	}
	// Structured data comes as the same bytes each time. JSON that is read from a text keeps its layout, and stays a text.
	structured := len(data) > 0 && &result.JSON()[0] == &data[0]
	if structured && r.spaced && !bytes.Equal(whole.Text, data) {
		compact(copies)
	}
	for _, put := range putBack {
		put()
	}
	if !structured {
		whole.Text = nil
	}
	redacted := executor.NewResult(whole.Text, parts...)
	redacted.LogID = result.LogID
	if result.Failed() {
		redacted = redacted.AsFailure()
	}
	return redacted, nil
}

func isMedia(p executor.Part) bool {
	return p.Kind == executor.AudioPart || p.Kind == executor.ImagePart && p.MediaType != "image/svg+xml"
}

// compact takes the spaces out of the first copy, which is JSON, and out of those that equal it.
func compact(copies []*Copy) {
	spaced := copies[0].Text
	out := bytes.NewBuffer(make([]byte, 0, len(spaced)))
	if json.Compact(out, spaced) != nil {
		return
	}
	for _, c := range copies {
		if bytes.Equal(c.Text, spaced) {
			c.Text = out.Bytes()
		}
	}
}

// decodeDocument gives a document in UTF-8 if it has the byte order mark of UTF-16, and the way back.
func decodeDocument(data []byte) (text []byte, encode func([]byte) []byte) {
	var order interface {
		binary.ByteOrder
		binary.AppendByteOrder
	}
	switch {
	case hasPrefix(data, "\xff\xfe"):
		order = binary.LittleEndian
	case hasPrefix(data, "\xfe\xff"):
		order = binary.BigEndian
	default:
		return data, func(text []byte) []byte { return text }
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units))), func(text []byte) []byte {
		out := make([]byte, 0, len(data))
		var buffer [2]uint16
		for _, char := range string(text) {
			for _, unit := range utf16.AppendRune(buffer[:0], char) {
				out = order.AppendUint16(out, unit)
			}
		}
		return out
	}
}
