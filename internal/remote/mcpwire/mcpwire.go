// Package mcpwire puts a call's arguments or its result into a message that the SDK has written without them.
// The SDK reads and copies all that it is given many times over, so the client and the server keep those two from it.
package mcpwire

import (
	"bufio"
	"bytes"
	"errors"
	"slices"

	"github.com/go-faster/jx"
	"github.com/go-json-experiment/json/jsontext"
)

// Member is a name and its JSON, which is valid and on one line.
type Member struct {
	Name  string
	Value []byte
}

// NewMember takes a value that is known to be JSON, and puts it on one line. It does not change value, and may share its bytes.
func NewMember(name string, value []byte) Member {
	if bytes.IndexByte(value, '\n') < 0 && bytes.IndexByte(value, '\r') < 0 {
		return Member{name, value}
	}
	compact := jsontext.Value(value).Clone()
	_ = compact.Compact() // it fails only at what is not JSON
	return Member{name, compact}
}

// Pieces are a message, in order. They spare a copy of its large parts.
type Pieces [][]byte

// Len gives the length of the message.
func (p Pieces) Len() (length int) {
	for _, piece := range p {
		length += len(piece)
	}
	return length
}

// WriteLine sends the message and a line end.
func (p Pieces) WriteLine(w *bufio.Writer) error {
	for _, piece := range p {
		_, _ = w.Write(piece) // Flush has the error
	}
	_ = w.WriteByte('\n')
	return w.Flush()
}

// Set gives message with members set in its "params" or its "result", whichever it has.
func Set(message []byte, members ...Member) (Pieces, error) {
	if len(members) == 0 {
		return Pieces{message}, nil
	}
	var e jx.Encoder
	e.Grow(2 * len(message))
	var gaps []int // where the members' values belong
	e.ObjStart()
	err := jx.DecodeBytes(message).Obj(func(d *jx.Decoder, name string) error {
		e.FieldStart(name)
		if name != "params" && name != "result" {
			return copyValue(&e, d)
		}
		e.ObjStart()
		err := copyOthers(&e, d, members)
		for _, m := range members {
			e.FieldStart(m.Name)
			e.Raw(nil)
			gaps = append(gaps, len(e.Bytes()))
		}
		e.ObjEnd()
		return err
	})
	e.ObjEnd()
	if err != nil || len(gaps) != len(members) {
		return nil, errors.New("the message has no one object of params or of a result")
	}
	var pieces Pieces
	start := 0
	for i, gap := range gaps {
		pieces = append(pieces, e.Bytes()[start:gap], escapeSeparators(members[i].Value))
		start = gap
	}
	return append(pieces, e.Bytes()[start:]), nil
}

// copyOthers copies the members of an object that are not among those given.
func copyOthers(e *jx.Encoder, object *jx.Decoder, given []Member) error {
	return object.Obj(func(d *jx.Decoder, name string) error {
		if slices.ContainsFunc(given, func(m Member) bool { return m.Name == name }) {
			return d.Skip()
		}
		e.FieldStart(name)
		return copyValue(e, d)
	})
}

func copyValue(e *jx.Encoder, d *jx.Decoder) error {
	value, err := d.Raw()
	e.Raw(value)
	return err
}

// escapeSeparators does as encoding/json does. Some readers, such as Python's, take these two characters for line ends.
func escapeSeparators(value []byte) []byte {
	if !bytes.Contains(value, []byte("\xe2\x80")) { // how both begin
		return value
	}
	for _, separator := range [][2]string{{"\u2028", `\u2028`}, {"\u2029", `\u2029`}} {
		if bytes.Contains(value, []byte(separator[0])) {
			value = bytes.ReplaceAll(value, []byte(separator[0]), []byte(separator[1]))
		}
	}
	return value
}
