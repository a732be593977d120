package middleware

import (
	"context"
	"fmt"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/core/suggest"
)

// AuthHeader adds a header to the custom auth of one toolkit's calls. It takes the toolkit's exact name, so that a credential
// cannot reach another service by oversight. A call of a toolkit that the name just misses is refused, unless it has other custom auth.
// value is asked on every call, so it may refresh a token or pick the user's.
func AuthHeader(toolkit, name string, value func(context.Context, *executor.Call) (string, error)) executor.Option {
	add := executor.Before(func(ctx context.Context, call *executor.Call) error {
		v, err := value(ctx, call)
		if err != nil {
			return fmt.Errorf("getting the header %s: %w", name, err)
		}
		call.Auth.SetHeader(name, v)
		return nil
	})
	refuseWithoutAuth := executor.Around(func(ctx context.Context, call *executor.Call, next executor.Backend) (*executor.Result, error) {
		if call.Auth.IsZero() {
			return nil, executor.Errorf(executor.Misconfigured, "AuthHeader names the toolkit %q, which looks like a slip for %q", toolkit, call.Tool().Toolkit())
		}
		return next.Execute(ctx, call)
	})
	isNamed := func(t *executor.Tool) bool { return t.Toolkit() == toolkit }
	isMissed := func(t *executor.Tool) bool {
		same, slip := suggest.Compare(toolkit, t.Toolkit(), t.Service())
		return (same || slip) && !isNamed(t) && !t.Spec.Generated.HasLookalike("toolkit", toolkit)
	}
	return executor.Chain(executor.For(isNamed, add), executor.For(isMissed, refuseWithoutAuth))
}
