package wire

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// ChatStream puts the chunks of Chat Completions together, as OpenAI and the servers that imitate it send them.
// The zero value is ready to use.
type ChatStream struct {
	head    jsontree.Value // what chunks say of the completion itself
	choices map[int]*chatChoice
	chunks  []string // in case the choices turn out to be one
	// billed says that the last delta was followed by a chunk with only the usage, which servers send when all else is over.
	billed bool
	halves Surrogates
	err    error
}

type chatChoice struct {
	own, deltas []jsontree.Member // the pieces of the choice's and of its message's further fields
	text        strings.Builder
	calls       chatCalls
	said        map[string]bool // the keys for which a delta has had a value
	reason      string
}

func newChatChoice() *chatChoice { return &chatChoice{said: map[string]bool{}} }

// Add takes the JSON of a chunk, and gives the text that it adds to the first choice.
func (s *ChatStream) Add(chunk string) (text string) {
	chunk = s.halves.Mend(chunk)
	v, err := parseStrictly(chunk)
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return ""
	}
	s.noteError(v)
	s.noteUsage(v)
	s.noteHead(v)
	s.chunks = append(s.chunks, chunk)
	for _, choice := range v.Get("choices").Elements() {
		s.noteError(choice)
		index := count(choice, "index") // a choice without one is the first
		if added := s.choice(index).add(choice); index == 0 {
			text += added
		}
	}
	return text
}

// noteHead keeps what a chunk says of the completion. One that holds only a filter's
// results has a blank head, and some servers change the id as they go.
func (s *ChatStream) noteHead(chunk *jsontree.Value) {
	for _, m := range chunk.Entries() {
		isBlank := m.Value.Is(jsontree.Null) || m.Value.Kind < jsontree.Array && (m.Value.Text == "" || m.Value.Text == "0")
		switch {
		case isBlank, m.Key == "choices", m.Key == "object", m.Key == "obfuscation":
		case m.Key != "id" || s.head.Get("id") == nil:
			s.head.Set(m.Key, m.Value)
		}
	}
}

func (s *ChatStream) noteError(v *jsontree.Value) {
	if words := errorIn(v); words != "" && s.err == nil {
		s.err = errors.New(words)
	}
}

func (s *ChatStream) noteUsage(chunk *jsontree.Value) {
	choices := chunk.Get("choices").Elements()
	saysMore := slices.ContainsFunc(choices, func(choice *jsontree.Value) bool {
		return slices.ContainsFunc(choice.Get("delta").Entries(), func(m jsontree.Member) bool { return m.Key != "role" && !isBlank(m.Value) })
	})
	switch {
	case saysMore:
		s.billed = false
	case len(chunk.Get("usage").Entries()) == 0:
	case len(choices) == 0, s.head.Get("usage") == nil: // a server that counts in every chunk has empty deltas midway too
		s.billed = true
	}
}

func (s *ChatStream) choice(index int) *chatChoice {
	if s.choices == nil {
		s.choices = map[int]*chatChoice{}
	}
	if s.choices[index] == nil {
		s.choices[index] = newChatChoice()
	}
	return s.choices[index]
}

func (c *chatChoice) add(choice *jsontree.Value) (text string) {
	reason := choice.Get("finish_reason").Str()
	if reason == "null" {
		reason = ""
	}
	text = c.addDelta(choice.Get("delta"))
	// Some servers send the whole message, in place of deltas or at their end.
	if message := choice.First("message"); message != nil && (reason != "" || isBlank(choice.Get("delta"))) {
		text += c.addDelta(without(message, slices.Collect(maps.Keys(c.said))...))
	}
	c.own = appendWithout(c.own, choice, "index", "delta", "message", "finish_reason")
	c.reason = WorseReason(c.reason, withNativeReason(reason, choice))
	return text
}

func (c *chatChoice) addDelta(delta *jsontree.Value) (text string) {
	for _, m := range delta.Entries() {
		if !isBlank(m.Value) {
			c.said[m.Key] = true
		}
	}
	text, otherParts := splitContent(delta.Get("content"))
	c.text.WriteString(text)
	c.deltas = appendWithout(c.deltas, delta, "role", "content", "tool_calls")
	if otherParts != nil {
		c.deltas = append(c.deltas, jsontree.Member{Key: "content", Value: otherParts})
	}
	pieces := delta.Get("tool_calls").Elements()
	if lone := delta.Get("tool_calls"); lone.Is(jsontree.Object) {
		pieces = append(pieces, lone)
	}
	for _, piece := range pieces {
		// Some servers finish after each call, so a further call needs a finish of its own.
		isNews := c.calls.add(piece)
		if isNews && endsWell(c.reason) {
			c.reason = ""
		}
	}
	return text
}

// joinChoices is for a server that spreads one answer over several choices. Real choices each have a finish.
func (s *ChatStream) joinChoices() {
	finished := 0
	for _, c := range s.choices {
		if c.reason != "" {
			finished++
		}
	}
	if !s.billed || finished == 0 || finished == len(s.choices) {
		return
	}
	only := newChatChoice()
	for _, chunk := range s.chunks {
		for _, choice := range parse(chunk).Get("choices").Elements() {
			only.add(choice)
		}
	}
	s.choices = map[int]*chatChoice{0: only}
}

// Completion gives the JSON that the server would have sent without streaming. cause is the
// stream's own error, or nil. It fails with [provider.ErrBroken] unless every choice has ended.
func (s *ChatStream) Completion(cause error) ([]byte, error) {
	if cause != nil && len(s.choices) == 0 {
		return nil, cause // the request itself failed
	}
	if cause != nil || s.err != nil || len(s.choices) == 0 {
		return nil, provider.BrokenStream(cmp.Or(cause, s.err))
	}
	s.joinChoices()
	choices := jsontree.NewArray()
	for _, index := range slices.Sorted(maps.Keys(s.choices)) {
		c := s.choices[index]
		if c.reason == "" && !s.billed {
			return nil, provider.BrokenStream(nil)
		}
		if c.reason == "" && c.calls.endsWithHead() {
			c.reason = "incomplete" // nothing says that the call has no arguments
		}
		choice := mergeMembers(c.own)
		choice.Add("index", jsontree.NewNumber(strconv.Itoa(index)))
		choice.Add("message", c.message())
		setText(choice, "finish_reason", c.reason)
		choices.Items = append(choices.Items, choice)
	}
	completion := without(&s.head)
	setText(completion, "object", "chat.completion")
	return completion.Add("choices", choices).JSON(), nil
}

func (c *chatChoice) message() *jsontree.Value {
	message := mergeMembers(c.deltas)
	setText(message, "role", "assistant")
	if otherParts := message.Get("content"); otherParts != nil {
		message.Set("content", joinContent(c.text.String(), otherParts))
	} else {
		setText(message, "content", c.text.String())
	}
	if calls := c.calls.finish(); calls != nil {
		message.Add("tool_calls", jsontree.NewArray(calls...))
	}
	return message
}
