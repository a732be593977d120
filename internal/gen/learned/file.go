package learned

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/source"
)

const (
	version = "1"
	comment = "Output schemas that toolbind learn made from results. Commit this file."
)

// File holds the learned schemas of one catalog file.
type File struct {
	Name   string
	Source *source.File // nil where there is no file yet

	schemas map[string]*jsontree.Value // by slug
}

// Read reads the file that belongs to a catalog. One that does not exist is empty. It gives nil after reporting an error.
func Read(fsys fs.FS, catalogName string, diags *diag.List) *File {
	f := &File{Name: catalog.LearnedName(catalogName), schemas: map[string]*jsontree.Value{}}
	if _, err := fs.Stat(fsys, f.Name); errors.Is(err, fs.ErrNotExist) {
		return f
	}
	f.Source = source.Read(fsys, f.Name, diags)
	if f.Source == nil {
		return nil
	}
	root := f.Source.Root
	stated, tools := root.Get("version"), root.Get("tools")
	switch {
	case !stated.Is(jsontree.Number) || !tools.Is(jsontree.Object):
		diags.Errorf(f.Position(root.Offset), "learned", "this is not a file of learned schemas, which has a version and tools; restore it, or give it another name")
	case stated.Text != version:
		diags.Errorf(f.Position(stated.Offset), "learned", "the file is of version %s, and this toolbind reads version %s; upgrade it", stated.Text, version)
	default:
		for _, m := range tools.Members {
			f.schemas[m.Key] = m.Value
		}
		return f
	}
	return nil
}

// Position gives the place of an offset in the file as it was read.
func (f *File) Position(offset int32) diag.Position { return f.Source.Position(offset) }

// Schema gives a tool's schema, or nil.
func (f *File) Schema(slug string) *jsontree.Value { return f.schemas[slug] }

// SchemaIn gives a tool's schema from the Source of a File.
func SchemaIn(file *source.File, slug string) *jsontree.Value {
	return file.Root.Get("tools").Get(slug)
}

// Set replaces a tool's schema.
func (f *File) Set(slug string, schema *jsontree.Value) { f.schemas[slug] = schema }

// Bytes gives the file's content.
func (f *File) Bytes() []byte {
	tools := jsontree.NewObject()
	for _, slug := range slices.Sorted(maps.Keys(f.schemas)) {
		tools.Add(slug, f.schemas[slug])
	}
	root := jsontree.NewObject().
		Add("$comment", jsontree.NewString(comment)).
		Add("version", jsontree.NewNumber(version)).
		Add("tools", tools)
	return Format(root)
}
