package agent

import (
	"slices"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/provider"
)

// Request is what one turn asks of the model.
type Request struct {
	Turn         int // from 1
	Instructions string
	Messages     []Message
	// Tools is the same list in every turn of a run, since a change empties the vendor's prompt cache, and makes
	// Claude refuse its earlier thinking. A tool that a middleware removes is put back, and named in Withheld.
	// With search, a middleware sees the deferred tools too, and the model gets the list for its vendor.
	Tools []provider.Definition
	// Withheld names the tools whose calls are refused in this turn.
	Withheld []string
	// MaxTokens, unless it is 0, replaces the limit in the adapter's own parameters.
	MaxTokens int
	// OnText, unless nil, asks the model to stream: it takes each piece of text, one at a time, before Complete returns.
	// It is set after the middleware. A model may ignore it, and its text is then reported in one piece.
	OnText func(string) `json:"-"`

	offered       []*executor.Tool
	offerMessages []Message // those that the conversation gains for them
}

// Offered gives the tools that may be called in this turn.
func (r *Request) Offered() []provider.Definition {
	withheld := make(map[string]bool, len(r.Withheld))
	for _, name := range r.Withheld {
		withheld[name] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Tools), func(d provider.Definition) bool { return withheld[d.Name] })
}

// AllWithheld reports whether there are tools, and none may be called.
func (r *Request) AllWithheld() bool { return len(r.Withheld) > 0 && len(r.Offered()) == 0 }

// restoreTools gives the list its members and its order back. What a middleware changed in a definition, or added, stays.
func (r *Request) restoreTools(all []provider.Definition) {
	if slices.EqualFunc(r.Tools, all, func(a, b provider.Definition) bool { return a.Name == b.Name }) {
		return
	}
	left := make(map[string]provider.Definition, len(r.Tools))
	for _, d := range r.Tools {
		left[d.Name] = d
	}
	for i, d := range all {
		if edited, ok := left[d.Name]; ok {
			all[i] = edited
			delete(left, d.Name)
		} else {
			r.Withheld = append(r.Withheld, d.Name)
		}
	}
	for _, d := range r.Tools {
		if _, added := left[d.Name]; added {
			all = append(all, d)
		}
	}
	r.Tools = all
}

// Response is the model's answer.
type Response struct {
	Message
	// End is how the turn ended. It decides whether the calls run, and whether the run goes on.
	End provider.End
	// Truncated is short for an End of the kind [provider.CutOff].
	Truncated bool
	Usage     Usage
}

func (r *Response) ending() provider.End {
	end := r.End
	if r.Truncated && end.Err() == nil {
		end.Kind = provider.CutOff
	}
	return end
}

// kept gives the model's message, unless vendors would refuse it in a history.
func (r *Response) kept() []Message {
	paused := r.End.Kind == provider.Paused && len(r.Blocks) > 0
	if !paused && !slices.ContainsFunc(r.Blocks, Block.saysSomething) {
		return nil
	}
	message := r.Message
	message.Role = AssistantRole
	return []Message{message}
}

// Usage counts tokens, in the same way for every vendor. A count that the vendor does not report is 0.
type Usage struct {
	// Input is all that the model read, and Output all that it wrote.
	Input, Output int
	// CacheRead and CacheWrite are the parts of Input that came from the prompt cache, and that went into it.
	CacheRead, CacheWrite int
	// Reasoning is the part of Output that was thinking.
	Reasoning int
}

// Plus gives the sum of two counts.
func (u Usage) Plus(more Usage) Usage {
	return Usage{
		Input: u.Input + more.Input, Output: u.Output + more.Output,
		CacheRead: u.CacheRead + more.CacheRead, CacheWrite: u.CacheWrite + more.CacheWrite,
		Reasoning: u.Reasoning + more.Reasoning,
	}
}
