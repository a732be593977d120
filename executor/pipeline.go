package executor

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// run takes a call through every step. accept is step 1.
func (c *Call) run(ctx context.Context, accept func(*Call) error) (*Result, error) {
	s := c.settings
	if s.deadline != nil {
		var cancel context.CancelFunc
		ctx, cancel = s.deadline(ctx)
		defer cancel()
	}
	var result *Result
	var ends []func(*Result, *Error)
	err := protect(func() (err error) {
		for _, start := range s.observers {
			var end func(*Result, *Error)
			ctx, end = start(ctx, c)
			ends = append(ends, end)
		}
		if err := c.ready(); err != nil {
			return err
		}
		if err := accept(c); err != nil {
			return err
		}
		result, err = c.produce(ctx)
		return err
	})
	return c.finish(ctx, result, err, ends)
}

// ready fails where the program has left out something that the tool needs.
func (c *Call) ready() error {
	s, tool := c.settings, c.Tool()
	if s.Refusal != "" {
		return Errorf(Misconfigured, "%s", s.Refusal)
	}
	if err := s.honours(tool); err != nil {
		return err
	}
	if c.asked != tool {
		if err := s.honours(c.asked); err != nil {
			return err
		}
	}
	p, err := tool.prepare()
	if err != nil {
		return err
	}
	c.args = arguments{contract: &p.input, settings: s}
	c.args.view, err = s.view()
	return err
}

// honours fails unless the settings have all that the config demands for t, which is their tool or a namesake of it.
func (s *settings) honours(t *Tool) error {
	needs := &t.Spec.Generated
	hasBefore, hasAfter := s.HasBefore && t.hasTypesOf(s.tool), s.HasAfter && t.hasTypesOf(s.tool)
	if needs.NeedsBefore && !hasBefore || needs.NeedsAfter && !hasAfter {
		return Errorf(Misconfigured, "the config gives this tool a hook, and none is installed; pass the WithHooks option of toolkit %s to executor.New", t.Toolkit())
	}
	for _, path := range t.Spec.Bound {
		if !slices.ContainsFunc(s.bindings, func(b binding) bool { return b.path == path }) {
			return Errorf(Misconfigured, "the parameter %s is bound, and the program has not supplied it; add the toolkit's Bind option", path)
		}
	}
	for _, path := range t.Spec.Hidden {
		if !slices.Contains(s.tool.Spec.Hidden, path) {
			return Errorf(Misconfigured, "there are two tools of this name, and only one hides %s", path)
		}
	}
	return nil
}

// target is for whom a call runs, and where.
type target struct{ id, session, user, account, baseURL string }

func (c *Call) target() target { return target{c.ID, c.Session, c.User, c.Account, c.Auth.BaseURL} }

// stillHas fails where a hook has changed the call after the last step that may.
func (c *Call) stillHas(fixed target) error {
	if c.target() != fixed {
		return Errorf(Misconfigured, "a hook changed the call's id, session, user, account or base URL too late; only a before hook may")
	}
	return nil
}

// produce is steps 2 to 6.
func (c *Call) produce(ctx context.Context) (*Result, error) {
	first, gatedArgs := c.target(), c.args.text
	decision := c.askGates(ctx, Decision{approval: c.settings.needsApproval})
	if decision.ends() {
		return c.endBy(decision)
	}
	if err := c.modifyInput(ctx); err != nil {
		return nil, err
	}
	if err := c.validate(); err != nil {
		return nil, err
	}
	fixed := c.target()
	if c.settings.gates != nil && (fixed != first || !sameJSON(gatedArgs, c.args.text)) {
		if decision = c.askGates(ctx, decision); decision.ends() {
			return c.endBy(decision)
		}
	}
	if decision.approval {
		if err := c.approve(ctx, first, fixed); err != nil {
			return nil, err
		}
	}
	if c.settings.Hold {
		c.stage = waiting
		return nil, Errorf(Pending, "the call has not run, since an earlier one is waiting for approval")
	}
	if c.answer != nil {
		c.stage = answered
		return c.answer, nil
	}
	c.stage = executing
	result, err := c.execute(ctx, slices.Concat(c.settings.around, c.settings.caches), fixed)
	if e, ok := err.(*Error); err == nil || ok && e != nil && ranBy(e, c.Tool()) != RanNo { //nolint:errorlint // as in ranBy
		c.ran = c.ran.or(RanUnknown) // an Around hook may have found a backend of its own
	}
	return result, err
}

func sameJSON(a, b []byte) bool {
	return bytes.Equal(a, b) || bytes.Equal(jsontree.Canonical(a), jsontree.Canonical(b))
}

// askGates is step 2. Once anything has asked for approval, that stands.
func (c *Call) askGates(ctx context.Context, sofar Decision) Decision {
	for _, gate := range c.settings.gates {
		decision := gate(ctx, c)
		if decision.ends() {
			return decision
		}
		sofar.approval = sofar.approval || decision.approval
	}
	return sofar
}

func (c *Call) endBy(decision Decision) (*Result, error) {
	if decision.cancel != nil {
		return nil, decision.cancel
	}
	c.stage = skipped
	return decision.skip, nil
}

// modifyInput is step 3.
func (c *Call) modifyInput(ctx context.Context) error {
	c.stage = modifyingInput
	defer func() { c.stage = checking }()
	approved := c.args.text
	for _, hook := range c.settings.before {
		if err := hook(ctx, c); err != nil {
			return err
		}
		if c.resumed != nil { // the hooks have changed these arguments once already
			c.args.set(approved)
		}
	}
	if c.resumed != nil {
		return c.checkPlannedTarget()
	}
	return nil
}

// validate is step 4. A tool that runs as its namesake is still held to its own schema too.
func (c *Call) validate() error {
	if err := c.args.validate(); err != nil || c.asked.Spec.InputSchema == c.Tool().Spec.InputSchema {
		return err
	}
	_, err := c.asked.Decode(c.args.text)
	return err
}

// approve is step 5. A refusal counts for more than a wish to wait.
func (c *Call) approve(ctx context.Context, first, fixed target) error {
	if c.settings.approvers == nil {
		return Errorf(Misconfigured, "the call needs approval, and there is no approver; add executor.WithApprover")
	}
	waits := false
	for _, approve := range c.settings.approvers {
		if err := c.stillHas(fixed); err != nil {
			return err
		}
		err := approve(ctx, c)
		if err == nil {
			continue
		}
		failure := classify(err, Denied)
		if !errors.Is(failure, ErrPending) {
			failure.Message = "not approved: " + failure.Message
			return failure
		}
		waits = true
	}
	if err := c.stillHas(fixed); err != nil || !waits || c.resumed != nil {
		return err
	}
	c.stage = waiting
	return &Error{Code: Pending, Message: ErrPending.Error(), Plan: c.plan(first), Err: ErrPending}
}

// execute is step 6, inside the hooks that are left.
func (c *Call) execute(ctx context.Context, around []func(context.Context, *Call, Backend) (*Result, error), fixed target) (result *Result, err error) {
	if err := c.stillHas(fixed); err != nil {
		return nil, err
	}
	if len(around) == 0 {
		result, err = c.callBackend(ctx)
	} else {
		result, err = around[0](ctx, c, BackendFunc(func(ctx context.Context, passed *Call) (*Result, error) {
			if passed != nil && passed != c && passed.target() != fixed {
				return nil, passed.stillHas(fixed)
			}
			return c.execute(ctx, around[1:], fixed)
		}))
	}
	if result == nil && err == nil {
		result = new(Result)
	}
	return result, err
}

// callBackend records whether the tool ran, from the backend's own answer, so that no hook can make it seem not to have.
func (c *Call) callBackend(ctx context.Context) (*Result, error) {
	s := c.settings
	if s.backend == nil {
		return nil, Errorf(Misconfigured, "the executor has no backend")
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if s.timeout != nil {
		var cancel context.CancelFunc
		ctx, cancel = s.timeout(ctx)
		defer cancel()
	}
	earlier := c.ran // of other attempts
	c.ran = earlier.or(RanUnknown)
	result, err := s.backend.Execute(ctx, c)
	c.ran = earlier.or(ranBy(err, c.Tool()))
	return result, err
}
