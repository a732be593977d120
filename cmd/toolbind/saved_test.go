package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/testing/testkit"
)

const (
	shopCatalog = `[{"name": "get", "inputSchema": {"type": "object"}},
		{"name": "put", "description": "Stores a café.", "inputSchema": {"type": "object"}}]`
	shopConfig = `version: 1
out: tools
adapters: {mine: {template: mine.tmpl}}
toolkits:
  shop:
    schema: shop.json
    tools: {put: {output: put.json}}
waivers:
  - {rule: missing-description, tool: get, reason: It has none.}
`
	shopCall = `{"toolkit": "shop", "tool": "get", "arguments": {}, "result": {"json": {"id": 1}}}`
)

func shopRecording(call string) string { return "{\n\"version\": 1,\n\"calls\": [" + call + "]\n}\n" }

func newShop(t *testing.T) workspace {
	w := newWorkspace(t)
	w.write("shop.json", shopCatalog)
	w.write("toolbind.yaml", shopConfig)
	w.write("put.json", "{\"type\": \"object\",\n\"properties\": {\"ok\": {\"type\": \"boolean\"}}}\n")
	w.write("mine.tmpl", "package mine\n\n// Name is the adapter's.\nconst Name = \"{{.Name}}\"\n")
	w.write("recording.json", shopRecording(shopCall))
	w.write("results.jsonl", "{\"id\": 2}\n{\"id\": 3}\n")
	w.expect("learn", 0, "get: 1 result; learned")
	w.expect("generate", 0, "2 tools")
	return w
}

func TestEveryFileMayBeSavedInAnyWay(t *testing.T) {
	w := newShop(t)
	for _, name := range []string{"shop.json", "toolbind.yaml", "put.json", "mine.tmpl", "recording.json", "results.jsonl", "shop.learned.json", "tools/toolbind.lock"} {
		clean := w.read(name)
		for how, saved := range testkit.Savings(clean) {
			t.Run(name+" with "+how, func(t *testing.T) {
				w := workspace{t}
				w.write(name, saved)
				w.expect("check", 0, "up to date")
				w.expect("lint --strict --provider mcp", 0, "2 tools: 1 waived")
				w.expect("learn --check", 0, "1 result checked: no findings")
				w.expect("learn --check --tool get results.jsonl", 0, "2 results checked: no findings")
			})
		}
		w.write(name, clean)
	}
}

func TestAListOfServersMayBeSavedInAnyWay(t *testing.T) {
	lists := testkit.Savings("{\n// Ours.\n\"servers\": {\"a\": {\"command\": \"x\", \"envFile\": \".env\"}}}\n")
	for how, variables := range testkit.Savings("REGION=eu\nZONE=b\n") {
		t.Run(how, func(t *testing.T) {
			w := newWorkspace(t)
			w.write("mcp.json", lists[how])
			w.write(".env", variables)
			w.expect("init mcp.json", 0, "a: set REGION as its envFile does, since toolbind does not load that\na: set ZONE")
		})
	}
}

// A recording that is passed over would let learn --check pass, whatever it holds.
func TestNoRecordingIsPassedOver(t *testing.T) {
	w := newShop(t)
	changed := shopRecording(strings.Replace(shopCall, `"id": 1`, `"id": "a"`, 1))
	for text, want := range map[string]string{
		changed: "result-changed",
		`{"calls": [{"result": {"json": {"id": "a"}}, "tool": "get", "toolkit": "shop"}], "version": 1}`: "result-changed",
		strings.Replace(changed, `"version": 1`, `"version": 1.0`, 1):                                    "result-changed",
		strings.Replace(changed, `"version": 1`, `"version": "1"`, 1):                                    `is of version "1"`,
		"// Recorded by hand.\n" + changed:                                                               "JSON has no comments",
		"<<<<<<< HEAD\n" + changed:                                                                       "resolve the merge conflict",
	} {
		w.write("second.json", text)
		w.expect("learn --check", 1, want)
	}

	require.NoError(t, os.Remove("second.json"))
	w.write("phone.json", `{"version": 1, "calls": [{"user": "ada", "minutes": 3}]}`)
	w.expect("learn --check", 0, "1 result checked: no findings")
}
