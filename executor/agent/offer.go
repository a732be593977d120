package agent

import (
	"context"
	"slices"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/provider"
)

// Offer gives the model deferred tools that it has not searched for. They join the conversation
// in a message at its end, once, so the prompt cache holds. A tool that is withheld is not offered.
func (r *Request) Offer(tools ...*executor.Tool) { r.offered = append(r.offered, tools...) }

// settleTools turns the list that the middleware has left into that of the vendor.
func (r *Request) settleTools(ctx context.Context, set *provider.Set) (err error) {
	r.offerMessages, err = r.offer(ctx, set)
	if err != nil {
		return err
	}
	r.Messages = append(r.Messages, r.offerMessages...)

	programs := r.Tools
	canFind := slices.ContainsFunc(r.Offered(), func(d provider.Definition) bool { return d.Deferred })
	r.Tools = set.Listed(programs)
	if canFind || shared(r.Tools, programs) { // the latter without search
		return nil
	}
	isPrograms := namesOf(programs)
	for _, d := range r.Tools {
		if !isPrograms[d.Name] { // the search's own tools
			r.Withheld = append(r.Withheld, d.Name)
		}
	}
	return nil
}

func namesOf(tools []provider.Definition) map[string]bool {
	names := make(map[string]bool, len(tools))
	for _, d := range tools {
		names[d.Name] = true
	}
	return names
}

// offer gives the message with the offered tools, if any is new to the model.
func (r *Request) offer(ctx context.Context, set *provider.Set) ([]Message, error) {
	isPaused := len(r.Messages) > 0 && r.Messages[len(r.Messages)-1].Role == AssistantRole // it must go back as it came
	if r.offered == nil || isPaused {
		return nil, nil
	}
	known := slices.Clone(r.Withheld) // and those that the model has been given
	for _, m := range r.Messages {
		loaded := slices.Clone(m.Offered)
		for _, result := range m.Results {
			loaded = append(loaded, result.Loaded...)
		}
		known = append(known, provider.Map(loaded, func(t provider.LoadedTool) string { return t.Name })...)
	}
	text, loaded, err := set.Offer(ctx, r.offered, known)
	if err != nil || loaded == nil {
		return nil, err
	}
	message := Message{Role: UserRole, Offered: loaded}
	if text != "" {
		message.Blocks = []Block{{Text: text}}
	}
	return []Message{message}, nil
}

// callsFor leaves out a call of the vendor's search that is the program's to answer, since the set has none.
func (m Message) callsFor(set *provider.Set) []provider.Call {
	var calls []provider.Call
	for _, call := range m.Calls() {
		if call.Name != provider.VendorSearch || set.Has(call.Name) {
			calls = append(calls, call)
		}
	}
	return calls
}
