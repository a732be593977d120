// Package provider connects tools to a model's SDK or to an agent framework.
//
// It holds all the logic: definitions that the vendor accepts, aliases and their
// way back, and the running of a response's calls. An adapter, generated or your
// own, only converts types. It implements [NonAgentic] where the program runs a
// model's calls, and [Agentic] where a framework does.
package provider

import (
	"context"
	"fmt"
	"slices"

	"github.com/toolbind/toolbind/executor"
)

// NonAgentic converts to and from the types of an SDK: its tool definition, tool call and tool result.
type NonAgentic[T, C, R any] interface {
	Rules() Rules
	WrapTool(Definition) T
	ReadCall(C) Call
	WriteResult(Result) R
}

// Agentic makes the tools of a framework that runs them by itself.
type Agentic[T any] interface {
	Rules() Rules
	WrapTool(Definition, Execute) (T, error)
}

// Execute runs a call of one tool, with all its modifiers. The call needs no Name. A tool's
// failure is a [Result] for the model. An error means that the run must end.
type Execute func(ctx context.Context, call Call) (Result, error)

// Wrap gives tools as a framework's own. opts hold for each of their calls.
func Wrap[T any](p Agentic[T], ex *executor.Executor, tools []*executor.Tool, opts ...executor.Option) ([]T, error) {
	set, err := NewSet(p.Rules(), ex, tools, opts...)
	if err != nil {
		return nil, err
	}
	wrapped := make([]T, len(set.definitions))
	for i, d := range set.definitions {
		wrapped[i], err = p.WrapTool(d, func(ctx context.Context, call Call) (Result, error) {
			call.Name = d.Name
			return set.executeInRun(ctx, call)
		})
		if err != nil {
			return nil, fmt.Errorf("cannot wrap %s: %w", d.Tool.Slug(), err)
		}
	}
	return wrapped, nil
}

// Toolset is a [Set] in the types of an SDK. It is safe for concurrent use.
type Toolset[T, C, R any] struct {
	set     *Set
	adapter NonAgentic[T, C, R]
}

// New prepares tools for an SDK. opts hold for their definitions and for each of their calls.
func New[T, C, R any](p NonAgentic[T, C, R], ex *executor.Executor, tools []*executor.Tool, opts ...executor.Option) (*Toolset[T, C, R], error) {
	set, err := NewSet(p.Rules(), ex, tools, opts...)
	if err != nil {
		return nil, err
	}
	return &Toolset[T, C, R]{set, p}, nil
}

// Set gives the tools without the SDK's types.
func (t *Toolset[T, C, R]) Set() *Set { return t.set }

// Tools gives the definitions for a request.
func (t *Toolset[T, C, R]) Tools() []T { return Map(t.set.definitions, t.adapter.WrapTool) }

// Tool gives the definition of one tool, if it is in the set.
func (t *Toolset[T, C, R]) Tool(tool *executor.Tool) (wrapped T, ok bool) {
	i := indexOfTool(t.set.definitions, tool)
	if i < 0 {
		return wrapped, false
	}
	d := t.set.definitions[i]
	d.CachePoint = false // it need not be the last of the program's own list
	return t.adapter.WrapTool(d), true
}

// Execute is [Set.Execute]. It cannot know how the response ended; [Toolset.ExecuteAll] can.
func (t *Toolset[T, C, R]) Execute(ctx context.Context, call C, opts ...executor.Option) (R, error) {
	result, err := t.set.Execute(ctx, t.adapter.ReadCall(call), opts...)
	return t.adapter.WriteResult(result), err
}

// ExecuteAll is [Set.ExecuteAll].
func (t *Toolset[T, C, R]) ExecuteAll(ctx context.Context, batch Batch[C], opts ...executor.Option) ([]R, error) {
	results, err := t.set.ExecuteAll(ctx, Batch[Call]{Calls: Map(batch.Calls, t.adapter.ReadCall), End: batch.End, Truncated: batch.Truncated}, opts...)
	return Map(results, t.adapter.WriteResult), err
}

// Map converts each item of a list, which is most of what an adapter does. It gives nil for an empty one.
func Map[From, To any](list []From, convert func(From) To) []To {
	converted := slices.Grow([]To(nil), len(list))
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}
