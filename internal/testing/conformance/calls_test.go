package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

func TestCallsThatModelsWrote(t *testing.T) {
	files, err := filepath.Glob(testkit.Corpus(t, "calls", "*.jsonl"))
	require.NoError(t, err)
	var calls []*jsontree.Value
	slugs, schemas := map[string]string{}, map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for line := range strings.Lines(string(text)) {
			call := parse(t, line)
			if s := call.Get("schema").String(); slugs[s] == "" {
				slugs[s] = fmt.Sprint("tool ", len(slugs))
				schemas[slugs[s]] = s
			}
			calls = append(calls, call)
		}
	}
	require.Len(t, calls, 967)

	d := newDriver(t, catalogOf(t, schemas))
	counts := map[string]int{}
	for _, call := range calls {
		id, s, args := call.Get("id").Text, call.Get("schema"), call.Get("arguments").String()
		oracle, err := testkit.NewOracle(forOracle(s.Clone()).JSON())
		require.NoError(t, err, id)
		closedOracle, err := testkit.NewOracle(withoutOtherKeys(forOracle(s.Clone())).JSON())
		require.NoError(t, err, id)
		d.ask(request{Package: "cases", Slug: slugs[s.String()], Value: []byte(args)}, func(r response) {
			valid := oracle.Allows([]byte(args))
			assert.Equal(t, valid, r.Decoded.Error == "", "%s: %s: %s", id, args, r.Decoded.Error)
			switch {
			case valid && r.Dispatched.Error != "":
				counts["valid, with an undeclared key"]++
				assert.Contains(t, r.Dispatched.Error, "is not a known key", id)
				assert.False(t, closedOracle.Allows([]byte(args)), id)
			case valid:
				counts["valid"]++
				assert.True(t, closedOracle.Allows([]byte(args)), "%s has an undeclared key", id)
				sameJSON(t, args, r.Decoded, id)
				assert.Equal(t, args, r.Dispatched.JSON, id)
				assert.Zero(t, r.Repairs, id)
			case r.Dispatched.Error == "":
				counts["saved"]++
				assert.True(t, oracle.Allows([]byte(r.Dispatched.JSON)), id)
			default:
				counts["refused"]++
			}
		})
		if oracle.Allows([]byte(args)) {
			d.ask(request{Package: "cases", Slug: slugs[s.String()], Value: slipped(call.Get("arguments")).JSON()}, func(r response) {
				if r.Dispatched.Error == "" && jsontree.Equal(parse(t, args), parse(t, r.Dispatched.JSON)) {
					counts["restored after slips"]++
				}
			})
		}
	}
	d.run()
	assert.Equal(t, map[string]int{"valid": 885, "refused": 80, "saved": 2, "restored after slips": 885}, counts, "the counts in docs/reference/schema.md")
}

// withoutOtherKeys makes each object that declares properties, and says nothing of others, refuse those.
func withoutOtherKeys(root *jsontree.Value) *jsontree.Value {
	for _, v := range root.Walk() {
		if v.Get("type").Str() == "object" && len(v.Get("properties").Entries()) > 0 && v.Get("additionalProperties") == nil {
			v.Set("additionalProperties", jsontree.NewBool(false))
		}
	}
	return root
}

// slipped gives arguments with every value, and then the whole, inside a string.
func slipped(args *jsontree.Value) *jsontree.Value {
	args = args.Clone()
	for i, m := range args.Members {
		if m.Value.Kind != jsontree.String && m.Value.Kind != jsontree.Null {
			args.Members[i].Value = jsontree.NewString(m.Value.String())
		}
	}
	return jsontree.NewString(args.String())
}

// forOracle rewrites what the oracle does not read: Gemini's upper-case types,
// draft 4's flag on a bound, and a lookahead that holds its whole pattern's demand.
func forOracle(v *jsontree.Value) *jsontree.Value {
	if name := v.Get("type"); name.Is(jsontree.String) {
		name.Text = strings.ToLower(name.Text)
	}
	if v.Get("exclusiveMinimum").IsTrue() {
		v.Set("exclusiveMinimum", v.Get("minimum"))
	}
	if rest, ok := strings.CutPrefix(v.Get("pattern").Str(), "(?="); ok && strings.HasSuffix(rest, ").+") {
		v.Get("pattern").Text = strings.TrimSuffix(rest, ").+")
	}
	for _, item := range v.Items {
		forOracle(item)
	}
	for _, m := range v.Members {
		forOracle(m.Value)
	}
	return v
}
