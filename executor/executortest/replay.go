package executortest

import (
	"context"
	"sync"

	"github.com/toolbind/toolbind/executor"
)

// TB is the part of testing.TB that recording and replaying use.
type TB interface {
	Helper()
	Cleanup(func())
	Failed() bool
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Options says what to leave out of a recording, besides what always is. Give [Replay] the same.
type Options struct {
	// Keys name further JSON members whose strings are secret, at any depth.
	Keys []string
	// Secrets are further values that must appear nowhere.
	Secrets []string
}

// Record passes calls on to backend, and writes them to file when the test has passed.
//
// It leaves out a call's custom auth, the values of environment variables that are named as
// credentials, and the strings under JSON keys such as password, api_key and access_token.
// It sees results before the output modifiers, so read a recording before committing it.
func Record(tb TB, file string, backend executor.Backend, opts Options) executor.Backend {
	var (
		mu    sync.Mutex
		calls []entry
	)
	tb.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		if tb.Failed() {
			return // the old recording is worth more than half a new one
		}
		if err := writeRecording(file, calls); err != nil {
			tb.Errorf("writing the recording: %v", err)
		}
	})
	base := newMask(opts)
	return executor.BackendFunc(func(ctx context.Context, call *executor.Call) (*executor.Result, error) {
		result, err := backend.Execute(ctx, call)
		e := base.with(call.Auth).entry(call, result, err)
		mu.Lock()
		defer mu.Unlock()
		calls = append(calls, e)
		return result, err
	})
}

// Replay answers calls from a file that [Record] wrote. A call is found by its tool, user and
// arguments, and equal calls get their answers in order. One that is not found fails the test.
func Replay(tb TB, file string, opts Options) executor.Backend {
	tb.Helper()
	calls, err := readRecording(file)
	if err != nil {
		tb.Fatalf("reading the recording: %v", err)
	}
	var mu sync.Mutex
	unplayed := map[string][]entry{}
	for _, e := range calls {
		key := e.key()
		unplayed[key] = append(unplayed[key], e)
	}
	base := newMask(opts)
	return executor.BackendFunc(func(_ context.Context, call *executor.Call) (*executor.Result, error) {
		req := base.with(call.Auth).request(call)
		key := req.key()
		mu.Lock()
		defer mu.Unlock()
		answers := unplayed[key]
		if len(answers) == 0 {
			tb.Errorf("%s has no further call of %s by user %q with %s; record it again", file, req.Tool, req.User, req.Arguments)
			return nil, executor.Errorf(executor.Misconfigured, "the recording has no such call")
		}
		unplayed[key] = answers[1:]
		return answers[0].outcome()
	})
}
