package emit

import (
	"bytes"
	"fmt"
	gocomment "go/doc/comment"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/schema"
)

const commentWidth = 96

// comment makes one comment of paragraphs, with the end of its last line. They may be others' text, so every
// line starts with "// " and none can be read as a directive.
func comment(paragraphs ...string) string {
	var b strings.Builder
	size := 0
	for _, paragraph := range paragraphs {
		size += len(paragraph)
	}
	b.Grow(size + size/16 + 8) // with room for the slashes
	gap := false
	for _, paragraph := range paragraphs {
		for line := range strings.Lines(paragraph) {
			width := 0
			for word := range strings.FieldsSeq(line) {
				word = diag.Printable(word)
				length := utf8.RuneCountInString(word)
				if width == 0 || width+length > commentWidth {
					startLine(&b, gap)
					width, gap = 0, false
					if looksLikeDirective(word) {
						word = `\` + word
					}
				}
				b.WriteByte(' ')
				b.WriteString(word)
				width += length + 1
			}
			gap = gap || width == 0
		}
		gap = true
	}
	if b.Len() > 0 {
		b.WriteByte('\n')
	}
	return b.String()
}

// docComment is [comment] for others' text above a declaration. There gofmt
// rewrites what looks like a heading, a link or a quotation mark, and so does this.
func docComment(paragraphs ...string) string {
	var plain, b strings.Builder
	for line := range strings.Lines(comment(paragraphs...)) {
		plain.WriteString(strings.TrimPrefix(line[len("//"):], " "))
	}
	text := new(gocomment.Printer).Comment(new(gocomment.Parser).Parse(plain.String()))
	for line := range bytes.Lines(text) {
		b.WriteString("//")
		if line[0] != '\n' && line[0] != '\t' {
			b.WriteByte(' ')
		}
		b.Write(line)
	}
	return b.String()
}

// commentRows is [comment] among the rows of a declaration.
func commentRows(paragraphs ...string) jen.Code {
	text := strings.TrimSuffix(comment(paragraphs...), "\n")
	if text == "" {
		return jen.Null()
	}
	return jen.Id("\t" + strings.ReplaceAll(text, "\n", "\n\t"))
}

// row is an indented line whose cells are aligned with those of the rows next to it.
func row(cells ...jen.Code) jen.Code {
	return jen.Custom(jen.Options{Open: "\t", Separator: "\t"}, cells...)
}

func startLine(b *strings.Builder, gap bool) {
	if b.Len() > 0 && gap {
		b.WriteString("\n//")
	}
	if b.Len() > 0 {
		b.WriteByte('\n')
	}
	b.WriteString("//")
}

// looksLikeDirective knows the words that tools obey even after a space: gofmt turns +build into go:build.
func looksLikeDirective(word string) bool {
	word = strings.TrimLeft(word, "/")
	return strings.HasPrefix(word, "+build") || strings.HasPrefix(word, "go:") || strings.HasPrefix(word, "nolint")
}

// schemaLiteral gives a schema as a raw string with a line for each property, so that a change makes a small diff.
func schemaLiteral(n *schema.Node) string { return jsonLiteral(n.Tree()) }

func jsonLiteral(root *jsontree.Value) string {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	if root.Kind == jsontree.Object {
		*buffer = appendObject((*buffer)[:0], root, "")
	} else {
		*buffer = root.Append((*buffer)[:0])
	}
	return rawString(*buffer)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// appendObject writes lineStart before each member. It is empty for a schema's root.
func appendObject(out []byte, object *jsontree.Value, lineStart string) []byte {
	start := len(out)
	for _, m := range object.Members {
		out = append(append(out, ','), lineStart...)
		out, _ = jsontree.AppendString(out, m.Key)
		out = append(out, ':')
		if lineStart == "" && (m.Key == "properties" || m.Key == "$defs") {
			out = appendObject(out, m.Value, "\n\t\t")
		} else {
			out = m.Value.Append(out)
		}
	}
	return jsontree.Enclose(out, start, "{}")
}

// rawString quotes JSON, and writes backquotes and hidden characters as its escapes. They occur only
// inside strings, where JSON has escaped the control characters: those that are left are our layout.
func rawString(text []byte) string {
	var b strings.Builder
	b.Grow(len(text) + len("``"))
	b.WriteByte('`')
	written := 0
	for i := 0; i < len(text); {
		if text[i] <= '~' && text[i] != '`' {
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if r == '`' || diag.IsHidden(r) {
			b.Write(text[written:i])
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
			written = i + size
		}
		i += size
	}
	b.Write(text[written:])
	b.WriteByte('`')
	return b.String()
}

var onePerLine = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}
