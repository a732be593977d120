package rules_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/drafts"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/rules"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/core/validator"
	"github.com/toolbind/toolbind/internal/run/codec"
	"github.com/toolbind/toolbind/internal/testing/testkit"
	"github.com/toolbind/toolbind/internal/testing/vendorcheck"
)

func corpusTools(tb testing.TB, folders ...string) []*catalog.Tool {
	var tools []*catalog.Tool
	for _, folder := range folders {
		tools = append(tools, catalog.Read(generator.Disk, testkit.Corpus(tb, folder), new(diag.List))...)
	}
	require.NotEmpty(tb, tools)
	return slices.DeleteFunc(tools, func(t *catalog.Tool) bool { return t.Trigger })
}

func lookup(tb testing.TB, name string) *rules.Rules {
	r, err := rules.Lookup(name)
	require.NoError(tb, err)
	return r
}

// accepted asks the checker. Portable definitions must pass with every vendor.
func accepted(t *testing.T, provider string, d *rules.Definition) {
	t.Helper()
	vendors, wire := []string{strings.TrimSuffix(provider, "-strict")}, d.Wire()
	if provider == rules.Portable {
		vendors, wire = []string{"openai", "anthropic", "bedrock"}, wire.Add("strict", jsontree.NewBool(false))
	}
	for _, vendor := range vendors {
		assert.NoError(t, vendorcheck.Request(vendor, []json.RawMessage{wire.JSON()}), "%s: %.2000s", provider, wire)
	}
}

func restore(d *rules.Definition, args []byte) []byte {
	if restore := d.Restorer(); restore != nil {
		return restore(args)
	}
	return args
}

// assertOwnKeys follows a restored value and fails for a key that the tool's own schema does not declare.
func assertOwnKeys(t *testing.T, own *schema.Node, v *jsontree.Value, path schema.Path, slug string) {
	for _, item := range v.Items {
		assertOwnKeys(t, own, item, path, slug)
	}
	declared := own.Keys(path)
	for _, outer := range own.At(path) {
		for _, holder := range outer.Holders() {
			if declared = append(declared, holder.Required...); holder.Rare != nil || holder.Enum != nil {
				return
			}
		}
	}
	for _, m := range v.Members {
		if m.Key != "key" { // the sampler's entry in a map
			assert.Contains(t, declared, m.Key, "%s at %s", slug, path)
			assertOwnKeys(t, own, m.Value, append(path, m.Key), slug)
		}
	}
}

func TestCorpus(t *testing.T) {
	tools := corpusTools(t, "composio", "mcp", "other")
	lean := make([]*rules.Tool, len(tools))
	for i, tool := range tools {
		lean[i] = rules.NewTool(tool.Slug, tool.Description, tool.Input, false, codec.Checker)
	}
	for _, provider := range rules.Names() {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			r, strict, checked := lookup(t, provider), 0, 0
			for i, tool := range tools {
				d := r.Define(lean[i])
				if accepted(t, provider, d); d.Strict {
					strict++
				}
				checked += mapsBack(t, tool, d)
			}
			assert.Greater(t, checked, len(tools))
			t.Logf("%d tools, %d strict (%.1f%%), %d arguments checked against the tool's own schema", len(tools), strict, 100*float64(strict)/float64(len(tools)), checked)
		})
	}
}

// mapsBack restores arguments that fit the definition. Where no rule moved into the description,
// they must fit the tool's own schema too. It gives the number that were held to that.
func mapsBack(t *testing.T, tool *catalog.Tool, d *rules.Definition) (checked int) {
	sent, err := drafts.Parse(d.Schema.JSON())
	require.NoError(t, err, tool.Slug)
	sentOracle, sentErr := testkit.NewOracle(d.Schema.JSON())
	ownOracle, ownErr := testkit.NewOracle(tool.Input.JSON())
	demoted := slices.ContainsFunc(d.Notes, func(n rules.Note) bool { return n.Kind == rules.Demoted })
	for _, filling := range []testkit.Filling{testkit.AllFields, testkit.Nulls} {
		args := testkit.Sample(sent, filling).JSON()
		restored := restore(d, args)
		v, err := jsontree.Parse(restored)
		require.NoError(t, err)
		assertOwnKeys(t, tool.Input, v, nil, tool.Slug)
		if sentErr == nil && ownErr == nil && !demoted && tool.Input.PossibleTypes() != 0 && sentOracle.Allows(args) {
			assert.True(t, ownOracle.Allows(restored), "%s: %s", tool.Slug, restored)
			checked++
		}
	}
	return checked
}

// Each bound, pattern, enum value and key must still stand in the definition, as a keyword or in words.
func TestNoConstraintIsLost(t *testing.T) {
	t.Parallel()
	for _, tool := range corpusTools(t, "composio", "mcp", "other") {
		wanted, lean := statedIn(tool.Input), rules.NewTool(tool.Slug, "", withoutProse(tool.Input), true, codec.Checker)
		for _, provider := range rules.Names() {
			sent := strings.Join(texts(lookup(t, provider).Define(lean).Wire()), "\n")
			for _, text := range wanted {
				if quoted := jsontree.NewString(text).String(); !strings.Contains(sent, text) && !strings.Contains(sent, quoted) {
					t.Errorf("%s: %s has lost %s", provider, tool.Slug, quoted)
				}
			}
		}
	}
}

func withoutProse(root *schema.Node) *schema.Node {
	root = root.Clone()
	for n := range root.All() {
		n.Title, n.Description, n.Default = "", "", nil
	}
	return root
}

func statedIn(root *schema.Node) (stated []string) {
	for n := range root.All() {
		own := &schema.Node{Enum: slices.DeleteFunc(slices.Clone(n.Enum), func(v *jsontree.Value) bool { return schema.TypeOf(v)&n.OwnTypes() == 0 })}
		types := n.PossibleTypes()
		if types&schema.Number != 0 {
			own.Minimum, own.Maximum, own.ExclusiveMinimum, own.ExclusiveMaximum, own.MultipleOf = n.Minimum, n.Maximum, n.ExclusiveMinimum, n.ExclusiveMaximum, n.MultipleOf
		}
		if types&schema.String != 0 {
			own.MinLength, own.MaxLength, own.Pattern = n.MinLength, n.MaxLength, n.Pattern
		}
		if types&schema.Array != 0 {
			own.MinItems, own.MaxItems = n.MinItems, n.MaxItems
		}
		for _, m := range own.Tree().Members {
			stated = append(stated, texts(m.Value)...)
		}
		if types&schema.Object != 0 {
			stated = append(stated, n.Required...)
		}
	}
	return stated
}

func texts(v *jsontree.Value) []string {
	all := []string{v.Text}
	for _, item := range v.Items {
		all = append(all, texts(item)...)
	}
	for _, m := range v.Members {
		all = append(append(all, m.Key), texts(m.Value)...)
	}
	return all
}

// At run time the rules see the schema as generated code holds it, and must undo what they did at generation.
func TestRunTimeAgreesWithGeneration(t *testing.T) {
	t.Parallel()
	for _, tool := range corpusTools(t, "composio", "mcp", "other") {
		held, err := drafts.Parse(tool.Input.JSON())
		require.NoError(t, err)
		for _, r := range []*rules.Rules{lookup(t, "openai-strict"), lookup(t, "gemini")} {
			generated, later := r.Define(rules.NewTool(tool.Slug, "", tool.Input, false, codec.Checker)), r.Define(rules.NewTool(tool.Slug, "", held, false, codec.Checker))
			require.Equal(t, generated.Strict, later.Strict, tool.Slug)
			if generated.Schema.String() != later.Schema.String() { // they may share other parts through $defs
				sent, err := drafts.Parse(generated.Schema.JSON())
				require.NoError(t, err)
				args := testkit.Sample(sent, testkit.Nulls).JSON()
				assert.Equal(t, string(restore(generated, args)), string(restore(later, args)), tool.Slug)
			}
		}
	}
}

// The suite's schemas use every keyword in every odd way, which no catalog of today does.
func suiteTools(t *testing.T) (tools []*rules.Tool) {
	var files []string
	for _, draft := range []string{"draft2020-12", "draft4", "draft7"} { // a whole clone of the suite has others too
		found, err := filepath.Glob(testkit.Corpus(t, "json-schema-suite", "tests", draft, "*.json"))
		require.NoError(t, err)
		files = append(files, found...)
	}
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		groups, err := jsontree.Parse(text)
		require.NoError(t, err)
		for _, group := range groups.Items {
			n, _ := drafts.Load(group.Get("schema"), validator.Runs)
			holder := &schema.Node{Types: schema.Object, Properties: []schema.Property{{Name: "a", Schema: &schema.Node{Ref: n}}}}
			name := filepath.Base(file) + " " + group.Get("description").Str()
			tools = append(tools, rules.NewTool(name, "", n, false, codec.Checker), rules.NewTool(name, "", holder, true, codec.Checker))
		}
	}
	return tools
}

func TestSchemaSuiteIsAccepted(t *testing.T) {
	t.Parallel()
	for _, tool := range suiteTools(t) {
		for _, provider := range rules.Names() {
			accepted(t, provider, lookup(t, provider).Define(tool))
		}
	}
}

func TestStrictSchemasPassOpenAIsOwnCheck(t *testing.T) {
	t.Parallel()
	tools, strict := suiteTools(t), jsontree.NewArray()
	for _, tool := range corpusTools(t, "composio", "mcp", "other") {
		tools = append(tools, rules.NewTool(tool.Slug, tool.Description, tool.Input, false, codec.Checker))
	}
	for _, tool := range tools {
		if d := lookup(t, "openai-strict").Define(tool); d.Strict {
			strict.Items = append(strict.Items, d.Wire().Get("function"))
		}
	}
	const script = `
		const {toStrictJsonSchema} = require("openai/lib/transform"), {isDeepStrictEqual} = require("util");
		for (const {name, parameters} of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
			try {
				if (!isDeepStrictEqual(toStrictJsonSchema(structuredClone(parameters)), parameters)) console.log(name, "is changed", JSON.stringify(parameters));
			} catch (e) { console.log(name, e.message); }
		}`
	node := exec.CommandContext(t.Context(), "node", "-e", script)
	node.Dir, node.Stdin = testkit.NPM(t, "openai@6.49.0"), bytes.NewReader(strict.JSON())
	out, err := node.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Empty(t, string(out))
	assert.Greater(t, len(strict.Items), len(tools)/2)
}

// Both sides are measured as compact JSON, in the same envelope.
func TestDefinitionsAreLean(t *testing.T) {
	t.Parallel()
	tools := corpusTools(t, "composio")
	own := map[*catalog.Tool]*jsontree.Value{}
	for _, tool := range tools {
		entries := append(tool.File.Root.Items, tool.File.Root.Get("items").Elements()...)
		own[tool] = entries[slices.IndexFunc(entries, func(v *jsontree.Value) bool { return v.Offset == tool.Offset })].First("input_parameters", "inputParameters")
	}
	for _, provider := range rules.Names() {
		for compact, least := range map[bool]float64{false: 10, true: 25} {
			var before, after int
			for _, tool := range tools {
				d := lookup(t, provider).Define(rules.NewTool(tool.Slug, tool.Description, tool.Input, compact, codec.Checker))
				after += len(d.JSON())
				d.Description, d.Schema = tool.Description, own[tool]
				before += len(d.JSON())
			}
			saved := 100 - 100*float64(after)/float64(before)
			t.Logf("%s, compact %t: %.1f%% smaller", provider, compact, saved)
			assert.GreaterOrEqual(t, saved, least, provider)
		}
	}
}

func BenchmarkDefine(b *testing.B) {
	tools := corpusTools(b, "composio/github.json")
	for _, provider := range []string{"openai", "openai-strict", "gemini"} {
		b.Run(provider, func(b *testing.B) {
			r := lookup(b, provider)
			for i := 0; b.Loop(); i++ {
				tool := tools[i%len(tools)]
				r.Define(rules.NewTool(tool.Slug, tool.Description, tool.Input, false, codec.Checker)).JSON()
			}
		})
	}
}
