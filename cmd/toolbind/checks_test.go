package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// builtCommand gives a folder with the real program, which go vet has to start.
func builtCommand(tb testing.TB) string {
	dir := tb.TempDir()
	out, err := exec.CommandContext(tb.Context(), "go", "build", "-o", dir+string(filepath.Separator), ".").CombinedOutput()
	require.NoError(tb, err, "%s", out)
	return dir
}

func TestAnInterruptDoesNotWaitForTheWork(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	cmd := &cobra.Command{}
	cmd.SetContext(ctx)
	endless := func(*cobra.Command, []string) error {
		interrupt()
		<-t.Context().Done()
		return nil
	}
	assert.ErrorIs(t, interruptible(endless)(cmd, nil), context.Canceled)
}

func TestCheckScripts(t *testing.T) { runScripts(t, "checks") }

// runScripts runs each script of a folder in a module of its own that requires the checkout.
func runScripts(t *testing.T, folder string, vars ...string) {
	bin := builtCommand(t)
	shared := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "CGO_ENABLED"}
	values, err := exec.CommandContext(t.Context(), "go", append([]string{"env"}, shared...)...).Output()
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", folder),
		Setup: func(env *testscript.Env) error {
			for i, name := range shared {
				env.Setenv(name, strings.Split(string(values), "\n")[i])
			}
			env.Vars = append(env.Vars, "PATH="+bin+string(filepath.ListSeparator)+env.Getenv("PATH"), "BIN="+bin,
				"XDG_CACHE_HOME="+filepath.Join(env.WorkDir, ".tmp"), "GOPROXY=off", "GOTOOLCHAIN=local",
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
			env.Vars = append(env.Vars, vars...)
			return testkit.InitModule(env.WorkDir)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// replace FILE OLD NEW
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				text := ts.ReadFile(args[0])
				if !strings.Contains(text, args[1]) {
					ts.Fatalf("%s does not hold %q", args[0], args[1])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o666))
			},
		},
	})
}

// assertShownIn asserts that a script has every block of text and YAML that a page of the docs shows.
func assertShownIn(t *testing.T, pageName, scriptName string) {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "tutorials", pageName))
	require.NoError(t, err)
	script, err := os.ReadFile(filepath.Join("testdata", scriptName))
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```(?:text|yaml)\n(.*?)```").FindAllSubmatch(page, -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		assert.True(t, bytes.Contains(script, block[1]), "the script lacks:\n%s", block[1])
	}
}

// BenchmarkVet edits a package that imports GitHub's tools, and checks it again. It reports the CPU time of the whole command.
func BenchmarkVet(b *testing.B) {
	m := testkit.NewModule(b)
	m.Generate(config.Config{Out: "tools", Catalogs: []string{testkit.Corpus(b, "composio", "github.json")}})
	const program = `package app

import (
	"context"

	"github.com/toolbind/toolbind/executor"

	"example.com/scratch/tools/github"
)

func Open(ctx context.Context, ex *executor.Executor) error {
	_, err := github.CreateAnIssue(ctx, ex, github.CreateAnIssueInput{Owner: "acme", Repo: "site", Title: "%d"})
	return err
}
`
	edits := 0
	for _, command := range []string{"go", filepath.Join(builtCommand(b), "toolbind")} {
		vet := func(b *testing.B) float64 {
			edits++
			m.Write("app/app.go", fmt.Sprintf(program, edits))
			cmd := exec.CommandContext(b.Context(), command, "vet", "./app")
			cmd.Dir = m.Dir
			out, err := cmd.CombinedOutput()
			require.NoError(b, err, "%s", out)
			return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
		}
		b.Run(filepath.Base(command), func(b *testing.B) {
			vet(b) // fills the build cache
			cpu := 0.0
			for b.Loop() {
				cpu += vet(b)
			}
			b.ReportMetric(cpu/float64(b.N), "cpu-s/op")
		})
	}
}

// BenchmarkLint reads GitHub's catalog and ten times that, lints it for every provider, and prints the report.
func BenchmarkLint(b *testing.B) {
	text, err := os.ReadFile(testkit.Corpus(b, "composio", "github.json"))
	require.NoError(b, err)
	for _, times := range []int{1, 10} {
		file := filepath.Join(b.TempDir(), "github.json")
		require.NoError(b, os.WriteFile(file, []byte(testkit.Multiplied(string(text), times)), 0o666))
		b.Run(fmt.Sprintf("%dx", times), func(b *testing.B) {
			for b.Loop() {
				var out bytes.Buffer
				require.Equal(b, exitDone, run(b.Context(), []string{"lint", file}, &out, &out))
				require.Contains(b, out.String(), fmt.Sprintf("%d tools", 823*times))
			}
		})
	}
}
