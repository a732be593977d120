package durable_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/agent/durable"
	"github.com/toolbind/toolbind/executor/dynamic"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// directEngine calls its worker with no storage between them, so that only toolbind's own work is timed.
type directEngine struct {
	ctx    context.Context
	worker *durable.Worker
}

func (e directEngine) Ask(q durable.Question) (*durable.Answer, error) { return e.worker.Ask(e.ctx, q) }

func (e directEngine) Start(task durable.Task) func() (*durable.Reply, error) {
	return func() (*durable.Reply, error) { return e.worker.Do(e.ctx, task) }
}

func (directEngine) Await(time.Duration, func() bool) error { return nil }

func (directEngine) History() (events, bytes int, err error) { return 0, 0, nil }

// BenchmarkWorkflow is one user's run of so many turns. A workflow takes the session's share again at each replay.
func BenchmarkWorkflow(b *testing.B) {
	for _, turns := range []int{50, 500} {
		b.Run(fmt.Sprint(turns), func(b *testing.B) { timeWorkflow(b, turns, nil) })
	}
	b.Run("50 with 823 tools", func(b *testing.B) {
		catalog, err := os.ReadFile(testkit.Corpus(b, "composio", "github.json"))
		require.NoError(b, err)
		many, _, err := dynamic.Tools("github", catalog)
		require.NoError(b, err)
		timeWorkflow(b, 50, many)
	})
}

func timeWorkflow(b *testing.B, turns int, otherTools []*executor.Tool) {
	model := agent.NewModel(provider.Rules{ToolLimit: provider.NoLimit}, func(_ context.Context, request *agent.Request) (*agent.Response, error) {
		block := agent.Block{Text: "All paid."}
		if request.Turn < turns {
			block = agent.Block{Call: &provider.Call{ID: fmt.Sprint("call_", request.Turn), Name: "pay", Arguments: `{"amount":5}`}}
		}
		return &agent.Response{Message: agent.Message{Blocks: []agent.Block{block}}}, nil
	})
	result := executor.TextResult(strings.Repeat("some words", 100))
	ex := executor.New(executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) { return result, nil }))
	a, err := agent.New(model, ex, append(otherTools, pay.Tool), agent.WithMaxTurns(turns))
	require.NoError(b, err)
	worker, err := durable.NewWorker(durable.Config{Agents: map[string]*agent.Agent{"": a}, Keys: keys})
	require.NoError(b, err)
	for b.Loop() {
		session := durable.NewSession("run", durable.Settings{User: "ann"})
		outcome, err := session.Run(directEngine{b.Context(), worker}, "", []agent.Message{agent.User("Pay.")})
		require.NoError(b, err)
		require.Equal(b, turns, outcome.Turns)
	}
}
