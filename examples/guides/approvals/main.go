// Approvals makes a refund wait for a person, stores the call, and runs it later.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/local"
	"github.com/toolbind/toolbind/generated/orders"
)

func refund(_ context.Context, _ *executor.Call, in *orders.RefundOrderInput) (*executor.Result, error) {
	return executor.TextResult(fmt.Sprint("paid back ", in.Amount)), nil
}

// askManager approves a small refund at once, and makes a large one wait.
func askManager(_ context.Context, call *executor.Call) error {
	in, err := executor.Input(call, orders.RefundOrderTool)
	if err != nil {
		return err
	}
	if in.Amount > 50 {
		return executor.ErrPending
	}
	return nil
}

func newExecutor() *executor.Executor {
	return executor.New(local.New(local.Handle(orders.RefundOrderTool, refund)),
		executor.For(executor.Tools(orders.RefundOrderTool.Tool), executor.RequireApproval()),
		executor.WithApprover(askManager),
	)
}

func main() {
	ctx := context.Background()
	args := []byte(`{"orderId": "7", "amount": 80, "to": {"kind": "voucher"}}`)

	_, err := newExecutor().Dispatch(ctx, orders.RefundOrderTool.Tool, args, executor.WithUser("ada"))
	waiting, ok := errors.AsType[*executor.Error](err)
	if !ok || waiting.Code != executor.Pending {
		log.Fatal("the call did not wait: ", err)
	}
	stored, err := json.Marshal(waiting.Plan) // keep this in your database
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(waiting)

	// Later, in any process, once the manager has agreed:
	var plan executor.Plan
	if err := json.Unmarshal(stored, &plan); err != nil {
		log.Fatal(err)
	}
	fmt.Println("approved for", plan.User+":", string(plan.Arguments))
	result, err := newExecutor().Resume(ctx, orders.RefundOrderTool.Tool, &plan)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
}
