package results

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/source"
)

// Files gives the JSON files beneath a folder. It leaves out hidden folders, others' code, and folders with a config of their own.
func Files(dir string) ([]string, error) {
	var found []string
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != dir && isForeign(name):
			return fs.SkipDir
		case entry.IsDir(), strings.HasSuffix(name, catalog.LearnedEnding):
		case slices.Contains([]string{".json", ".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(name))):
			found = append(found, name)
		}
		return nil
	})
	return found, err
}

func isForeign(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, config.FileName))
	base := filepath.Base(dir)
	return err == nil || strings.HasPrefix(base, ".") || base == "node_modules" || base == "vendor"
}

// callsStart finds the list of calls at the start of a file, also behind a comment or in another order of keys.
var callsStart = regexp.MustCompile(`^[^{\[]*\{[^"]*(?:"version"\s*:[^,]*,[^"]*)?"calls"\s*:\s*\[[^{\]]*\{[^"]*"(\w+)"`)

// IsRecording judges a file by how it starts, so that a damaged recording is reported and not passed over.
// One that cannot be read is none.
func IsRecording(name string) bool {
	const enough = 1024
	f, err := os.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, enough))
	text, _ := source.Text(start) // it may end inside a character
	match := callsStart.FindSubmatch(text)
	if match == nil {
		return false
	}
	if firstKey := string(match[1]); slices.Contains([]string{"toolkit", "tool", "arguments"}, firstKey) {
		return true
	}
	return holdsRecording(name) // any tool's result may have a list of calls too
}

func holdsRecording(name string) bool {
	var ignored diag.List
	data, _ := source.ReadBytes(source.Disk, name, &ignored)
	_, values := source.SplitValues(name, data, &ignored)
	for v := range values {
		return isRecording(v.Get("version"), v.Get("calls"))
	}
	return false
}
