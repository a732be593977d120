package schema_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

func read(t *testing.T, text string) *schema.Node {
	t.Helper()
	n, err := schema.Read([]byte(text))
	require.NoError(t, err, text)
	return n
}

func TestEveryKeywordComesBack(t *testing.T) {
	for _, text := range []string{
		`false`, `{}`, `{"enum":[]}`,
		`{"type":["string","number","null"],"title":"T","description":"D","enum":["a",1.50,null],"format":"date","pattern":"^a","minLength":1,"maxLength":2,` +
			`"minimum":1,"exclusiveMinimum":0,"maximum":1e3,"exclusiveMaximum":2000,"multipleOf":0.5,"default":null,"examples":["a"],"deprecated":true,"x-note":{"a":1}}`,
		`{"prefixItems":[{"type":"integer"}],"items":false,"minItems":0,"maxItems":3,"uniqueItems":true,"contains":{},"minContains":1,"maxContains":2,"unevaluatedItems":false}`,
		`{"properties":{"b":{"$ref":"#"},"a":{"$ref":"#/$defs/A"}},"patternProperties":{"^x":{}},"required":["b"],"additionalProperties":true,"minProperties":1,"maxProperties":9,` +
			`"propertyNames":{"maxLength":3},"dependentSchemas":{"a":{"required":["b"]}},"unevaluatedProperties":false,"$defs":{"A":{"items":{"$ref":"#/$defs/A"}}}}`,
		`{"allOf":[{"$ref":"https://json-schema.org/draft/2020-12/schema"}],"anyOf":[{}],"oneOf":[{},false],"not":{"type":"null"},"if":{},"then":{},"else":{}}`,
	} {
		assert.Equal(t, text, string(read(t, text).JSON()))
		assert.Equal(t, text, string(read(t, text).Clone().JSON()))
	}
}

func TestWhatAPersonWritesIsRead(t *testing.T) {
	for text, want := range map[string]string{
		`{"$schema":"x","$comment":"y","const":1}`:                         `{"enum":[1]}`,
		`{"enum":[1,2],"const":2}`:                                         `{"enum":[2]}`,
		`{"const":3,"enum":[1,2]}`:                                         `{"enum":[]}`,
		`{"dependentRequired":{"a":["b"]}}`:                                `{"dependentSchemas":{"a":{"required":["b"]}}}`,
		`{"items":{"$ref":"#/definitions/a~1b"},"definitions":{"a/b":{}}}`: `{"items":{"$ref":"#/$defs/a_b"},"$defs":{"a_b":{}}}`,
	} {
		assert.Equal(t, want, string(read(t, text).JSON()))
	}
}

func TestNothingIsGuessed(t *testing.T) {
	for _, text := range []string{
		`{`, `1`, `{"type":"STRING"}`, `{"type":"string","nullable":true}`, `{"items":[{}]}`, `{"exclusiveMinimum":true}`, `{"minLength":-1}`, `{"minLength":"1"}`,
		`{"required":true}`, `{"any_of":[]}`, `{"dependencies":{}}`, `{"dependentRequired":[]}`, `{"properties":[]}`, `{"multipleOf":0}`, `{"anyOf":[]}`,
		`{"$ref":"#/missing"}`, `{"$ref":"#anchor"}`, `{"$ref":"#"}`, `{"anyOf":[{"$ref":"#"}]}`,
	} {
		_, err := schema.Read([]byte(text))
		assert.Error(t, err, text)
	}
}

func TestEveryCorpusSchemaIsReadAsItWasWritten(t *testing.T) {
	testkit.Corpus(t, "mcp") // a copy may hold the test suite alone, whose files are no catalogs
	files, err := filepath.Glob(testkit.Corpus(t, "*", "*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		tools, _ := catalog.FromText("corpus", text)
		for _, tool := range tools {
			for _, n := range []*schema.Node{tool.Input, cmp.Or(tool.Output, tool.Input)} {
				written := string(n.JSON())
				require.Equal(t, written, string(read(t, written).JSON()), tool.Slug)
			}
		}
	}
}

// FuzzRead holds the reader to reading again what it gave to the writer.
func FuzzRead(f *testing.F) {
	f.Add(`{"properties":{"a":{"$ref":"#/$defs/A"},"b":{"const":1}},"$defs":{"A":{"anyOf":[{"items":{"$ref":"#"}},false]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if n, err := schema.Read([]byte(text)); err == nil && len(text) < 1000 {
			read(t, string(n.JSON()))
		}
	})
}

func TestAPathNamesOnePlace(t *testing.T) {
	n := read(t, `{"properties":{"a.b":{},"x":{"$ref":"#/$defs/P"},"l":{"items":{"$ref":"#/$defs/P"}}},"$defs":{"P":{"properties":{"n":{"maximum":9}},"required":["n"]}}}`)
	assert.Equal(t, []schema.Path{{"a.b"}, {"l"}, {"x"}, {"l", "n"}, {"x", "n"}}, n.Paths(2))
	assert.Equal(t, `a\.b`, schema.ParsePath(`a\.b`).String())

	without := n.Without(schema.ParsePath("l.n"))
	assert.Empty(t, without.Keys(schema.Path{"l"}))
	assert.Equal(t, []string{"n"}, without.Keys(schema.Path{"x"}))
	assert.Equal(t, []string{"n"}, n.Keys(schema.Path{"l"}), "the original is left alone")
}

func TestNarrowOnlyTightens(t *testing.T) {
	for _, c := range [][3]string{
		{`{"type":"number","minimum":1,"maximum":9}`, `{"type":"integer","minimum":0,"maximum":5}`, `{"type":"integer","minimum":1,"maximum":5}`},
		{`{"enum":["a","b"],"maxLength":3}`, `{"enum":["b","c"],"maxLength":4}`, `{"enum":["b"],"maxLength":3}`},
		{`{"pattern":"a"}`, `{"pattern":"b"}`, `{"pattern":"a","allOf":[{"pattern":"b"}]}`},
		{`{"items":{"minLength":1},"required":["a"]}`, `{"items":{"minLength":2},"required":["b"]}`, `{"items":{"minLength":2},"required":["a","b"]}`},
	} {
		n := read(t, c[0])
		n.Narrow(read(t, c[1]))
		assert.Equal(t, c[2], string(n.JSON()))
	}
}

func TestPatternsMeanWhatTheyDoInECMAScript(t *testing.T) {
	for _, c := range []struct{ pattern, yes, no string }{
		{`^\s$`, "\u00a0", "a"}, {`^[\S]$`, "a", "\u2003"}, {`^.$`, "é", "\u2028"}, {`^\u00e9\u{1F642}$`, "é🙂", "e"}, {`^[^]$`, "\n", ""},
		{`^a[]|b`, "b", "a"}, {`^\cJ[\b]$`, "\n\b", "cJ"}, {`^\p{Script=Greek}\Z`, "α", "a"}, {`^[[:]$`, "[", "a"},
	} {
		re, err := schema.CompilePattern(c.pattern)
		require.NoError(t, err, c.pattern)
		assert.Equal(t, []bool{true, false}, []bool{re.MatchString(c.yes), re.MatchString(c.no)}, c.pattern)
	}
	assert.True(t, read(t, `{"patternProperties":{"(a)\\1":{}}}`).NeedsLibrary())
	assert.False(t, read(t, `{"items":{"pattern":"a"}}`).NeedsLibrary())
}
