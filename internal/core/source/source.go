// Package source reads a file of JSON, JSON lines, JSON with comments or YAML into a tree, and turns offsets into lines and columns.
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
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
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
	data, ok := ReadBytes(fsys, name, diags)
	if !ok {
		return nil
	}
	return Parse(name, data, diags)
}

// ReadBytes reads a file that is within the size limit, or reports an error.
func ReadBytes(fsys fs.FS, name string, diags *diag.List) (data []byte, ok bool) {
	data, err := readBounded(fsys, name)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		diags.Errorf(diag.Position{File: name}, "unreadable", "cannot read the file: %v", err)
	}
	return data, err == nil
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

// Text gives a file's bytes as UTF-8 without a byte order mark, and with a line feed at the end of each line.
// It may give data itself.
func Text(data []byte) (text []byte, err error) {
	text = data
	if mayHaveMark := len(data) > 0 && data[0] >= utf8.RuneSelf; mayHaveMark {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if !bytes.Contains(text, []byte("\n")) { // old editors, and some event streams, end a line with CR alone
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, err
}

// Parse parses a file's bytes. It gives nil after reporting an error.
func Parse(name string, data []byte, diags *diag.List) *File {
	return parse(name, strings.ToLower(path.Ext(name)), data, diags, parseJSON)
}

// parse finds the form of a file, and gives its JSON to readJSON.
func parse(name, ext string, data []byte, diags *diag.List, readJSON func([]byte) (*jsontree.Value, error)) *File {
	text, err := Text(data)
	f := &File{Name: name, lineStarts: sync.OnceValue(func() []int32 { return lineStarts(text) })}
	trimmed := bytes.TrimSpace(text)
	switch {
	case err != nil:
	case len(trimmed) == 0:
		err = errEmpty
	case bytes.IndexByte(text, 0) >= 0:
		err = errors.New("the file holds NUL bytes; save it as UTF-8, or as UTF-16 with a byte order mark")
	case ext == ".yaml" || ext == ".yml":
		f.Root, err = parseYAML(text, f.lineStarts())
	case ext == ".jsonc":
		f.Root, err = readJSON(withoutComments(text))
	case trimmed[0] == '{' || trimmed[0] == '[':
		f.Root, err = readJSON(text)
	case isSavedReply(text):
		f.Root, err = readJSON(replyBody(text))
	case slices.Contains([]string{".json", ".jsonl", ".ndjson"}, ext):
		f.Root, err = readJSON(text)
	default:
		f.Root, err = parseYAML(text, f.lineStarts())
	}
	if err == nil {
		return f
	}
	offset, reason := 0, err.Error()
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		offset, reason = min(syntax.Offset, len(text)), syntax.Reason
	}
	*diags = append(*diags, diag.Diagnostic{
		Position: f.Position(int32(offset)), Severity: diag.Error, Rule: "syntax", Message: reason, Fix: likelyFix(text, text[offset:]),
	})
	return nil
}

// likelyFix names the usual slips, by the rest of the text from a syntax error on.
func likelyFix(text, rest []byte) string {
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	afterComma, hasComma := bytes.CutPrefix(rest, []byte(","))
	afterComma = bytes.TrimSpace(afterComma)
	switch {
	case bytes.HasPrefix(rest, []byte("```")):
		return "remove the Markdown fence"
	case bytes.HasPrefix(rest, []byte("<<<<<<<")):
		return "resolve the merge conflict"
	case bytes.HasPrefix(rest, []byte("//")), bytes.HasPrefix(rest, []byte("/*")):
		return "JSON has no comments, so remove it or give the file the extension .jsonc"
	case hasComma && len(afterComma) > 0 && (afterComma[0] == '}' || afterComma[0] == ']'):
		return "remove the comma after the last entry"
	case bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")):
		return "indent with spaces, not tabs"
	case bytes.HasPrefix(rest, []byte("NaN")), bytes.HasPrefix(rest, []byte("Infinity")):
		return "JSON has no NaN or Infinity, so leave the entry out"
	case bytes.HasPrefix(rest, []byte("\u00a0")), bytes.Contains(text, []byte(":\u00a0")): // YAML notices a line later
		return "replace each no-break space with a plain one"
	}
	return ""
}

var errEmpty = errors.New("the file is empty")

func lineStarts(text []byte) []int32 {
	starts, offset := make([]int32, 1, bytes.Count(text, []byte("\n"))+1), 0
	for line := range bytes.Lines(text) {
		offset += len(line)
		if line[len(line)-1] == '\n' {
			starts = append(starts, int32(offset))
		}
	}
	return starts
}
