package emit_test

import (
	"encoding/json"
	"fmt"
	"go/format"
	"math/rand/v2"
	"path"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/generator/config"
)

type object = map[string]any

// awkward has what gofmt rewrites or aligns by, and what looks like a hole in a form.
var awkward = []string{
	"word", "Old Style Heading", "\n", "\n\n", "\t", "# Heading", "- item", "1. item", "``quoted''", "`", "[link]: https://example.com",
	"[link]", "_0_", "`_1_\n`", "名前", "e\u0301", "\x7f", "\u202e", "*/", "//go:generate", "+build", "{", `\`, strings.Repeat("long", 30),
}

func awkwardText(r *rand.Rand, most int) string {
	var text strings.Builder
	for range r.IntN(most + 1) {
		text.WriteString(awkward[r.IntN(len(awkward))] + " "[:r.IntN(2)])
	}
	return text.String()
}

func awkwardSchema(r *rand.Rand, depth int) object {
	s := object{"description": awkwardText(r, 6*r.IntN(2))}
	switch r.IntN(min(3+2*depth, 7)) {
	case 0:
		s["type"], s["nullable"] = "string", r.IntN(2) == 0
	case 1:
		s["enum"] = []string{awkwardText(r, 2), awkwardText(r, 2)}
	case 2:
		s["enum"] = []int{-r.IntN(1000), r.IntN(10)}
	case 3:
		s["type"], s["items"] = "array", awkwardSchema(r, depth-1)
	case 4:
		s["type"], s["prefixItems"] = "array", []object{awkwardSchema(r, depth-1)}
	case 5:
		s["anyOf"] = []object{awkwardSchema(r, depth-1), awkwardSchema(r, depth-1)}
	default:
		return awkwardObject(r, depth-1)
	}
	return s
}

func awkwardObject(r *rand.Rand, depth int) object {
	properties := object{}
	for range r.IntN(5) {
		properties[awkwardText(r, 2)] = awkwardSchema(r, depth)
	}
	return object{"type": "object", "description": awkwardText(r, 6), "properties": properties, "additionalProperties": r.IntN(2) == 0}
}

func generate(t *testing.T, settings string, tools []object) []generator.File {
	t.Helper()
	catalog, err := json.Marshal(tools)
	require.NoError(t, err)
	fsys := fstest.MapFS{"kit.json": {Data: catalog}, config.FileName: {Data: []byte("version: 1\nout: out\ncatalogs: [kit.json]\n" + settings)}}
	cfg, diags := config.Load(fsys, config.FileName)
	require.NotNil(t, cfg, diags)
	out, diags := generator.Generate(cfg, fsys)
	require.NotNil(t, out, diags)
	return out.Files
}

func TestOutputIsAsGofmtWouldLeaveIt(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var tools []object
	for i := range 300 {
		tools = append(tools, object{
			"name": fmt.Sprint("tool", i, awkwardText(r, 1)), "description": awkwardText(r, 12), "tags": []string{awkwardText(r, 2)},
			"inputSchema": awkwardObject(r, 2), "outputSchema": awkwardObject(r, 2),
		})
	}
	for _, f := range generate(t, "providers: [openai-strict, gemini]", tools) {
		if path.Ext(f.Path) == ".go" {
			formatted, err := format.Source(f.Data)
			require.NoError(t, err, f.Path)
			require.Equal(t, string(formatted), string(f.Data), f.Path)
		}
	}
}

func TestAPackageFromTheConfigGivesWayToOneOfOurs(t *testing.T) {
	input := object{"type": "object", "properties": object{"id": object{"type": "string", "format": "ticket"}}}
	files := generate(t, "formats: {types: {ticket: example.com/support.Ticket}}", []object{{"slug": "NEW", "config": input, "payload": input}})
	var all strings.Builder
	for _, f := range files {
		all.Write(f.Data)
	}
	assert.Contains(t, all.String(), `support1 "example.com/support"`)
	assert.Contains(t, all.String(), "\t\"github.com/toolbind/toolbind/executor/support\"")
	assert.Contains(t, all.String(), "ID *support1.Ticket")
}

// A config may take a type from a package of any name, and Go forbids an import and a declaration of one name.
func TestNoDeclarationCanHaveAnImportsName(t *testing.T) {
	input := object{"type": "object", "properties": object{"shop": object{"type": "string"}}}
	tools := []object{{"name": "get_user", "version": "1", "inputSchema": input}, {"name": "get_users", "version": "1", "inputSchema": input}}
	declaration, count := regexp.MustCompile(`(?m)^(?:const|var|func|type) ([a-z]\w*)`), 0
	for _, f := range generate(t, `toolkits: {other: {schema: kit.json, tools: {"*": {bind: [shop]}}}}`, tools) {
		for _, match := range declaration.FindAllStringSubmatch(string(f.Data), -1) {
			require.NotEqual(t, strings.ToLower(match[1]), match[1], f.Path)
			count++
		}
	}
	require.GreaterOrEqual(t, count, 4)
}
