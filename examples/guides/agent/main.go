// Agent answers a question with Claude and the sample library's tools.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolbind/toolbind/examples/providers/desk"
	"github.com/toolbind/toolbind/examples/providers/tools/library"
	anthropictools "github.com/toolbind/toolbind/examples/providers/tools/provider/anthropic"
	"github.com/toolbind/toolbind/executor/agent"
)

func main() {
	client := anthropic.NewClient() // reads ANTHROPIC_API_KEY
	model := anthropictools.Model(client, anthropic.MessageNewParams{Model: "claude-sonnet-4-6"})
	ex := desk.New() // an executor with Go handlers for the library's tools

	librarian, err := agent.New(model, ex, library.Tools(), agent.WithInstructions("You work at a library's desk."))
	if err != nil {
		log.Fatal(err)
	}
	messages := []agent.Message{agent.User("Remind Ada of her overdue books.")}
	outcome, err := librarian.Run(context.Background(), messages)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Text)
	fmt.Println(outcome.Turns, "turns,", len(outcome.Messages), "messages")
}
