package output

import (
	"errors"
	"io/fs"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/gen/ir"
)

// LockName is the lock's name in the output folder.
const LockName = "toolbind.lock"

const lockVersion = 1

// Lock is what one run leaves for the next: every name that was given out, and what guards each tool.
type Lock struct {
	Version  int                       `json:"version"`
	Toolkits map[string]*LockedToolkit `json:"toolkits"`
}

// LockedToolkit is the names of one package. Owners are by slug, and then by a key such as "field input.owner".
type LockedToolkit struct {
	Package string                       `json:"package"`
	Owners  map[string]map[string]string `json:"names"`
	// Branches, by slug, let a union's branches be known again.
	Branches map[string]ir.Branches `json:"branches,omitempty"`
	// Guards are by slug. A lock from before they were recorded has none.
	Guards map[string]*Guards `json:"guards,omitempty"`
}

// Guards is the record of one tool, which package guard writes and compares.
type Guards struct {
	// Hint and Tags are as the catalog claims. Corrected is the config's hint, where that differs.
	Hint      string   `json:"hint"`
	Corrected string   `json:"corrected,omitempty"`
	Tags      []string `json:"tags,omitempty"`
	LeftOut   bool     `json:"left_out,omitzero"`
	Hooks     []string `json:"hooks,omitempty"`
	Bound     []string `json:"bound,omitempty"`
	Hidden    []string `json:"hidden,omitempty"`
	Narrowed  []string `json:"narrowed,omitempty"`
	// Branches counts the declarations of each of those paths that has several, as in the branches of a union.
	Branches map[string]int `json:"branches,omitempty"`
	// Parameters help to know the tool again under another slug.
	Parameters []string `json:"parameters,omitempty"`
	// Lookalikes are the unguarded parameters whose names are like a guarded one's.
	Lookalikes []string `json:"lookalikes,omitempty"`
	// Accepted names the guards that a person agreed to do without.
	Accepted []string `json:"accepted,omitempty"`
}

// Guards gives the records of a toolkit, or nil if the lock lacks it.
func (f *Lock) Guards(toolkit string) map[string]*Guards {
	if locked := f.Toolkits[toolkit]; locked != nil {
		return locked.Guards
	}
	return nil
}

// NewLock makes an empty lock.
func NewLock() *Lock { return &Lock{Version: lockVersion, Toolkits: map[string]*LockedToolkit{}} }

// ReadLock gives an empty lock where there is no file.
func ReadLock(fsys fs.FS, name string, diags *diag.List) *Lock {
	data, err := fs.ReadFile(fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return NewLock()
	}
	f := new(Lock)
	if err == nil {
		data, err = source.Text(data)
	}
	if err == nil {
		err = json.Unmarshal(data, f)
	}
	problem := diag.Diagnostic{Position: diag.Position{File: name, Line: 1, Column: 1}, Severity: diag.Error, Rule: "lock"}
	switch {
	case f.Version > lockVersion:
		problem.Message, problem.Fix = "a newer toolbind wrote the lock file", "upgrade toolbind"
	case err != nil || f.Version != lockVersion:
		problem.Message = "the lock file is damaged: it is not in the form that toolbind writes"
		var syntax diag.List
		if source.Parse(name+".json", data, &syntax) == nil {
			problem.Line, problem.Column = syntax[0].Line, syntax[0].Column
			problem.Message = "the lock file is damaged, perhaps by a merge: " + syntax[0].Message
		}
		problem.Fix = "restore it from version control, or delete it to start its names and guards afresh"
	default:
		return f
	}
	*diags = append(*diags, problem)
	return NewLock()
}

// Bytes gives the file's content: sorted, and one name on each line.
func (f *Lock) Bytes() ([]byte, error) {
	data, err := json.Marshal(f, json.Deterministic(true), jsontext.WithIndent("\t"), jsontext.AllowInvalidUTF8(true))
	return append(data, '\n'), err
}
