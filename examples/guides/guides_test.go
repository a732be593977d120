// Package guides has, in its folders, the programs with which the pages in docs/guides begin.
package guides

import (
	"go/doc"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// testedOutputs gives the "Output:" of every example in the folders.
func testedOutputs(t *testing.T, folders ...string) []string {
	var outputs []string
	collect := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		for _, example := range doc.Examples(file) {
			outputs = append(outputs, strings.TrimSpace(example.Output))
		}
		return nil
	}
	for _, folder := range folders {
		require.NoError(t, filepath.WalkDir(folder, collect))
	}
	return outputs
}

// The programs of mcp.md, sign-in.md and temporal.md need a server, so their own tests compare their output with the page.
func TestWhatAPageSaysIsPrintedIsAnExamplesOutput(t *testing.T) {
	outputs := testedOutputs(t, ".", "../providers", "../../executor")
	printed := regexp.MustCompile("(?s)prints:\n\n```text\n(.*?)\n```")
	for _, name := range strings.Fields("agent approvals calls composio custom-providers go-tools hooks providers redaction search") {
		page, err := os.ReadFile("../../docs/guides/" + name + ".md")
		require.NoError(t, err)
		blocks := printed.FindAllStringSubmatch(string(page), -1)
		assert.NotEmpty(t, blocks, name)
		for _, block := range blocks {
			assert.True(t, slices.Contains(outputs, block[1]), "%s.md: no example prints:\n%s", name, block[1])
		}
	}
}
