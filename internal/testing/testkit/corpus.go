package testkit

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// CorpusVariable names the folder of the corpus, which docs/reference/corpus.md describes.
const CorpusVariable = "TOOLBIND_CORPUS"

// CorpusDir gives the folder in which the corpus is looked for. Only one that is named must exist.
func CorpusDir() (string, error) {
	named := os.Getenv(CorpusVariable)
	dir := cmp.Or(named, filepath.Join("..", "shared", "corpus"))
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(Root(), dir) // each test runs in its own package's folder
	}
	if _, err := os.Stat(dir); err != nil && named != "" {
		return "", fmt.Errorf("%s names no folder: %w", CorpusVariable, err)
	}
	return dir, nil
}

// Corpus gives a path or glob in the corpus of real catalogs. It skips the test where there is no such file.
func Corpus(tb testing.TB, elem ...string) string {
	tb.Helper()
	dir, err := CorpusDir()
	if err != nil {
		tb.Fatal(err)
	}
	wanted := filepath.Join(elem...)
	if found, _ := fs.Glob(os.DirFS(dir), filepath.ToSlash(cmp.Or(wanted, "."))); len(found) == 0 {
		tb.Skipf("it needs %s of the corpus; see docs/reference/corpus.md", cmp.Or(wanted, "all"))
	}
	return filepath.Join(dir, wanted)
}
