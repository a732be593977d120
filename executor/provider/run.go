package provider

import (
	"context"

	"golang.org/x/sync/semaphore"
)

type runKey struct{}

type run struct {
	cancel context.CancelCauseFunc
	slots  *semaphore.Weighted
}

// WithRun gives the context for one run of a framework that starts all calls at once and takes
// every error for a tool's failure. Under it, the tools of [Wrap] run side by side only if they are
// read-only, and a cancel ends the context, with the reason as its cause. Call stop when the run is over.
func WithRun(ctx context.Context) (_ context.Context, stop context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	return context.WithValue(ctx, runKey{}, &run{cancel, semaphore.NewWeighted(defaultParallel)}), func() { cancel(nil) }
}

func (s *Set) executeInRun(ctx context.Context, call Call) (Result, error) {
	r, _ := ctx.Value(runKey{}).(*run)
	if r == nil {
		return s.Execute(ctx, call)
	}
	weight := int64(defaultParallel)
	if s.readOnly(call) {
		weight = 1
	}
	if r.slots.Acquire(ctx, weight) == nil { // else ctx is done, and Execute says so
		defer r.slots.Release(weight)
	}
	result, err := s.Execute(context.WithValue(ctx, runKey{}, nil), call) // a tool may hold a run of its own
	if err != nil {
		r.cancel(err)
	}
	return result, err
}
