package provider

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/core/limits"
)

// ErrTruncated is the cause of the failure of a call that was cut off.
var ErrTruncated = errors.New("the response was cut off before the call was complete, so it was not run; call again with shorter arguments or fewer calls")

// Execute runs one call, with opts after the set's own. There is always a result for the model.
// An error, which is an [*executor.Error], ends the run: a gate or ctx has canceled it,
// the program is misconfigured, or the call waits for approval.
func (s *Set) Execute(ctx context.Context, call Call, opts ...executor.Option) (Result, error) {
	limit := new(resultLimit)
	output, loaded, err := s.carryOut(ctx, s.Resolve(call), limit, opts)
	result, err := conclude(ctx, call, limit, output, err)
	result.Loaded = loaded
	return result, err
}

// conclude gives the model's result for what the executor returned, and the error if that ends the run.
func conclude(ctx context.Context, call Call, limit *resultLimit, output *executor.Result, err error) (Result, error) {
	size := cmp.Or(int(limit.size.Load()), limits.ModelResultBytes)
	if err == nil {
		return success(call, output, size), nil
	}
	e, _ := errors.AsType[*executor.Error](err)
	if endsRun(e.Code) || ctx.Err() != nil {
		return failure(call, e, size), e
	}
	return failure(call, e, size), nil
}

// endsRun knows the failures about which a model can do nothing.
func endsRun(code executor.Code) bool {
	return code == executor.Canceled || code == executor.Misconfigured || code == executor.Pending
}

func (s *Set) carryOut(ctx context.Context, call Call, limit *resultLimit, opts []executor.Option) (*executor.Result, []LoadedTool, error) {
	if s.isSearch(call) {
		return s.deferred.find(ctx, call.Arguments)
	}
	output, err := s.dispatch(ctx, call, limit, opts)
	return output, nil, err
}

func (s *Set) dispatch(ctx context.Context, call Call, limit *resultLimit, opts []executor.Option) (*executor.Result, error) {
	e := s.find(call.Name)
	switch {
	case ctx.Err() != nil:
		return nil, canceled(context.Cause(ctx))
	case call.Refusal != "":
		return nil, notRun(executor.InvalidArguments, "%s", call.Refusal)
	case call.Truncated:
		return nil, notRun(executor.InvalidArguments, "%w", ErrTruncated)
	case e == nil:
		return nil, notRun(executor.UnknownTool, "%s", s.NoSuchTool(call.Name))
	case isWithheld(ctx, e.Tool):
		return nil, notRun(executor.InvalidArguments, "%s", s.notAvailable(e, call.Name))
	}
	e, err := e.finished()
	if err != nil {
		return nil, err
	}
	if call.FromFloats {
		if err := refuseRounded(call.Arguments); err != nil {
			return nil, err
		}
	}
	opts = append(slices.Clip(opts), executor.WithCallID(call.ID))
	if e.restore != nil {
		opts = append(opts, e.restore())
	}
	limit.tool = identity(e.Tool)
	return s.executor.Dispatch(context.WithValue(withNoneWithheld(ctx), resultLimitKey{}, limit), e.Tool, []byte(call.Arguments), opts...)
}

// notRun makes the error of a call that never reached the executor.
func notRun(code executor.Code, format string, args ...any) *executor.Error {
	err := executor.Errorf(code, format, args...)
	err.Ran = executor.RanNo
	return err
}

func canceled(cause error) *executor.Error {
	err := notRun(executor.Canceled, "the run was canceled, and this call was not made")
	err.Err = cause
	return err
}

// ExecuteAll gives one result for each call, in their order, whether or not others fail. Neighbouring
// calls of read-only tools run side by side; any other waits for those before it and runs alone.
// After an error, as for [Set.Execute], no further call starts, and the results are still complete.
// Where calls wait for approval, the error is that of the first, and each has its plan in [Result.Waiting].
// Where the batch's End has an error, that is the error, and no call runs.
func (s *Set) ExecuteAll(ctx context.Context, batch Batch[Call], opts ...executor.Option) ([]Result, error) {
	queue := NewQueue(s.Jobs(batch))
	if err := batch.End.Err(); err != nil {
		queue.cancel(err)
		return queue, err
	}
	err := queue.Advance(func(jobs []Job) ([]Result, error) { return s.Do(ctx, jobs, opts...) })
	if plans := queue.Pending(); err == nil && plans != nil {
		err = PendingError(plans[0])
	}
	return queue, err
}

// refuseUnfinished gives the batch's call at i, which is refused if the model may not have written it to its end.
func refuseUnfinished(batch Batch[Call], i int) Call {
	call := batch.Calls[i]
	cutOff := batch.Truncated || batch.End.Kind == CutOff
	switch {
	case batch.End.Kind == Paused:
		call.Refusal = "the turn was paused, so the call was not run; call again"
	case cutOff && (i == len(batch.Calls)-1 || isEmpty(call.Arguments)):
		call.Truncated = true
		call.Refusal = "" // any other fault may only follow from this one
	}
	return call
}

func isEmpty(arguments string) bool { return strings.TrimSpace(arguments) == "" }

func (s *Set) readOnly(call Call) bool {
	e := s.find(s.Resolve(call).Name)
	return e != nil && e.Tool.ReadOnly()
}
