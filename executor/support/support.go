// Package support is for generated code alone. It may change with any release,
// and programs must not use it.
//
// A large toolkit calls its functions a thousand times over. So that each call compiles quickly,
// they are not inlined, take a struct by value, and have no struct for a type argument.
package support

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/run/codec"
	"github.com/toolbind/toolbind/internal/run/wiring"
)

// The formats of generated code that this executor runs. Each generated package
// asserts, at compile time, that its own lies between them.
const (
	OldestFormat = 2
	NewestFormat = 2
)

// Kept holds what a result had beyond the fields of its struct.
type Kept = codec.Kept

// Generated is what the generator worked out about a tool.
type Generated = wiring.Generated

// Wrapped is a tool as one provider is to see it.
type Wrapped = wiring.Wrapped

type boxed = executor.Typed[wiring.Boxed, wiring.Boxed]

// Marshal encodes a generated struct.
//
//go:noinline
func Marshal(v any) ([]byte, error) { return codec.Marshal(pointerTo(v)) }

// Unmarshal decodes into a pointer to a generated struct.
//
//go:noinline
func Unmarshal(data []byte, v any) error { return codec.Unmarshal(data, v) }

// Call makes a typed call. It gives a pointer to the tool's output, or nil.
//
//go:noinline
func Call(ctx context.Context, ex *executor.Executor, tool *executor.Tool, in any, opts []executor.Option) (any, error) {
	out, err := executor.Run(ctx, ex, boxed{Tool: tool}, wiring.Boxed{Pointer: pointerTo(in)}, opts...)
	return out.Pointer, err
}

// CallForResult is [Call] for a tool whose output has no fields.
//
//go:noinline
func CallForResult(ctx context.Context, ex *executor.Executor, tool *executor.Tool, in any, opts []executor.Option) (*executor.Result, error) {
	out, err := Call(ctx, ex, tool, in, opts)
	result, _ := out.(*executor.Result)
	return result, err
}

func pointerTo(v any) any {
	pointer := reflect.New(reflect.TypeOf(v))
	pointer.Elem().Set(reflect.ValueOf(v))
	return pointer.Interface()
}

// Toolkit is what a toolkit's options know of its tools without linking them.
type Toolkit struct {
	// Names are the config's name for the toolkit, and any other that its catalog has for it.
	Names []string
	// Guarded are the slugs of the tools to which the config gives a hook, other hints, or a hidden, bound or narrowed parameter.
	Guarded []string
}

// isNamesake reports whether a tool is of this toolkit, and was not generated.
func (k *Toolkit) isNamesake(t *executor.Tool) bool {
	return (t.Spec.Input == nil || t.Spec.OwnTypes) && slices.ContainsFunc(k.Names, func(name string) bool { return strings.EqualFold(name, t.Toolkit()) })
}

// RefuseNamesakes refuses a tool that has the name of a guarded one, unless the executor knows that one and runs it instead.
func (k *Toolkit) RefuseNamesakes() executor.Option {
	isGuarded := func(t *executor.Tool) bool {
		return k.isNamesake(t) && slices.ContainsFunc(k.Guarded, func(slug string) bool { return strings.EqualFold(slug, t.Slug()) })
	}
	return executor.For(isGuarded, wiring.Option[executor.Option](func(s *wiring.Settings) {
		s.Refusal = "the config guards the generated tool of this name, and this is another; use the generated one, or name it in an option with executor.Tools"
	}))
}

// Bind supplies a parameter to the tools for which the config binds it, and to every tool of the toolkit that was not generated.
func (k *Toolkit) Bind(path string, value any) executor.Option {
	isBound := func(t *executor.Tool) bool {
		return t.Toolkit() == k.Names[0] && slices.Contains(t.Spec.Bound, path) || k.isNamesake(t)
	}
	return executor.Chain(k.RefuseNamesakes(), executor.For(isBound, executor.Bind(path, value)))
}

// AppendBefore adds the before hook that the config requires of a tool. In is a pointer type, so all tools share one compiled body.
//
//go:noinline
func AppendBefore[In any](opts []executor.Option, tool *executor.Tool, hook func(context.Context, *executor.Call, In) error) []executor.Option {
	return append(opts, required(tool, executor.BeforeTool(boxed{Tool: tool}, unboxing(hook)), func(s *wiring.Settings) { s.HasBefore = true }))
}

// AppendAfter is [AppendBefore] for an after hook.
//
//go:noinline
func AppendAfter[Out any](opts []executor.Option, tool *executor.Tool, hook func(context.Context, *executor.Call, Out) error) []executor.Option {
	return append(opts, required(tool, executor.AfterTool(boxed{Tool: tool}, unboxing(hook)), func(s *wiring.Settings) { s.HasAfter = true }))
}

func unboxing[P any](hook func(context.Context, *executor.Call, P) error) func(context.Context, *executor.Call, *wiring.Boxed) error {
	return func(ctx context.Context, call *executor.Call, box *wiring.Boxed) error {
		return hook(ctx, call, box.Pointer.(P))
	}
}

func required(tool *executor.Tool, hook executor.Option, mark func(*wiring.Settings)) executor.Option {
	return executor.For(executor.Tools(tool), hook, wiring.Option[executor.Option](mark))
}
