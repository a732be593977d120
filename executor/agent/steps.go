package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/provider"
)

// Steps are the effects of a run. What goes in and comes out is stored
// by encoding/json, and no step depends on the process that took the one before.
type Steps interface {
	// Ask gets a turn from the model. Turns count from 1. If a response middleware fails, the turn holds only its usage.
	Ask(turn int, messages []Message) (*Turn, error)
	// Do is [provider.Set.Do].
	Do(jobs []provider.Job) ([]provider.Result, error)
}

// Turn is a model's response after the middleware, as the loop needs it.
type Turn struct {
	Text  string       `json:"text,omitzero"`
	End   provider.End `json:"end"`
	Usage Usage        `json:"usage"`
	// Messages join the conversation, and then Jobs run.
	Messages []Message      `json:"messages,omitzero"`
	Jobs     []provider.Job `json:"jobs,omitzero"`
	// Last says that the run ends here. If there is a job, it is the typed answer, and has to succeed.
	Last bool `json:"last,omitzero"`
}

// Steps gives the agent's steps in this process, for a [Loop] that runs in another.
func (a *Agent) Steps(ctx context.Context, opts ...Option) (Steps, error) {
	steps, err := a.steps(ctx, opts)
	if err != nil {
		return nil, err
	}
	return steps, nil
}

// setSteps runs calls, and has no model.
type setSteps struct {
	ctx  context.Context
	set  *provider.Set
	opts []executor.Option
}

func (s setSteps) Do(jobs []provider.Job) ([]provider.Result, error) {
	return s.set.Do(s.ctx, jobs, s.opts...)
}

// agentSteps are the steps of one run.
type agentSteps struct {
	ctx      context.Context
	model    Model
	settings settings
	set      *provider.Set
	answer   *answerSet  // nil unless the run wants a typed answer
	emit     func(Event) // nil unless the run streams
	sent     historyCopy
}

func (a *Agent) steps(ctx context.Context, opts []Option) (_ *agentSteps, err error) {
	s := &agentSteps{ctx: ctx, model: a.model, settings: a.settings.with(opts), set: a.set}
	if len(s.settings.tools) > len(a.settings.tools) { // they may change the definitions
		s.set, err = provider.NewSet(a.model.Rules(), a.executor, a.tools, s.settings.tools...)
		if err != nil {
			return nil, err
		}
	}
	s.answer, err = s.settings.answer.beside(s.set, a.model.Rules())
	return s, err
}

func (s *agentSteps) Do(jobs []provider.Job) ([]provider.Result, error) {
	if s.answer.takes(jobs[0].Call) {
		return s.answer.set.Do(s.ctx, jobs)
	}
	return s.set.Do(s.ctx, jobs)
}

func (s *agentSteps) Ask(number int, messages []Message) (*Turn, error) {
	if number > s.settings.maxTurns {
		return nil, fmt.Errorf("%w after %d turns", ErrTurnLimit, number-1)
	}
	request, err := s.request(number, messages)
	if err != nil {
		return nil, err
	}
	streamed := false
	if s.emit != nil && (s.settings.onResponse == nil || s.settings.liveText) {
		request.OnText = func(text string) {
			streamed = streamed || text != ""
			s.emitText(text)
		}
	}
	response, err := s.model.Complete(s.ctx, request)
	if ended := s.ctx.Err(); err != nil && ended != nil && !errors.Is(err, ended) { // an SDK may tell only that its stream closed
		return nil, fmt.Errorf("%w: %w", ended, err)
	}
	if err != nil {
		return nil, err
	}
	usage := response.Usage
	response.Role = AssistantRole
	response.Truncated = response.ending().Kind == provider.CutOff
	for _, middleware := range s.settings.onResponse {
		if err := middleware(s.ctx, request, response); err != nil {
			return &Turn{Usage: usage}, err
		}
	}
	turn := response.turn(s.set, request.Withheld, decidedIDs(messages))
	turn.Usage = usage
	turn.Messages = append(request.offerMessages, turn.Messages...)
	if !streamed && turn.End.Err() == nil {
		s.emitText(turn.Text)
	}
	s.answer.demand(turn)
	return turn, nil
}

// request makes a turn's request, and takes it through the middleware.
func (s *agentSteps) request(number int, messages []Message) (*Request, error) {
	if s.ctx.Err() != nil {
		return nil, s.ctx.Err()
	}
	request := &Request{Turn: number, Instructions: s.settings.instructions, MaxTokens: s.settings.maxTokens}
	if s.settings.onRequest == nil && s.settings.onResponse == nil {
		request.Messages = s.sent.of(messages)
		request.Tools = slices.Insert(s.set.Definitions(), 0, s.answer.definitions()...)
		return request, nil
	}
	request.Messages = provider.Map(messages, Message.clone) // a middleware is there to change them, and an earlier request may have been kept
	request.Tools = slices.Insert(s.set.All(), 0, s.answer.definitions()...)
	all := slices.Clone(request.Tools)
	for _, middleware := range s.settings.onRequest {
		if err := middleware(s.ctx, request); err != nil {
			return nil, err
		}
	}
	request.restoreTools(all)
	request.Withheld = slices.DeleteFunc(request.Withheld, s.answer.isNamed) // the run cannot end without it
	return request, request.settleTools(s.ctx, s.set)
}

func (s *agentSteps) emitText(text string) {
	if s.emit != nil && text != "" {
		s.emit(Event{Kind: TextEvent, Text: text})
	}
}

// turn gives the response as a turn. No job gets an id of taken.
func (r *Response) turn(set *provider.Set, withheld, taken []string) *Turn {
	turn := &Turn{Text: r.Text(), End: r.ending(), Usage: r.Usage}
	if turn.End.Err() != nil {
		return turn
	}
	turn.Messages = r.kept()
	calls := r.callsFor(set)
	if calls == nil {
		turn.Last = turn.End.Kind != provider.Paused
		return turn
	}
	turn.Jobs = set.Jobs(provider.Batch[provider.Call]{Calls: calls, End: turn.End}, taken...)
	set.WithholdFrom(turn.Jobs, withheld)
	return turn
}
