// Package agent is a small loop that asks a model, runs its tool calls and asks
// again. It knows no vendor: the generated adapters supply its [Model].
package agent

import (
	"context"
	"errors"
	"slices"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/provider"
)

// Model answers requests.
type Model interface {
	// Rules says which form of the tools' definitions the model takes.
	Rules() provider.Rules
	// Complete may change the request until it returns. After that, later requests may share its messages.
	Complete(ctx context.Context, request *Request) (*Response, error)
}

// NewModel makes a Model of a function.
func NewModel(rules provider.Rules, complete func(context.Context, *Request) (*Response, error)) Model {
	return modelFunc{rules, complete}
}

type modelFunc struct {
	rules    provider.Rules
	complete func(context.Context, *Request) (*Response, error)
}

func (m modelFunc) Rules() provider.Rules { return m.rules }

func (m modelFunc) Complete(ctx context.Context, request *Request) (*Response, error) {
	return m.complete(ctx, request)
}

// ErrTurnLimit ends a run whose model has not finished in its last turn.
var ErrTurnLimit = errors.New("the turn limit was reached")

const defaultMaxTurns = 10

// Agent is a model with its tools. It is safe for concurrent use.
type Agent struct {
	model    Model
	executor *executor.Executor
	tools    []*executor.Tool
	set      *provider.Set
	settings settings
}

// New fails where the model's provider would refuse the tools.
func New(model Model, ex *executor.Executor, tools []*executor.Tool, opts ...Option) (*Agent, error) {
	s := settings{maxTurns: defaultMaxTurns}.with(opts)
	if s.decisions != nil {
		return nil, errors.New("agent.Approve and agent.Deny are for one run; pass them to Run")
	}
	set, err := provider.NewSet(model.Rules(), ex, tools, s.tools...)
	if err != nil {
		return nil, err
	}
	return &Agent{model, ex, slices.Clone(tools), set, s}, nil
}

// Run goes on from messages until the model calls no tool, or calls wait for approval: see [Outcome.Pending].
// A tool's failure goes to the model. A cancel, a misconfiguration, the turn limit, a turn that left no answer
// (a [*provider.EndError]), or an error of the model or a middleware ends the run. The outcome is never nil.
func (a *Agent) Run(ctx context.Context, messages []Message, opts ...Option) (*Outcome, error) {
	return a.run(ctx, messages, opts, nil)
}

// run reports its events to emit, unless that is nil.
func (a *Agent) run(ctx context.Context, messages []Message, opts []Option, emit func(Event)) (*Outcome, error) {
	steps, err := a.steps(ctx, opts)
	if err != nil {
		return newOutcome(messages), err
	}
	steps.emit = emit
	l := newLoop(ctx, steps, messages, steps.settings, emit)
	l.resolve = steps.set.Resolve
	return l.run()
}
