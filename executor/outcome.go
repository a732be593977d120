package executor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
)

var reports sync.Mutex // parallel calls may share a Capture

// finish is steps 7 and 8. ends are what the observers left to be called.
func (c *Call) finish(ctx context.Context, result *Result, err error, ends []func(*Result, *Error)) (*Result, error) {
	s, failure := c.settings, c.failureOf(ctx, result, err)
	report := Report{CallID: c.ID, Repairs: c.Repairs, Skipped: c.stage == skipped, Answered: c.stage == answered}
	if s.report != nil && failure == nil && c.stage != skipped {
		report.Mismatches = c.schemaMismatches(result)
	}
	if c.stage != waiting {
		result, failure = c.modifyOutput(ctx, result, failure)
	}
	if failure == nil {
		report.Result, report.LogID = result, result.LogID
		failure = c.decodeOutput(result)
	}
	if failure != nil {
		result, report.LogID = nil, failure.LogID
		failure.Tool, failure.Ran = c.Tool().Slug(), c.ran
	}

	// The call is settled. What only watches it gets a copy of the error, and its panic changes nothing.
	for i := 0; failure != nil && c.stage != waiting && i < len(s.onFailure); i++ {
		_ = protect(func() error { s.onFailure[i](ctx, c, failure.clone()); return nil })
	}
	for _, end := range slices.Backward(ends) {
		if end != nil {
			_ = protect(func() error { end(result, failure.clone()); return nil })
		}
	}
	if s.report != nil {
		reports.Lock()
		*s.report = report
		reports.Unlock()
	}
	if failure != nil {
		return nil, failure
	}
	return result, nil
}

// failureOf gives the error of steps 1 to 6, if any, with a code that agrees with how far the call got.
func (c *Call) failureOf(ctx context.Context, result *Result, err error) *Error {
	if err == nil && result.failed {
		return &Error{Code: ToolFailed, Message: result.Text(), LogID: result.LogID, Result: result}
	}
	if err == nil {
		return nil
	}
	if empty, ok := err.(*Error); ok && empty == nil { //nolint:errorlint // errors.Is would panic on it
		err = errNilError
	}
	fallback := HookFailed
	if c.stage == executing {
		fallback = ToolFailed
	}
	failure := classify(err, fallback)
	_, isDeliberate := err.(*Error) //nolint:errorlint // a wrapped one is the failure of an inner call
	isDeliberate = isDeliberate && failure.Tool == ""
	switch code := failure.Code; {
	case c.stage != waiting && (code == Pending || errors.Is(err, ErrPending)): // of an inner call, which cannot wait
		failure.Code, failure.Plan, failure.Err = fallback, nil, nil
		failure.Message = "a call needed approval, and only an approver of the outermost call can make it wait"
	case code == Canceled && !isDeliberate && errors.Is(err, context.Canceled) && ctx.Err() == nil: // a context of the tool's own
		failure.Code = fallback
	case c.ran == RanUnknown && code.saysNotRun() && code != Misconfigured:
		failure.Code = OutcomeUnknown
	case c.ran == RanYes && code.saysNotRun() && code != Misconfigured, code == ResultMismatch:
		failure.Code = fallback
	}
	return failure
}

// modifyOutput is step 7, and the part of step 8 that may change the result. A failure passes through the hooks as a result.
func (c *Call) modifyOutput(ctx context.Context, from *Result, failure *Error) (*Result, *Error) {
	if failure != nil {
		from = failure.asResult()
		failure.Message = from.Text()
		if c.settings.after != nil && failure.causeSaysMore() {
			failure.Err = sealed{failure.Err}
		}
	}
	r := &Result{LogID: from.LogID, data: from.data, parts: from.parts, failed: failure != nil} // from may be shared
	for _, hooks := range [...][]func(context.Context, *Call, *Result) error{c.settings.after, c.settings.deliver} {
		for _, hook := range hooks {
			if err := protect(func() error { return hook(ctx, c, r) }); err != nil {
				failure = c.withheldFor(err, failure, r.LogID)
				r = TextResult(failure.Message)
			}
			r.failed = failure != nil
		}
	}
	if failure == nil {
		return r, nil
	}
	text := r.Text()
	if text != failure.Message { // the faults and the cause may still hold what a hook has removed
		failure.Faults = nil
		if failure.Err != nil {
			failure.Err = sealed{failure.Err}
		}
	}
	if failure.Result != nil {
		failure.Result = r
	}
	failure.Message = cmp.Or(text, unexplained)
	return nil, failure
}

const unexplained = "the tool failed"

// asResult gives the failure's message as a result, with the data and parts that came with it.
func (e *Error) asResult() *Result {
	switch {
	case e.Result == nil:
		return TextResult(e.Message)
	case e.Result.Text() == e.Message:
		return e.Result
	}
	others := slices.DeleteFunc(slices.Clone(e.Result.parts), func(p Part) bool { return p.Kind == TextPart && strings.Contains(e.Message, p.Text) })
	return &Result{LogID: e.Result.LogID, data: e.Result.data, parts: append([]Part{Text(e.Message)}, others...)}
}

// causeSaysMore reports whether the cause may hold what the output modifiers do not get to see.
func (e *Error) causeSaysMore() bool {
	_, holdsResult := errors.AsType[*Error](e.Err)
	return holdsResult || e.Err != nil && !strings.Contains(e.Message, e.Err.Error())
}

// withheldFor words an output modifier's failure. Its error may quote the result,
// so only one that was made to be shown is; the others stay the cause.
func (c *Call) withheldFor(err error, earlier *Error, logID string) *Error {
	if earlier != nil && earlier.Code.endsRun() && c.stage != executing {
		return earlier // it holds nothing of the tool's
	}
	failure := &Error{Code: HookFailed, Message: "an output modifier failed, and the result is withheld", LogID: logID, Err: err}
	switch err := err.(type) { //nolint:errorlint // a wrapper's words are not known to be safe
	case *PanicError:
		failure.Message += ": " + err.Error()
	case *Error:
		shown := classify(err, HookFailed)
		failure.Message += ": " + shown.Error()
		if shown.Code.endsRun() {
			failure.Code = shown.Code
		}
	}
	if earlier != nil && earlier.Code.endsRun() {
		failure.Code = earlier.Code
	}
	return failure
}
