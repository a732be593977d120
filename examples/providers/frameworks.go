package providers

import (
	"context"

	"charm.land/fantasy"
	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/flow/agent/react"

	"github.com/toolbind/toolbind/examples/providers/tools/library"
	einotools "github.com/toolbind/toolbind/examples/providers/tools/provider/eino"
	fantasytools "github.com/toolbind/toolbind/examples/providers/tools/provider/fantasy"
	"github.com/toolbind/toolbind/executor"
)

// NewEinoAgent makes a ReAct agent.
func NewEinoAgent(ctx context.Context, chat model.ToolCallingChatModel, ex *executor.Executor) (*react.Agent, error) {
	tools, err := einotools.NodeConfig(ex, library.Tools())
	if err != nil {
		return nil, err
	}
	return react.NewAgent(ctx, &react.AgentConfig{ToolCallingModel: einotools.Guard(chat), ToolsConfig: tools})
}

// NewFantasyAgent makes a Fantasy agent.
func NewFantasyAgent(model fantasy.LanguageModel, ex *executor.Executor) (fantasy.Agent, error) {
	tools, err := fantasytools.Tools(ex, library.Tools())
	if err != nil {
		return nil, err
	}
	return fantasytools.NewAgent(model, fantasy.WithTools(tools...)), nil
}
