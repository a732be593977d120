package agent_test

import (
	"context"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/provider"
)

// assignable lists all in v that a request has a copy of. It goes by reflection, so that it knows of new fields.
func assignable(v reflect.Value) []reflect.Value {
	var inner []reflect.Value
	switch v.Interface().(type) {
	case []agent.Message, []agent.Block, []provider.Result, []executor.Part:
		for i := range v.Len() {
			inner = append(inner, assignable(v.Index(i))...)
		}
	case *provider.Call, *agent.File:
		if !v.IsNil() {
			inner = assignable(v.Elem())
		}
	}
	if v.Kind() != reflect.Struct {
		return append(inner, v)
	}
	for i := range v.NumField() {
		inner = append(inner, assignable(v.Field(i))...)
	}
	return inner
}

func change(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(!v.Bool())
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), max(v.Len(), 1), max(v.Len(), 1)))
	default:
		v.SetString("changed")
	}
}

func TestWhatAModelChangesHoldsForThatTurnAlone(t *testing.T) {
	call := provider.Call{ID: "first", Name: "whoami"}
	history := []agent.Message{
		agent.User("Who is this?", agent.File{Name: "a.png", Data: []byte("\x89PNG")}),
		{Role: agent.AssistantRole, Blocks: []agent.Block{{Call: &call, Echo: json.RawMessage(`{}`)}}},
		{Role: agent.ToolRole, Results: []provider.Result{{ID: call.ID, Parts: []executor.Part{executor.Text("ada")}}}},
	}
	want, err := json.Marshal(history)
	require.NoError(t, err)
	count := len(assignable(reflect.ValueOf(history)))
	model := agent.NewModel(provider.Rules{}, func(_ context.Context, request *agent.Request) (*agent.Response, error) {
		request.Messages = request.Messages[:len(history)]
		assert.Equal(t, history, request.Messages, "turn %d", request.Turn)
		change(assignable(reflect.ValueOf(&request.Messages).Elem())[request.Turn-1])
		return &agent.Response{Message: agent.Message{Blocks: []agent.Block{{Call: &call}}}}, nil
	})
	a, err := agent.New(model, ex, tools, agent.WithMaxTurns(count))
	require.NoError(t, err)
	outcome, err := a.Run(t.Context(), history)
	require.ErrorIs(t, err, agent.ErrTurnLimit)
	got, err := json.Marshal(outcome.Messages[:len(history)])
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(got))
}

func TestATurnAllocatesNoMoreInALongRun(t *testing.T) {
	perTurn := func(turns int) float64 {
		a, err := agent.New(caller(turns), ex, tools, agent.WithMaxTurns(turns))
		require.NoError(t, err)
		return testing.AllocsPerRun(1, func() { _, _ = a.Run(t.Context(), hello) }) / float64(turns)
	}
	assert.Less(t, perTurn(500), 1.2*perTurn(50))
}

func TestAResponseMiddlewareMayChangeARequestThatItKept(t *testing.T) {
	var earlier *agent.Request
	scrub := agent.OnResponse(func(_ context.Context, request *agent.Request, _ *agent.Response) error {
		if earlier != nil {
			earlier.Messages[0].Blocks[0].Text = "scrubbed"
		}
		earlier = request
		assert.Equal(t, hello[0], request.Messages[0])
		return nil
	})
	a, err := agent.New(caller(3), ex, tools, scrub)
	require.NoError(t, err)
	_, _ = a.Run(t.Context(), hello)
	assert.Greater(t, earlier.Turn, 1)
}
