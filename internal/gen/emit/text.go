package emit

import (
	"bytes"
	"fmt"
	gocomment "go/doc/comment"
	"strings"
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

// commentCode is [comment] inside a declaration.
func commentCode(paragraphs ...string) jen.Code {
	text := comment(paragraphs...)
	if text == "" {
		return jen.Null()
	}
	return jen.Comment(strings.TrimSuffix(text, "\n"))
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
	if root.Kind != jsontree.Object {
		return "`" + inRawString(root.String()) + "`"
	}
	var b strings.Builder
	var object func(v *jsontree.Value, separator string)
	object = func(v *jsontree.Value, separator string) {
		b.WriteByte('{')
		for i, m := range v.Members {
			if i > 0 {
				b.WriteByte(',')
			}
			b.WriteString(separator + inRawString(jsontree.NewString(m.Key).String()) + ":")
			if v == root && (m.Key == "properties" || m.Key == "$defs") {
				object(m.Value, "\n\t\t")
			} else {
				b.WriteString(inRawString(m.Value.String()))
			}
		}
		b.WriteByte('}')
	}
	object(root, "")
	return "`" + b.String() + "`"
}

// inRawString writes backquotes and hidden characters as JSON escapes. In compact JSON they occur only inside strings.
func inRawString(text string) string {
	unfit := func(r rune) bool { return r == '`' || diag.IsHidden(r) }
	if !strings.ContainsFunc(text, unfit) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if !unfit(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

var onePerLine = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}
