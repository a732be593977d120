package agent

import (
	"fmt"
	"slices"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/provider"
)

// The errors of a run whose decisions do not fit its messages. Nothing has run, and nothing was sent.
var (
	// ErrUndecided says that a call has no result and no decision.
	ErrUndecided = provider.ErrUndecided
	// ErrNotPending says that a decision is for an unknown call, or for one that was decided before.
	ErrNotPending = provider.ErrNotPending
)

// Approve lets a call that waits run, exactly as its plan says. callID is the plan's.
func Approve(callID string) Option { return Decide(provider.Decision{CallID: callID, Approved: true}) }

// Deny refuses a call that waits. The model is told the reason, and the run goes on.
func Deny(callID, reason string) Option {
	return Decide(provider.Decision{CallID: callID, Reason: reason})
}

// Decide is [Approve] and [Deny] for decisions that come as data.
func Decide(decisions ...provider.Decision) Option {
	return func(s *settings) { s.decisions = append(s.decisions, decisions...) }
}

// Pending gives the plans of the calls that wait for a decision in stored messages.
func Pending(messages []Message) []*executor.Plan {
	if at := lastResults(messages); at >= 0 {
		return provider.Queue(messages[at].Results).Pending()
	}
	return nil
}

// lastResults finds the results that the model has yet to read, and else gives -1. The user may have written since.
func lastResults(messages []Message) int {
	at := len(messages) - 1
	for at >= 0 && messages[at].Role == UserRole {
		at--
	}
	if at >= 0 && messages[at].Role != ToolRole {
		return -1
	}
	return at
}

// resume checks the messages, and carries out the decisions on the calls that wait in them.
func (l *loop) resume() error {
	messages := l.out.Messages
	at := lastResults(messages)
	if err := checkAnswered(messages, at); err != nil {
		return err
	}
	var queue provider.Queue
	if at >= 0 {
		queue = slices.Clone(messages[at].Results) // the caller's own stay as they are
	}
	plans := queue.Pending()
	if err := queue.Decide(l.decisions); err != nil || !queue.Waits() {
		return err
	}
	if plans != nil {
		l.resumed = plans[0]
	}
	messages[at].Results = queue
	return l.advance(at)
}

// checkAnswered fails where a call has no result. Only in the message at mayWait can a result be still to come.
func checkAnswered(messages []Message, mayWait int) error {
	for i, m := range messages {
		if i != mayWait && provider.Queue(m.Results).Waits() {
			return fmt.Errorf("%w: it waits in message %d, and the conversation has gone on without it", ErrUndecided, i+1)
		}
		answered := map[string]int{}
		for next := i + 1; m.Role != ToolRole && next < len(messages) && messages[next].Role == ToolRole; next++ {
			for _, r := range messages[next].Results {
				answered[r.ID]++
			}
		}
		for _, call := range m.Calls() {
			if answered[call.ID] == 0 {
				return fmt.Errorf("%w: %.130q of %.130q in message %d", ErrUndecided, call.ID, call.Name, i+1)
			}
			answered[call.ID]--
		}
	}
	return nil
}

// decidedIDs gives the ids that no later call may have. Some servers use the
// same ids in every turn, and a decision that comes twice must not fit a new call.
func decidedIDs(messages []Message) []string {
	var ids []string
	for i := range messages {
		for j := range messages[i].Results {
			if id := messages[i].Results[j].Decided; id != "" {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
