package generator

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

const (
	modulePath  = "github.com/toolbind/toolbind"
	commandPath = modulePath + "/cmd/toolbind"
)

// userModule is the Go module that a new config lies in.
type userModule struct {
	file *modfile.File // nil where there is none, or where it cannot be parsed
	root string        // the path to its folder from the config's, or "" where there is none
}

func findModule(fsys fs.FS, dir string) userModule {
	for root := "."; ; root, dir = path.Join(root, ".."), path.Dir(dir) {
		if text, err := fs.ReadFile(fsys, path.Join(dir, "go.mod")); err == nil {
			file, _ := modfile.Parse("go.mod", text, nil) // the go command says what is wrong with it
			return userModule{file, root}
		}
		if dir == path.Dir(dir) {
			return userModule{}
		}
	}
}

// command prefers the tool that the module pins, so that generator and executor share one version.
func (m userModule) command() string {
	if m.file != nil && !slices.ContainsFunc(m.file.Tool, func(t *modfile.Tool) bool { return t.Path == commandPath }) {
		return "toolbind"
	}
	return "go tool toolbind"
}

// clone gives the folder that replaces toolbind's module, from the config's folder, or "".
func (m userModule) clone() string {
	if m.file == nil {
		return ""
	}
	for _, r := range m.file.Replace {
		switch {
		case r.Old.Path != modulePath || r.New.Version != "":
		case filepath.IsAbs(r.New.Path):
			return filepath.ToSlash(r.New.Path)
		default:
			return path.Join(m.root, filepath.ToSlash(r.New.Path))
		}
	}
	return ""
}

// missingSteps says what the module needs before generated code can compile in it.
func (m userModule) missingSteps() []string {
	const install = "go mod edit -replace " + modulePath + "=PATH_OF_YOUR_CLONE -tool " + commandPath + " && go mod tidy"
	if m.root == "" {
		return []string{"This folder is in no Go module. First run: go mod init example.com/agent && " + install}
	}
	if m.file == nil || m.file.Module == nil || m.file.Module.Mod.Path == modulePath || m.clone() != "" {
		return nil
	}
	if slices.ContainsFunc(m.file.Require, func(r *modfile.Require) bool { return r.Mod.Path == modulePath }) {
		return nil
	}
	return []string{"The generated code imports toolbind, which go.mod lacks. Unless a go.work has it, run: " + install}
}
