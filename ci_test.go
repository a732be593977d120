package toolbind

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/toolbind/toolbind/internal/testing/testkit"
)

type workflowStep struct {
	Uses, Run string
	With      map[string]string
}

// recipe gives the steps of the workflow in docs/guides/ci.md.
func recipe(t *testing.T) []workflowStep {
	var workflow struct {
		Jobs map[string]struct{ Steps []workflowStep }
	}
	require.NoError(t, yaml.Unmarshal([]byte(blockWith(t, "docs/guides/ci.md", "on: pull_request")), &workflow))
	return workflow.Jobs["toolbind"].Steps
}

// pullRequest commits the changes, and runs the recipe on a fresh clone of their merge into main, as GitHub would.
// It gives what each failed step printed, by toolbind's command.
func (r *reader) pullRequest(runner *reader, steps []workflowStep) map[string]string {
	r.must(`git checkout -qB change && git add -A && git commit -qm change
		git checkout -qB merged main && git merge -q --no-ff -m merge change`)
	require.NoError(r, os.RemoveAll(runner.dir))
	require.NoError(r, os.Mkdir(runner.dir, 0o777))
	failed := map[string]string{}
	for _, step := range steps {
		if strings.HasPrefix(step.Uses, "actions/checkout@") {
			runner.must(`git clone -q --branch merged --depth ` + step.With["fetch-depth"] + ` "$ORIGIN" .`)
		}
		if step.With["submodules"] == "true" {
			runner.must("git submodule -q update --init")
		}
		if step.Run == "" {
			continue
		}
		printed := runner.run(step.Run)
		if runner.status != 0 {
			failed[strings.Fields(step.Run)[3]] = printed
		}
	}
	return failed
}

const realConfig = `version: 1
out: tools
toolkits:
  github: {schema: schemas/github.json, version: "20260101_00"}
  kubernetes: {schema: schemas/kubernetes.json}
  notion: {schema: schemas/notion.json}
  servicenow: {schema: schemas/servicenow.json}
  time: {schema: schemas/time.json}
`

const realProgram = `package agent

import (
	"context"

	"github.com/toolbind/toolbind/executor"

	"example.com/agent/tools/github"
)

func Open(ctx context.Context, ex *executor.Executor) error {
	_, err := github.CreateAnIssue(ctx, ex, github.CreateAnIssueInput{Owner: "acme", Repo: "site", Title: "Broken link"})
	return err
}
`

func TestTheRecipeForCIOnRealCatalogs(t *testing.T) {
	catalogs := map[string]string{"github": "composio", "kubernetes": "mcp", "notion": "mcp", "servicenow": "mcp", "time": "mcp"}
	for name, folder := range catalogs {
		text, err := os.ReadFile(testkit.Corpus(t, folder, name+".json"))
		require.NoError(t, err)
		catalogs[name] = string(text)
	}
	r, steps := newReader(t), recipe(t)
	runner := newReader(t) // always in the same folder, so that each run finds the last one's builds in the cache
	runner.env = append(runner.env, "GITHUB_WORKSPACE="+runner.dir, "ORIGIN=file://"+r.dir)
	r.must("git init -qb main && git commit -q --allow-empty -m start")
	r.install()
	r.must(blockWith(t, "docs/tutorials/getting-started.md", "git submodule add"))
	for name, text := range catalogs {
		r.write("schemas/"+name+".json", text)
	}
	r.write("toolbind.yaml", realConfig)
	r.write("agent.go", realProgram)
	const generate = "go tool toolbind generate"
	r.must(generate + " && go mod tidy")
	require.Regexp(t, `tools: \d{3} warnings`, r.must("go tool toolbind lint --quiet --top 0"), "the catalogs must have faults for the recipe to bear with")
	require.Empty(t, r.pullRequest(runner, steps), "the pull request that brings in toolbind and the catalogs")
	r.must("git branch -f main merged")

	const clock, sentence = "schemas/time.json", "Get current time"
	for _, c := range []struct {
		name, file, old, next string
		regenerate            bool
		failingStep, rule     string
	}{
		{"a new description", clock, sentence, "Get the time", true, "", ""},
		{"a catalog that was not generated from", clock, sentence, "Get the time", false, "check", "stale"},
		{"a hidden instruction", clock, sentence, sentence + `\udb40\udc68\udb40\udc69`, true, "lint", "invisible-characters"},
		{"a tool that is gone", clock, `"convert_time"`, `"other"`, true, "diff", "tool-removed"},
		{"a call without a required field", "agent.go", `Repo: "site", `, "", false, "vet", "required-unset"},
	} {
		r.must("git checkout -q main")
		r.replace(c.file, c.old, c.next)
		if c.regenerate {
			r.must(generate)
		}
		failed := r.pullRequest(runner, steps)
		if c.failingStep != "" {
			assert.Regexp(t, `(?m)^::error file=.*title=`+c.rule+`::`, failed[c.failingStep], c.name)
			delete(failed, c.failingStep)
		}
		assert.Empty(t, failed, c.name)
	}
}
