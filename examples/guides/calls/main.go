// Calls makes a typed call, and then one that breaks the tool's schema.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/local"
	"github.com/toolbind/toolbind/generated/orders"
)

// getOrder does the tool's work. It is called only with valid input.
func getOrder(_ context.Context, _ *executor.Call, in *orders.GetOrderInput) (*orders.GetOrderOutput, error) {
	return &orders.GetOrderOutput{OrderID: in.OrderID, Status: orders.GetOrderOutputStatusShipped}, nil
}

func main() {
	ctx := context.Background()
	backend := local.New(local.Handle(orders.GetOrderTool, getOrder))
	ex := executor.New(backend)

	order, err := orders.GetOrder(ctx, ex, orders.GetOrderInput{OrderID: "7"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("order", order.OrderID, "is", order.Status)

	_, err = orders.GetOrder(ctx, ex, orders.GetOrderInput{OrderID: ""})
	fmt.Println(err)
}
