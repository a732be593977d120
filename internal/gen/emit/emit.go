// Package emit writes the Go files of a toolkit whose types and names are settled.
package emit

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/toolbind/toolbind/internal/core/parallel"
	"github.com/toolbind/toolbind/internal/gen/output"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

const (
	executorPath   = "github.com/toolbind/toolbind/executor"
	supportPath    = executorPath + "/support"
	fullschemaPath = executorPath + "/fullschema"

	// format is the form of generated code, which package support says it can run.
	format = 2
)

// Templates runs the template of that name, which is the name of the file that it gives.
type Templates func(name string, data any) ([]byte, error)

// Toolkit gives the files of one package. Each comes after those that it needs: written
// in that order, the package compiles after each file.
func Toolkit(kit *toolkit.Toolkit, providers Providers, render Templates) ([]output.File, error) {
	definitions := parallel.Map(kit.Tools, providers.wrap)
	wrappedOf := make(map[*toolkit.Tool][]wrapped, len(kit.Tools))
	for i, t := range kit.Tools {
		wrappedOf[t] = definitions[i]
	}
	shared, kitHeader := newShared(kit), header(slices.Concat(kit.Tools, kit.Triggers))
	sources := append(shared.sources(), providers.sources(definitions)...)
	headers := map[string]string{} // of the files that come from some tools only
	addFiles := func(tools []*toolkit.Tool, suffix string, write func(*file, *toolkit.Tool)) {
		byFile := map[string][]*toolkit.Tool{}
		for _, t := range tools {
			name := fileName(t.Name) + suffix // the suffix keeps _test and _windows harmless
			byFile[name] = append(byFile[name], t)
		}
		for _, name := range slices.Sorted(maps.Keys(byFile)) {
			headers[name] = header(byFile[name])
			sources = append(sources, source{name, func(f *file) {
				for _, t := range byFile[name] {
					write(f, t)
				}
			}})
		}
	}
	addFiles(kit.Tools, "_tool.go", func(f *file, t *toolkit.Tool) { tool(f, shared, t, wrappedOf[t]) })
	addFiles(kit.Triggers, "_trigger.go", func(f *file, t *toolkit.Tool) { trigger(f, shared, t) })
	sources = append(sources, source{"toolkit.go", func(f *file) { index(f, kit) }})

	files, err := parallel.Try(sources, func(s source) (output.File, error) {
		return s.render(kit.Package, cmp.Or(headers[s.name], kitHeader))
	})
	if err != nil {
		return nil, err
	}
	doc, err := render("doc.go", map[string]any{
		"Header": kitHeader, "Package": kit.Package, "Count": len(kit.Tools), "Hooks": kit.HasHooks, "Format": format,
	})
	return append(files, output.File{Path: path.Join(kit.Package, "doc.go"), Data: doc}), err
}

// source is a Go file that is yet to be rendered.
type source struct {
	name string
	fill func(*file)
}

func (s source) render(pkg, header string) (output.File, error) {
	var f file
	s.fill(&f)
	text, err := f.render(pkg, header)
	if err != nil {
		return output.File{}, fmt.Errorf("%s does not parse, which is a bug in toolbind: %w", s.name, err)
	}
	return output.File{Path: path.Join(pkg, s.name), Data: text}, nil
}

// fileName gives a Go name in snake case. Names that give the same file share it.
func fileName(name string) string {
	const longest = 120
	var b strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if b.Len() > longest {
			break
		}
		endsAcronym := i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]) && (runes[i+1] != 's' || i+2 < len(runes) && unicode.IsLower(runes[i+2]))
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || endsAcronym) {
			b.WriteByte('_')
		}
		if r > unicode.MaxASCII { // file systems disagree on what else is the same name
			fmt.Fprintf(&b, "u%x", r)
		} else {
			b.WriteRune(unicode.ToLower(r))
		}
	}
	return b.String()
}
