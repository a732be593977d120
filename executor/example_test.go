package executor_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"strings"
	"time"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/local"
	"github.com/toolbind/toolbind/generated/github"
	"github.com/toolbind/toolbind/generated/hackernews"
	"github.com/toolbind/toolbind/generated/orders"
)

var ctx = context.Background()

var backend = local.New(
	local.Handle(github.GetRepoTool, func(_ context.Context, call *executor.Call, in *github.GetRepoInput) (*github.GetRepoOutput, error) {
		fmt.Println("backend:", string(call.Arguments()))
		return &github.GetRepoOutput{FullName: in.Owner + "/" + in.Repo, Token: new("secret"), CreatedAt: new("2026-03-01T10:00:00Z")}, nil
	}),
	local.Handle(orders.GetOrderTool, func(_ context.Context, _ *executor.Call, in *orders.GetOrderInput) (*orders.GetOrderOutput, error) {
		if in.OrderID == "13" {
			return nil, errors.New("INTERNAL_DB: shard 4 is down")
		}
		return &orders.GetOrderOutput{OrderID: in.OrderID, Status: orders.GetOrderOutputStatusShipped}, nil
	}),
	local.HandleJSON(orders.SearchOrdersTool.Tool, echo),
	local.HandleJSON(orders.RefundOrderTool.Tool, echo),
	local.HandleJSON(github.UpdateAnIssueTool.Tool, echo),
)

func echo(_ context.Context, call *executor.Call) (*executor.Result, error) {
	return executor.NewResult(call.Arguments()), nil
}

func show(result *executor.Result, err error) {
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Text())
}

func Example() {
	ex := executor.New(backend)
	var report executor.Report
	order, err := orders.GetOrder(ctx, ex, orders.GetOrderInput{OrderID: "7"},
		executor.WithUser("user-1"), executor.WithTimeout(10*time.Second), executor.Capture(&report))
	fmt.Println(order.Status, report.Mismatches, err)

	_, err = orders.GetOrder(ctx, ex, orders.GetOrderInput{})
	if failure, ok := errors.AsType[*executor.Error](err); ok {
		fmt.Println(failure.Code, failure.Faults)
	}
	// Output:
	// shipped [] <nil>
	// invalid_arguments [orderId: must have at least 1 character]
}

func Example_union() {
	in := orders.RefundOrderInput{OrderID: "7", Amount: 20, To: orders.RefundOrderInputTo{
		Card: &orders.RefundOrderInputToCard{Last4: "4242"},
	}}
	switch to := in.To; {
	case to.Card != nil:
		fmt.Println("to the card ending in", to.Card.Last4)
	case to.Voucher != nil:
		fmt.Println("as a voucher")
	}
	show(orders.RefundOrder(ctx, executor.New(backend), in))
	// Output:
	// to the card ending in 4242
	// {"orderId":"7","amount":20,"to":{"kind":"card","last4":"4242"}}
}

func ExampleNullable() {
	in := github.UpdateAnIssueInput{Owner: "acme", Repo: "site", IssueNumber: 1}
	for _, in.Milestone = range []executor.Nullable[int64]{{}, executor.Some[int64](3), executor.Null[int64]()} {
		args, _ := github.UpdateAnIssueTool.Tool.Encode(&in)
		fmt.Println(string(args))
	}
	// Output:
	// {"owner":"acme","repo":"site","issue_number":1}
	// {"owner":"acme","repo":"site","issue_number":1,"milestone":3}
	// {"owner":"acme","repo":"site","issue_number":1,"milestone":null}
}

func ExampleModifySchema() {
	ex := executor.New(backend,
		executor.ModifySchema(func(_ *executor.Tool, d *executor.Definition) error {
			d.Description = "[Checked] " + d.Description
			return nil
		}),
		executor.For(executor.Tools(hackernews.GetUserTool.Tool), executor.ModifySchema(func(_ *executor.Tool, d *executor.Definition) error {
			return errors.Join(d.Describe("userId", "A name such as ada."), d.Narrow("userId", `{"maxLength": 15}`))
		})),
	)
	d, _ := ex.Definition(hackernews.GetUserTool.Tool)
	fmt.Println(d.Description)
	fmt.Println(string(d.InputSchema))
	// Output:
	// [Checked] Looks up the public profile of a Hacker News user.
	// {"type":"object","properties":{"userId":{"type":"string","description":"A name such as ada.","minLength":2,"maxLength":15}},"required":["userId"],"additionalProperties":false}
}

func ExampleBeforeTool() {
	defaults := executor.BeforeTool(github.GetRepoTool, func(_ context.Context, _ *executor.Call, in *github.GetRepoInput) error {
		in.Owner = strings.ToLower(in.Owner)
		if in.Branch == nil {
			in.Branch = new("main")
		}
		return nil
	})
	_, _ = github.GetRepo(ctx, executor.New(backend), github.GetRepoInput{Owner: "ACME", Repo: "site"}, defaults)
	// Output: backend: {"owner":"acme","repo":"site","branch":"main"}
}

func ExampleBeforeTool_modelsCall() {
	ex := executor.New(backend, executor.BeforeTool(orders.GetOrderTool, func(_ context.Context, _ *executor.Call, in *orders.GetOrderInput) error {
		in.OrderID = strings.TrimSpace(in.OrderID)
		return nil
	}))
	show(ex.Dispatch(ctx, orders.GetOrderTool.Tool, []byte(`{"orderId": " 7 "}`)))
	// Output: {"orderId":"7","status":"shipped"}
}

func ExampleAfterTool() {
	tidy := executor.AfterTool(github.GetRepoTool, func(_ context.Context, _ *executor.Call, out *github.GetRepoOutput) error {
		out.Token = nil
		created, err := time.Parse(time.RFC3339, *out.CreatedAt)
		out.CreatedAt, out.AdditionalProperties = nil, map[string]any{"createdOn": created.Format(time.DateOnly)}
		return err
	})
	show(executor.New(backend, tidy).Dispatch(ctx, github.GetRepoTool.Tool, []byte(`{"owner":"acme","repo":"site"}`)))
	// Output:
	// backend: {"owner":"acme","repo":"site"}
	// {"full_name":"acme/site","createdOn":"2026-03-01"}
}

func ExampleBefore() {
	stripTags := executor.Before(func(_ context.Context, call *executor.Call) error {
		var args map[string]any
		if err := call.DecodeArguments(&args); err != nil {
			return err
		}
		for key, value := range args {
			if text, ok := value.(string); ok {
				args[key] = strings.NewReplacer("<", "", ">", "").Replace(text)
			}
		}
		return call.SetArguments(args)
	})
	announce := executor.Before(func(_ context.Context, call *executor.Call) error {
		fmt.Println("running", call.Tool().Slug(), "of", call.Tool().Toolkit())
		return nil
	})
	ex := executor.New(backend, announce, executor.For(executor.Toolkits("orders"), stripTags))
	show(ex.Dispatch(ctx, orders.GetOrderTool.Tool, []byte(`{"orderId": "<7>"}`)))
	// Output:
	// running get_order of orders
	// {"orderId":"7","status":"shipped"}
}

// editing makes an after hook of a change to the data of any tool's result.
func editing(change func(call *executor.Call, data map[string]any)) executor.Option {
	return executor.After(func(_ context.Context, call *executor.Call, result *executor.Result) error {
		if result.Failed() {
			return nil
		}
		var data map[string]any
		if err := result.Decode(&data); err != nil {
			return err
		}
		change(call, data)
		return result.SetJSON(data)
	})
}

func ExampleChain() {
	addSource := editing(func(call *executor.Call, data map[string]any) { data["source"] = call.Tool().Toolkit() })
	shortenDates := editing(func(_ *executor.Call, data map[string]any) {
		for key, value := range data {
			if text, ok := value.(string); ok && strings.HasSuffix(key, "_at") {
				data[key], _, _ = strings.Cut(text, "T")
			}
		}
	})
	dropNulls := editing(func(_ *executor.Call, data map[string]any) {
		maps.DeleteFunc(data, func(_ string, value any) bool { return value == nil })
	})
	tidy := executor.Chain(addSource, shortenDates, dropNulls)

	args := []byte(`{"owner":"a","repo":"b","issue_number":1,"milestone":null,"closed_at":"2026-03-01T10:00:00Z"}`)
	show(executor.New(backend, tidy).Execute(ctx, github.UpdateAnIssueTool.Tool, args))
	// Output: {"closed_at":"2026-03-01","issue_number":1,"owner":"a","repo":"b","source":"github"}
}

func ExampleExecutor_With() {
	ex := executor.New(backend)
	stamp := editing(func(call *executor.Call, data map[string]any) { data["session"] = call.Session })

	request := ex.With(executor.WithUser("user-1"), executor.WithSession("session-9"), stamp)
	show(request.Dispatch(ctx, orders.GetOrderTool.Tool, []byte(`{"orderId":"7"}`)))
	show(ex.Dispatch(ctx, orders.GetOrderTool.Tool, []byte(`{"orderId":"7"}`)))
	// Output:
	// {"orderId":"7","session":"session-9","status":"shipped"}
	// {"orderId":"7","status":"shipped"}
}

func ExampleAfter() {
	hideInternals := executor.After(func(_ context.Context, _ *executor.Call, result *executor.Result) error {
		if strings.Contains(result.Text(), "INTERNAL_") {
			result.SetText("The order desk is not answering.")
		}
		return nil
	})
	footer := executor.After(func(_ context.Context, _ *executor.Call, result *executor.Result) error {
		if !result.Failed() {
			result.AddParts(executor.Text("From the order desk."))
		}
		return nil
	})
	ex := executor.New(backend, hideInternals, footer)
	show(ex.Dispatch(ctx, orders.GetOrderTool.Tool, []byte(`{"orderId":"13"}`)))
	show(ex.Dispatch(ctx, orders.GetOrderTool.Tool, []byte(`{"orderId":"7"}`)))
	// Output:
	// get_order: The order desk is not answering.
	// {"orderId":"7","status":"shipped"}
	// From the order desk.
}

func ExampleCall_Answer() {
	known := map[string]*executor.Result{}
	var key executor.Key[string]
	remember := executor.Chain(
		executor.Before(func(_ context.Context, call *executor.Call) error {
			k := fmt.Sprintf("%q %q %s", call.User, call.Tool().Slug(), call.Arguments())
			key.Set(call, k)
			call.Answer(known[k]) // nil lets the backend run
			return nil
		}),
		executor.Deliver(func(_ context.Context, call *executor.Call, result *executor.Result) error {
			if k, ok := key.Get(call); ok && !result.Failed() {
				known[k] = result.Clone()
			}
			return nil
		}),
	)
	ex := executor.New(backend, remember)
	for range 2 {
		repo, _ := github.GetRepo(ctx, ex, github.GetRepoInput{Owner: "acme", Repo: "site"})
		fmt.Println(repo.FullName)
	}
	// Output:
	// backend: {"owner":"acme","repo":"site"}
	// acme/site
	// acme/site
}

func ExampleGate() {
	ex := executor.New(backend,
		executor.For(executor.Matching("tag:destructive"), executor.Gate(func(_ context.Context, call *executor.Call) executor.Decision {
			if call.User == "" {
				return executor.Skip(executor.TextResult("Guests cannot do that."))
			}
			return executor.AskApproval()
		})),
		executor.WithApprover(func(_ context.Context, call *executor.Call) error {
			if in, err := executor.Input(call, orders.RefundOrderTool); err != nil || in.Amount > 50 {
				return errors.New("a manager must do this")
			}
			return nil
		}),
	)
	args := []byte(`{"orderId":"7","amount":80,"to":{"kind":"voucher"}}`)
	show(ex.Dispatch(ctx, orders.RefundOrderTool.Tool, args))
	show(ex.Dispatch(ctx, orders.RefundOrderTool.Tool, args, executor.WithUser("user-1")))
	// Output:
	// Guests cannot do that.
	// refund_order: not approved: a manager must do this
}

func ExampleExecutor_Resume() {
	ex := executor.New(backend,
		executor.For(executor.Matching("tag:destructive"), executor.RequireApproval()),
		executor.WithApprover(func(context.Context, *executor.Call) error { return executor.ErrPending }),
	)
	var stored []byte
	_, err := ex.Dispatch(ctx, orders.RefundOrderTool.Tool, []byte(`{"orderId":"7","amount":80,"to":{"kind":"voucher"}}`))
	if waiting, ok := errors.AsType[*executor.Error](err); ok && waiting.Code == executor.Pending {
		stored, _ = json.Marshal(waiting.Plan)
	}

	// Later, in any process, once a person has agreed:
	var plan executor.Plan
	if err := json.Unmarshal(stored, &plan); err != nil {
		log.Fatal(err)
	}
	result, err := ex.Resume(ctx, orders.RefundOrderTool.Tool, &plan)
	show(result, err)
	// Output: {"orderId":"7","amount":80,"to":{"kind":"voucher"}}
}

func Example_resultMismatch() {
	ex := executor.New(executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) {
		return executor.NewResult([]byte(`{"orderId":7,"status":null}`)), nil
	}))
	order, err := orders.GetOrder(ctx, ex, orders.GetOrderInput{OrderID: "7"})
	if mismatch, ok := errors.AsType[*executor.Error](err); ok && mismatch.Code == executor.ResultMismatch {
		fmt.Println(order.OrderID, mismatch.Faults, mismatch.Ran)
	}
	// Output: 7 [status: must be a string, not null] yes
}

func ExampleBind() {
	ex := executor.New(backend).With(orders.BindShop("north"))

	result, err := ex.Dispatch(ctx, orders.SearchOrdersTool.Tool, []byte(`{"query":"mugs"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text()) // this backend repeats the arguments that it got

	_, err = ex.Dispatch(ctx, orders.SearchOrdersTool.Tool, []byte(`{"query":"mugs","Shop":"south"}`))
	fmt.Println(err)
	// Output:
	// {"query":"mugs","shop":"north"}
	// search_orders: invalid arguments: Shop: is not a parameter that you can set; leave it out
}
