package catalog_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/drafts"
	"github.com/toolbind/toolbind/internal/core/jsontree"
)

func read(name, text string) ([]*catalog.Tool, diag.List) {
	var diags diag.List
	tools := catalog.Unique(catalog.Read(fstest.MapFS{name: {Data: []byte(text)}}, name, &diags))
	for _, t := range tools {
		diags = append(diags, t.Warnings...)
	}
	return tools, diags.Sorted()
}

const city = `{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`

// shapes all hold the tool "get", whose input is city.
var shapes = map[string]string{
	"composio array":   `[{"slug":"get","name":"Get it","input_parameters":CITY,"output_parameters":{}}]`,
	"composio page":    `{"items":[{"slug":"get","input_parameters":CITY}],"next_cursor":null,"total_pages":1}`,
	"composio tool":    `{"slug":"get","input_parameters":CITY,"output_parameters":null,"tags":null,"toolkit":null}`,
	"mcp":              `{"tools":[{"name":"get","inputSchema":CITY,"annotations":null,"description":null}]}`,
	"mcp in json-rpc":  `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"get","inputSchema":CITY}]}}`,
	"openai chat":      `[{"type":"function","function":{"name":"get","parameters":CITY}}]`,
	"openai request":   `{"model":"m","messages":[],"tools":[{"type":"function","function":{"name":"get","parameters":CITY}}]}`,
	"openai responses": `[{"type":"function","name":"get","parameters":CITY,"strict":false}]`,
	"openai namespace": `[{"type":"namespace","name":"n","tools":[{"type":"function","name":"get","parameters":CITY}]}]`,
	"bare function":    `{"name":"get","parameters":CITY}`,
	"anthropic":        `[{"type":"custom","name":"get","input_schema":CITY}]`,
	"gemini":           `[{"functionDeclarations":[{"name":"get","parameters":{"type":"OBJECT","properties":{"city":{"type":"STRING","enum":null}},"required":["city"]}}]}]`,
	"gemini in python": `{"function_declarations":[{"name":"get","parameters":null,"parameters_json_schema":CITY}]}`,
	"bedrock":          `{"tools":[{"toolSpec":{"name":"get","inputSchema":{"json":CITY}}}]}`,
	"yaml":             "# tools\nbase: &base {type: object}\ntools:\n- name: get\n  inputSchema:\n    <<: *base\n    properties: {city: {type: string}}\n    required: [city]\n",
}

var guesses = map[string]string{
	"python types":          `{"name":"get","parameters":{"type":"dict","properties":{"city":{"type":"str"}},"required":["city"]}}`,
	"bare map":              `{"name":"get","inputSchema":{"city":{"type":"string"}},"required":["city"]}`,
	"bare map and required": `{"name":"get","inputSchema":{"type":"object","city":{"type":"string"},"required":["city"]}}`,
	"bare names":            `{"name":"get","inputSchema":{"city":"string"},"required":["city"]}`,
	"required flag":         `{"name":"get","inputSchema":{"type":"object","properties":{"city":{"type":"string","required":true}}}}`,
	"list":                  `{"name":"get","parameters":[{"name":"city","type":"string","required":true}]}`,
	"in a string":           `{"name":"get","parameters":"{\"type\":\"object\",\"properties\":{\"city\":{\"type\":\"string\"}},\"required\":[\"city\"]}"}`,
	"duplicate":             `[{"name":"get","parameters":CITY},{"name":"get","parameters":{}}]`,
	"odd entries":           `{"tools":[7,null,{"type":"web_search"},{"inputSchema":{}},{"name":"get","inputSchema":CITY}]}`,
	"one page":              `{"tools":[{"name":"get","inputSchema":CITY}],"nextCursor":"2"}`,
}

func TestShapes(t *testing.T) {
	for warns, cases := range map[bool]map[string]string{false: shapes, true: guesses} {
		for name, text := range cases {
			tools, diags := read("weather", strings.ReplaceAll(text, "CITY", city))
			require.Len(t, tools, 1, name)
			assert.Equal(t, []string{"get", "weather", city}, []string{tools[0].Slug, tools[0].Toolkit, string(tools[0].Input.JSON())}, name)
			assert.Nil(t, tools[0].Output, name)
			assert.False(t, diags.HasErrors(), name)
			assert.Equal(t, warns, len(diags) > 0, "%s: %v", name, diags)
		}
	}
}

func TestPropertiesNamedLikeKeywords(t *testing.T) {
	for schema, keys := range map[string][]string{
		`{"title":{"type":"string"},"type":{"type":"string"}}`:  {"title", "type"},
		`{"properties":{"type":"object","description":"Some"}}`: {"properties"},
		`{"properties":{"type":{"type":"string"}}}`:             {"type"},
		`{"items":{"type":"array","description":"Some"}}`:       {"items"},
		`{"not":{"type":"string"}}`:                             nil,
	} {
		tools, _ := read("a.json", `{"name":"t","inputSchema":`+schema+"}")
		assert.Equal(t, keys, tools[0].Input.Keys(nil), schema)
	}
}

func TestHints(t *testing.T) {
	for fields, want := range map[string][2]bool{ // read-only, destructive
		`"annotations":null`: {false, true}, `"annotations":{"readOnlyHint":true,"destructiveHint":true}`: {true, false},
		`"annotations":{"destructiveHint":false}`: {false, false}, `"annotations":{"idempotentHint":true}`: {false, true},
		`"tags":["important"]`: {false, true}, `"tags":["openWorldHint"]`: {false, false},
		`"tags":["openWorldHint","DestructiveHint"]`: {false, true}, `"tags":["openWorldHint"," destructiveHint "]`: {false, true},
		`"tags":["readOnlyHint"]`: {true, false}, `"tags":["readOnlyHint","destructiveHint"]`: {false, true},
	} {
		tools, _ := read("a.json", `{"name":"t","inputSchema":{},`+fields+"}")
		assert.Equal(t, want, [2]bool{tools[0].ReadOnly, tools[0].Destructive}, fields)
	}
}

func TestComposioOutputIsItsData(t *testing.T) {
	const tool = `{"slug":"ACME_MAIL_SEND","toolkit":{"slug":"acme_mail"},"input_parameters":{},
		"output_parameters":{"properties":{"data":{"$ref":"#/$defs/Page"},"successful":{"type":"boolean"}}DEFS}}`
	tools, diags := read("a.json", strings.Replace(tool, "DEFS", `,"$defs":{"Page":`+city+"}", 1))
	assert.Empty(t, diags)
	assert.Equal(t, "acme_mail", tools[0].Toolkit)
	assert.Equal(t, []string{"city"}, tools[0].Output.Keys(nil))

	tools, diags = read("a.json", strings.Replace(tool, "DEFS", "", 1))
	assert.Nil(t, tools[0].Output)
	require.Len(t, diags, 1)
	assert.Equal(t, `a.json:2:53: warning: ACME_MAIL_SEND: the reference "#/$defs/Page" points at nothing, so any value is allowed there; `+
		`put the schema under $defs and point there [broken-reference]`, diags[0].String())
}

func TestBadFiles(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := range 30 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ name, text, want string }{
		{"a.json", "{\"tools\": [\n{\"name\": \"x", "a.json:2:12: error: the JSON ends before it is complete"},
		{"a.json", "{\"tools\": [\n  1,,\n]}", "a.json:2:5: error: invalid character ','"},
		{"a.json", "[1,\n]", "remove the comma after the last entry"},
		{"a.json", "// tools\n[]", "JSON has no comments"},
		{"a.yaml", "```yaml\ntools: []\n```", "remove the Markdown fence"},
		{"a.yaml", "a: 1\nb:\u00a02\nc: 3\n", "no-break space"},
		{"a.json", " \n", "a.json:1:1: error: the file is empty"},
		{"a.yaml", "# nothing\n", "a.yaml:1:1: error: the file is empty"},
		{"a.json", `{"name":"left-pad","version":"1.0.0","description":"pads"}`, "a.json:1:1: error: the file is not a catalog"},
		{"a.json", `[{"name":"Ada","age":36}]`, "a.json:1:1: error: the file is not a catalog"},
		{"a.json", `[]`, "a.json:1:1: error: the file is not a catalog"},
		{"a.txt", `Dear reader`, "a.txt:1:1: error: the file is not a catalog"},
		{"a.json", `{"jsonrpc":"2.0","error":{"message":"no\u001b"}}`, `a.json:1:1: error: the file is an error reply, not a catalog: "no\u001b"`},
		{"a.json", "[\"\xe9\"]", "a.json:1:3: error: invalid UTF-8"},
		{"a.json", "[\x00]\x00", "UTF-16 with a byte order mark"},
		{"a.yaml", "tools:\n- name: a\n  name: b\n", `a.yaml:3:3: error: the key "name" is given twice`},
		{"a.yaml", "tools:\n\t- a\n", "a.yaml:2:1: error: invalid YAML"},
		{"a.yaml", laughs, "expansion limit"},
		{"a.json", strings.Repeat("[", 100_000), "a.json:1:1001: error: values are nested deeper than the nesting limit"},
	} {
		tools, diags := read(c.name, c.text)
		assert.Empty(t, tools)
		if assert.Len(t, diags, 1, c.want) {
			assert.Contains(t, diags[0].String(), c.want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{strings.ReplaceAll(shapes["mcp"], "CITY", "\n"+city+"\n"), shapes["yaml"]} {
		crlf := "\r\n" + strings.ReplaceAll(text, "\n", "\r\n\r\n")
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		require.NoError(t, err)
		for _, saved := range []string{"\ufeff" + text, crlf, utf16} {
			tools, diags := read("tools", saved)
			require.Empty(t, diags)
			assert.Equal(t, city, string(tools[0].Input.JSON()))
		}
	}
}

func TestFolder(t *testing.T) {
	tool := func(name string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(`{"name": "` + name + `", "parameters": {}}`)}
	}
	fsys := fstest.MapFS{"d/a.JSON": tool("a"), "d/sub/b.yml": tool("b"), "d/.git/c.json": tool("c"), "d/README.md": tool("d")}
	var diags diag.List
	tools := catalog.Read(fsys, "d", &diags)
	assert.Empty(t, diags)
	require.Len(t, tools, 2)
	assert.Equal(t, []string{"a", "b"}, []string{tools[0].Toolkit, tools[1].Toolkit})
}

// Whatever is read, its normal form is stable: reading that again changes nothing.
func FuzzRead(f *testing.F) {
	for _, cases := range []map[string]string{shapes, guesses} {
		for _, text := range cases {
			f.Add(strings.ReplaceAll(text, "CITY", city))
		}
	}
	f.Add(`{"name":"t","inputSchema":{"$id":"a","$dynamicAnchor":"x","properties":{"a":{"$dynamicRef":"#x","nullable":true},"b":{"$ref":"#/definitions/c"}},
		"definitions":{"c":{"oneOf":[{"enum":[1,"a"]},{"items":[{"pattern":"^(?!a)"}],"exclusiveMinimum":true,"minimum":1e3}]}},"dependencies":{"a":["b"]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		tools, _ := read("catalog", text)
		for _, tool := range tools {
			once := tool.Input.JSON()
			again, err := drafts.Parse(once)
			if errors.Is(err, jsontree.ErrTooDeep) {
				continue
			}
			require.NoError(t, err, "%s", once)
			twice := again.JSON()
			again, err = drafts.Parse(twice)
			require.NoError(t, err, "%s", twice)
			require.True(t, bytes.Equal(twice, again.JSON()), "%s\n%s", twice, again.JSON())
		}
	})
}
