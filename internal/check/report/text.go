package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/toolbind/toolbind/internal/core/diag"
)

// The parameters of the terminal's "select graphic rendition".
const (
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

var colours = map[diag.Severity]string{diag.Error: red, diag.Warning: yellow, diag.Note: cyan}

// Text prints the findings that are not waived, in colour if w is a terminal.
func Text(w io.Writer, findings []Finding) error {
	file, ok := w.(*os.File)
	return text(w, findings, ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

func text(w io.Writer, findings []Finding, coloured bool) error {
	paint := func(colour, s string) string {
		if !coloured {
			return s
		}
		return "\x1b[" + colour + "m" + s + "\x1b[0m"
	}
	out := bufio.NewWriter(w)
	for _, f := range findings {
		if f.Waived != "" {
			continue
		}
		if f.File != "" {
			fmt.Fprint(out, Inert(f.Position.String())+": ")
		}
		fmt.Fprint(out, paint(colours[f.Severity], f.label())+": "+Inert(f.body()+" ["+f.Rule+"]")+"\n")
		if before, after := f.excerpts(); f.Old != f.New {
			fmt.Fprint(out, "    "+paint(red, "- "+Inert(before))+"\n    "+paint(green, "+ "+Inert(after))+"\n")
		}
		for _, use := range f.Uses {
			fmt.Fprint(out, "    "+Inert(use.String()+": "+use.What)+"\n")
		}
	}
	return out.Flush()
}

// Inert makes others' text safe to print: a terminal obeys control characters,
// and GitHub's runner obeys a line that starts with "::" or holds "##[".
func Inert(text string) string {
	text = strings.ReplaceAll(diag.Printable(text), "##[", `##\[`)
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		return `\` + text
	}
	return text
}

func (f Finding) label() string {
	return cmp.Or(strings.ReplaceAll(string(f.Impact), "-", " "), string(f.Severity))
}

// body is the message with what it is about and its fix.
func (f Finding) body() string {
	var b strings.Builder
	for _, subject := range []string{f.Tool, strings.Join(f.Providers, ", "), f.Path} {
		if subject != "" {
			b.WriteString(subject + ": ")
		}
	}
	return b.String() + f.Advice()
}

// excerpts gives Old and New without most of the words that they share at either end. What differs is never cut.
func (f Finding) excerpts() (before, after string) {
	const context = 8
	a, b := strings.SplitAfter(f.Old, " "), strings.SplitAfter(f.New, " ")
	head, tail, shortest := 0, 0, min(len(a), len(b))
	for head < shortest && a[head] == b[head] {
		head++
	}
	for head+tail < shortest && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	excerpt := func(words []string) string {
		text := strings.Join(words[max(head-context, 0):len(words)-max(tail-context, 0)], "")
		if head > context {
			text = "… " + text
		}
		if tail > context {
			text += "…"
		}
		return text
	}
	return excerpt(a), excerpt(b)
}
