// Package route lets one executor use several backends.
package route

import (
	"context"

	"github.com/toolbind/toolbind/executor"
)

// Others is the key of the backend for every toolkit that has none of its own.
const Others = "*"

// Toolkits is an [executor.Backend] that sends each call to its toolkit's backend.
// It must not change once it is in use.
type Toolkits map[string]executor.Backend

// Execute implements [executor.Backend].
func (t Toolkits) Execute(ctx context.Context, call *executor.Call) (*executor.Result, error) {
	toolkit := call.Tool().Toolkit()
	backend := t[toolkit]
	if backend == nil {
		backend = t[Others]
	}
	if backend == nil {
		return nil, executor.Errorf(executor.Misconfigured, "toolkit %q has no backend; add it to route.Toolkits", toolkit)
	}
	return backend.Execute(ctx, call)
}
