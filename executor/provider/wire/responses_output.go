package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// output gives the last event's items, with what they lack of the streamed ones.
func (s *ResponseStream) output() []*jsontree.Value {
	final := s.response.Get("output").Elements()
	twins, unstreamed := s.pair(final)
	listed, ended := map[string]bool{}, map[string]bool{}
	for _, item := range final {
		listed[item.Get("type").Str()] = true
	}
	for _, at := range s.items {
		ended[at.kind] = ended[at.kind] || at.done
	}
	var streamed []*jsontree.Value
	lacking := false
	for _, at := range s.items {
		switch {
		case twins[at] != nil:
			streamed = append(streamed, at.fill(twins[at]))
		case !at.done && listed[at.kind], at.item == nil && ended[at.kind]:
			// It is what mislaid events left of an item that is known in full.
		default:
			streamed = append(streamed, at.finish())
			lacking = true
		}
	}
	if !lacking {
		return final
	}
	return append(unstreamed, streamed...) // those are mostly reasoning, which comes first
}

// pair finds each streamed item among the final ones: by its ids, or, since gateways make up new ones, by its kind and order.
func (s *ResponseStream) pair(final []*jsontree.Value) (twins map[*streamedItem]*jsontree.Value, rest []*jsontree.Value) {
	twins, rest = map[*streamedItem]*jsontree.Value{}, slices.Clone(final)
	for _, matches := range []func(*streamedItem, *jsontree.Value) bool{(*streamedItem).hasIDOf, (*streamedItem).isLike} {
		for _, at := range s.items {
			if twins[at] != nil {
				continue
			}
			if i := slices.IndexFunc(rest, func(item *jsontree.Value) bool { return matches(at, item) }); i >= 0 {
				twins[at] = rest[i]
				rest = slices.Delete(rest, i, i+1)
			}
		}
	}
	return twins, rest
}

func (at *streamedItem) hasIDOf(item *jsontree.Value) bool {
	return at.isLike(item) && sameItem(at.item, item)
}

func (at *streamedItem) isLike(item *jsontree.Value) bool {
	name := at.item.Get("name").Str()
	return at.kind == item.Get("type").Str() && (name == "" || name == item.Get("name").Str())
}

// fill gives a final item what it has lost on the way.
func (at *streamedItem) fill(final *jsontree.Value) *jsontree.Value {
	streamed := at.finish()
	switch at.kind {
	case "function_call":
		setText(final, "arguments", fuller(textOf(final.Get("arguments")), textOf(streamed.Get("arguments"))))
		if at.done && final.Get("status").Str() == "in_progress" {
			setText(final, "status", cmp.Or(streamed.Get("status").Str(), "completed"))
		}
	case "message":
		if !hasWords(final) && hasWords(streamed) {
			final.Set("content", streamed.Get("content"))
		}
	}
	return final
}

func hasWords(message *jsontree.Value) bool {
	return slices.ContainsFunc(message.Get("content").Elements(), func(part *jsontree.Value) bool {
		return part.Get("text").Str()+part.Get("refusal").Str() != ""
	})
}

// finish gives the item with what only the deltas said.
func (at *streamedItem) finish() *jsontree.Value {
	item := without(at.item)
	setText(item, "type", at.kind)
	switch at.kind {
	case "function_call":
		stated, joined := textOf(item.Get("arguments")), joinArguments(at.pieces...)
		if at.done {
			setText(item, "arguments", fuller(stated, joined))
			break
		}
		arguments := cmp.Or(fuller(joined, stated), stated)
		setText(item, "arguments", arguments)
		setText(item, "status", "incomplete")
		if isWholeObject(arguments) {
			setText(item, "status", "completed")
		}
	case "message":
		setDefault(item, "role", jsontree.NewString("assistant"))
		if !hasWords(item) {
			item.Set("content", at.content())
		}
	}
	return item
}

func (at *streamedItem) content() *jsontree.Value {
	parts, refusal := jsontree.NewArray(), strings.Join(at.refusal, "")
	if at.pieces != nil || refusal == "" {
		part := parse(`{"type":"output_text","annotations":[]}`)
		setText(part, "text", strings.Join(at.pieces, ""))
		parts.Items = append(parts.Items, part)
	}
	if refusal != "" {
		part := parse(`{"type":"refusal"}`)
		setText(part, "refusal", refusal)
		parts.Items = append(parts.Items, part)
	}
	return parts
}
