// Temporal runs an agent in a workflow, with the worker and the client in one process.
package main

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/toolbind/toolbind/examples/providers/desk"
	"github.com/toolbind/toolbind/examples/providers/tools/library"
	temporaltools "github.com/toolbind/toolbind/examples/providers/tools/provider/temporal"
	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/agent/durable"
	"github.com/toolbind/toolbind/executor/provider"
)

// scripted stands for a model. It calls a tool, and then reports the result.
func scripted(_ context.Context, request *agent.Request) (*agent.Response, error) {
	block := agent.Block{Call: &provider.Call{ID: "1", Name: "send_reminders", Arguments: `{"member": "Ada"}`}}
	if results := request.Messages[len(request.Messages)-1].Results; results != nil {
		block = agent.Block{Text: "I have " + results[0].Text() + "."}
	}
	return &agent.Response{Message: agent.Message{Blocks: []agent.Block{block}}}, nil
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	address := os.Getenv("TEMPORAL_ADDRESS") // localhost:7233 if empty
	c, err := client.Dial(client.Options{HostPort: address, Logger: slog.Default()})
	if err != nil {
		return err
	}
	defer c.Close()
	keys := durable.Keys{os.Getenv("PLAN_KEY")}

	// The worker has the model, the tools and their credentials.
	librarian, err := agent.New(agent.NewModel(provider.Rules{}, scripted), desk.New(), library.Tools())
	if err != nil {
		return err
	}
	w := worker.New(c, "library", worker.Options{WorkerStopTimeout: time.Minute})
	err = temporaltools.Register(w, durable.Config{Agents: map[string]*agent.Agent{"librarian": librarian}, Keys: keys})
	if err != nil {
		return err
	}
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()

	// The client starts a run, and waits for it. It could be in any other process.
	runs := temporaltools.Client{Temporal: c, TaskQueue: "library", Keys: keys}
	err = runs.Start(ctx, "chat-1", durable.Input{
		Agent:    "librarian",
		Messages: []agent.Message{agent.User("Remind Ada of her overdue books.")},
		Settings: durable.Settings{User: "user-1"},
	})
	if err != nil {
		return err
	}
	outcome, err := runs.Wait(ctx, "chat-1")
	if err != nil {
		return err
	}
	fmt.Println(outcome.Text)
	return nil
}
