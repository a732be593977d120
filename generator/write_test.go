package generator_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/generator"
)

// snapshot gives each file's time and content.
func snapshot(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, _ := entry.Info()
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = fmt.Sprint(info.ModTime().UnixNano(), string(text))
		return err
	}))
	return files
}

func TestWritingIsSafe(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	put := func(name, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
		require.NoError(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Unix(1e9, 0)))
	}
	rules := func(diags generator.Diagnostics) (found []string) {
		for _, d := range diags {
			found = append(found, strings.TrimPrefix(d.File, filepath.ToSlash(dir)+"/")+" "+d.Rule)
		}
		return found
	}
	first, _ := project{"kit.json": tools("keep", "", "gone", "")}.generate()
	second, _ := project{"kit.json": tools("keep", "", "new", "")}.generate()
	changes, diags := first.Write(t.Context(), dir)
	require.Empty(t, diags)
	assert.Equal(t, generator.Changes{Written: 5}, changes)

	ours := string(first.Files[2].Data)
	put("kit/keep_tool.go", "\ufeff"+strings.ReplaceAll(ours, "\n", "\r\n"))
	put("kit/mine.go", "package kit\n\n// "+ours)
	put("nested/toolbind.lock", "")
	put("nested/kit/keep_tool.go", ours)
	assert.Empty(t, first.Check(dir))

	put("old/a_tool.go", ours)
	put("kit/new_tool.go", "package kit // mine")
	before := snapshot(t, dir)
	assert.Equal(t, []string{"kit/gone_tool.go left-over", "kit/new_tool.go foreign-file", "kit/toolkit.go stale", "old/a_tool.go left-over", "toolbind.lock stale"}, rules(second.Check(dir)))
	_, diags = second.Write(t.Context(), dir)
	assert.Equal(t, []string{"kit/new_tool.go foreign-file"}, rules(diags))
	assert.Equal(t, before, snapshot(t, dir))

	require.NoError(t, os.Remove(filepath.Join(dir, "kit/new_tool.go")))
	delete(before, "kit/new_tool.go")
	assert.Contains(t, rules(second.Check(dir)), "kit/new_tool.go missing")
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	_, diags = second.Write(interrupted, dir)
	assert.True(t, diags.HasErrors())
	assert.Equal(t, before, snapshot(t, dir))

	changes, diags = second.Write(t.Context(), dir)
	require.Empty(t, diags)
	assert.Equal(t, generator.Changes{Written: 3, Removed: 2}, changes)
	assert.Empty(t, second.Check(dir))
	assert.NoDirExists(t, filepath.Join(dir, "old"))
	after := snapshot(t, dir)
	for _, untouched := range []string{"kit/keep_tool.go", "kit/doc.go", "kit/mine.go", "nested/kit/keep_tool.go"} {
		assert.Equal(t, before[untouched], after[untouched], untouched)
	}
}
