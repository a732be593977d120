package middleware_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/middleware"
)

func TestRetryRepeatsOnlyWhatIsOptedInAndMayPass(t *testing.T) {
	for _, c := range []struct {
		slug       string
		code       executor.Code
		failures   int
		executions int
	}{
		{"GMAIL_FETCH_EMAILS", executor.OutcomeUnknown, 2, 3},
		{"GMAIL_FETCH_EMAILS", executor.Unavailable, 9, 3},
		{"GMAIL_FETCH_EMAILS", executor.ToolFailed, 1, 1},
		{"GMAIL_FETCH_EMAILS", executor.Unauthorized, 1, 1},
		{"GMAIL_LIST_LABELS", executor.OutcomeUnknown, 1, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			executions, hooks, begin := 0, 0, time.Now()
			ex := executor.New(executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) {
				if executions++; executions <= c.failures {
					return nil, executor.Errorf(c.code, "no")
				}
				return nil, nil
			}), middleware.Retry(executor.Matching("GMAIL_FETCH_*"), middleware.RetryOptions{}),
				executor.Before(func(context.Context, *executor.Call) error { hooks++; return nil }))
			_, err := ex.Execute(t.Context(), &executor.Tool{Spec: executor.Spec{Slug: c.slug, ReadOnly: true}}, []byte(`{}`))
			assert.Equal(t, c.executions, executions)
			assert.Equal(t, c.executions > c.failures, err == nil)
			assert.Equal(t, 1, hooks)
			assert.Equal(t, executions == 3, time.Since(begin) > time.Second)
		})
	}
}

func TestRetryDoesNotForgetThatAnAttemptMayHaveRun(t *testing.T) {
	for last, want := range map[executor.Code]executor.Error{
		executor.RateLimited:   {Code: executor.OutcomeUnknown, Ran: executor.RanUnknown},
		executor.Unauthorized:  {Code: executor.OutcomeUnknown, Ran: executor.RanUnknown},
		executor.Misconfigured: {Code: executor.Misconfigured, Ran: executor.RanUnknown},
		executor.ToolFailed:    {Code: executor.ToolFailed, Ran: executor.RanYes},
	} {
		synctest.Test(t, func(t *testing.T) {
			codes := []executor.Code{executor.OutcomeUnknown, executor.Unavailable, last}
			ex := executor.New(executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) {
				code := codes[0]
				codes = codes[1:]
				return nil, executor.Errorf(code, "%s", code)
			}), middleware.Retry(executor.Matching("*"), middleware.RetryOptions{}))
			_, err := ex.Execute(t.Context(), &executor.Tool{Spec: executor.Spec{Slug: "set"}}, []byte(`{}`))
			var failure *executor.Error
			require.ErrorAs(t, err, &failure)
			assert.Equal(t, want.Code, failure.Code)
			assert.Equal(t, want.Ran, failure.Ran)
			assert.Equal(t, "outcome_unknown; a later attempt failed too: "+string(last), failure.Message)
		})
	}
}
