package agent

import (
	"slices"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/provider"
)

// historyCopy is the conversation as the last request had it. A request has a copy, so that a change to it holds
// for that turn alone. The next request takes over a copy that nobody has changed, and only its new messages are copied.
type historyCopy []Message

// of gives a copy of the history.
func (c *historyCopy) of(history []Message) []Message {
	if len(*c) > len(history) || !isIntact(*c, history) {
		*c = nil
	}
	*c = slices.Grow(*c, len(history)-len(*c))
	for _, m := range history[len(*c):] {
		*c = append(*c, m.clone())
	}
	return slices.Clip(*c)
}

// clone copies all that a middleware may assign to.
func (m Message) clone() Message {
	m.Blocks = provider.Map(m.Blocks, func(b Block) Block {
		if b.Call != nil {
			b.Call = new(*b.Call)
		}
		if b.File != nil {
			b.File = new(*b.File)
		}
		return b
	})
	m.Results = provider.Map(m.Results, func(r provider.Result) provider.Result {
		r.Parts = slices.Clone(r.Parts)
		return r
	})
	return m
}

// isIntact reports whether each clone is still as it was made of the message in the same place.
func isIntact(clones, messages []Message) bool {
	return allSame(clones, messages[:len(clones)], sameMessage)
}

func sameMessage(a, b *Message) bool {
	return a.Role == b.Role && shared(a.Offered, b.Offered) && shared(a.Echo, b.Echo) &&
		allSame(a.Blocks, b.Blocks, sameBlock) && allSame(a.Results, b.Results, sameResult)
}

func sameBlock(a, b *Block) bool {
	sameCall := a.Call == b.Call || a.Call != nil && b.Call != nil && *a.Call == *b.Call
	sameFile := a.File == b.File || a.File != nil && b.File != nil &&
		a.File.Name == b.File.Name && a.File.MediaType == b.File.MediaType && shared(a.File.Data, b.File.Data)
	return a.Text == b.Text && a.Media == b.Media && shared(a.Echo, b.Echo) && sameCall && sameFile
}

func sameResult(a, b *provider.Result) bool {
	return a.ID == b.ID && a.Name == b.Name && a.Caller == b.Caller && a.Failed == b.Failed && allSame(a.Parts, b.Parts, samePart) &&
		a.Waiting == b.Waiting && a.Decided == b.Decided && a.Outdated == b.Outdated && shared(a.Loaded, b.Loaded) && a.Output == b.Output && a.Err == b.Err
}

func samePart(a, b *executor.Part) bool {
	return a.Kind == b.Kind && a.Text == b.Text && shared(a.Data, b.Data) && a.MediaType == b.MediaType && a.URI == b.URI && a.Name == b.Name
}

// allSame is slices.EqualFunc without a copy of each item.
func allSame[T any](a, b []T, same func(a, b *T) bool) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if !same(&a[i], &b[i]) {
			return false
		}
	}
	return true
}

// shared reports whether two lists are the same memory.
func shared[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }
