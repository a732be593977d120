package executor

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/toolbind/toolbind/internal/run/wiring"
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

	// byTool is a *sync.Map from *Tool to *settings. Were that its type, each package that names an Executor would compile the map's generic insides again.
	byTool     any
	remembered atomic.Int32
}

// New makes an executor. Its options hold for every call.
func New(backend Backend, opts ...Option) *Executor {
	return &Executor{backend: backend, options: slices.Clone(opts), byTool: new(sync.Map)}
}

// With gives an executor with further options, for one request or one user. ex is not changed.
func (ex *Executor) With(opts ...Option) *Executor {
	return &Executor{backend: ex.backend, parent: ex, options: slices.Clone(opts), byTool: new(sync.Map)}
}

// settings applies the options to a tool, or to the typed tool of its name if they know one. The caller must not change the result.
func (ex *Executor) settings(tool *Tool, opts []Option) *settings {
	s := ex.ownSettings(tool).with(opts)
	if s.namesake != nil && !s.isNamed {
		return ex.ownSettings(s.namesake).with(opts)
	}
	return s
}

func (ex *Executor) ownSettings(tool *Tool) *settings {
	const mostRemembered = 20_000 // tools made at run time come and go, and must not pile up
	byTool, ok := ex.byTool.(*sync.Map)
	if !ok { // the zero Executor, whose calls fail for want of a backend
		byTool = new(sync.Map)
	}
	if s, ok := byTool.Load(tool); ok {
		return s.(*settings)
	}
	var base *settings
	if ex.parent != nil {
		base = ex.parent.ownSettings(tool)
	} else {
		base = &settings{tool: tool, backend: ex.backend, validator: tool.Spec.Validator}
		base.Backend = ex
		if backend := reflect.ValueOf(ex.backend); backend.Kind() == reflect.Pointer && backend.Type().Elem().Size() > 0 || backend.Kind() == reflect.Map {
			base.Backend = backend.UnsafePointer()
		}
		if tool.Spec.Input == nil { // the backend may have the typed tool of that name
			Tools(base.backendsTools()...)(&Tool{Spec: tool.Spec, probing: base})
		}
	}
	if ex.remembered.Add(1) > mostRemembered {
		byTool.Clear()
		ex.remembered.Store(0)
	}
	s, _ := byTool.LoadOrStore(tool, base.with(ex.options))
	return s.(*settings)
}

// Dispatch runs a call that a model wrote. Its usual slips are repaired, and it cannot
// set a parameter that is hidden, bound or not declared. An error is an [*Error].
func (ex *Executor) Dispatch(ctx context.Context, tool *Tool, args json.RawMessage, opts ...Option) (*Result, error) {
	call := ex.newCall(tool, args, opts)
	call.FromModel = true
	return call.run(ctx, (*Call).acceptFromModel)
}

// Execute runs a call that the program wrote as JSON. An error is an [*Error].
func (ex *Executor) Execute(ctx context.Context, tool *Tool, args json.RawMessage, opts ...Option) (*Result, error) {
	return ex.newCall(tool, args, opts).run(ctx, (*Call).acceptJSON)
}

// Run makes a typed call, as a generated function does. An error is an [*Error].
// With the code [ResultMismatch] there is an output too, as far as the result fits it.
func Run[In, Out any](ctx context.Context, ex *Executor, tool Typed[In, Out], in In, opts ...Option) (*Out, error) {
	out, err := ex.runTyped(ctx, tool.Tool, &in, opts)
	typed, _ := out.(*Out)
	return typed, err
}

func (ex *Executor) runTyped(ctx context.Context, tool *Tool, in any, opts []Option) (out any, err error) {
	if box, ok := in.(*wiring.Boxed); ok {
		box.Pointer, err = ex.runTyped(ctx, tool, box.Pointer, opts)
		return box, err
	}
	call := ex.newCall(tool, nil, opts)
	call.wantsOutput = tool.hasOutputType()
	result, err := call.run(ctx, func(call *Call) error { return call.acceptTyped(in) })
	if call.wantsOutput || err != nil {
		return call.output, err
	}
	return result, nil
}
