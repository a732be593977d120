package executortest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/executortest"
	"github.com/toolbind/toolbind/generated/hackernews"
)

func Example() {
	ctx := context.Background()

	fake := new(executortest.Fake)
	executortest.Return(fake, hackernews.GetUserTool, &hackernews.GetUserOutput{ID: "reader", Karma: 42})

	user, err := hackernews.GetUser(ctx, executor.New(fake), hackernews.GetUserInput{UserID: "reader"})

	inputs := executortest.Inputs(fake, hackernews.GetUserTool)
	fmt.Println(user.Karma, err, inputs[0].UserID)

	_, err = hackernews.GetFrontpage(ctx, executor.New(fake), hackernews.GetFrontpageInput{})
	fmt.Println(err, len(fake.Calls()))
	// Output:
	// 42 <nil> reader
	// HACKERNEWS_GET_FRONTPAGE: the fake has no answer for this tool; give it one with executortest.Return 2
}

func TestRecordOrReplay(t *testing.T) {
	file := filepath.Join(t.TempDir(), "testdata", "user.json")
	live := new(executortest.Fake)
	executortest.Return(live, hackernews.GetUserTool, &hackernews.GetUserOutput{ID: "reader", Karma: 1<<53 + 1})
	for _, recording := range []bool{true, false} {
		t.Run(fmt.Sprint("recording=", recording), func(t *testing.T) {
			var backend executor.Backend
			if recording {
				backend = executortest.Record(t, file, live, executortest.Options{})
			} else {
				backend = executortest.Replay(t, file, executortest.Options{})
			}
			ex := executor.New(backend)
			user, err := hackernews.GetUser(t.Context(), ex, hackernews.GetUserInput{UserID: "reader"})
			require.NoError(t, err)
			assert.Equal(t, int64(1<<53+1), user.Karma)
		})
	}
	assert.Len(t, live.Calls(), 1)
}

// script stands in for a test, so that its failures can be examined.
type script struct {
	cleanup  func()
	failures string
}

func (*script) Helper()                             {}
func (s *script) Cleanup(f func())                  { s.cleanup = f }
func (s *script) Failed() bool                      { return s.failures != "" }
func (s *script) Errorf(format string, args ...any) { s.failures += fmt.Sprintf(format, args...) }
func (s *script) Fatalf(format string, args ...any) { s.Errorf(format, args...) }

var tool = &executor.Tool{Spec: executor.Spec{Slug: "any", Toolkit: "kit"}}

type outcome struct {
	json  string
	parts []executor.Part
	logID string
	err   string
}

func run(t *testing.T, backend executor.Backend, args string, opts ...executor.Option) (o outcome) {
	result, err := executor.New(backend).Execute(t.Context(), tool, []byte(args), opts...)
	if e, ok := errors.AsType[*executor.Error](err); ok {
		o.err, result = fmt.Sprint(e.Code, e.Message, e.Status, e.RequestID, e.LogID), e.Result
	}
	if result != nil {
		o.json, o.parts, o.logID = string(result.JSON()), result.Parts(), result.LogID
	}
	return o
}

func TestEveryOutcomeIsReplayedInOrder(t *testing.T) {
	file, s, live := filepath.Join(t.TempDir(), "r.json"), new(script), new(executortest.Fake)
	recorder := executortest.Record(s, file, live, executortest.Options{})
	var want []outcome
	record := func(result *executor.Result, err error) {
		live.Answer(tool, result, err)
		want = append(want, run(t, recorder, `{"a":1,"b":2}`))
	}
	logged := executor.NewResult([]byte(`{"z":1.50,"a":"<b>"}`))
	logged.LogID = "log_1"
	record(logged, nil)
	record(executor.NewResult([]byte(`[1]`), executor.Text("one"), executor.Image("image/png", []byte{0, 255})), nil)
	record(executor.TextResult("no such file").AsFailure(), nil)
	record(nil, nil)
	record(nil, &executor.Error{Code: executor.RateLimited, Message: "slow down", Status: 429, RequestID: "r1"})
	record(nil, context.DeadlineExceeded)
	record(nil, errors.New("plain"))
	s.cleanup()

	replay := executortest.Replay(s, file, executortest.Options{})
	for _, o := range want {
		assert.Equal(t, o, run(t, replay, `{"b":2, "a":1}`))
	}
	assert.Empty(t, s.failures)
	assert.Contains(t, run(t, replay, `{"a":1,"b":2}`).err, "no such call")
	assert.Contains(t, s.failures, "no further call of any")
}

func TestCredentialsAreLeftOut(t *testing.T) {
	file, s, live := filepath.Join(t.TempDir(), "r.json"), new(script), new(executortest.Fake)
	t.Setenv("SERVICE_API_KEY", "hush-from-env")
	opts := executortest.Options{Keys: []string{"pin"}, Secrets: []string{"hush-given"}}
	auth := func(token string) executor.Option {
		return executor.Before(func(_ context.Context, call *executor.Call) error {
			call.Auth.SetHeader("Authorization", "Bearer "+token)
			return nil
		})
	}
	recorder := executortest.Record(s, file, live, opts)
	const data = `{"next_page_token":"p2","items":[{"accessToken":"hush-1","PIN":"hush-2"}],"echo":"hush-from-env hush-given hush-auth","body":"{\"client_secret\":\"hush-3\"}"}`
	live.Answer(tool, executor.NewResult([]byte(data), executor.Text(" "+data)), nil)
	assert.Equal(t, data, run(t, recorder, `{"password":"hush-4"}`, auth("hush-auth")).json, "the live test gets the real result")
	live.Answer(tool, nil, errors.New("refused hush-auth"))
	run(t, recorder, `{}`, auth("hush-auth"))
	s.cleanup()

	text, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.NotContains(t, string(text), "hush")
	assert.Contains(t, string(text), `"version": 1`)
	assert.Contains(t, run(t, executortest.Replay(s, file, opts), `{"password":"dummy"}`, auth("dummy-token")).json, `"next_page_token":"p2"`)
}

func TestRecordingsThatCannotBeUsed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "r.json")
	for text, says := range map[string]string{`{"version":2,"calls":{}}`: "is of version 2", `{"calls":[]}`: "no version", `[`: "not a recording",
		"{\n<<<<<<< HEAD": ":2:1: this is not a recording: invalid character '<' at start of value; resolve the merge conflict", "{}{}": "2 JSON values"} {
		require.NoError(t, os.WriteFile(file, []byte(text), 0o666))
		s := new(script)
		executortest.Replay(s, file, executortest.Options{})
		assert.Contains(t, s.failures, says)

		executortest.Record(s, file, nil, executortest.Options{})
		s.cleanup()
		kept, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Equal(t, text, string(kept), "a test that failed writes nothing")
	}
}
