package middleware

import (
	"context"
	"fmt"

	"github.com/toolbind/toolbind/executor"
)

// AuthHeader adds a header to the custom auth of one toolkit's calls. It takes
// the toolkit so that a credential cannot reach another service by oversight.
// value is asked on every call, so it may refresh a token or pick the user's.
func AuthHeader(toolkit, name string, value func(context.Context, *executor.Call) (string, error)) executor.Option {
	return executor.For(executor.Toolkits(toolkit), executor.Before(func(ctx context.Context, call *executor.Call) error {
		v, err := value(ctx, call)
		if err != nil {
			return fmt.Errorf("getting the header %s: %w", name, err)
		}
		call.Auth.SetHeader(name, v)
		return nil
	}))
}
