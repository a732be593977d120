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
	"strings"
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

const digestBytes = 16

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:digestBytes])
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
	return content(s.fsys.Open(name))
}

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// content sums up a file that has just been opened, as [digest] would, and closes it.
func content(f fs.File, openErr error) string {
	if openErr != nil {
		return unknown
	}
	defer f.Close()
	buffer := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	hash := sha256.New()
	plain := struct{ io.Reader }{f} // the file's own WriteTo would make a new buffer
	if _, err := io.CopyBuffer(hash, plain, buffer[:]); err != nil {
		return unknown
	}
	return hex.EncodeToString(hash.Sum(nil)[:digestBytes])
}

// outputs sums up the lock and every Go file that lies where we write. For those in known, it trusts that data.
func (s *Stamp) outputs(dir string, known []File) string {
	files := map[string][]byte{LockName: nil}
	err := walk(dir, func(name string, isLink bool) error {
		if isLink {
			return errors.ErrUnsupported // a full run decides what lies behind it
		}
		files[name] = nil
		return nil
	})
	if err != nil {
		return unknown
	}
	for _, f := range known {
		files[f.Path] = f.Data
	}
	names := slices.Sorted(maps.Keys(files))
	states := parallel.Map(names, func(name string) string {
		if data := files[name]; data != nil {
			return digest(data)
		}
		return content(os.Open(filepath.Join(dir, name)))
	})
	if slices.Contains(states, unknown) {
		return unknown
	}
	return digest([]byte(strings.Join(slices.Concat(names, states), "\x00")))
}

// Unchanged gives the last run, if the program, its inputs and its outputs are all as they were.
func (s *Stamp) Unchanged() (Run, bool) {
	var r stampFile
	data, err := os.ReadFile(s.file)
	if err != nil || json.Unmarshal(data, &r) != nil || r.Program != program() {
		return Run{}, false
	}
	outputs := make(chan string, 1)
	go func() { outputs <- s.outputs(r.Out, nil) }()
	isSame := r.Outputs != unknown
	for name, state := range r.Inputs {
		isSame = isSame && state != unknown && s.state(name) == state
	}
	return r.Run, <-outputs == r.Outputs && isSame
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
