package output

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/parallel"
)

// Run is what a run has to tell.
type Run struct {
	Out, Summary string
	Diagnostics  diag.List
}

// Stamp lets a run with nothing to do end early. It is a file system that notes what is read
// through it, and it keeps, in the user's cache folder, hashes of all that the last good run read and wrote.
// A stamp that is missing or wrong only costs a full run, so its errors are dropped.
type Stamp struct {
	fsys fs.FS
	file string // empty where there is no cache folder

	mu     sync.Mutex
	inputs map[string]string
}

type stampFile struct {
	Run
	Program string
	Inputs  map[string]string
	Outputs string
}

// NewStamp makes the stamp of one command line in the working directory.
func NewStamp(fsys fs.FS, args []string) *Stamp {
	s := &Stamp{fsys: fsys, inputs: map[string]string{}}
	cache, err := os.UserCacheDir()
	if dir, dirErr := os.Getwd(); err == nil && dirErr == nil && program() != "" {
		s.file = filepath.Join(cache, "toolbind", digest(fmt.Appendf(nil, "%q %q", dir, args)))
	}
	return s
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// program tells this build of toolbind from others: by its size, its time, and its start, which holds the build id.
var program = sync.OnceValue(func() string {
	name, err := os.Executable()
	if err != nil {
		return ""
	}
	f, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return ""
	}
	start, _ := io.ReadAll(io.LimitReader(f, 32<<10))
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), digest(start))
})

// Open notes the file as it is before the caller reads it, so that a change in between is seen next time.
func (s *Stamp) Open(name string) (fs.File, error) {
	s.mu.Lock()
	if _, noted := s.inputs[name]; !noted && s.file != "" {
		s.inputs[name] = s.state(name)
	}
	s.mu.Unlock()
	return s.fsys.Open(name)
}

const unknown = "unknown"

// state sums up a file's content, or a folder's entries.
func (s *Stamp) state(name string) string {
	info, err := os.Stat(filepath.FromSlash(name))
	switch {
	case err != nil:
		return "absent"
	case info.IsDir():
		entries, err := fs.ReadDir(s.fsys, name)
		return digest(fmt.Appendf(nil, "%q %v", entries, err))
	case !info.Mode().IsRegular() || info.Size() > limits.CatalogBytes: // a pipe can be read only once
		return unknown
	}
	f, err := s.fsys.Open(name)
	if err != nil {
		return unknown
	}
	defer f.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, f); err != nil {
		return unknown
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// outputs sums up the lock and every Go file that lies where we write. For those in known, it trusts that data.
func (s *Stamp) outputs(dir string, known []File) string {
	states := map[string]string{}
	for i, state := range parallel.Map(known, func(f File) string { return digest(f.Data) }) {
		states[known[i].Path] = state
	}
	note := func(name string, isLink bool) error {
		if isLink {
			return errors.ErrUnsupported // a full run decides what lies behind it
		}
		if states[name] == "" {
			data, err := os.ReadFile(filepath.Join(dir, name))
			states[name] = digest(data)
			return err
		}
		return nil
	}
	if note(LockName, false) != nil || walk(dir, note) != nil {
		return unknown
	}
	var all []byte
	for _, name := range slices.Sorted(maps.Keys(states)) {
		all = append(append(append(all, name...), 0), states[name]...)
	}
	return digest(all)
}

// Unchanged gives the last run, if the program, its inputs and its outputs are all as they were.
func (s *Stamp) Unchanged() (Run, bool) {
	var r stampFile
	data, err := os.ReadFile(s.file)
	if err != nil || json.Unmarshal(data, &r) != nil || r.Program != program() {
		return Run{}, false
	}
	for name, state := range r.Inputs {
		if state == unknown || s.state(name) != state {
			return Run{}, false
		}
	}
	return r.Run, r.Outputs != unknown && r.Outputs == s.outputs(r.Out, nil)
}

// Save records a run after which the output folder holds files.
func (s *Stamp) Save(run Run, files []File) {
	if s.file == "" {
		return
	}
	delete(s.inputs, path.Join(run.Out, LockName)) // it counts as an output
	// A collision is news only to the run that first names it.
	run.Diagnostics = slices.DeleteFunc(slices.Clone(run.Diagnostics), func(d diag.Diagnostic) bool { return d.Rule == "name-collision" })
	data, err := json.Marshal(stampFile{run, program(), s.inputs, s.outputs(run.Out, files)})
	if err == nil && os.MkdirAll(filepath.Dir(s.file), 0o700) == nil {
		_ = os.WriteFile(s.file, data, 0o600)
	}
}
