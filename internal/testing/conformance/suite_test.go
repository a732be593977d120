package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// Each schema of the JSON Schema Test Suite is tried as a tool's whole input, and as one property of it.
func TestJSONSchemaTestSuite(t *testing.T) {
	for _, draft := range []struct {
		folder, url   string
		cases, remote int
	}{
		{"draft2020-12", "https://json-schema.org/draft/2020-12/schema", 1250, 49},
		{"draft7", "http://json-schema.org/draft-07/schema#", 904, 23},
		{"draft4", "http://json-schema.org/draft-04/schema#", 601, 17},
	} {
		t.Run(draft.folder, func(t *testing.T) {
			groups, schemas := suiteGroups(t, draft.folder, draft.url)
			d := newDriver(t, catalogOf(t, schemas))
			cases, remote := 0, 0
			for slug, group := range groups {
				tests := group.Get("tests").Items
				if slices.ContainsFunc(d.warnings, func(w generator.Diagnostic) bool {
					return w.Tool == slug && strings.Contains(w.Message, "remote document")
				}) {
					assert.Contains(t, group.Get("schema").String(), "localhost:1234", "%s needs no remote document", slug)
					remote += len(tests)
					continue
				}
				for _, test := range tests {
					cases++
					data := test.Get("data").String()
					for tool, args := range map[string]string{slug: data, slug + " inside": `{"v":` + data + `}`} {
						if test.Get("valid").IsTrue() {
							d.expectValid("cases", tool, args)
						} else {
							d.expectInvalid("cases", tool, args, "invalid arguments")
						}
						d.expectKept("cases", tool, args)
					}
				}
			}
			d.run()
			assert.Equal(t, [2]int{draft.cases, draft.remote}, [2]int{cases, remote}, "the counts in docs/reference/schema.md")
		})
	}
}

func suiteGroups(t *testing.T, folder, url string) (map[string]*jsontree.Value, map[string]string) {
	files, err := filepath.Glob(testkit.Corpus(t, "json-schema-suite", "tests", folder, "*.json"))
	require.NoError(t, err)
	groups, schemas := map[string]*jsontree.Value{}, map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for i, group := range parse(t, string(text)).Items {
			slug, s := fmt.Sprintf("%s %d", filepath.Base(file), i), group.Get("schema").Clone()
			if s.Kind == jsontree.Object && s.Get("$schema") == nil {
				s.Add("$schema", jsontree.NewString(url))
			}
			groups[slug], schemas[slug] = group, s.String()
			schemas[slug+" inside"] = asProperty(s, url)
		}
	}
	return groups, schemas
}

// asProperty nests a schema, with an id of its own so that its references still mean the same.
func asProperty(s *jsontree.Value, url string) string {
	id := "$id"
	if strings.Contains(url, "draft-04") {
		id = "id"
	}
	if ref := s.Get("$ref"); ref != nil && strings.Contains(url, "draft-0") { // an id beside it would be ignored
		s.Delete("$ref")
		for _, m := range slices.Clone(s.Members) {
			if m.Key != "definitions" && m.Key != "$schema" {
				s.Delete(m.Key)
			}
		}
		s.Add("allOf", jsontree.NewArray(jsontree.NewObject().Add("$ref", ref)))
	}
	if s.Kind == jsontree.Object && s.Get(id) == nil {
		s.Add(id, jsontree.NewString("https://example.com/inner"))
	}
	return fmt.Sprintf(`{"$schema":%q,"type":"object","properties":{"v":%s},"required":["v"]}`, url, s)
}
