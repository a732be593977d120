package executor

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
)

// Backend runs calls: local Go functions, Composio or an MCP server.
type Backend interface {
	// Execute runs a call whose arguments are valid and approved. It reports a
	// tool's own failure as an error or with [Result.AsFailure].
	Execute(ctx context.Context, call *Call) (*Result, error)
}

// BackendFunc is a function as a [Backend].
type BackendFunc func(ctx context.Context, call *Call) (*Result, error)

// Execute calls f.
func (f BackendFunc) Execute(ctx context.Context, call *Call) (*Result, error) { return f(ctx, call) }

// Executor is a backend with its hooks. It is safe for concurrent use.
type Executor struct {
	backend Backend
	parent  *Executor
	options []Option

	byTool     sync.Map // *Tool → *settings
	remembered atomic.Int32
}

// New makes an executor. Its options hold for every call.
func New(backend Backend, opts ...Option) *Executor {
	return &Executor{backend: backend, options: slices.Clone(opts)}
}

// With gives an executor with further options, for one request or one user. ex is not changed.
func (ex *Executor) With(opts ...Option) *Executor {
	return &Executor{backend: ex.backend, parent: ex, options: slices.Clone(opts)}
}

// Tools made at run time come and go, and must not pile up.
const mostRememberedTools = 20_000

// settings applies the options to one tool. The caller must not change the result.
func (ex *Executor) settings(tool *Tool, opts []Option) *settings {
	if len(opts) > 0 {
		return ex.settings(tool, nil).with(opts)
	}
	if s, ok := ex.byTool.Load(tool); ok {
		return s.(*settings)
	}
	base := &settings{tool: tool, validator: tool.Spec.Validator}
	if ex.parent != nil {
		base = ex.parent.settings(tool, nil)
	}
	if ex.remembered.Add(1) > mostRememberedTools {
		ex.byTool.Clear()
		ex.remembered.Store(0)
	}
	s, _ := ex.byTool.LoadOrStore(tool, base.with(ex.options))
	return s.(*settings)
}

// Dispatch runs a call that a model wrote. Its usual slips are repaired, and it
// cannot set a hidden or bound parameter. An error is an [*Error].
func (ex *Executor) Dispatch(ctx context.Context, tool *Tool, args json.RawMessage, opts ...Option) (*Result, error) {
	call := ex.newCall(tool, opts)
	call.FromModel, call.original = true, args
	return call.run(ctx, nil)
}

// Execute runs a call that the program wrote as JSON. An error is an [*Error].
func (ex *Executor) Execute(ctx context.Context, tool *Tool, args json.RawMessage, opts ...Option) (*Result, error) {
	call := ex.newCall(tool, opts)
	call.original = args
	return call.run(ctx, nil)
}

// Run makes a typed call, as a generated function does. An error is an [*Error].
func Run[In, Out any](ctx context.Context, ex *Executor, tool Typed[In, Out], in In, opts ...Option) (*Out, error) {
	out, err := ex.Invoke(ctx, tool.Tool, &in, opts...)
	typed, _ := out.(*Out)
	return typed, err
}

// Invoke is [Run] without type parameters: in and the output are pointers to the tool's types.
func (ex *Executor) Invoke(ctx context.Context, tool *Tool, in any, opts ...Option) (any, error) {
	if err := tool.checkType(in); err != nil {
		return nil, tool.failure(err)
	}
	result, err := ex.newCall(tool, opts).run(ctx, in)
	switch {
	case err != nil:
		return nil, err
	case !tool.hasOutputType():
		return result, nil
	}
	out, _ := tool.output(result) // the call has happened, so a misfit is for the report, and no error
	return out, nil
}

func (t *Tool) hasOutputType() bool {
	_, isResult := t.Spec.Output.(*Result)
	return t.Spec.Output != nil && !isResult
}

// output decodes a result into the tool's output type. Only a user's own type can fail to take it.
func (t *Tool) output(r *Result) (any, error) {
	out := reflect.New(reflect.TypeOf(t.Spec.Output).Elem()).Interface()
	if r.JSON() == nil {
		data, err := r.MarshalJSON()
		if err != nil {
			return out, err
		}
		r = &Result{data: data}
	}
	return out, r.Decode(out)
}
