package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"slices"

	"github.com/toolbind/toolbind/examples/providers/desk"
	"github.com/toolbind/toolbind/examples/providers/tools/library"
	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/agent/answer"
	"github.com/toolbind/toolbind/executor/provider"
)

var (
	ctx      = context.Background()
	question = []agent.Message{agent.User("Remind Ada of her overdue books.")}
	model    = calling("send_reminders", `{"member": "Ada"}`)
)

// calling gives a model that answers a user's message with one call, and then reports the result.
func calling(name, arguments string) agent.Model {
	return agent.NewModel(provider.Rules{}, func(_ context.Context, request *agent.Request) (*agent.Response, error) {
		block := agent.Block{Call: &provider.Call{ID: "call-1", Name: name, Arguments: arguments}}
		if results := request.Messages[len(request.Messages)-1].Results; results != nil {
			block = agent.Block{Text: "The desk says: " + results[0].Text()}
		}
		return &agent.Response{Message: agent.Message{Blocks: []agent.Block{block}}}, nil
	})
}

func newLibrarian(model agent.Model) *agent.Agent {
	librarian, err := agent.New(model, desk.New(), library.Tools())
	if err != nil {
		log.Fatal(err)
	}
	return librarian
}

func Example_conversation() {
	librarian := newLibrarian(model)
	outcome, err := librarian.Run(ctx, question)
	if err != nil {
		log.Fatal(err)
	}

	messages := append(outcome.Messages, agent.User("And once more, please."))
	outcome, err = librarian.Run(ctx, messages,
		agent.WithToolOptions(executor.WithUser("user-1"), library.BindBranch("north")))

	fmt.Println(len(outcome.Messages), err)
	// Output: 8 <nil>
}

func Example_stream() {
	librarian, messages := newLibrarian(model), question

	for event, err := range librarian.Stream(ctx, messages) {
		if err != nil {
			log.Fatal(err)
		}
		switch event.Kind {
		case agent.CallEvent:
			fmt.Println("calling", event.Call.Name)
		case agent.TextEvent:
			fmt.Print(event.Text)
		case agent.EndEvent:
			messages = event.Outcome.Messages
			fmt.Printf("\n%d messages to keep\n", len(messages))
		}
	}
	// Output:
	// calling send_reminders
	// The desk says: reminded Ada
	// 4 messages to keep
}

func Example_approval() {
	ex := desk.New(
		executor.For(executor.Tools(library.SendRemindersTool.Tool), executor.RequireApproval()),
		executor.WithApprover(func(context.Context, *executor.Call) error { return executor.ErrPending }),
	)
	librarian, err := agent.New(model, ex, library.Tools())
	if err != nil {
		log.Fatal(err)
	}
	asUser := agent.WithToolOptions(executor.WithUser("user-1"))

	outcome, err := librarian.Run(ctx, question, asUser)
	if err != nil {
		log.Fatal(err)
	}
	for _, plan := range outcome.Pending {
		fmt.Println("waiting:", plan.CallID, plan.Slug, string(plan.Arguments))
	}
	stored, err := json.Marshal(outcome.Messages) // keep this in your database
	if err != nil {
		log.Fatal(err)
	}

	// Later, in any process, once a person has agreed:
	var messages []agent.Message
	if err := json.Unmarshal(stored, &messages); err != nil {
		log.Fatal(err)
	}
	plan := agent.Pending(messages)[0]
	outcome, err = librarian.Run(ctx, messages, asUser, agent.Approve(plan.CallID))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Text)
	// Output:
	// waiting: call-1 send_reminders {"member": "Ada"}
	// The desk says: reminded Ada
}

func Example_checkpoint() {
	librarian := newLibrarian(model)

	save := func(_ context.Context, messages []agent.Message) error {
		last := messages[len(messages)-1]
		if last.Results != nil {
			fmt.Println("storing a result:", last.Results[0].Text())
		} else {
			fmt.Println("storing a text:", last.Text())
		}
		return nil
	}
	if _, err := librarian.Run(ctx, question, agent.WithCheckpoint(save)); err != nil {
		log.Fatal(err)
	}
	// Output:
	// storing a result: the outcome is unknown: the call was interrupted, and may or may not have taken effect; check before you call again
	// storing a result: reminded Ada
	// storing a text: The desk says: reminded Ada
}

func Example_typedAnswer() {
	librarian := newLibrarian(calling("final_answer", `{"member": "Ada", "days": 14}`))
	messages := []agent.Message{agent.User("For how long may Ada keep the book?")}

	type loan struct {
		Member string `json:"member"`
		Days   int    `json:"days" jsonschema:"minimum=1,maximum=28"`
	}
	form, err := answer.New[loan]()
	if err != nil {
		log.Fatal(err)
	}
	outcome, err := librarian.Run(ctx, messages, form.Option())
	if err != nil {
		log.Fatal(err)
	}
	got, err := form.Of(outcome)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", *got)
	// Output: {Member:Ada Days:14}
}

func Example_withhold() {
	librarian := newLibrarian(model)

	readOnly := agent.OnRequest(func(_ context.Context, request *agent.Request) error {
		request.Tools = slices.DeleteFunc(request.Tools, func(d provider.Definition) bool { return !d.Tool.ReadOnly() })
		return nil
	})
	outcome, err := librarian.Run(ctx, question, readOnly)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Text)
	// Output: The desk says: the tool send_reminders is not available in this turn
}
