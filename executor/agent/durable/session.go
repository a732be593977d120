package durable

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/core/limits"
)

// Session is the state of one workflow's runs and calls. Its code is deterministic.
type Session struct {
	settings Settings
	runID    string
	calls    int
	usedIDs  map[string]bool

	pending []*executor.Plan // sealed, and still without a decision
	decided map[string]provider.Decision
}

// NewSession takes the workflow's run id, from which typed calls get their ids.
func NewSession(runID string, settings Settings) *Session {
	return &Session{settings: settings.withDefaults(), runID: runID, usedIDs: map[string]bool{}, decided: map[string]provider.Decision{}}
}

// Settings gives the settings with their defaults.
func (s *Session) Settings() Settings { return s.settings }

// Run is [agent.Agent.Run], but for calls that need approval it waits, and then goes on. The outcome is never nil.
func (s *Session) Run(engine Engine, name string, messages []agent.Message) (*agent.Outcome, error) {
	steps := &steps{session: s, engine: engine, agent: name, used: size(messages)}
	outcome := &agent.Outcome{Messages: messages, Pending: agent.Pending(messages)}
	for {
		decisions, err := s.await(engine, outcome.Pending)
		if err != nil {
			return outcome, err
		}
		steps.earlierTurns = outcome.Turns
		next, err := agent.Loop(steps, outcome.Messages, decisions...)
		next.Turns += outcome.Turns
		next.Usage = next.Usage.Plus(outcome.Usage)
		outcome = next
		if err != nil || outcome.Pending == nil {
			return outcome, err
		}
	}
}

// steps takes an agent's steps on workers, and keeps the conversation small enough to be a payload.
type steps struct {
	session      *Session
	engine       Engine
	agent        string
	earlierTurns int
	used         int // bytes of the conversation
	// asked is how many messages the last turn began with, and askedBytes their size. They no longer change.
	asked, askedBytes int
}

// measure gives the size of the conversation before a turn.
func (s *steps) measure(messages []agent.Message) int {
	switch {
	case s.asked == 0:
		s.askedBytes = size(messages)
	case s.asked < len(messages):
		s.askedBytes += size(messages[s.asked:]) - len("[]") + len(",")
	}
	s.asked = len(messages)
	return s.askedBytes
}

func (s *steps) Ask(turn int, messages []agent.Message) (*agent.Turn, error) {
	s.used = s.measure(messages)
	if err := errors.Join(fits("the conversation", s.used), mayGoOn(s.engine)); err != nil {
		return nil, err
	}
	answer, err := s.engine.Ask(Question{Agent: s.agent, User: s.session.settings.User, Turn: s.earlierTurns + turn, Messages: messages})
	switch {
	case errors.Is(err, context.Canceled):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%w (%d attempts)", ErrTurnFailed, s.session.settings.Attempts)
	case answer.Failure != nil:
		return answer.Turn, answer.Failure
	}
	s.used += size(answer.Turn)
	for i, job := range answer.Turn.Jobs {
		answer.Turn.Jobs[i].ID = s.session.distinct(job.ID)
	}
	return answer.Turn, fits("the conversation", s.used)
}

// distinct gives an id that no other call of the workflow has, so that a decision fits only one.
func (s *Session) distinct(id string) string {
	s.calls++
	for s.usedIDs[id] {
		id = fmt.Sprint(id, "_", s.calls)
	}
	s.usedIDs[id] = true
	return id
}

func (s *steps) Do(jobs []provider.Job) (results []provider.Result, ended error) {
	const sideBySide = 4
	for some := range slices.Chunk(jobs, sideBySide) {
		if ended != nil {
			results = append(results, provider.Map(some, func(job provider.Job) provider.Result { return job.NotStarted(ended) })...)
			continue
		}
		tasks := provider.Map(some, func(job provider.Job) Task { return Task{Agent: s.agent, Job: job} })
		var replies []*Reply
		replies, ended = s.session.do(s.engine, tasks)
		for i, reply := range replies {
			reply = reply.within(limits.DurableConversationBytes-s.used, tasks[i])
			s.used += size(reply.Result)
			results = append(results, reply.Result)
			if ended == nil && reply.Err != nil {
				ended = reply.Err
			}
		}
	}
	return results, ended
}

// do runs tasks side by side. It gives a reply for each, even with an error, which ends the run.
func (s *Session) do(engine Engine, tasks []Task) ([]*Reply, error) {
	calls := provider.Map(tasks, func(task Task) *attempts {
		task.User = s.settings.User
		return &attempts{task: task, open: true}
	})
	isOpen := func(a *attempts) bool { return a.open }
	var err error
	for round := 0; err == nil && round < s.settings.Attempts && slices.ContainsFunc(calls, isOpen); round++ {
		if round > 0 {
			_ = engine.Await(time.Second<<min(round-1, 6), func() bool { return false }) // mayGoOn tells of a cancel
		}
		err = mayGoOn(engine)
		if err == nil {
			err = attempt(engine, calls)
		}
	}
	return provider.Map(calls, func(a *attempts) *Reply { return a.verdict(err) }), err
}

// attempts is what is known of one call so far.
type attempts struct {
	task Task
	last *Reply // nil before the first, and if the latest was lost
	open bool   // another attempt is due
}

// attempt makes one attempt at each call that is open.
func attempt(engine Engine, calls []*attempts) (canceled error) {
	open := slices.DeleteFunc(slices.Clone(calls), func(a *attempts) bool { return !a.open })
	waits := provider.Map(open, func(a *attempts) func() (*Reply, error) { return engine.Start(a.task) })
	for i, a := range open {
		reply, err := waits[i]()
		if err == nil {
			a.last, a.open = reply, reply.TryAgain
			continue
		}
		a.last = nil
		a.task.InDoubt = a.task.InDoubt || a.task.Job.MayRun()
		if errors.Is(err, context.Canceled) {
			canceled = err
		}
	}
	return canceled
}

// verdict never says that a tool did not run where an attempt was lost. cause is what ended the run, if anything did.
func (a *attempts) verdict(cause error) *Reply {
	task, last := a.task, a.last
	nowWaits := last != nil && last.Result.Waiting != nil && task.Job.Plan == nil
	switch {
	case task.InDoubt && (last == nil || last.Ran == executor.RanNo && !nowWaits):
		return task.failed(task.Job.Unknown())
	case last != nil:
		return last
	case cause != nil:
		return task.notStarted(executor.Errorf(executor.Canceled, "%w", cause))
	}
	return task.notStarted(executor.Errorf(executor.Unavailable, "no worker finished the step"))
}
