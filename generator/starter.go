package generator

import (
	"cmp"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/gen/naming"
	"github.com/toolbind/toolbind/templates"
)

// Starter gives the files that set up the folder dir of fsys: a config, and a go:generate line unless there is one.
// Each input is a catalog, or a client's list of MCP servers. With none it takes the catalogs in dir's schemas
// folder, or adds a sample. Paths are relative to dir, and no file exists yet. The notes say what is left to do.
func Starter(fsys fs.FS, dir, out string, inputs []string) (files []File, notes []string, err error) {
	toolkits := starterToolkits{fsys: fsys, dir: dir, schemas: map[string]string{}, sources: map[string]config.Source{}}
	for _, name := range inputs {
		if err := toolkits.addFile(name); err != nil {
			return nil, nil, fmt.Errorf("%w; nothing was written", err)
		}
	}
	if len(inputs) == 0 {
		for _, name := range catalog.Files(fsys, path.Join(dir, "schemas"), new(diag.List)) {
			if rel, err := filepath.Rel(dir, name); err == nil && rel != "schemas" {
				toolkits.addCatalog(rel)
			}
		}
	}
	pending := map[string]string{config.FileName: "toolbind.yaml"}
	if toolkits.names == nil {
		toolkits.addCatalog("schemas/example.json")
		pending["schemas/example.json"] = "example.json"
	}
	pkg, hasLine := inspectPackage(fsys, dir)
	if !hasLine {
		pending["generate.go"] = "generate.go"
	}
	module := findModule(fsys, dir)
	toolbind := module.command()
	data := map[string]any{
		"Clone": diag.Printable(module.clone()), "Out": yamlText(out), "Toolkits": toolkits.finish(),
		"Package": cmp.Or(pkg, newPackage(module, dir)), "IsOnlyFile": pkg == "", "Command": toolbind,
	}
	for _, name := range slices.Sorted(maps.Keys(pending)) {
		if _, err := fs.Stat(fsys, path.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, fmt.Errorf("%s already exists; nothing was written", name)
		}
		text, err := templates.Render(pending[name], data)
		if err != nil {
			return nil, nil, err
		}
		files = append(files, File{Path: name, Data: text})
	}
	next := "go generate ./..."
	if len(toolkits.sources) > 0 {
		next = toolbind + " pull && " + next
	}
	return files, slices.Concat(toolkits.notes, module.missingSteps(), []string{"Next, run: " + next}), nil
}

// newPackage names the package of a folder that has no Go file yet.
func newPackage(module userModule, dir string) string {
	if module.root == "." || module.root == "" {
		return "main"
	}
	return naming.Package(path.Base(dir))
}

// inspectPackage gives the package of the Go files in dir, if it has any, and whether one of them runs toolbind already.
func inspectPackage(fsys fs.FS, dir string) (pkg string, hasLine bool) {
	entries, _ := fs.ReadDir(fsys, dir) // an unreadable folder fails when it is written
	for _, entry := range entries {
		if path.Ext(entry.Name()) != ".go" || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		text, _ := fs.ReadFile(fsys, path.Join(dir, entry.Name()))
		if file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly); err == nil {
			pkg = file.Name.Name
		}
		hasLine = hasLine || generateLine.Match(text)
	}
	return pkg, hasLine
}

var generateLine = regexp.MustCompile(`(?m)^//go:generate .*toolbind\S* generate`)
