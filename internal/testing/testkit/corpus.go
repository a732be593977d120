package testkit

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// CorpusVariable names the folder of the corpus, which docs/reference/corpus.md describes.
const CorpusVariable = "TOOLBIND_CORPUS"

// Corpus gives a path or glob in the corpus of real catalogs. It skips the test where there is no such file.
func Corpus(tb testing.TB, elem ...string) string {
	tb.Helper()
	named := os.Getenv(CorpusVariable)
	dir := cmp.Or(named, filepath.Join("..", "shared", "corpus"))
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(Root(), dir) // each test runs in its own package's folder
	}
	if _, err := os.Stat(dir); err != nil && named != "" {
		tb.Fatalf("%s names no folder: %v", CorpusVariable, err)
	}
	wanted := filepath.Join(elem...)
	if found, _ := fs.Glob(os.DirFS(dir), filepath.ToSlash(cmp.Or(wanted, "."))); len(found) == 0 {
		tb.Skipf("it needs %s of the corpus; see docs/reference/corpus.md", cmp.Or(wanted, "all"))
	}
	return filepath.Join(dir, wanted)
}
