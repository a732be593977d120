package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/dynamic"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/executor/search"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

var (
	lengths = []int{50, 500, 5000}
	// verbose answers each call with a kilobyte.
	verbose = executor.New(executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) {
		return executor.TextResult(kilobyte), nil
	}))
	kilobyte = strings.Repeat("some words", 100)
	looks    = agent.OnRequest(func(context.Context, *agent.Request) error { return nil })
	waits    = executor.Chain(executor.RequireApproval(), executor.WithApprover(func(context.Context, *executor.Call) error { return executor.ErrPending }))
)

// caller calls the tool in each turn but the last, and takes no time itself.
func caller(turns int) agent.Model {
	return agent.NewModel(provider.Rules{ToolLimit: provider.NoLimit}, func(_ context.Context, request *agent.Request) (*agent.Response, error) {
		blocks := []agent.Block{{Text: "Let me see."}}
		if request.Turn < turns {
			call := provider.Call{ID: fmt.Sprint("call_", len(request.Messages)), Name: "whoami", Arguments: `{"verbose":true}`}
			blocks = append(blocks, agent.Block{Call: &call})
		}
		return &agent.Response{Message: agent.Message{Blocks: blocks}}, nil
	})
}

func newCaller(b *testing.B, turns int, tools []*executor.Tool, opts ...agent.Option) *agent.Agent {
	a, err := agent.New(caller(turns), verbose, tools, append(opts, agent.WithMaxTurns(turns))...)
	require.NoError(b, err)
	return a
}

func timeRun(b *testing.B, a *agent.Agent) {
	for b.Loop() {
		_, err := a.Run(b.Context(), hello)
		require.NoError(b, err)
	}
}

// BenchmarkConversation is one run of so many turns.
func BenchmarkConversation(b *testing.B) {
	for _, c := range []struct {
		name string
		opts []agent.Option
	}{
		{"plain", nil},
		{"middleware", []agent.Option{looks}},
		{"checkpoint", []agent.Option{agent.WithCheckpoint(func(context.Context, []agent.Message) error { return nil })}},
	} {
		for _, turns := range lengths {
			b.Run(fmt.Sprint(c.name, "/", turns), func(b *testing.B) { timeRun(b, newCaller(b, turns, tools, c.opts...)) })
		}
	}
}

// BenchmarkManyTools is a run of 500 turns with GitHub's 823 tools.
func BenchmarkManyTools(b *testing.B) {
	catalog, err := os.ReadFile(testkit.Corpus(b, "composio", "github.json"))
	require.NoError(b, err)
	many, _, err := dynamic.Tools("github", catalog)
	require.NoError(b, err)
	many = append(many, tools...)
	b.Run("listed", func(b *testing.B) { timeRun(b, newCaller(b, 500, many)) })
	b.Run("middleware", func(b *testing.B) { timeRun(b, newCaller(b, 500, many, looks)) })
	b.Run("searched", func(b *testing.B) { timeRun(b, newCaller(b, 500, many, agent.WithToolOptions(search.Enable()))) })
}

// BenchmarkApprove goes on from a call that waits at the end of a history: as it is in memory, and through JSON.
func BenchmarkApprove(b *testing.B) {
	for _, turns := range lengths {
		earlier, err := newCaller(b, turns, tools).Run(b.Context(), hello)
		require.NoError(b, err)
		paused, err := newCaller(b, 2, tools, agent.WithToolOptions(waits)).Run(b.Context(), append(earlier.Messages, hello...))
		require.NoError(b, err)
		a := newCaller(b, 1, tools, agent.WithToolOptions(waits))
		approve := func(b *testing.B, messages []agent.Message) {
			_, err := a.Run(b.Context(), messages, agent.Approve(paused.Pending[0].CallID))
			require.NoError(b, err)
		}
		b.Run(fmt.Sprint("kept/", turns), func(b *testing.B) {
			for b.Loop() {
				approve(b, paused.Messages)
			}
		})
		b.Run(fmt.Sprint("stored/", turns), func(b *testing.B) {
			for b.Loop() {
				approve(b, throughJSON(b, paused.Messages))
			}
		})
	}
}

// BenchmarkResume makes a call wait, stores its plan, reads it back and resumes it.
func BenchmarkResume(b *testing.B) {
	tool := &executor.Tool{Spec: executor.Spec{Slug: "post", InputSchema: `{"properties":{"text":{"type":"string"}}}`}}
	ex := verbose.With(waits)
	for _, size := range []int{100, 100_000, 1_000_000} {
		arguments := fmt.Appendf(nil, `{"text":%q}`, strings.Repeat("one line.\n", size/10))
		b.Run(fmt.Sprint(size, "B"), func(b *testing.B) {
			for b.Loop() {
				_, err := ex.Dispatch(b.Context(), tool, arguments)
				var pending *executor.Error
				require.ErrorAs(b, err, &pending)
				_, err = ex.Resume(b.Context(), tool, throughJSON(b, pending.Plan))
				require.NoError(b, err)
			}
		})
	}
}

func throughJSON[T any](b *testing.B, value T) (back T) {
	text, err := json.Marshal(value)
	require.NoError(b, err)
	require.NoError(b, json.Unmarshal(text, &back))
	return back
}
