package emit

import (
	"bytes"

	"github.com/dave/jennifer/jen"
)

// renderer has jennifer write one piece of code after another, without gofmt, and gathers their imports.
// jennifer skips gofmt only for a whole file, so each piece in turn is the body of the same one.
type renderer struct {
	file *jen.File
	body *jen.Statement
	out  bytes.Buffer
}

var packageNames = map[string]string{executorPath: "executor", supportPath: "support", fullschemaPath: "fullschema", triggerPath: "trigger"}

func newRenderer(pkg string) *renderer {
	f := jen.NewFile(pkg)
	f.NoFormat = true
	f.ImportNames(packageNames)
	return &renderer{file: f, body: f.Null()}
}

// endOfHead is in no package clause or import.
const endOfHead = "\x00"

// render gives the package clause with the imports so far, and the code. Both hold until the next call.
func (r *renderer) render(code jen.Code) (head, text []byte) {
	*r.body = *joined(jen.Id(endOfHead), code)
	r.out.Reset()
	_ = r.file.Render(&r.out) // only gofmt or the writer could fail
	head, text, _ = bytes.Cut(r.out.Bytes(), []byte(endOfHead))
	return bytes.TrimSpace(head), text
}

func (r *renderer) text(code jen.Code) []byte {
	_, text := r.render(code)
	return text
}

func (r *renderer) head() []byte {
	head, _ := r.render(nil)
	return head
}

// addImports imports packages, which jennifer does once it has written a use of one.
func (r *renderer) addImports(paths []string) {
	uses := jen.Null()
	for _, path := range paths {
		uses.Qual(path, "_")
	}
	r.render(uses)
}
