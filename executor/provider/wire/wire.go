// Package wire reads and writes the JSON of vendors' turns, for the generated adapters. It puts
// streams together, and keeps the fields that an SDK's types would drop. It knows no SDK.
//
// A block's echo holds what the vendor sent, less the text and the call. So a
// middleware that changes those leaves no copy behind in the stored messages.
package wire

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// parse gives an empty object for a text that is no JSON object, such as the raw JSON of a value that the program made.
func parse(text string) *jsontree.Value {
	if text == "" {
		return jsontree.NewObject()
	}
	v, err := parseStrictly(text)
	if err != nil || !v.Is(jsontree.Object) {
		return jsontree.NewObject()
	}
	return v
}

func parseStrictly(text string) (*jsontree.Value, error) {
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	return jsontree.Parse([]byte(text))
}

// parseIfAny is parse for a large text that matters only if it has one of some words, as it seldom does.
func parseIfAny(text string, words ...string) *jsontree.Value {
	has := func(word string) bool { return strings.Contains(text, word) }
	if slices.ContainsFunc(words, has) || has(`\u00`) { // that may be a letter
		return parse(text)
	}
	return jsontree.NewObject()
}

// without copies an object but for some keys and its nulls, which say nothing and which some servers refuse.
func without(object *jsontree.Value, keys ...string) *jsontree.Value {
	return &jsontree.Value{Kind: jsontree.Object, Members: appendWithout(nil, object, keys...)}
}

// appendWithout appends the members that [without] keeps.
func appendWithout(members []jsontree.Member, object *jsontree.Value, keys ...string) []jsontree.Member {
	for _, m := range object.Entries() {
		if !m.Value.Is(jsontree.Null) && !slices.Contains(keys, m.Key) {
			members = append(members, m)
		}
	}
	return members
}

// echoOf gives nil for an empty object.
func echoOf(object *jsontree.Value) json.RawMessage {
	if len(object.Entries()) == 0 {
		return nil
	}
	return object.JSON()
}

// Fields gives the members of an echo for an SDK's SetExtraFields.
func Fields(echo json.RawMessage) map[string]any {
	fields := map[string]any{}
	if echo == nil {
		return fields
	}
	echo = bytes.ToValidUTF8(echo, []byte("\uFFFD"))
	err := jx.DecodeBytes(echo).Obj(func(d *jx.Decoder, key string) error {
		d.Next() // passes spaces
		value, err := d.Raw()
		fields[key] = json.RawMessage(value)
		return err
	})
	if err != nil {
		clear(fields)
	}
	return fields
}

func setText(object *jsontree.Value, key, text string) { object.Set(key, jsontree.NewString(text)) }

func setDefault(object *jsontree.Value, key string, value *jsontree.Value) {
	if object.First(key) == nil {
		object.Set(key, value)
	}
}

// textOf gives a string's content, or the JSON of a value that a server sent in a string's place.
func textOf(v *jsontree.Value) string {
	switch {
	case v == nil || v.Is(jsontree.Null):
		return ""
	case v.Is(jsontree.String):
		return v.Text
	}
	return v.String()
}

// NewResponse makes a turn of a vendor that matches results to calls by id.
// A copy of a call is left out. Any other call whose id is missing, or repeats another's, gets a new one.
func NewResponse(blocks []agent.Block, end provider.End, usage agent.Usage) *agent.Response {
	blocks = WithoutCopies(blocks)
	taken := map[string]bool{}
	for _, b := range blocks {
		if b.Call == nil {
			continue
		}
		if b.Call.ID == "" || taken[b.Call.ID] {
			b.Call.ID = rand.Text()[:9] // Mistral takes exactly nine letters and digits
		}
		taken[b.Call.ID] = true
	}
	return &agent.Response{Message: agent.Message{Role: agent.AssistantRole, Blocks: blocks}, End: end.Given(len(taken)), Usage: usage}
}
