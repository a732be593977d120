package executor_test

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
)

// recorder is a backend that answers with one result and remembers what it got.
type recorder struct {
	result *executor.Result
	err    error

	mu    sync.Mutex
	calls []string
}

func answering(result string) *recorder {
	return &recorder{result: executor.NewResult(json.RawMessage(result))}
}

func (r *recorder) Execute(_ context.Context, call *executor.Call) (*executor.Result, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, string(call.Arguments()))
	return r.result, r.err
}

func failure(t *testing.T, err error, code executor.Code) *executor.Error {
	t.Helper()
	e, ok := errors.AsType[*executor.Error](err)
	require.True(t, ok, "%v is no *executor.Error", err)
	require.Equal(t, code, e.Code, e.Message)
	return e
}

// failsWith is failure for a test that needs only the code.
func failsWith(t *testing.T, err error, code executor.Code) {
	t.Helper()
	_ = failure(t, err, code)
}

func approve(context.Context, *executor.Call) error { return nil }

// replacing is a before hook that swaps the arguments.
func replacing(args string) executor.Option {
	return executor.Before(func(_ context.Context, call *executor.Call) error { return call.SetArguments(json.RawMessage(args)) })
}
