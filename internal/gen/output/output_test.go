package output_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/gen/output"
)

// files gives a lock and Go files that all hold the text.
func files(text string, names ...string) []output.File {
	all := []output.File{{Path: output.LockName, Data: []byte(text)}}
	for _, name := range names {
		all = append(all, output.File{Path: name, Data: []byte("// " + output.Header + "\n// " + text)})
	}
	return all
}

func compare(t *testing.T, dir string, all []output.File) *output.Plan {
	t.Helper()
	plan, err := output.Compare(dir, all)
	require.NoError(t, err)
	return plan
}

func written(t *testing.T, all []output.File) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "out")
	require.NoError(t, compare(t, dir, all).Apply(t.Context()))
	return dir
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(text)
		return err
	}))
	return found
}

func TestApplyLeavesExactlyTheFiles(t *testing.T) {
	dir := written(t, files("old", "a/kept.go", "a/gone.go", "provider/p/gone.go"))
	abandoned := filepath.Join(dir, ".toolbind-stage-1")
	require.NoError(t, os.Mkdir(abandoned, 0o777))
	require.NoError(t, os.Chtimes(abandoned, time.Time{}, time.Unix(1e9, 0)))

	next := files("new", "a/kept.go", "b/new.go")
	require.NoError(t, compare(t, dir, next).Apply(t.Context()))
	assert.Equal(t, contents(t, written(t, next)), contents(t, dir))
	assert.NoDirExists(t, filepath.Join(dir, "provider"))
	assert.NoDirExists(t, abandoned)

	_, err := output.Compare(dir, files("x", "../outside.go"))
	assert.ErrorContains(t, err, "leaves the output folder")
}

func TestAFailedMoveUndoesThoseBeforeIt(t *testing.T) {
	old, next := files("old", "a/x.go", "a/gone.go", "z/x.go", "z/gone.go"), files("new", "a/x.go", "a/new.go", "b/new.go", "z/x.go", "z/new.go")
	for name, spoil := range map[string]func(t *testing.T, dir string) error{
		"a folder in the way":    func(_ *testing.T, dir string) error { return os.MkdirAll(filepath.Join(dir, "z/new.go/in"), 0o777) },
		"the last removal fails": func(_ *testing.T, dir string) error { return os.Remove(filepath.Join(dir, "z/gone.go")) },
		"a read-only package folder": func(t *testing.T, dir string) error {
			if os.Getuid() <= 0 {
				t.Skip("permissions do not bind this user")
			}
			t.Cleanup(func() { assert.NoError(t, os.Chmod(filepath.Join(dir, "z"), 0o777)) })
			return os.Chmod(filepath.Join(dir, "z"), 0o555)
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := written(t, old)
			plan := compare(t, dir, next)
			require.NoError(t, spoil(t, dir))
			before := contents(t, dir)
			require.Error(t, plan.Apply(t.Context()))
			assert.Equal(t, before, contents(t, dir))
			assert.NoDirExists(t, filepath.Join(dir, "b"))
		})
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	old := files("old", "a/x.go", "a/gone.go", "provider/p/x.go")
	for _, folder := range []string{"a", "provider", "provider/p"} {
		for _, next := range [][]output.File{old, files("new", "a/x.go", "provider/p/x.go"), files("new")} {
			dir, elsewhere := written(t, old), filepath.Join(t.TempDir(), "moved")
			require.NoError(t, os.Rename(filepath.Join(dir, folder), elsewhere))
			require.NoError(t, os.Symlink(elsewhere, filepath.Join(dir, folder)))
			before := contents(t, elsewhere)

			plan := compare(t, dir, next)
			assert.Equal(t, []string{folder}, plan.Links)
			require.Error(t, plan.Apply(t.Context()))
			assert.Equal(t, before, contents(t, elsewhere))
		}
	}
}

func TestOtherLinks(t *testing.T) {
	all := files("old", "a/x.go")
	dir, linked := written(t, all), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(dir, linked))
	require.NoError(t, os.Symlink(t.TempDir(), filepath.Join(dir, "mine")))
	require.NoError(t, os.Symlink("x.go", filepath.Join(dir, "a/copy.go")))
	require.NoError(t, os.Symlink("nothing", filepath.Join(dir, "a/dangling.go")))

	plan := compare(t, linked, all)
	assert.Empty(t, plan.Links, "the output folder may be a link, and so may a folder of the user's")
	assert.Equal(t, []string{"a/copy.go"}, plan.LeftOver, "the compiler follows a link to a file")
}

func TestTheStampSeesEveryChange(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	all := files("old", "a/x.go")
	put := func(name string) func() error {
		return func() error { return os.WriteFile(name, []byte("other"), 0o666) }
	}
	for name, change := range map[string]func() error{
		"an input": put("in/a.json"), "an input folder": put("in/b.json"), "an absent input": put("absent"),
		"an output": put("out/a/x.go"), "the lock": put("out/" + output.LockName), "a new file": put("out/a/y.go"),
		"a link": func() error { return os.Symlink("a", "out/b") },
	} {
		t.Chdir(filepath.Dir(written(t, all)))
		require.NoError(t, os.Mkdir("in", 0o777))
		require.NoError(t, os.WriteFile("in/a.json", nil, 0o666))
		stamp := output.NewStamp(source.Disk, nil)
		for _, input := range []string{"in", "in/a.json", "absent"} {
			_, _ = fs.Stat(stamp, input)
		}
		stamp.Save(output.Run{Out: "out", Summary: "done"}, all)
		run, unchanged := output.NewStamp(source.Disk, nil).Unchanged()
		require.True(t, unchanged)
		assert.Equal(t, "done", run.Summary)

		require.NoError(t, change())
		_, unchanged = output.NewStamp(source.Disk, nil).Unchanged()
		assert.False(t, unchanged, name)
	}
}

func TestReadLock(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff{\"version\": 1,\r\n\"toolkits\": {\"a\": null}}": "[]",
		"{\n<<<<<<< HEAD":  "lock:2:1: error: the lock file is damaged",
		"":                 "the lock file is damaged, perhaps by a merge: the file is empty",
		`{"version": "1"}`: "not in the form that toolbind writes",
		`{"version": 2}`:   "a newer toolbind",
	} {
		var diags diag.List
		lock := output.ReadLock(fstest.MapFS{"lock": {Data: []byte(text)}}, "lock", &diags)
		assert.Contains(t, fmt.Sprint(diags), want)
		assert.Empty(t, lock.Guards("a"))
	}
}
