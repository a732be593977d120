package testkit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// ending notes how a test would have ended, and lets it go on.
type ending struct {
	testing.TB
	how string
}

func (e *ending) Skipf(string, ...any) { e.how += "skipped" }
func (e *ending) Fatal(...any)         { e.how += "failed " }

func TestTheVariableSaysWhereTheCorpusIs(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "mcp"), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "mcp", "time.json"), nil, 0o666))
	for _, c := range []struct{ variable, wanted, path, ending string }{
		{dir, "mcp/time.json", dir + "/mcp/time.json", ""},
		{dir, "mcp/*.json", dir + "/mcp/*.json", ""},
		{dir, "calls", dir + "/calls", "skipped"},
		{"schemas", "github.json", Root() + "/schemas/github.json", ""},
		{dir + "/slip", "mcp", "mcp", "failed skipped"},
	} {
		t.Setenv(CorpusVariable, c.variable)
		e := &ending{TB: t}
		assert.Equal(t, filepath.FromSlash(c.path), Corpus(e, c.wanted))
		assert.Equal(t, c.ending, e.how, "%s in %s", c.wanted, c.variable)
	}
}
