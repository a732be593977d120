package toolbind

import (
	"fmt"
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
// A block that names its file is compiled by TestPagesDoWhatTheyShow instead.
func TestSnippetsComeFromCompiledCode(t *testing.T) {
	var code strings.Builder
	for _, ext := range []string{".go", ".txtar"} {
		for _, text := range filesEndingIn(t, ext) {
			code.WriteString(squeezed(text))
		}
	}
	block, gap := regexp.MustCompile("(?s)```go\n(.*?)```"), regexp.MustCompile(`(?m)^\s*// \.\.\.$`)
	for name, text := range filesEndingIn(t, ".md") {
		for _, m := range block.FindAllStringSubmatch(text, -1) {
			for _, piece := range gap.Split(m[1], -1) {
				if !strings.Contains(code.String(), squeezed(piece)) {
					t.Errorf("%s: no Go file has this snippet:\n%s", name, piece)
				}
			}
		}
	}
}

var (
	fencedBlock = regexp.MustCompile("(?s)```.*?```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	localLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.+)$`)
	linkTarget  = regexp.MustCompile(`\]\([^)]*\)`)
	punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// anchorsOf gives the anchors that GitHub makes of a page's headings.
func anchorsOf(page string) []string {
	var anchors []string
	seen := map[string]int{}
	for _, m := range heading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		words := punctuation.ReplaceAllString(linkTarget.ReplaceAllString(m[1], ""), "")
		anchor := strings.ReplaceAll(strings.ToLower(words), " ", "-")
		repeats := seen[anchor]
		seen[anchor]++
		if repeats > 0 {
			anchor = fmt.Sprintf("%s-%d", anchor, repeats)
		}
		anchors = append(anchors, anchor)
	}
	return anchors
}

func TestAnchorsAreThoseOfGitHub(t *testing.T) {
	page := "# A tool's hints\n```sh\n# a comment\n```\n## `learn --check`\n## See [this](a.md), too\n### A tool's hints\n"
	assert.Equal(t, []string{"a-tools-hints", "learn---check", "see-this-too", "a-tools-hints-1"}, anchorsOf(page))
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := filesEndingIn(t, ".md")
	for name, text := range pages {
		prose := codeSpan.ReplaceAllString(fencedBlock.ReplaceAllString(text, ""), "")
		for _, m := range localLink.FindAllStringSubmatch(prose, -1) {
			target, anchor := name, m[2]
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(name), m[1])
			}
			_, err := os.Stat(target)
			assert.NoError(t, err, name)
			if err == nil && anchor != "" && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s: %s has no heading with the anchor #%s", name, target, anchor)
			}
		}
	}
}
