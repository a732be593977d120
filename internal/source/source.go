// Package source reads a JSON or YAML file into a tree, and turns offsets into lines and columns.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolbind/toolbind/internal/diag"
	"github.com/toolbind/toolbind/internal/jsontree"
	"github.com/toolbind/toolbind/internal/limits"
)

// File is a parsed file.
type File struct {
	Name string
	Root *jsontree.Value

	lineStarts func() []int32
}

// Position gives the line and byte column of an offset. A nil File has no positions.
func (f *File) Position(offset int32) diag.Position {
	if f == nil {
		return diag.Position{}
	}
	starts := f.lineStarts()
	line, _ := slices.BinarySearch(starts, offset+1)
	return diag.Position{File: f.Name, Line: line, Column: int(offset-starts[line-1]) + 1}
}

// Read reads and parses a file. It gives nil after reporting an error.
func Read(fsys fs.FS, name string, diags *diag.List) *File {
	data, err := readBounded(fsys, name)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		diags.Errorf(diag.Position{File: name}, "unreadable", "cannot read the file: %v", err)
		return nil
	}
	return Parse(name, data, diags)
}

var errTooLarge = fmt.Errorf("it is larger than the catalog size limit of %d MiB", limits.CatalogBytes>>20)

func readBounded(fsys fs.FS, name string) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limits.CatalogBytes {
		return nil, errTooLarge
	}
	buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(f, limits.CatalogBytes+1)); err != nil {
		return nil, err
	}
	if buf.Len() > limits.CatalogBytes { // a pipe has no size
		return nil, errTooLarge
	}
	return buf.Bytes(), nil
}

// Text gives a file's bytes as UTF-8 without a byte order mark.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Parse parses a file's bytes. It gives nil after reporting an error.
func Parse(name string, data []byte, diags *diag.List) *File {
	text, err := Text(data)
	f := &File{Name: name, lineStarts: sync.OnceValue(func() []int32 { return lineStarts(text) })}
	trimmed := bytes.TrimSpace(text)
	switch ext := strings.ToLower(path.Ext(name)); {
	case err != nil:
	case len(trimmed) == 0:
		err = errEmpty
	case bytes.IndexByte(text, 0) >= 0:
		err = errors.New("the file holds NUL bytes; save it as UTF-8, or as UTF-16 with a byte order mark")
	case ext == ".json" || ext != ".yaml" && ext != ".yml" && (trimmed[0] == '{' || trimmed[0] == '['):
		f.Root, err = jsontree.Parse(text)
	default:
		f.Root, err = parseYAML(text, f.lineStarts())
	}
	if err == nil {
		return f
	}
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		diags.Errorf(f.Position(int32(syntax.Offset)), "syntax", "%s", syntax.Reason)
	} else {
		diags.Errorf(f.Position(0), "syntax", "%v", err)
	}
	return nil
}

var errEmpty = errors.New("the file is empty")

func lineStarts(text []byte) []int32 {
	starts, offset := []int32{0}, 0
	for line := range bytes.Lines(text) {
		if offset += len(line); line[len(line)-1] == '\n' {
			starts = append(starts, int32(offset))
		}
	}
	return starts
}
