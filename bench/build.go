package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// fresh runs a generator with nothing left of its last run.
func (w *workspace) fresh(out, command string, args ...string) contender {
	return func() (usage, error) {
		if err := errors.Join(os.RemoveAll(filepath.Join(w.dir, out)), os.Mkdir(filepath.Join(w.dir, out), 0o777)); err != nil {
			return usage{}, err
		}
		return w.run("bin/"+command, args...)
	}
}

func (w *workspace) toolbind(out, catalog string) contender {
	return w.fresh(out, "toolbind", "generate", "--out", out, catalog)
}

func (w *workspace) oapi(document string) contender {
	return w.fresh("oapi", "oapi-codegen", "-config", "oapi.yaml", document)
}

func (w *workspace) goJSONSchema(out, schemas string) contender {
	files, _ := filepath.Glob(filepath.Join(w.dir, schemas, "*.json")) // the pattern is well-formed
	return w.fresh(out, "go-jsonschema", append([]string{"-p", out, "--tags", "json", "--resolve-extension", "json", "-o", out + "/gen.go"}, files...)...)
}

func (w *workspace) ogen(out, document string) contender {
	return w.fresh(out, "ogen", "-config", "ogen.yaml", "-package", out, "-target", out, document)
}

func (w *workspace) generation() ([]row, error) {
	again := func(command string) contender {
		return func() (usage, error) { return w.run("bin/toolbind", command, "--out", "ours", "github.json") }
	}
	r, err := w.race(w.toolbind("ours", "github.json"), again("generate"), again("check"),
		w.oapi("api.json"), w.goJSONSchema("gjs", "schemas"), w.ogen("ogenall", "api.json"), w.toolbind("ten", "tenfold/github.json"), w.oapi("bare/api.json"))
	if err != nil {
		return nil, err
	}
	return []row{
		{"Generation, wall time", "oapi-codegen", seconds, r[0].wall(), r[3].wall(), atLeast(4)},
		{"Generation, peak memory", "oapi-codegen", megabytes, r[0].memory(), r[3].memory(), atLeast(2)},
		{"Generation, wall time", "oapi-codegen, outputs cut to `data`", seconds, r[0].wall(), r[7].wall(), target{}},
		{"Generation, wall time", "go-jsonschema", seconds, r[0].wall(), r[4].wall(), target{}},
		{"Generation, wall time", "ogen", seconds, r[0].wall(), r[5].wall(), target{}},
		{"`generate` with nothing changed", "our full run", seconds, r[1].wall(), r[0].wall(), atLeast(5)},
		{"`check` with nothing changed", "our full run", seconds, r[2].wall(), r[0].wall(), atLeast(5)},
		{"Ten times the catalog, wall time", "the catalog", seconds, r[6].wall(), r[0].wall(), atMost(12)},
		{"Ten times the catalog, peak memory", "the catalog", megabytes, r[6].memory(), r[0].memory(), atMost(12)},
	}, nil
}

// rebuild compiles one package anew, with what it imports already built.
func (w *workspace) rebuild(dir string) contender {
	return func() (usage, error) {
		if err := w.write(map[string]string{dir + "/touch.go": fmt.Sprintf("package %s\n\n// %v\n", filepath.Base(dir), time.Now())}); err != nil {
			return usage{}, err
		}
		return w.run("go", "build", "./"+dir)
	}
}

func once(contenders ...contender) error {
	for _, c := range contenders {
		if _, err := c(); err != nil {
			return err
		}
	}
	return nil
}

const withHooks = `version: 1
out: hooked
toolkits:
  github: {schema: github.json, hooks: {before: ["*"], after: ["*"]}}
`

func (w *workspace) compilation() ([]row, error) {
	if err := w.write(map[string]string{"hooks.yaml": withHooks}); err != nil {
		return nil, err
	}
	hooked := w.fresh("hooked", "toolbind", "generate", "--config", "hooks.yaml")
	if err := once(w.toolbind("ours", "github.json"), hooked, w.goJSONSchema("gjs", "schemas"), w.goJSONSchema("gjsbare", "bare/schemas"), w.oapi("api.json")); err != nil {
		return nil, err
	}
	r, err := w.race(w.rebuild("ours/github"), w.rebuild("gjs"), w.rebuild("oapi"), w.rebuild("gjsbare"), w.rebuild("hooked/github"))
	if err != nil {
		return nil, err
	}
	return []row{
		{"Compiling the output, CPU time", "go-jsonschema", seconds, r[0].cpu(), r[1].cpu(), atLeast(2)},
		{"Compiling the output, peak memory", "go-jsonschema", megabytes, r[0].memory(), r[1].memory(), atLeast(1.6)},
		{"Compiling the output, CPU time", "go-jsonschema, outputs cut to `data`", seconds, r[0].cpu(), r[3].cpu(), target{}},
		{"Compiling the output, CPU time", "oapi-codegen (no validation)", seconds, r[0].cpu(), r[2].cpu(), target{}},
		{"Compiling with both hooks required of every tool, CPU time", "our output with none", seconds, r[4].cpu(), r[0].cpu(), target{}},
	}, nil
}

const user = `package user

import (
	"context"

	"github.com/toolbind/toolbind/executor"
	"work/%s/github"
)

func Run() error {
	backend := executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) { return nil, nil })
	_, err := github.CreateAnIssue(context.Background(), executor.New(backend), github.CreateAnIssueInput{Owner: "a", Repo: "b", Title: "c"})
	return err
}
`

const userMain = `package main

import "work/use%s/user"

func main() {
	if err := user.Run(); err != nil {
		panic(err)
	}
}
`

// linking compares a program that uses one tool of the whole toolkit with the same program on a toolkit of that tool alone.
func (w *workspace) linking() ([]row, error) {
	one := slices.IndexFunc(w.tools, func(tool *jsontree.Value) bool { return slug(tool) == "GITHUB_CREATE_AN_ISSUE" })
	if one < 0 {
		return nil, errors.New("this part needs the tool GITHUB_CREATE_AN_ISSUE")
	}
	files := map[string]string{"single/github.json": w.tools[one].String()}
	var builds, rebuilds, starts []contender
	for _, name := range []string{"all", "one"} {
		files["use"+name+"/user/user.go"], files["use"+name+"/main.go"] = fmt.Sprintf(user, name), fmt.Sprintf(userMain, name)
		builds = append(builds, func() (usage, error) { return w.run("go", "build", "-o", "bin/", "./use"+name) })
		rebuilds, starts = append(rebuilds, w.rebuild("use"+name+"/user")), append(starts, w.fastestStart("bin/use"+name))
	}
	if err := errors.Join(w.write(files), once(w.toolbind("all", "github.json"), w.toolbind("one", "single/github.json")), once(builds...)); err != nil {
		return nil, err
	}
	r, err := w.race(append(rebuilds, starts...)...)
	all, allErr := os.Stat(filepath.Join(w.dir, "bin/useall"))
	single, singleErr := os.Stat(filepath.Join(w.dir, "bin/useone"))
	if err := errors.Join(err, allErr, singleErr); err != nil {
		return nil, err
	}
	const against = "a one-tool toolkit"
	return []row{
		{"Rebuilding an importer, CPU time", against, seconds, r[0].cpu(), r[1].cpu(), atMost(1.5)},
		{"A one-tool program, size", against, megabytes, []float64{float64(all.Size()) / 1e6}, []float64{float64(single.Size()) / 1e6}, atMost(1.02)},
		{"A one-tool program, start-up", against, seconds, r[2].wall(), r[3].wall(), atMost(1.02)},
	}, nil
}

// fastestStart takes the best of many runs, since one is mostly the scheduler's noise.
func (w *workspace) fastestStart(program string) contender {
	return func() (best usage, err error) {
		for i := 0; i < 100 && err == nil; i++ {
			var u usage
			if u, err = w.run(program); i == 0 || u.Wall < best.Wall {
				best = u
			}
		}
		return best, err
	}
}
