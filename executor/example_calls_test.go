package executor_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/local"
	"github.com/toolbind/toolbind/generated/github"
	"github.com/toolbind/toolbind/generated/hackernews"
	"github.com/toolbind/toolbind/generated/orders"
)

func ExampleCapture() {
	ex := executor.New(backend, executor.WithTimeout(30*time.Second)) // for every call
	forAda := ex.With(executor.WithUser("ada"))                       // for one user or request

	var report executor.Report
	order, err := orders.GetOrder(ctx, forAda, orders.GetOrderInput{OrderID: "7"},
		executor.WithCallID("call-1"), executor.Capture(&report)) // for this call
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(order.Status, report.CallID, report.Result.Text())
	// Output: shipped call-1 {"orderId":"7","status":"shipped"}
}

func ExampleError() {
	ex := executor.New(backend)

	_, err := orders.GetOrder(ctx, ex, orders.GetOrderInput{})
	if failure, ok := errors.AsType[*executor.Error](err); ok {
		fmt.Println("code:", failure.Code)
		fmt.Println("ran:", failure.Ran)
		fmt.Println("faults:", failure.Faults)
	}
	// Output:
	// code: invalid_arguments
	// ran: no
	// faults: [orderId: must have at least 1 character]
}

func ExampleExecutor_Dispatch() {
	ex := executor.New(backend)

	// Single quotes, a number in a string and a last comma are repaired.
	result, err := ex.Dispatch(ctx, orders.RefundOrderTool.Tool, []byte(`{'orderId': '7', 'amount': '20', 'to': {'kind': 'voucher'},}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())

	// A misspelt key is not.
	_, err = ex.Dispatch(ctx, github.GetRepoTool.Tool, []byte(`{"owner": "acme", "repo": 7, "brnach": "main"}`))
	fmt.Println(err)
	// Output:
	// {"orderId":"7","amount":20,"to":{"kind":"voucher"}}
	// GITHUB_GET_REPO: invalid arguments: repo: must be a string, not a number; brnach: is not a known key; did you mean "branch"?
}

func ExampleResult_Decode() {
	ex := executor.New(local.New(local.HandleJSON(hackernews.GetFrontpageTool.Tool, func(context.Context, *executor.Call) (*executor.Result, error) {
		return executor.TextResult(`{"stories": [{"title": "First story"}, {"title": "Second story"}]}`), nil
	})))

	result, err := hackernews.GetFrontpage(ctx, ex, hackernews.GetFrontpageInput{})
	if err != nil {
		log.Fatal(err)
	}
	var page struct {
		Stories []struct {
			Title string `json:"title"`
		} `json:"stories"`
	}
	if err := result.Decode(&page); err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Stories[0].Title)
	// Output: First story
}

func ExampleErrorf() {
	ownOrdersOnly := executor.AfterTool(orders.GetOrderTool, func(_ context.Context, call *executor.Call, out *orders.GetOrderOutput) error {
		if out.Customer == nil || out.Customer.Name == nil || *out.Customer.Name != call.User {
			return executor.Errorf(executor.HookFailed, "the order is another customer's")
		}
		return nil
	})
	_, err := orders.GetOrder(ctx, executor.New(backend, ownOrdersOnly), orders.GetOrderInput{OrderID: "7"}, executor.WithUser("ada"))
	fmt.Println(err)
	// Output: get_order: an output modifier failed, and the result is withheld: the order is another customer's
}

func ExampleFor() {
	logChanges := executor.Before(func(_ context.Context, call *executor.Call) error {
		fmt.Println("running", call.Tool().Slug(), "with", string(call.Arguments()))
		return nil
	})
	ex := executor.New(backend, executor.For(executor.Matching("tag:destructive"), logChanges))

	_, _ = ex.Dispatch(ctx, orders.GetOrderTool.Tool, []byte(`{"orderId":"7"}`))
	_, _ = ex.Dispatch(ctx, orders.RefundOrderTool.Tool, []byte(`{"orderId":"7","amount":20,"to":{"kind":"voucher"}}`))
	// Output: running refund_order with {"orderId":"7","amount":20,"to":{"kind":"voucher"}}
}
