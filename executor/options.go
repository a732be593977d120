package executor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/toolbind/toolbind/internal/run/wiring"
)

// Option is a setting or a hook. Every Option works in [New], in [Executor.With] and on one call.
type Option func(*settings)

// settings are the options as they apply to one tool.
type settings struct {
	wiring.Settings
	tool    *Tool
	backend Backend

	// What the options' filters have found out.
	probe    *Tool
	isNamed  bool  // an option names this very tool
	namesake *Tool // a typed tool of the same name that an option names

	user, account, session, callID string
	timeout, deadline              timeLimit
	report                         *Report

	noRepair, allowUndeclared, allowMismatch, needsApproval bool

	bindings  []binding
	validator Validator
	modifiers []func(*Tool, *Definition) error
	modified  *lazyView

	gates     []func(context.Context, *Call) Decision
	before    []func(context.Context, *Call) error
	approvers []func(context.Context, *Call) error
	around    []func(context.Context, *Call, Backend) (*Result, error)
	caches    []func(context.Context, *Call, Backend) (*Result, error) // inside all of around
	after     []func(context.Context, *Call, *Result) error
	deliver   []func(context.Context, *Call, *Result) error
	onFailure []func(context.Context, *Call, *Error)
	observers []func(context.Context, *Call) (context.Context, func(*Result, *Error))
}

// timeLimit is a function, so that a program which sets none links no timers. It is nil for no limit.
type timeLimit func(context.Context) (context.Context, context.CancelFunc)

func (s *settings) with(opts []Option) *settings {
	if len(opts) == 0 {
		return s
	}
	changed := *s
	Chain(opts...)(&changed)
	changed.probe = nil
	return &changed
}

func (s *settings) refuse(format string, args ...any) {
	s.Refusal = fmt.Sprintf(format, args...)
}

// add never writes to list's array, which other calls share.
func add[T any](list []T, item T) []T { return append(slices.Clip(list), item) }

// Chain joins options into one, so that a piece of middleware can have several hooks.
func Chain(opts ...Option) Option {
	return func(s *settings) {
		for _, opt := range opts {
			if opt != nil {
				opt(s)
			}
		}
	}
}

// WithUser says for which of the program's users calls are made.
func WithUser(id string) Option { return func(s *settings) { s.user = id } }

// WithAccount picks one of the user's connected accounts.
func WithAccount(id string) Option { return func(s *settings) { s.account = id } }

// WithSession gives hooks a session id.
func WithSession(id string) Option { return func(s *settings) { s.session = id } }

// WithCallID gives a call the id that its model gave it. Without it, a call gets a unique one.
func WithCallID(id string) Option { return func(s *settings) { s.callID = id } }

// WithTimeout limits each execution by the backend. Time spent waiting for approval does not count.
func WithTimeout(d time.Duration) Option {
	var limit timeLimit
	if d > 0 {
		limit = func(ctx context.Context) (context.Context, context.CancelFunc) { return context.WithTimeout(ctx, d) }
	}
	return func(s *settings) { s.timeout = limit }
}

// WithDeadline limits the whole call, hooks included.
func WithDeadline(t time.Time) Option {
	var limit timeLimit
	if !t.IsZero() {
		limit = func(ctx context.Context) (context.Context, context.CancelFunc) { return context.WithDeadline(ctx, t) }
	}
	return func(s *settings) { s.deadline = limit }
}

// WithoutRepair refuses a model's arguments unless they are valid as written.
func WithoutRepair() Option { return func(s *settings) { s.noRepair = true } }

// AllowUndeclaredKeys lets a model send keys that a schema does not mention, for tools whose
// schemas are incomplete. A key that is a declared one in another spelling is still refused.
func AllowUndeclaredKeys() Option { return func(s *settings) { s.allowUndeclared = true } }

// AllowMismatch makes a typed call give its output as far as the result fits, without the
// [ResultMismatch] error. A field may then be zero where the result had no value for it.
func AllowMismatch() Option { return func(s *settings) { s.allowMismatch = true } }

// WithValidator lets a schema modifier add rare keywords to a tool that had none.
func WithValidator(v Validator) Option {
	return func(s *settings) {
		if s.validator == nil {
			s.validator = v
		}
		if s.modified != nil {
			s.modified = newLazyView()
		}
	}
}

// Report is what [Capture] tells of one call.
type Report struct {
	CallID, LogID string
	// Result is the whole result, after the output modifiers. It is nil for any failure but a [ResultMismatch].
	Result *Result
	// Mismatches are the places where the backend's result broke the output schema.
	Mismatches []Fault
	Repairs    []Repair
	// Skipped says that a gate gave the result, and Answered that a hook did.
	Skipped, Answered bool
}

// Capture fills in report when the call ends. Given to several calls, it tells of the last to end.
func Capture(report *Report) Option { return func(s *settings) { s.report = report } }
