package emit

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/dave/jennifer/jen"
)

// file is the declarations of one Go file, in order.
type file struct{ declarations []declaration }

// declaration is a comment, and then either code, or a form with its words, or nothing.
type declaration struct {
	comment string
	code    *jen.Statement
	form    *form
	words   []string
}

// add adds code that gofmt is to lay out.
func (f *file) add(comment string, code *jen.Statement) {
	f.declarations = append(f.declarations, declaration{comment: comment, code: code})
}

// fill adds a form, with these words in its holes.
func (f *file) fill(comment string, form *form, words ...string) {
	f.declarations = append(f.declarations, declaration{comment: comment, form: form, words: words})
}

// newJenFile gives a file that jennifer does not lay out.
func newJenFile(pkg string) *jen.File {
	f := jen.NewFile(pkg)
	f.NoFormat = true
	f.ImportNames(map[string]string{executorPath: "executor", supportPath: "support", fullschemaPath: "fullschema", triggerPath: "trigger"})
	return f
}

var bodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// render gives the file's text, as gofmt would leave it.
func (f *file) render(pkg, header string) ([]byte, error) {
	head := newJenFile(pkg) // it gathers the imports of all the declarations
	head.HeaderComment(header)
	if err := f.importForForms(head); err != nil {
		return nil, err
	}
	body := bodies.Get().(*bytes.Buffer)
	defer bodies.Put(body)
	body.Reset()
	for _, d := range f.declarations {
		if err := d.write(body, head); err != nil {
			return nil, err
		}
	}
	var start bytes.Buffer
	if err := head.Render(&start); err != nil {
		return nil, err
	}
	return slices.Concat(groupImports(bytes.TrimSpace(start.Bytes())), []byte("\n"), body.Bytes()), nil
}

// importForForms imports the forms' packages before any other, so that it is
// a package from the config that gets another name if it has one of theirs.
func (f *file) importForForms(head *jen.File) error {
	var paths []string
	for _, d := range f.declarations {
		if d.form != nil {
			paths = append(paths, d.form.imports...)
		}
	}
	slices.Sort(paths)
	// jennifer imports a package once it has rendered a use of it.
	uses := head.Null()
	for _, path := range slices.Compact(paths) {
		uses.Qual(path, "_")
	}
	err := head.Render(io.Discard)
	*uses = nil
	return err
}

func (d declaration) write(out *bytes.Buffer, head *jen.File) error {
	out.WriteByte('\n')
	out.WriteString(d.comment)
	switch {
	case d.form != nil:
		d.form.write(out, d.words)
	case d.code != nil:
		if err := d.code.RenderWithFile(out, head); err != nil {
			return err
		}
	default:
		return nil
	}
	return out.WriteByte('\n')
}

// groupImports indents the block of imports that ends a text, and puts
// the standard library first and apart, as a person would.
func groupImports(text []byte) []byte {
	start, block, ok := bytes.Cut(text, []byte("\nimport (\n"))
	if !ok {
		return text
	}
	var standard, gap, others []byte
	for line := range bytes.Lines(bytes.TrimSuffix(block, []byte(")"))) {
		if first, _, _ := bytes.Cut(line, []byte("/")); bytes.Contains(first, []byte(".")) {
			others = append(append(others, '\t'), line...)
		} else {
			standard = append(append(standard, '\t'), line...)
		}
	}
	if standard != nil && others != nil {
		gap = []byte("\n")
	}
	return slices.Concat(start, []byte("\nimport (\n"), standard, gap, others, []byte(")"))
}
