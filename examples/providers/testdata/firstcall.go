// This program makes one call in the way that its argument names, and prints how long that took.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"charm.land/fantasy"
	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/cloudwego/eino/components/tool"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/executor/search"

	"example.com/scratch/tools/github"
	anthropictools "example.com/scratch/tools/provider/anthropic"
	einotools "example.com/scratch/tools/provider/eino"
	fantasytools "example.com/scratch/tools/provider/fantasy"
	openaitools "example.com/scratch/tools/provider/openai-strict"
)

var (
	ctx  = context.Background()
	call = provider.Call{ID: "c", Name: "GITHUB_CREATE_AN_ISSUE", Arguments: `{"owner":"acme","repo":"site","title":"Broken link"}`}
)

var ways = map[string]func(*executor.Executor) error{
	"typed":       typed,
	"set":         func(ex *executor.Executor) error { return throughSet(ex, "anthropic", call) },
	"ungenerated": func(ex *executor.Executor) error { return throughSet(ex, "gemini", call) },
	"responses":   throughResponses,
	"anthropic":   throughAnthropic,
	"agent":       throughAgent,
	"eino":        throughEino,
	"fantasy":     throughFantasy,
	"search": func(ex *executor.Executor) error {
		find := provider.Call{Name: "search_tools", Arguments: `{"query":"open an issue"}`}
		return throughSet(ex.With(search.Enable()), "openai-strict", find, call)
	},
}

func main() {
	start, ran := time.Now(), false
	ex := executor.New(executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) {
		ran = true
		return executor.NewResult([]byte(`{"number":7}`)), nil
	}))
	if err := ways[os.Args[1]](ex); err != nil || !ran {
		log.Fatal("the tool did not run: ", err)
	}
	fmt.Print(time.Since(start))
}

func typed(ex *executor.Executor) error {
	_, err := github.CreateAnIssue(ctx, ex, github.CreateAnIssueInput{Owner: "acme", Repo: "site", Title: "Broken link"})
	return err
}

func throughSet(ex *executor.Executor, vendor string, calls ...provider.Call) error {
	set, err := provider.NewSet(provider.Rules{Name: vendor, ToolLimit: provider.NoLimit}, ex, github.Tools())
	if err != nil {
		return err
	}
	_, err = set.ExecuteAll(ctx, provider.Batch[provider.Call]{Calls: calls})
	return err
}

func throughResponses(ex *executor.Executor) error {
	tools, err := openaitools.NewResponses(ex, github.Tools())
	if err != nil {
		return err
	}
	tools.Tools()
	_, err = tools.Execute(ctx, responses.ResponseFunctionToolCall{CallID: call.ID, Name: call.Name, Arguments: call.Arguments})
	return err
}

func throughAnthropic(ex *executor.Executor) error {
	tools, err := anthropictools.New(ex, github.Tools())
	if err != nil {
		return err
	}
	tools.Tools()
	_, err = tools.Execute(ctx, anthropic.ContentBlockUnion{ID: call.ID, Name: call.Name, Input: []byte(call.Arguments)})
	return err
}

func throughAgent(ex *executor.Executor) error {
	model := agent.NewModel(provider.Rules{Name: "anthropic"}, func(context.Context, *agent.Request) (*agent.Response, error) {
		return &agent.Response{Message: agent.Message{Blocks: []agent.Block{{Call: &call}}}}, nil
	})
	a, err := agent.New(model, ex, github.Tools(), agent.WithMaxTurns(1))
	if err != nil {
		return err
	}
	if _, err := a.Run(ctx, []agent.Message{agent.User("Open an issue.")}); !errors.Is(err, agent.ErrTurnLimit) {
		return err
	}
	return nil
}

func throughEino(ex *executor.Executor) error {
	tools, err := einotools.Tools(ex, github.Tools())
	if err != nil {
		return err
	}
	_, err = tools[place()].(tool.InvokableTool).InvokableRun(ctx, call.Arguments)
	return err
}

func throughFantasy(ex *executor.Executor) error {
	tools, err := fantasytools.Tools(ex, github.Tools())
	if err != nil {
		return err
	}
	_, err = tools[place()].Run(ctx, fantasy.ToolCall{ID: call.ID, Input: call.Arguments})
	return err
}

// place is where the call's tool stands in a framework's list.
func place() int { return slices.Index(github.Tools(), github.CreateAnIssueTool.Tool) }
