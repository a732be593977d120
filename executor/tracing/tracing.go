// Package tracing records an OpenTelemetry span for each call, by the GenAI semantic conventions.
package tracing

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolbind/toolbind/executor"
)

// Options configures [Spans]. The conventions make both opt-in, since they may hold private data.
type Options struct {
	Arguments bool // the final arguments
	Results   bool // the result or the failure's message, after the output modifiers
}

// Spans gives each call an execute_tool span. Hooks and the backend run inside it.
func Spans(provider trace.TracerProvider, opts Options) executor.Option {
	tracer := provider.Tracer("github.com/toolbind/toolbind/executor/tracing")
	return executor.Observe(func(ctx context.Context, call *executor.Call) (context.Context, func(*executor.Result, *executor.Error)) {
		tool := call.Tool()
		ctx, span := tracer.Start(ctx, "execute_tool "+tool.Slug(), trace.WithSpanKind(trace.SpanKindInternal), trace.WithAttributes(
			attribute.String("gen_ai.operation.name", "execute_tool"),
			attribute.String("gen_ai.tool.name", tool.Slug()),
			attribute.String("gen_ai.tool.type", "function"),
			attribute.String("gen_ai.tool.description", tool.Spec.Description),
			attribute.String("gen_ai.tool.call.id", call.ID),
		))
		return ctx, func(result *executor.Result, failure *executor.Error) {
			defer span.End()
			if opts.Arguments {
				span.SetAttributes(attribute.String("gen_ai.tool.call.arguments", string(call.Arguments())))
			}
			switch {
			case failure != nil:
				description := string(failure.Code)
				if opts.Results {
					description = failure.Message
				}
				span.SetAttributes(attribute.String("error.type", string(failure.Code)))
				span.SetStatus(codes.Error, description)
			case opts.Results:
				span.SetAttributes(attribute.String("gen_ai.tool.call.result", result.Text()))
			}
		}
	})
}
