package interop

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/testing/composiotest"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// score is what testdata/decode prints for a tool.
type score struct {
	Results, Fit, Scalars, Typed int
	Faults                       []string
}

// learnAndDecode learns each tool's output from one set of results, and decodes another through generated, compiled code.
func learnAndDecode(t *testing.T, taught, held map[string][]json.RawMessage) (total score) {
	m := testkit.NewModule(t)
	sh := newShell(t, m.Dir)
	var tools []map[string]any
	for _, name := range slices.Sorted(maps.Keys(taught)) {
		tools = append(tools, map[string]any{"name": name, "inputSchema": map[string]any{"type": "object"}})
	}
	catalog, err := json.Marshal(tools)
	require.NoError(t, err)
	m.Write("kit.json", string(catalog))
	m.Write("toolbind.yaml", "{version: 1, out: tools, catalogs: [kit.json]}")
	m.Write("main.go", string(read(t, filepath.Join("testdata", "decode", "main.go"))))
	for folder, results := range map[string]map[string][]json.RawMessage{"taught": taught, "held": held} {
		for name := range results {
			for i, result := range results[name] {
				m.Write(fmt.Sprintf("%s/%s/%d.json", folder, name, i), string(result))
			}
		}
	}
	// The first result is generated from alone, so that the names of the others' types must fit in with a lock.
	for _, place := range []string{"0.json", ""} {
		for name := range taught {
			sh.run("learn", "--tool", name, filepath.Join("taught", name, place))
		}
		sh.run("generate")
	}
	sh.run("check")
	var scores map[string]score
	require.NoError(t, json.Unmarshal([]byte(m.Go("run", ".")), &scores))
	for name, s := range scores {
		total.Results += s.Results
		total.Fit += s.Fit
		total.Scalars += s.Scalars
		total.Typed += s.Typed
		for _, fault := range s.Faults {
			total.Faults = append(total.Faults, name+": "+fault)
		}
	}
	t.Logf("%d of %d results fit, and %d of %d scalars are typed (%.2f%%)\n%q",
		total.Fit, total.Results, total.Typed, total.Scalars, 100*float64(total.Typed)/float64(total.Scalars), total.Faults)
	return total
}

func TestLearningFromHalfOfGitHubsWebhooksTypesTheOtherHalf(t *testing.T) {
	taught, held := map[string][]json.RawMessage{}, map[string][]json.RawMessage{}
	for _, event := range testkit.Webhooks(t) {
		if len(event.Examples) < 4 {
			continue
		}
		for i, payload := range event.Examples {
			half := []map[string][]json.RawMessage{taught, held}[i%2]
			half[event.Name] = append(half[event.Name], payload)
		}
	}
	require.Len(t, taught, 38)

	total := learnAndDecode(t, taught, held)
	require.Equal(t, 129, total.Results)
	assert.GreaterOrEqual(t, float64(total.Fit), 0.99*float64(total.Results))
	assert.GreaterOrEqual(t, float64(total.Typed), 0.96*float64(total.Scalars))
}

func TestEveryResultFitsTheGoThatWasLearnedFromIt(t *testing.T) {
	results := map[string][]json.RawMessage{}
	for seed := range uint64(40) {
		name := fmt.Sprint("tool", seed)
		for _, result := range testkit.Results(rand.New(rand.NewPCG(seed, 1))) {
			results[name] = append(results[name], result.JSON())
		}
	}
	total := learnAndDecode(t, results, results)
	assert.Greater(t, total.Results, len(results))
	assert.Empty(t, total.Faults)
}

func TestCallRunsAComposioToolAndLearnsItsData(t *testing.T) {
	sh := newShell(t, t.TempDir())
	server := sh.standIn()
	server.Serve("mail", []byte(`[{"slug": "MAIL_FETCH", "name": "Fetch", "toolkit": {"slug": "mail"}, "tags": ["readOnlyHint"],
		"input_parameters": {"type": "object", "properties": {"limit": {"type": "integer"}}},
		"output_parameters": {"type": "object", "properties": {"data": {"type": "object"}, "successful": {"type": "boolean"}}}}]`))
	sh.write("toolbind.yaml", "{version: 1, out: tools, toolkits: {inbox: {schema: mail.json, source: {composio: mail}}}}")
	sh.run("pull")
	server.Take()

	assert.Contains(t, sh.run("call", "MAIL_FETCH", "limit=2", "--user", "alice", "--learn"), `{"limit":2}`)
	requests := server.Take()
	require.Len(t, requests, 1)
	assert.JSONEq(t, `{"arguments": {"limit": 2}, "user_id": "alice", "version": "`+composiotest.Version+`"}`, requests[0].Body)

	sh.write("saved.jsonl", `{"data": {"subject": "Hi"}, "successful": true}`+"\n"+`{"data": {"reason": "no"}, "successful": false}`)
	assert.Contains(t, sh.run("learn", "--tool", "MAIL_FETCH", "saved.jsonl"), "1 result; widened")
	assert.Contains(t, sh.run("show", "MAIL_FETCH"), "Result, as learned:\n  limit: number\n  subject: string\n")
}
