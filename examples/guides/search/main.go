// Search shows what a model is given when it must search for its tools.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/toolbind/toolbind/examples/providers/desk"
	"github.com/toolbind/toolbind/examples/providers/tools/library"
	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/executor/search"
)

// script is what the model says in each turn: it searches, calls what it has found, and answers.
var script = []agent.Block{
	{Call: &provider.Call{ID: "1", Name: "search_tools", Arguments: `{"query": "overdue"}`}},
	{Call: &provider.Call{ID: "2", Name: "call_tool", Arguments: `{"name": "send_reminders", "arguments": {"member": "Ada"}}`}},
	{Text: "I have sent Ada a reminder."},
}

// scripted stands for a model, and prints what it is sent.
func scripted(_ context.Context, request *agent.Request) (*agent.Response, error) {
	if request.Turn == 1 {
		for _, definition := range request.Tools {
			fmt.Println("listed:", definition.Name)
		}
	}
	for _, result := range request.Messages[len(request.Messages)-1].Results {
		fmt.Println("result:", result.Text())
	}
	return &agent.Response{Message: agent.Message{Blocks: []agent.Block{script[request.Turn-1]}}}, nil
}

func main() {
	model := agent.NewModel(provider.Rules{}, scripted)
	ex := desk.New() // an executor with Go handlers for the library's tools

	librarian, err := agent.New(model, ex, library.Tools(), agent.WithToolOptions(search.Enable()))
	if err != nil {
		log.Fatal(err)
	}
	outcome, err := librarian.Run(context.Background(), []agent.Message{agent.User("Remind Ada of her overdue books.")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Text)
}
