package executor

import (
	"context"
	"errors"
	"slices"

	"github.com/toolbind/toolbind/internal/codec"
)

// run takes a call through every step.
func (c *Call) run(ctx context.Context, in any) (*Result, error) {
	s := c.settings
	if !s.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, s.deadline)
		defer cancel()
	}
	var (
		result *Result
		ends   []func(*Result, *Error)
	)
	err := protect(func() (err error) {
		for _, start := range s.observers {
			var end func(*Result, *Error)
			if ctx, end = start(ctx, c); end != nil {
				ends = append(ends, end)
			}
		}
		result, err = c.produce(ctx, in)
		return err
	})
	c.open = false
	var report Report
	if s.report != nil && err == nil && !result.failed && !c.skipped {
		report.Mismatches = c.mismatches(result)
	}
	result, failure := c.modify(ctx, result, err)

	// The call is settled, and a panic in what only watches it must not unsettle it.
	for i := 0; failure != nil && i < len(s.onFailure); i++ {
		_ = protect(func() error { s.onFailure[i](ctx, c, failure); return nil })
	}
	for _, end := range slices.Backward(ends) {
		_ = protect(func() error { end(result, failure); return nil })
	}
	if s.report != nil {
		c.complete(&report, result, failure)
		*s.report = report
	}
	if failure != nil {
		return nil, failure
	}
	return result, nil
}

// produce is steps 1 to 6.
func (c *Call) produce(ctx context.Context, in any) (*Result, error) {
	s := c.settings
	if err := c.ready(); err != nil {
		return nil, err
	}
	if err := c.accept(in); err != nil {
		return nil, err
	}
	needsApproval := s.needsApproval
	for _, gate := range s.gates {
		switch d := gate(ctx, c); {
		case d.cancel != nil:
			return nil, d.cancel
		case d.skip != nil:
			c.skipped = true
			return d.skip, nil
		case d.approval:
			needsApproval = true
		}
	}
	c.answer, c.open = nil, true
	for _, hook := range s.before {
		if err := hook(ctx, c); err != nil {
			return nil, err
		}
		if err := c.flush(); err != nil {
			return nil, err
		}
	}
	c.open = false
	answer := c.answer
	if err := c.validate(); err != nil {
		return nil, err
	}
	if needsApproval {
		if err := c.approve(ctx); err != nil {
			return nil, err
		}
	}
	if c.answer = answer; answer != nil {
		return answer, nil
	}
	c.executed = true
	return c.execute(ctx, s.around)
}

// ready fails where the program has left out something that the tool needs.
func (c *Call) ready() (err error) {
	s := c.settings
	if c.tool.Spec.NeedsHooks && !s.hooked {
		return Errorf(Misconfigured, "the config gives this tool a hook, and none is installed; pass the WithHooks option of toolkit %s to executor.New", c.tool.Toolkit())
	}
	if c.prepared, err = c.tool.prepare(); err != nil {
		return err
	}
	if c.view, err = s.view(); err != nil {
		return err
	}
	return s.checkBindings()
}

func (c *Call) approve(ctx context.Context) error {
	if c.settings.approvers == nil {
		return Errorf(Misconfigured, "the call needs approval, and there is no approver; add executor.WithApprover")
	}
	for _, approve := range c.settings.approvers {
		if err := approve(ctx, c); err != nil {
			failure := classify(err, Denied)
			failure.Message = "not approved: " + failure.Message
			return failure
		}
	}
	return nil
}

// execute is step 6, inside the hooks that are left.
func (c *Call) execute(ctx context.Context, around []func(context.Context, *Call, Backend) (*Result, error)) (result *Result, err error) {
	switch {
	case len(around) > 0:
		result, err = around[0](ctx, c, BackendFunc(func(ctx context.Context, _ *Call) (*Result, error) { return c.execute(ctx, around[1:]) }))
	case c.executor.backend == nil:
		err = Errorf(Misconfigured, "the executor has no backend")
	case ctx.Err() != nil:
		err = ctx.Err()
	default:
		if c.settings.timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, c.settings.timeout)
			defer cancel()
		}
		result, err = c.executor.backend.Execute(ctx, c)
	}
	if result == nil && err == nil {
		result = new(Result)
	}
	return result, err
}

// modify is step 7, and the part of step 8 that may change the result.
func (c *Call) modify(ctx context.Context, from *Result, err error) (*Result, *Error) {
	var failure *Error
	switch {
	case err != nil && c.executed:
		failure = classify(err, ToolFailed)
	case err != nil:
		failure = classify(err, HookFailed)
	case from.failed:
		failure = &Error{Code: ToolFailed, Message: from.Text(), LogID: from.LogID, Result: from}
	}
	if failure != nil {
		if from = failure.Result; from == nil || from.Text() != failure.Message {
			from = &Result{parts: []Part{Text(failure.Message)}}
			if failure.Result != nil {
				from.data = failure.Result.data
			}
		}
	}
	r := &Result{LogID: from.LogID, data: from.data, parts: from.parts, failed: failure != nil} // from may be shared
	for _, hooks := range [...][]func(context.Context, *Call, *Result) error{c.settings.after, c.settings.deliver} {
		for _, hook := range hooks {
			if err := protect(func() error { return hook(ctx, c, r) }); err != nil {
				failure = &Error{Code: HookFailed, Message: withheldFor(err), LogID: r.LogID, Err: err}
				r = TextResult(failure.Message)
			}
			r.failed = failure != nil
		}
	}
	if failure == nil {
		return r, nil
	}
	text := r.Text()
	if text != failure.Message {
		failure.Faults = nil
	}
	if _, holdsResult := errors.AsType[*Error](failure.Err); failure.Err != nil && (text != failure.Message || holdsResult && c.settings.after != nil) {
		failure.Err = sealed{failure.Err}
	}
	if failure.Result != nil {
		failure.Result = r
	}
	if failure.Tool, failure.Message = c.tool.Slug(), text; text == "" {
		failure.Message = "the tool failed"
	}
	return nil, failure
}

// withheldFor words an output modifier's failure. Its error may quote the result,
// so only one that was made to be shown is; the others stay the cause.
func withheldFor(err error) string {
	const message = "an output modifier failed, and the result is withheld"
	switch err.(type) { //nolint:errorlint // a wrapper's words are not known to be safe
	case *Error, *PanicError:
		return message + ": " + err.Error()
	}
	return message
}

func (c *Call) mismatches(r *Result) []Fault {
	if c.tool.Spec.OutputSchema == "" {
		return nil
	}
	output, err := c.prepared.output()
	if err != nil {
		return []Fault{{Message: err.Error()}}
	}
	data := r.JSON()
	if data == nil {
		return []Fault{{Message: "the result is not JSON"}}
	}
	faults, _ := errors.AsType[codec.Faults](output.CheckResult(data))
	if c.settings.after != nil { // a key that the schema does not name is data, which a hook may remove
		faults = output.WithoutUndeclaredKeys(faults)
	}
	return publicFaults(faults)
}

func (c *Call) complete(report *Report, result *Result, failure *Error) {
	report.CallID, report.Result, report.Repairs = c.ID, result, c.Repairs
	report.Skipped, report.Answered = c.skipped, c.answer != nil && !c.executed && !c.skipped
	if failure != nil {
		report.LogID = failure.LogID
	} else {
		report.LogID = result.LogID
	}
}
