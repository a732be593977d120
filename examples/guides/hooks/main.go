// Hooks changes a call's arguments before the tool runs, and its result afterwards.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/local"
	"github.com/toolbind/toolbind/generated/orders"
)

func getOrder(_ context.Context, _ *executor.Call, in *orders.GetOrderInput) (*orders.GetOrderOutput, error) {
	customer := &orders.GetOrderOutputCustomer{Name: new("Ada"), Email: new("ada@example.com")}
	return &orders.GetOrderOutput{OrderID: in.OrderID, Status: orders.GetOrderOutputStatusShipped, Customer: customer}, nil
}

// trimID runs before the tool, and may change its input.
func trimID(_ context.Context, _ *executor.Call, in *orders.GetOrderInput) error {
	in.OrderID = strings.TrimPrefix(in.OrderID, "#")
	return nil
}

// dropEmail runs after the tool, and may change its output.
func dropEmail(_ context.Context, _ *executor.Call, out *orders.GetOrderOutput) error {
	if out.Customer != nil {
		out.Customer.Email = nil
	}
	return nil
}

func main() {
	ex := executor.New(local.New(local.Handle(orders.GetOrderTool, getOrder)),
		executor.BeforeTool(orders.GetOrderTool, trimID),
		executor.AfterTool(orders.GetOrderTool, dropEmail),
	)

	// Dispatch runs a call that a model wrote. A typed call passes the same hooks.
	result, err := ex.Dispatch(context.Background(), orders.GetOrderTool.Tool, []byte(`{"orderId": "#7"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
}
