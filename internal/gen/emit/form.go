package emit

import (
	"bytes"
	"fmt"
	goformat "go/format"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"
)

// form is a declaration that gofmt has laid out, with holes for names and literals.
// Most of a tool's file is the same as every other's but for those, and laying
// it out anew for each tool would take half the time of a run.
type form struct {
	texts   []string // one before each hole, and one after the last
	holes   []int    // which word goes into each
	imports []string
}

// hole stands in code for the word of that number. It is an identifier, and may be part of a longer one.
func hole(number int) string { return "_" + strconv.Itoa(number) + "_" }

// words collects what goes into the holes of a form that is built for one use.
type words []string

// hole gives the code that stands for a word.
func (w *words) hole(word string) *jen.Statement {
	name := hole(len(*w))
	*w = append(*w, word)
	if strings.Contains(word, "\n") {
		name = "`" + name + "\n`" // gofmt aligns nothing across a value of several lines
	}
	return jen.Id(name)
}

var (
	holePattern   = regexp.MustCompile("`_(\\d+)_\n`|_(\\d+)_")
	importPattern = regexp.MustCompile(`"(.+)"`)

	// forms are by their text before layout. That holds nothing of a catalog, so they are few.
	forms sync.Map
)

// fixedForm gives a form that is laid out when it is first used.
func fixedForm(code func() jen.Code) func() *form {
	return sync.OnceValue(func() *form { return formOf(code()) })
}

// formOf lays out code, unless it has seen the same before. Whatever comes from a catalog or a
// config must be a hole. So code that does not parse is a bug whatever the input, and panics.
func formOf(code jen.Code) *form {
	r := newRenderer("p")
	raw := string(r.text(code))
	if known, ok := forms.Load(raw); ok {
		return known.(*form)
	}
	text, err := goformat.Source([]byte(raw))
	if err != nil {
		panic(fmt.Errorf("%w in\n%s", err, raw))
	}
	made := cutAtHoles(string(text))
	for _, match := range importPattern.FindAllSubmatch(r.head(), -1) {
		made.imports = append(made.imports, string(match[1]))
	}
	forms.Store(raw, made)
	return made
}

func cutAtHoles(text string) *form {
	f := &form{texts: holePattern.Split(text, -1)}
	for _, match := range holePattern.FindAllStringSubmatch(text, -1) {
		number, _ := strconv.Atoi(match[1] + match[2]) // one is digits, and the other empty
		f.holes = append(f.holes, number)
	}
	return f
}

func (f *form) write(out *bytes.Buffer, words []string) {
	for i, number := range f.holes {
		out.WriteString(f.texts[i])
		out.WriteString(words[number])
	}
	out.WriteString(f.texts[len(f.holes)])
}
