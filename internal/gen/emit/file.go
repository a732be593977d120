package emit

import (
	"bytes"
	"errors"
	"slices"
	"sync"
	"text/tabwriter"

	"github.com/dave/jennifer/jen"
)

// file is the declarations of one Go file, in order.
type file struct{ declarations []declaration }

// declaration is a comment, and then either code, or a form with its words, or nothing.
type declaration struct {
	comment  string
	code     *jen.Statement
	isSpaced bool
	form     *form
	words    []string
}

// add adds code that gofmt is to lay out.
func (f *file) add(comment string, code *jen.Statement) {
	f.declarations = append(f.declarations, declaration{comment: comment, code: code})
}

// addSpaced adds code that has the spaces which gofmt would give it, so that only its rows need aligning.
// It is for types and constants, which are too many to parse and print again, and too different for forms.
func (f *file) addSpaced(comment string, code *jen.Statement) {
	f.declarations = append(f.declarations, declaration{comment: comment, code: code, isSpaced: true})
}

// fill adds a form, with these words in its holes.
func (f *file) fill(comment string, form *form, words ...string) {
	f.declarations = append(f.declarations, declaration{comment: comment, form: form, words: words})
}

// body is the text after a file's imports. It is used again for other files, with the room that it has grown.
type body struct {
	bytes.Buffer
	aligner tabwriter.Writer
}

var bodies = sync.Pool{New: func() any { return new(body) }}

// render gives the file's text, as gofmt would leave it.
func (f *file) render(pkg, header string) ([]byte, error) {
	r := newRenderer(pkg)
	// The forms' packages come first, so that it is a package from the config that gets another name if it has one of theirs.
	r.addImports(f.importsOfForms())
	b := bodies.Get().(*body)
	defer bodies.Put(b)
	b.Reset()
	for _, d := range f.declarations {
		if err := b.write(d, r); err != nil {
			return nil, err
		}
	}
	return slices.Concat([]byte(header+"\n\n"), groupImports(r.head()), []byte("\n"), b.Bytes()), nil
}

func (f *file) importsOfForms() []string {
	var paths []string
	for _, d := range f.declarations {
		if d.form != nil {
			paths = append(paths, d.form.imports...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (b *body) write(d declaration, r *renderer) (err error) {
	b.WriteByte('\n')
	b.WriteString(d.comment)
	switch {
	case d.form != nil:
		d.form.write(&b.Buffer, d.words)
	case d.isSpaced:
		b.aligner.Init(&b.Buffer, 0, 8, 1, ' ', tabwriter.TabIndent) // as in gofmt
		_, err = b.aligner.Write(r.text(d.code))
		err = errors.Join(err, b.aligner.Flush())
	case d.code != nil:
		err = d.code.RenderWithFile(b, r.file)
	default:
		return nil
	}
	b.WriteByte('\n')
	return err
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
