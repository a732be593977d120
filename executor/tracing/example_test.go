package tracing_test

import (
	"context"
	"errors"
	"fmt"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/tracing"
	"github.com/toolbind/toolbind/generated/orders"
)

func ExampleSpans() {
	recorder := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder))
	backend := executor.BackendFunc(func(ctx context.Context, _ *executor.Call) (*executor.Result, error) {
		fmt.Println("inside the span:", trace.SpanFromContext(ctx).IsRecording())
		return nil, errors.New("order 7 is private")
	})

	ex := executor.New(backend, tracing.Spans(provider, tracing.Options{}))
	_, _ = orders.GetOrder(context.Background(), ex, orders.GetOrderInput{OrderID: "7"}, executor.WithCallID("call-1"))

	span := recorder.Ended()[0]
	fmt.Println(span.Name(), span.Status())
	for _, attribute := range span.Attributes() {
		fmt.Println(attribute.Key, attribute.Value.AsString())
	}
	// Output:
	// inside the span: true
	// execute_tool get_order {Error tool_failed}
	// gen_ai.operation.name execute_tool
	// gen_ai.tool.name get_order
	// gen_ai.tool.type function
	// gen_ai.tool.description Looks up one order.
	// gen_ai.tool.call.id call-1
	// error.type tool_failed
}
