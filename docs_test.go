package toolbind

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func filesEndingIn(t *testing.T, ext string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(name) != ext {
			return err
		}
		text, err := os.ReadFile(name)
		files[name] = string(text)
		return err
	}))
	return files
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// A Go block in the docs is a piece of a file that is compiled, or of a script test. A line "// ..." marks a gap.
func TestSnippetsComeFromCompiledCode(t *testing.T) {
	var code strings.Builder
	for _, ext := range []string{".go", ".txtar"} {
		for _, text := range filesEndingIn(t, ext) {
			code.WriteString(squeezed(text))
		}
	}
	block, gap := regexp.MustCompile("(?s)```go\n(.*?)```"), regexp.MustCompile(`(?m)^\s*// \.\.\.$`)
	for name, text := range filesEndingIn(t, ".md") {
		if filepath.Base(name) == "getting-started.md" {
			continue // TestGettingStarted compiles it
		}
		for _, m := range block.FindAllStringSubmatch(text, -1) {
			for _, piece := range gap.Split(m[1], -1) {
				if !strings.Contains(code.String(), squeezed(piece)) {
					t.Errorf("%s: no Go file has this snippet:\n%s", name, piece)
				}
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, code := regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`), regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	for name, text := range filesEndingIn(t, ".md") {
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(name), m[1]))
			assert.NoError(t, err, name)
		}
	}
}
