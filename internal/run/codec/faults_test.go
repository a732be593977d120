package codec_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/run/codec"
	"github.com/toolbind/toolbind/internal/testing/shapes/shapes/every"
)

func compile(t testing.TB, text string, target codec.Target) *codec.Codec {
	t.Helper()
	n, err := schema.Read([]byte(text))
	require.NoError(t, err, text)
	return codec.New(n, target)
}

const pets = `{"oneOf":[{"type":"object","properties":{"kind":{"const":"cat"},"lives":{"type":"integer"}},"required":["kind","lives"]},
	{"type":"object","properties":{"kind":{"const":"dog"}},"required":["kind"]}]}`

func TestAFaultSaysWhereAndWhat(t *testing.T) {
	for _, c := range [][3]string{
		{`{"type":"integer"}`, `1.5`, "must be an integer, not a fraction"},
		{`{"type":["string","null"]}`, `1`, "must be a string or null, not a number"},
		{`{"type":"integer","enum":[1,2]}`, `"1"`, "must be one of 1, 2, not a string"},
		{`{"enum":[true]}`, `null`, "must be true"},
		{`{"enum":[[1],{"a":1}]}`, `[2]`, `must be one of [1], {"a":1}`},
		{`{"enum":["a"]}`, `{}`, `must be "a"`},
		{`{"minLength":2,"pattern":"^a"}`, `"é"`, "must have at least 2 characters; must match the pattern ^a"},
		{`{"maxLength":1}`, `"ab"`, "must have at most 1 character"},
		{`{"minimum":2,"exclusiveMinimum":1,"multipleOf":0.3}`, `1`, "must be at least 2; must be greater than 1; must be a multiple of 0.3"},
		{`{"maximum":0,"exclusiveMaximum":1}`, `1`, "must be at most 0; must be less than 1"},
		{`{"minItems":1}`, `[]`, "must have at least 1 item"},
		{`{"maxItems":1,"prefixItems":[{"type":"string"}],"items":false}`, `[1,2]`, "[0]: must be a string, not a number; [1]: is not allowed; must have at most 1 item"},
		{`{"uniqueItems":true}`, `[{"a":1,"b":2},0,{"b":2.0,"a":1}]`, "must not repeat an item, but items 0 and 2 are equal"},
		{`{"minProperties":1}`, `{}`, "must have at least 1 key"},
		{`{"maxProperties":0}`, `{"a":1}`, "must have at most 0 keys"},
		{`{"properties":{"owner":{"type":"string"}},"required":["owner"]}`, `{"onwer":1}`, `owner: is required, and must be a string (is "onwer" a misspelling of it?)`},
		{`{"properties":{"a":{}},"additionalProperties":false}`, `{"a":1,"a":1,"b c":1}`, `a: is given twice; ["b c"]: is not a known key; the keys are a`},
		{`{}`, `{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"f":1}`, "f: is given twice"},
		{`{"properties":{"x1":{}},"patternProperties":{"^x":{"type":"string"}}}`, `{"x1":1,"x2":2}`, "x1: must be a string, not a number; x2: must be a string, not a number"},
		{`{"allOf":[{"minimum":1},{"type":"integer"}]}`, `0`, "must be at least 1"},
		{`{"anyOf":[{"const":1},{"const":"a"},{"type":"null"}]}`, `2`, `must be one of 1, "a", null`},
		{`{"anyOf":[{"type":"string"},{"type":"array"}]}`, `2`, "must be a string or an array, not a number"},
		{`{"anyOf":[{"type":"array","items":{"type":"string"}},{"type":"array","items":{"type":"integer"}}]}`, `[true]`,
			"must fit one of these: (an array, each item is a string), (an array, each item is an integer)"},
		{`{"oneOf":[{"minimum":1},{"required":["a"]}]}`, `2`, "must fit only one of these, but fits several: (must be at least 1), (needs a)"},
		{pets, `{"kind":"bird"}`, `kind: must be one of "cat", "dog"`},
		{pets, `{"kind":"cat"}`, "lives: is required, and must be an integer"},
		{`{}`, `{"a":`, "not valid JSON: the JSON ends before it is complete at byte 5"},
		{`{}`, "\"\xff\"", "the JSON is not valid UTF-8"},
		{`{}`, strings.Repeat("[", 201), "values are nested deeper than the nesting limit of 200"},
		{`{}`, strings.Repeat("1", 1001), "a number is longer than the number limit of 1000 digits"},
	} {
		assert.EqualError(t, compile(t, c[0], codec.Target{}).Check([]byte(c[1]), codec.Exact), c[2], c[0])
	}
}

func TestARequiredKeyPastTheFirst64IsMissed(t *testing.T) {
	var properties []string
	for i := range 70 {
		properties = append(properties, fmt.Sprintf(`"p%d":{}`, i))
	}
	c := compile(t, `{"properties":{`+strings.Join(properties, ",")+`},"required":["p69"]}`, codec.Target{})
	assert.NoError(t, c.Check([]byte(`{"p69":1}`), codec.Exact))
	assert.EqualError(t, c.Check([]byte(`{"p68":1,"p68":1}`), codec.Exact), "p68: is given twice; p69: is required")
}

func TestTheLibrarysFaultsJoinTheCodecs(t *testing.T) {
	contract := codec.Contract{Codec: *compile(t, `{"properties":{"a":{"type":"string"}}}`, codec.Target{}), Library: func([]byte) []schema.Fault {
		return []schema.Fault{{Path: "a", Message: "again"}, {Path: "b", Message: "new"}}
	}}
	assert.Equal(t, "a: must be a string, not a number; b: new", codec.Words(contract.Faults([]byte(`{"a":1}`))))
	assert.Len(t, contract.Faults([]byte(`{`)), 1, "the library is not given what is no JSON")
}

func TestAnOwnTypeChangesNoValue(t *testing.T) {
	type own struct {
		Small  int8      `json:"small"`
		Single float32   `json:"single"`
		List   []int     `json:"list"`
		At     time.Time `json:"at,omitzero"`
	}
	c := compile(t, `{"type":"object"}`, codec.Target{Type: reflect.TypeFor[own](), Custom: true})
	in, err := c.Decode([]byte(`{"small":1.0,"list":[123456789]}`), codec.Exact)
	require.NoError(t, err)
	text, _, err := c.Encode(in)
	require.NoError(t, err)
	assert.Equal(t, `{"small":1,"single":0,"list":[123456789]}`, string(text))
	for args, want := range map[string]string{
		`{"small":300}`: "small: does not fit the Go type int8", `{"single":16777217}`: "single: does not fit its Go type",
		`{"list":[1,null]}`: "list[1]: does not fit its Go type", `{"at":"soon"}`: "at: does not fit its Go type",
	} {
		_, err := c.Decode([]byte(args), codec.Exact)
		assert.EqualError(t, err, want)
	}
}

func TestWhatJSONCannotHoldIsNotEncoded(t *testing.T) {
	for want, in := range map[string]every.ShapeInput{
		"ratio: must be a finite number":       {ID: 1, Ratio: new(math.Inf(1))},
		"words[1]: is not valid UTF-8":         {ID: 1, Words: []string{"", "\xff"}},
		"raw: not valid JSON":                  {ID: 1, Raw: []byte(`1,"id":2`)},
		"id: is a declared property":           {ID: 1, AdditionalProperties: map[string]any{"id": 2}},
		"due: has both a value and Null set":   {ID: 1, Due: executor.Nullable[string]{Value: new(""), Null: true}},
		"pet: has no branch of ShapeInputPet":  {ID: 1, Pet: &every.ShapeInputPet{}},
		"name: must have at least 1 character": {ID: 1, Name: new("")},
	} {
		_, err := every.ShapeTool.Tool.Encode(&in)
		assert.ErrorContains(t, err, want)
	}
}

func TestALongListIsAllocatedOnce(t *testing.T) {
	var in every.ShapeInput
	long := "[" + strings.Repeat("1,", 99_999) + "1]"
	require.NoError(t, json.Unmarshal([]byte(`{"id":1,"counts":`+long+`,"other":`+long+`}`), &in))
	other := in.AdditionalProperties["other"].([]any)
	assert.Equal(t, []int{100_000, 100_000}, []int{len(in.Counts), len(other)})
	assert.Less(t, max(cap(in.Counts), cap(other)), 102_000)
}
