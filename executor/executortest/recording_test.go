package executortest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/executortest"
	"github.com/toolbind/toolbind/executor/gotool"
	"github.com/toolbind/toolbind/executor/local"
	"github.com/toolbind/toolbind/executor/middleware"
	"github.com/toolbind/toolbind/generated/hackernews"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// record runs calls against live, and gives the file's text and its replay.
func record(t *testing.T, live executor.Backend, calls func(executor.Backend)) (string, executor.Backend) {
	file, s := filepath.Join(t.TempDir(), "r.json"), new(script)
	calls(executortest.Record(s, file, live, executortest.Options{}))
	s.cleanup()
	require.Empty(t, s.failures)
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	return string(text), executortest.Replay(t, file, executortest.Options{})
}

func TestARecordingThatAnEditorSaved(t *testing.T) {
	live := new(executortest.Fake)
	live.Answer(tool, executor.NewResult([]byte(`{"town":"Zürich"}`)), nil)
	text, _ := record(t, live, func(b executor.Backend) { run(t, b, `{"a":1}`) })
	for how, saved := range testkit.Savings(text) {
		file := filepath.Join(t.TempDir(), "r.json")
		require.NoError(t, os.WriteFile(file, []byte(saved), 0o666))
		assert.JSONEq(t, `{"town":"Zürich"}`, run(t, executortest.Replay(t, file, executortest.Options{}), `{"a":1}`).json, how)
	}
}

func TestEveryCopyIsMasked(t *testing.T) {
	link := func(token string) executor.Part {
		return executor.Part{Kind: executor.ResourcePart, URI: "https://example.com/?api_key=" + token + "&page=2", Data: []byte("DB_PASSWORD=" + token + "\nA=1")}
	}
	for name, c := range map[string]struct{ given, want *executor.Result }{
		"a name": {
			executor.NewResult([]byte(`{"github_token":"hush-1","nextPageToken":"p2","input_tokens":12345,"has_password":true}`), executor.Text("Use hush-1.")),
			executor.NewResult([]byte(`{"github_token":"[secret]","nextPageToken":"p2","input_tokens":12345,"has_password":true}`), executor.Text("Use [secret].")),
		},
		"JSON inside prose": {
			executor.TextResult(`Signed in: {"access_token":"hush","id":2}, for an hour`).AsFailure(),
			executor.TextResult(`Signed in: {"access_token":"[secret]","id":2}, for an hour`).AsFailure(),
		},
		"a link and a document": {executor.NewResult(nil, link("hush")), executor.NewResult(nil, link("[secret]"))},
		"what Redact removes": {
			executor.NewResult([]byte(`{"result":{"email":"hush@example.com","n":1}}`), executor.Text("Wrote to hush@example.com")),
			executor.NewResult([]byte(`{"result":{"email":"[secret]","n":1}}`), executor.Text("Wrote to [secret]")),
		},
	} {
		t.Run(name, func(t *testing.T) {
			live := new(executortest.Fake)
			live.Answer(tool, c.given, nil)
			text, replay := record(t, live, func(b executor.Backend) { run(t, b, `{}`, middleware.Redact("email")) })
			assert.NotContains(t, text, "hush")
			live.Answer(tool, c.want, nil)
			assert.Equal(t, run(t, live, `{}`), run(t, replay, `{}`))
		})
	}
}

func TestACredentialIsKnownByItsNameOrItsForm(t *testing.T) {
	hush := strings.Repeat("hush1", 7)
	for _, form := range []string{
		`DB_PASS=%s`, `{"password2":"%s"}`, `SECRET_TOKEN_V2: %s`, `client-key-data: %s`, `AccountKey=%s`, `https://example.com/?X-Amz-Signature=%s`,
		`https://example.com/?sig=%s`, "a\nghp_%s", `{"stripe":"sk_live_%s"}`, `sk-ant-%s`, `xoxb-%s`, `?key=AIza%s`, `sent Bearer %s.`,
		`eyJhbGciOiJI.eyJzdWIiOiIx.%s`, "-----BEGIN RSA PRIVATE KEY-----\n%s\n-----END RSA PRIVATE KEY-----",
	} {
		text := fmt.Sprintf(form, hush) + "\nkept: task-runner-0123456789012345678901234567890123"
		quoted, err := json.Marshal(map[string]string{"text": text})
		require.NoError(t, err)
		for _, c := range []struct {
			args   string
			result *executor.Result
			err    error
		}{
			{string(quoted), nil, nil}, {`{}`, executor.NewResult(quoted), nil}, {`{}`, executor.TextResult(text), nil}, {`{}`, nil, errors.New(text)},
		} {
			live := new(executortest.Fake)
			live.Answer(tool, c.result, c.err)
			file, replay := record(t, live, func(b executor.Backend) { run(t, b, c.args) })
			assert.NotContains(t, file, "hush", form)
			assert.Contains(t, file, "kept: task-runner-0123", form)
			assert.NotContains(t, run(t, replay, c.args).err, "no such call", form)
		}
	}
}

func TestMaskedOutputsKeepTheirTypes(t *testing.T) {
	type person struct {
		Name   string    `json:"name"`
		Email  string    `json:"email"`
		Salary int       `json:"salary"`
		Ill    bool      `json:"ill"`
		Born   time.Time `json:"born"`
	}
	type query struct {
		Email string `json:"email"`
	}
	born := time.Date(1990, 5, 17, 0, 0, 0, 0, time.UTC)
	find := gotool.Must(gotool.Spec{Slug: "find"}, func(_ context.Context, _ *executor.Call, in *query) (*person, error) {
		return &person{"Ada", in.Email, 98765, true, born}, nil
	})
	redact := executor.Chain(middleware.Redact("email", "salary", "ill", "born"), executor.AllowMismatch())
	call := func(b executor.Backend, opts ...executor.Option) person {
		out, err := executor.Run(t.Context(), executor.New(b, opts...), find.Typed, query{"ada@example.com"})
		require.NoError(t, err)
		return *out
	}
	text, replay := record(t, local.New(find.Handler), func(b executor.Backend) {
		call(b, redact)
		call(b, redact)
	})
	for _, removed := range []string{"ada@", "98765", "true", "1990"} {
		assert.NotContains(t, text, removed)
	}
	assert.Equal(t, person{Name: "Ada"}, call(replay, redact))
	assert.Equal(t, person{Name: "Ada", Email: "[secret]", Born: time.Unix(0, 0).UTC()}, call(replay))
}

func TestATokenIsMaskedInLaterCalls(t *testing.T) {
	live := new(executortest.Fake)
	text, replay := record(t, live, func(b executor.Backend) {
		live.Answer(tool, executor.NewResult([]byte(`{"token":"hush-12345"}`)), nil)
		run(t, b, `{"step":1,"pin_secret":4821}`)
		live.Answer(tool, executor.TextResult("hello hush-12345"), nil)
		run(t, b, `{"step":2,"as":"id hush-12345"}`)
	})
	assert.NotContains(t, text, "hush")
	assert.NotContains(t, text, "4821")
	assert.Equal(t, "hello [secret]", run(t, replay, `{"step":2,"as":"id [secret]"}`).parts[0].Text)
	assert.Equal(t, `{"token":"[secret]"}`, run(t, replay, `{"step":1,"pin_secret":1}`).json)
}

func TestAFailureKeepsWhetherTheToolRan(t *testing.T) {
	live := new(executortest.Fake)
	live.Answer(tool, nil, &executor.Error{Code: executor.RateLimited, Ran: executor.RanUnknown, Message: "slow down"})
	_, replay := record(t, live, func(b executor.Backend) { run(t, b, `{}`) })
	_, err := executor.New(replay).Execute(t.Context(), tool, []byte(`{}`))
	failure, _ := errors.AsType[*executor.Error](err)
	assert.Equal(t, executor.RanUnknown, failure.Ran)
}

// The file was written by the first release.
func TestAnOldRecordingOpensWhole(t *testing.T) {
	s := new(script)
	replay := executortest.Replay(s, "testdata/version1.json", executortest.Options{})
	user, err := hackernews.GetUser(t.Context(), executor.New(replay), hackernews.GetUserInput{UserID: "reader"}, executor.WithUser("u1"))
	require.NoError(t, err)
	assert.Equal(t, int64(1<<53+1), user.Karma)

	const args = `{"password":"dummy","github_token":"ghp_1","url":"https://example.com/other/a","n":[1,2]}`
	const data = `{"z":1.50,"access_token":"[secret]","github_token":"kept-then"}`
	assert.Equal(t, outcome{json: data, parts: []executor.Part{executor.Text(data)}, logID: "log_1"}, run(t, replay, args))

	document := executor.Part{Kind: executor.ResourcePart, URI: "file:///a", Name: "a", Text: "body"}
	live := new(executortest.Fake)
	for _, want := range []struct {
		result *executor.Result
		err    error
	}{
		{result: executor.NewResult([]byte(`[1]`), executor.Text("one"), executor.Image("image/png", []byte{0, 255}), document)},
		{result: executor.TextResult("no such file").AsFailure()},
		{},
		{err: &executor.Error{Code: executor.RateLimited, Message: "slow down", Status: 429, RequestID: "r1", LogID: "log_2", Result: executor.TextResult("slow down")}},
		{err: context.DeadlineExceeded},
		{err: errors.New("plain")},
	} {
		live.Answer(tool, want.result, want.err)
		assert.Equal(t, run(t, live, `{}`), run(t, replay, `{}`))
	}
	assert.Empty(t, s.failures)
}

func TestOnlyWhatWasMaskedMayDiffer(t *testing.T) {
	for _, args := range []string{
		`{"password":"x","github_token":"other","url":"https://example.com/x/a","n":[1,2]}`,
		`{"password":"x","github_token":"ghp_1","url":"https://example.com/x/b","n":[1,2]}`,
		`{"password":"x","github_token":"ghp_1","url":"https://example.com/x/a","n":[1,3]}`,
		`{"password":"hush","github_token":"ghp_1","url":"https://example.com/x/a","n":[1,2],"more":1}`,
	} {
		s := new(script)
		assert.Contains(t, run(t, executortest.Replay(s, "testdata/version1.json", executortest.Options{}), args).err, "no such call", args)
		assert.NotContains(t, s.failures, "hush")
	}
}

func TestFakeKnowsAToolByToolkitAndSlug(t *testing.T) {
	fake, twin := new(executortest.Fake), &executor.Tool{Spec: hackernews.GetUserTool.Tool.Spec}
	executortest.Return(fake, hackernews.GetUserTool, &hackernews.GetUserOutput{ID: "reader", Karma: 42})
	result, err := executor.New(fake).Execute(t.Context(), twin, []byte(`{"userId":"ada"}`))
	require.NoError(t, err)
	assert.Contains(t, result.Text(), "42")
	assert.Equal(t, []hackernews.GetUserInput{{UserID: "ada"}}, executortest.Inputs(fake, hackernews.GetUserTool))
}
