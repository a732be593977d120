package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// workspace is an empty working directory with a cache folder of its own.
type workspace struct{ *testing.T }

func newWorkspace(t *testing.T) workspace {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Chdir(t.TempDir())
	return workspace{t}
}

// expect runs the command, and asserts its exit code and a part of what it prints.
func (w workspace) expect(args string, code int, text string) {
	w.Helper()
	var out strings.Builder
	assert.Equal(w, code, run(w.Context(), strings.Fields(args), &out, &out), "toolbind %s\n%s", args, &out)
	assert.Contains(w, out.String(), text, "toolbind %s", args)
}

func (w workspace) write(name, text string) {
	require.NoError(w, os.WriteFile(name, []byte(text), 0o666))
}

func (w workspace) read(name string) string {
	text, err := os.ReadFile(name)
	require.NoError(w, err)
	return string(text)
}

func TestUsage(t *testing.T) {
	w := newWorkspace(t)
	w.expect("--help", 0, "generate")
	w.expect("generate --help", 0, "--out DIR FILE...")
	w.expect("", 2, "Usage:")
	w.expect("generat", 2, "Did you mean")
	w.expect("generate --ot x", 2, "unknown flag")
	w.expect("generate a.json", 2, "need --out")
	w.expect("check --out x", 2, "at least one catalog")
	w.expect("generate --out x --config y a.json", 2, "[config out]")
	w.expect("generate", 1, "run toolbind init")
	w.expect("generate --out x absent.json", 1, "absent.json: error: cannot read the file")
}

func TestAConfigNearbyIsNamed(t *testing.T) {
	w := newWorkspace(t)
	w.write("toolbind.yml", "")
	w.expect("generate", 1, "there is no toolbind.yaml here; to use toolbind.yml, add --config toolbind.yml")
	w.write("toolbind.yaml", "")
	require.NoError(t, os.MkdirAll("a/b", 0o777))
	t.Chdir("a/b")
	for command, code := range map[string]int{"generate": 1, "check": 1, "pull": 1, "show x": 1, "call x": 1, "search x": 1, "lint": 2, "learn": 2} {
		w.expect(command, code, "add --config "+filepath.FromSlash("../../toolbind.yaml"))
	}
}

// The second run of each pair may end early by its stamp, and must say the same.
func TestGenerateAndCheck(t *testing.T) {
	w := newWorkspace(t)
	w.expect("init", 0, "wrote toolbind.yaml")
	w.expect("init", 1, "toolbind.yaml already exists")
	w.expect("check", 1, "greet_tool.go:1:1: error: the generated file is missing")
	w.expect("generate", 0, "internal/tools: 1 tool in 1 toolkit; 4 files written")
	w.expect("generate", 0, "0 files written")
	w.expect("check", 0, "up to date")

	const file = "internal/tools/example/greet_tool.go"
	good := w.read(file)
	info, err := os.Stat(file)
	require.NoError(t, err)
	w.write(file, strings.Replace(good, "Name string", "Nome string", 1))
	require.NoError(t, os.Chtimes(file, info.ModTime(), info.ModTime()))
	w.expect("check", 1, "stale")
	w.expect("generate", 0, "1 file written")
	w.write("internal/tools/example/old_tool.go", good)
	w.expect("check", 1, "left over")
	w.expect("generate", 0, "1 removed")
	require.NoError(t, os.Remove(file))
	w.expect("generate", 0, "1 file written")

	catalog := w.read("schemas/example.json")
	for text, want := range map[string]string{catalog[:90]: "ends before it is complete", "": "the file is empty", `{"a":1}`: "not a catalog"} {
		w.write("schemas/example.json", text)
		w.expect("generate", 1, want)
		assert.Equal(t, good, w.read(file))
	}
	w.write("schemas/example.json", strings.Replace(catalog, `"string"`, `"str"`, 1))
	for range 2 {
		w.expect("generate", 0, `schemas/example.json:9:28: warning: greet: the type "str" is read as string`)
	}
	w.write("toolbind.yaml", w.read("toolbind.yaml")+"    package: hello\n")
	w.expect("generate", 0, "4 files written, 3 removed")

	w.expect("generate --out all schemas", 0, "1 tool in 1 toolkit")
	w.write("schemas/more.yaml", "name: more\nparameters: {}\n")
	w.expect("generate --out all schemas", 0, "2 tools in 2 toolkits")
}
