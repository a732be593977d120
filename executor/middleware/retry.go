package middleware

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/remote/backoff"
)

// RetryOptions configures [Retry]. The zero value is ready to use.
type RetryOptions struct {
	Attempts int           // in all; 3 if zero
	Delay    time.Duration // the first wait, which then doubles; half a second if zero
}

// Retry repeats the executions of tools that are safe to run twice, after a timeout, an
// unknown outcome, a rate limit or a backend that was not reached. The program must name those
// tools, since a catalog's hints are only claims. Hooks and approvals run once.
// If an attempt may have run, the last error never says that the tool did not.
func Retry(tools executor.Filter, opts RetryOptions) executor.Option {
	attempts := cmp.Or(opts.Attempts, 3)
	return executor.For(tools, executor.Around(func(ctx context.Context, call *executor.Call, next executor.Backend) (*executor.Result, error) {
		var doubt error // of an earlier attempt that may have run
		for waits := 0; ; waits++ {
			result, err := next.Execute(ctx, call)
			code := codeOf(err)
			if code == executor.Timeout || code == executor.OutcomeUnknown {
				doubt = err
			}
			if waits+1 < attempts && mayPass(code) && backoff.Wait(ctx, backoff.Delay(opts.Delay, waits)) {
				continue
			}
			return result, inDoubt(err, doubt)
		}
	}))
}

// inDoubt adds to the last attempt's error that an earlier one may have run. Where
// its code says that the tool did not, the executor then makes that OutcomeUnknown.
func inDoubt(last, earlier error) error {
	failure, ok := last.(*executor.Error) //nolint:errorlint // the executor takes no code from a wrapped one
	if !ok || failure == nil || earlier == nil || errors.Is(last, earlier) {
		return last
	}
	both := *failure
	both.Message = fmt.Sprintf("%v; a later attempt failed too: %s", earlier, failure.Message)
	both.Ran, both.Err = executor.RanUnknown, last
	return &both
}

func codeOf(err error) executor.Code {
	if failure, ok := errors.AsType[*executor.Error](err); ok {
		return failure.Code
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return executor.Timeout
	}
	return ""
}

func mayPass(code executor.Code) bool {
	return slices.Contains([]executor.Code{executor.Timeout, executor.OutcomeUnknown, executor.RateLimited, executor.Unavailable}, code)
}
