package executor

import (
	"context"

	"github.com/toolbind/toolbind/internal/run/wiring"
)

// Decision is a gate's answer. The zero Decision lets the call run.
type Decision struct {
	skip     *Result
	cancel   *Error
	approval bool
}

func (d Decision) ends() bool { return d.skip != nil || d.cancel != nil }

// Proceed lets the call run.
func Proceed() Decision { return Decision{} }

// Skip ends the call with a result, which still goes through the output modifiers.
// For a typed call whose output it does not fit, that is a [ResultMismatch].
func Skip(result *Result) Decision {
	if result == nil {
		result = new(Result)
	}
	return Decision{skip: result}
}

// Cancel fails the call with the code [Canceled], which ends an agent's run.
func Cancel(reason string) Decision { return Decision{cancel: Errorf(Canceled, "%s", reason)} }

// AskApproval lets the call run only if the approvers agree.
func AskApproval() Decision { return Decision{approval: true} }

// Gate decides, on valid arguments, whether a call goes on. It is asked before the [Before]
// hooks, and again if they change the arguments, the user, the account, the session or the base URL.
func Gate(gate func(context.Context, *Call) Decision) Option {
	return func(s *settings) { s.gates = add(s.gates, gate) }
}

// Before may change a call's arguments, account and auth, or answer it. An error stops the call.
func Before(hook func(context.Context, *Call) error) Option {
	return func(s *settings) { s.before = add(s.before, hook) }
}

// BeforeTool is [Before] for one tool, with its input to change in place.
func BeforeTool[In, Out any](tool Typed[In, Out], hook func(context.Context, *Call, *In) error) Option {
	return typedHook(tool.Tool, Before(func(ctx context.Context, call *Call) error {
		return call.args.edit(func(in any) error { return hook(ctx, call, typedOrBoxed[In](in)) })
	}))
}

// typedOrBoxed gives a hook its pointer. A generated toolkit asks for it in a box, so that all its hooks share one compiled function.
func typedOrBoxed[T any](pointer any) *T {
	if typed, ok := pointer.(*T); ok {
		return typed
	}
	return any(&wiring.Boxed{Pointer: pointer}).(*T)
}

func typedHook(tool *Tool, hook Option) Option {
	return For(Tools(tool), hook, func(s *settings) {
		if !tool.hasTypesOf(s.tool) {
			s.refuse("there are two tools of this name with different Go types, and a hook of one cannot see the other; give one another toolkit")
		}
	})
}

// RequireApproval makes calls wait for the approvers. With none installed they do not run.
func RequireApproval() Option { return func(s *settings) { s.needsApproval = true } }

// WithApprover adds an approver for the calls that need approval. It sees the
// final arguments, and refuses with an error, or makes the call wait with [ErrPending]. Every approver must agree.
func WithApprover(approve func(context.Context, *Call) error) Option {
	return func(s *settings) { s.approvers, s.HasApprover = add(s.approvers, approve), true }
}

// Around wraps the backend, as a cache or a retry does. It runs after approval and
// sees results before the output modifiers, so it must not let them leave the process.
func Around(hook func(ctx context.Context, call *Call, next Backend) (*Result, error)) Option {
	return func(s *settings) {
		if s.Innermost {
			s.caches = add(s.caches, hook)
		} else {
			s.around = add(s.around, hook)
		}
	}
}

// After may change a result, or the text of a failure. If it fails, the result is withheld.
func After(hook func(context.Context, *Call, *Result) error) Option {
	return func(s *settings) { s.after = add(s.after, hook) }
}

// AfterTool is [After] for one tool, with its output to change in place.
//
// Where the output is a struct, the result is rebuilt from it. Values that did not fit their fields are
// withheld, as are undeclared properties and links that repeat what the hook removed. Such a hook does
// not run for a failure, whose data is withheld as well. Where the output is a [Result], the hook also
// gets the backend's failures: see [Result.Failed].
func AfterTool[In, Out any](tool Typed[In, Out], hook func(context.Context, *Call, *Out) error) Option {
	return typedHook(tool.Tool, After(func(ctx context.Context, call *Call, r *Result) error {
		return call.editOutput(r, func(out any) error { return hook(ctx, call, typedOrBoxed[Out](out)) })
	}))
}

// Deliver is [After] for what must see only the final result, such as a spill
// file or a cache outside the process. It runs after every After hook.
func Deliver(hook func(context.Context, *Call, *Result) error) Option {
	return func(s *settings) { s.deliver = add(s.deliver, hook) }
}

// OnFailure is told of each failed call, whatever the step, after the output modifiers.
func OnFailure(hook func(context.Context, *Call, *Error)) Option {
	return func(s *settings) { s.onFailure = add(s.onFailure, hook) }
}

// Observe is for logs and spans. start runs before the first step, and the
// function that it returns runs after the last, with either a result or an error.
func Observe(start func(context.Context, *Call) (context.Context, func(*Result, *Error))) Option {
	return func(s *settings) { s.observers = add(s.observers, start) }
}
