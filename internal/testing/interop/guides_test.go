package interop

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/testing/testkit"
)

func guide(t *testing.T, name string) string {
	return string(read(t, filepath.Join(testkit.Root(), "docs", "guides", name)))
}

// The server is the installed one, where the page has npx fetch it.
func TestTheProgramOfTheMCPGuide(t *testing.T) {
	page, m := guide(t, "mcp.md"), testkit.NewModule(t)
	server := filepath.Join(referenceServers(t), "node_modules", ".bin", "mcp-server-memory")
	list := regexp.MustCompile("(?s)```json\n(.*?)```").FindStringSubmatch(page)[1]
	const fetched = `"command": "npx", "args": ["-y", "@modelcontextprotocol/server-memory"]`
	require.Contains(t, list, fetched)
	m.Write(".mcp.json", strings.Replace(list, fetched, `"command": "`+server+`", "env": {"MEMORY_FILE_PATH": "${workspaceFolder}/graph.jsonl"}`, 1))

	sh := newShell(t, m.Dir)
	sh.run("init", ".mcp.json")
	sh.run("pull")
	sh.run("generate")
	m.Write("main.go", strings.ReplaceAll(string(read(t, "testdata/guide/main.go")), "example.com/notes", testkit.ModulePath))
	assert.Contains(t, page, "```text\n"+m.Go("run", ".")+"```")
}

func TestTheProgramOfTheSignInGuide(t *testing.T) {
	g, m := startGuarded(t), testkit.NewModule(t)
	m.Write("main.go", string(read(t, filepath.Join(testkit.Root(), "examples", "guides", "signin", "main.go"))))
	m.Go("build", "-o", "signin")

	program := exec.CommandContext(t.Context(), filepath.Join(m.Dir, "signin"))
	program.Env = append(os.Environ(), "SERVER_URL="+g.origin+"/mcp")
	stdout, err := program.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, program.Start())
	printed := bufio.NewReader(stdout)
	first, err := printed.ReadString('\n')
	require.NoError(t, err)
	_, page, found := strings.Cut(strings.TrimSpace(first), "please open ")
	require.True(t, found, first)
	require.NoError(t, browse(t.Context(), "ada", page))
	rest, err := io.ReadAll(printed)
	require.NoError(t, err)
	require.NoError(t, program.Wait())

	shown := strings.Replace(first, page, "https://id.example.com/authorize?client_id=...", 1) + string(rest)
	assert.Contains(t, guide(t, "sign-in.md"), "```text\n"+shown+"```")
	g.counts(1, 0)
}
