package karma

import (
	"context"
	"errors"
	"flag"
	"testing"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/executortest"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/generated/hackernews"
)

func TestKarmaOfWhenRateLimited(t *testing.T) {
	fake := new(executortest.Fake)
	fake.Answer(hackernews.GetUserTool.Tool, nil, executor.Errorf(executor.RateLimited, "slow down"))

	_, err := karmaOf(t.Context(), executor.New(fake), "@reader")
	failure, ok := errors.AsType[*executor.Error](err)
	if !ok || failure.Code != executor.RateLimited {
		t.Errorf("got %v, want a rate limit", err)
	}
}

// scripted calls a tool in its first turn, and repeats the tool's result in its second.
func scripted(_ context.Context, request *agent.Request) (*agent.Response, error) {
	block := agent.Block{Call: &provider.Call{ID: "1", Name: "HACKERNEWS_GET_USER", Arguments: `{"userId": "reader"}`}}
	if request.Turn > 1 {
		last := request.Messages[len(request.Messages)-1]
		block = agent.Block{Text: last.Results[0].Text()}
	}
	return &agent.Response{Message: agent.Message{Blocks: []agent.Block{block}}}, nil
}

func TestAgent(t *testing.T) {
	fake := new(executortest.Fake)
	executortest.Return(fake, hackernews.GetUserTool, &hackernews.GetUserOutput{ID: "reader", Karma: 42})
	assistant, err := agent.New(agent.NewModel(provider.Rules{}, scripted), executor.New(fake), hackernews.Tools())
	if err != nil {
		t.Fatal(err)
	}

	outcome, err := assistant.Run(t.Context(), []agent.Message{agent.User("Who is reader?")})
	if err != nil || outcome.Text != `{"id":"reader","karma":42}` {
		t.Errorf("got %q and %v", outcome.Text, err)
	}
}

var record = flag.Bool("record", false, "call the real backend, and write the recordings anew")

func TestKarmaOfARealUser(t *testing.T) {
	const file = "testdata/reader.json"
	var backend executor.Backend
	if *record {
		backend = executortest.Record(t, file, realBackend(), executortest.Options{})
	} else {
		backend = executortest.Replay(t, file, executortest.Options{})
	}

	karma, err := karmaOf(t.Context(), executor.New(backend), "@reader")
	if err != nil || karma <= 0 {
		t.Errorf("got %d and %v, want some karma", karma, err)
	}
}

// realBackend stands for a Composio client or an MCP server.
func realBackend() executor.Backend {
	fake := new(executortest.Fake)
	executortest.Return(fake, hackernews.GetUserTool, &hackernews.GetUserOutput{ID: "reader", Karma: 42})
	return fake
}
