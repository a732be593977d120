package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// workspace is a module with every contender's command, input and output.
type workspace struct {
	dir    string
	rounds int
	tools  []*jsontree.Value
}

func newWorkspace(dir string, c *catalog, rounds int) (*workspace, error) {
	w := &workspace{dir, rounds, c.tools}
	here, err := os.Getwd()
	mod, modErr := os.ReadFile("go.mod")
	sum, sumErr := os.ReadFile("go.sum")
	if err := errors.Join(err, modErr, sumErr); err != nil {
		return nil, err
	}
	_, requirements, _ := strings.Cut(string(mod), "\n")
	err = w.write(map[string]string{
		"go.mod": "module work\n" + strings.Replace(requirements, "=> ../", "=> "+filepath.Dir(here), 1) +
			"\nrequire github.com/toolbind/toolbind/bench v0.0.0\nreplace github.com/toolbind/toolbind/bench => " + here + "\n",
		"go.sum": string(sum), "github.json": string(c.text), "tenfold/github.json": tenfold(w.tools),
	})
	if err == nil {
		err = w.write(peerInputs(w.tools))
	}
	if err == nil {
		_, err = w.run("go", "build", "-o", "bin/", "tool")
	}
	return w, err
}

func (w *workspace) write(files map[string]string) error {
	for name, text := range files {
		name = filepath.Join(w.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) run(name string, args ...string) (usage, error) {
	self, err := os.Executable()
	if err != nil {
		return usage{}, err
	}
	cmd := exec.Command(self, append([]string{launchFlag, name}, args...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = w.dir, &stderr
	if name != "go" {
		cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+filepath.Join(w.dir, "cache"))
	}
	out, err := cmd.Output()
	if err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s", name, err, stderr.String())
	}
	var u usage
	err = json.Unmarshal(out, &u)
	return u, err
}

// contender is one thing to time. Its first error ends the run.
type contender func() (usage, error)

// race runs the contenders in turns, after one turn that warms the caches.
func (w *workspace) race(contenders ...contender) ([]series, error) {
	results := make([]series, len(contenders))
	for round := range w.rounds + 1 {
		for i, c := range contenders {
			u, err := c()
			if err != nil {
				return nil, err
			}
			if round > 0 {
				results[i] = append(results[i], u)
			}
		}
	}
	return results, nil
}

type series []usage

func (s series) of(get func(usage) float64) []float64 {
	values := make([]float64, len(s))
	for i, u := range s {
		values[i] = get(u)
	}
	return values
}

func (s series) wall() []float64   { return s.of(func(u usage) float64 { return u.Wall }) }
func (s series) cpu() []float64    { return s.of(func(u usage) float64 { return u.CPU }) }
func (s series) memory() []float64 { return s.of(func(u usage) float64 { return u.Megabytes }) }
