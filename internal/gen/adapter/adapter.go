// Package adapter turns the providers of a config into the glue for their SDKs, once for each output folder.
package adapter

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/rules"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/core/suggest"
	"github.com/toolbind/toolbind/internal/gen/output"
)

// builtIn gives the rules of each adapter that toolbind has.
var builtIn = map[string]string{
	"openai": "openai", "openai-strict": "openai-strict", "anthropic": "anthropic", "anthropic-strict": "anthropic-strict",
	"gemini": "gemini", "bedrock": "bedrock", "mcp": "mcp", "eino": rules.Portable, "fantasy": rules.Portable,
	"temporal": noRules,
}

// noRules is for an adapter that sends no definitions.
const noRules = "none"

// Data is what a template gets.
type Data struct {
	Name    string // in the config, and of the folder
	Package string // never the name of the SDK's own package
	Rules   string // a Go expression of the type provider.Rules
}

var customName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// Render gives the adapters' files, and the rules whose definitions they ask for.
// The user's own templates are read from fsys, and ours from provider/NAME in templates.
func Render(cfg *config.Config, fsys, templates fs.FS, diags *diag.List) ([]output.File, []*rules.Rules) {
	r := renderer{cfg: cfg, diags: diags}
	known := slices.Sorted(maps.Keys(builtIn))
	for i, name := range cfg.Providers {
		switch _, custom := cfg.Adapters[name]; {
		case custom || slices.Contains(cfg.Providers[:i], name):
		case builtIn[name] == "":
			diags.Errorf(cfg.Position("providers", strconv.Itoa(i)), "config", "the provider %q is none of %s, and is not under adapters%s",
				name, strings.Join(known, ", "), suggest.Hint(name, known))
		default:
			r.builtIn(name, templates)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Adapters)) {
		r.custom(name, fsys)
	}
	slices.SortFunc(r.rules, func(a, b *rules.Rules) int { // so that the config's order changes no file
		return slices.Index(rules.Names(), a.Name) - slices.Index(rules.Names(), b.Name)
	})
	return r.files, slices.Compact(r.rules)
}

type renderer struct {
	cfg   *config.Config
	diags *diag.List
	files []output.File
	rules []*rules.Rules
}

func (r *renderer) builtIn(name string, templates fs.FS) {
	sdk := strings.TrimSuffix(name, "-strict")
	folder, _ := fs.Sub(templates, "provider/"+sdk) // the path is valid
	names, _ := fs.Glob(folder, "*.go.tmpl")        // and so is the pattern
	data := Data{Name: name, Package: sdk + "tools"}
	if builtIn[name] != noRules {
		data = r.data(name, sdk, builtIn[name])
	}
	for _, file := range names {
		r.render(folder, file, strings.TrimSuffix(file, ".tmpl"), data)
	}
}

func (r *renderer) custom(name string, fsys fs.FS) {
	if !customName.MatchString(name) {
		r.diags.Errorf(r.cfg.Position("adapters", name), "config", "%q cannot name an adapter; start with a small letter, and use only those, digits, - and _", name)
		return
	}
	a := r.cfg.Adapters[name]
	r.render(fsys, a.Template, "adapter.go", r.data(name, strings.ReplaceAll(name, "-", ""), cmp.Or(a.Rules, rules.Portable)))
}

func (r *renderer) data(name, stem, rulesName string) Data {
	switch found, err := rules.Lookup(rulesName); {
	case err != nil:
		r.diags.Errorf(r.cfg.Position("adapters", name, "rules"), "config", "%v", err)
	case found.Budget() != rules.Budget{}: // any tool may have to give way
		r.rules = append(r.rules, found, found.Fallback)
	default:
		r.rules = append(r.rules, found)
	}
	fields := "Name: " + strconv.Quote(rulesName)
	if r.cfg.Compact {
		fields += ", Compact: true"
	}
	if r.cfg.NameLimit != 0 {
		fields += fmt.Sprint(", NameLimit: ", r.cfg.NameLimit)
	}
	if r.cfg.ToolLimit != 0 {
		fields += fmt.Sprint(", ToolLimit: ", r.cfg.ToolLimit)
	}
	return Data{name, stem + "tools", "provider.Rules{" + fields + "}"}
}

func (r *renderer) render(fsys fs.FS, from, to string, data Data) {
	text, err := execute(fsys, from, data)
	if err != nil {
		r.diags.Errorf(r.cfg.Position("adapters", data.Name, "template"), "template", "%v", err)
	}
	r.files = append(r.files, output.File{Path: path.Join("provider", data.Name, to), Data: text})
}

func execute(fsys fs.FS, name string, data Data) ([]byte, error) {
	text, err := fs.ReadFile(fsys, name)
	if err == nil {
		text, err = source.Text(text)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the template: %w", err)
	}
	t, err := template.New(name).Parse(string(text))
	if err != nil {
		return nil, err
	}
	out := bytes.NewBufferString("// " + output.Header + "\n\n")
	if err := t.Execute(out, data); err != nil {
		return nil, err
	}
	// format.Source alone would also take a piece of a file, or nothing at all.
	_, err = parser.ParseFile(token.NewFileSet(), "", out.Bytes(), parser.PackageClauseOnly)
	if err == nil {
		text, err = format.Source(out.Bytes())
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not give a Go file; in its output, after a header of two lines: %w", name, err)
	}
	return text, nil
}
