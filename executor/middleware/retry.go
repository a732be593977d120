package middleware

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/backoff"
)

// RetryOptions configures [Retry]. The zero value is ready to use.
type RetryOptions struct {
	Attempts int           // in all; 3 if zero
	Delay    time.Duration // the first wait, which then doubles; half a second if zero
}

// Retry repeats the executions of tools that are safe to run twice, after a timeout, an
// unknown outcome, a rate limit or a backend that was not reached. The program must name those
// tools, since a catalog's hints are only claims. Hooks and approvals run once.
func Retry(tools executor.Filter, opts RetryOptions) executor.Option {
	attempts := cmp.Or(opts.Attempts, 3)
	return executor.For(tools, executor.Around(func(ctx context.Context, call *executor.Call, next executor.Backend) (*executor.Result, error) {
		for waits := 0; ; waits++ {
			result, err := next.Execute(ctx, call)
			if waits+1 >= attempts || !mayPass(err) || !backoff.Wait(ctx, backoff.Delay(opts.Delay, waits)) {
				return result, err
			}
		}
	}))
}

func mayPass(err error) bool {
	failure, ok := errors.AsType[*executor.Error](err)
	if !ok {
		return errors.Is(err, context.DeadlineExceeded)
	}
	switch failure.Code {
	case executor.Timeout, executor.OutcomeUnknown, executor.RateLimited, executor.Unavailable:
		return true
	}
	return false
}
