package executor_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
)

type looseInput struct {
	Amount struct {
		Whole *int64   `toolbind:"branch"`
		Any   *float64 `toolbind:"branch"`
	} `json:"amount"`
	Notes map[string]any `json:"notes,omitzero"`
	Rows  [][]string     `json:"rows,omitzero"`
}

func newLooseTool() executor.Typed[looseInput, executor.Result] {
	return executor.Typed[looseInput, executor.Result]{Tool: &executor.Tool{Spec: executor.Spec{
		Slug: "loose", Input: (*looseInput)(nil),
		InputSchema: `{"type":"object","properties":{"amount":{"anyOf":[{"type":"integer"},{"type":"number"}]},"notes":{"type":"object"}}}`,
	}}}
}

func TestEvenTheFirstHookSeesTheCallersBranch(t *testing.T) {
	tool := newLooseTool()
	var in, seen looseInput
	in.Amount.Any = new(1.0)
	in.Rows = [][]string{nil}
	look := executor.BeforeTool(tool, func(_ context.Context, _ *executor.Call, in *looseInput) error {
		seen = *in
		return nil
	})
	_, _ = executor.Run(t.Context(), executor.New(nil, look), tool, in)
	assert.Equal(t, in, seen)
}

func TestAFreeFormValueIsHeldToTheNestingLimit(t *testing.T) {
	var deep any = "leaf"
	for range 300 {
		deep = []any{deep}
	}
	in := looseInput{Notes: map[string]any{"deep": deep}}
	in.Amount.Any = new(1.5)
	_, err := newLooseTool().Tool.Encode(&in)
	require.ErrorContains(t, err, "nesting limit")
}

func TestTheZeroExecutorHasNoBackend(t *testing.T) {
	_, err := new(executor.Executor).Execute(t.Context(), newLooseTool().Tool, []byte(`{"amount":1}`))
	require.ErrorContains(t, err, "has no backend")
}
