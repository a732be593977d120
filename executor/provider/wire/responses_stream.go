package wire

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// ResponseStream puts the events of OpenAI's Responses API together. The last event should hold the whole
// response, but gateways leave items out of it, so those are taken from the events before. The zero value is ready to use.
type ResponseStream struct {
	items    []*streamedItem
	byPlace  map[place]*streamedItem
	response *jsontree.Value
	halves   Surrogates
	err      error
}

type streamedItem struct {
	kind    string
	item    *jsontree.Value // nil while only deltas have come
	pieces  []string        // of a call's arguments, or of a message's text
	refusal []string        // its pieces
	done    bool
}

// Add takes the JSON of an event, and gives the text that it adds.
func (s *ResponseStream) Add(event string) (text string) {
	v, err := parseStrictly(s.halves.Mend(event))
	if err != nil {
		s.err = err
		return ""
	}
	switch kind := v.Get("type").Str(); kind {
	case "response.output_item.added", "response.output_item.done":
		isDone := kind == "response.output_item.done"
		at := s.itemOf(v, isDone)
		at.item, at.done = without(v.Get("item")), isDone
	case "response.output_text.delta":
		text = v.Get("delta").Str()
		at := s.ownerOf(v, "message")
		at.pieces = append(at.pieces, text)
	case "response.refusal.delta":
		at := s.ownerOf(v, "message")
		at.refusal = append(at.refusal, v.Get("delta").Str())
	case "response.refusal.done":
		at := s.ownerOf(v, "message")
		if whole := v.Get("refusal").Str(); whole != "" {
			at.refusal = []string{whole}
		}
	case "response.function_call_arguments.delta":
		at := s.ownerOf(v, "function_call")
		at.pieces = append(at.pieces, v.Get("delta").Str())
	case "response.function_call_arguments.done":
		if arguments := textOf(v.Get("arguments")); !isNoArguments(arguments) {
			s.ownerOf(v, "function_call").pieces = []string{arguments}
		}
	case "response.completed", "response.incomplete", "response.failed", "response.done":
		s.response = without(v.Get("response"))
		setDefault(s.response, "status", jsontree.NewString(strings.TrimPrefix(kind, "response.")))
	case "error":
		s.err = errors.New(cmp.Or(v.Get("message").Str(), event))
	}
	return text
}

// itemOf finds the item that an event begins or ends. Gateways change or leave out each of its three marks.
func (s *ResponseStream) itemOf(event *jsontree.Value, isDone bool) *streamedItem {
	item := event.Get("item")
	kind := item.Get("type").Str()
	places := placesOf(event)
	for _, p := range places {
		if at := s.byPlace[p]; at != nil && at.kind == kind && at.isDescribedBy(item, isDone) {
			return s.file(at, places)
		}
	}
	return s.file(s.begin(kind), places)
}

// ownerOf finds the item of that kind to which a delta belongs.
func (s *ResponseStream) ownerOf(delta *jsontree.Value, kind string) *streamedItem {
	places := placesOf(delta)
	for _, p := range places {
		if at := s.byPlace[p]; at != nil && at.kind == kind {
			return s.file(at, places)
		}
	}
	return s.file(s.begin(kind), places)
}

// place is a mark by which an event names its item.
type place struct{ kind, mark string }

// latest is the place of the item that the previous event was about.
var latest = place{kind: "latest"}

// placesOf gives the places of an event's item, the surest first.
func placesOf(event *jsontree.Value) []place {
	item := event.Get("item")
	places := slices.DeleteFunc([]place{
		{"call", item.Get("call_id").Str()},
		{"item", cmp.Or(item.Get("id").Str(), event.Get("item_id").Str())},
		{"index", textOf(event.Get("output_index"))},
	}, func(p place) bool { return p.mark == "" })
	if len(places) == 0 {
		return []place{latest}
	}
	return places
}

func (s *ResponseStream) begin(kind string) *streamedItem {
	at := &streamedItem{kind: kind}
	s.items = append(s.items, at)
	return at
}

func (s *ResponseStream) file(at *streamedItem, places []place) *streamedItem {
	if s.byPlace == nil {
		s.byPlace = map[place]*streamedItem{}
	}
	for _, p := range append(places, latest) {
		s.byPlace[p] = at
	}
	return at
}

// isDescribedBy tells an item's own event from that of another item at the same place.
func (at *streamedItem) isDescribedBy(item *jsontree.Value, isDone bool) bool {
	switch {
	case at.item == nil:
		return true
	case at.item.Get("name").Str() != "" && at.item.Get("name").Str() != item.Get("name").Str():
		return false
	case !at.done:
		return isDone || sameItem(at.item, item)
	}
	// Some servers give all calls one id.
	return isDone && sameItem(at.item, item) && textOf(at.item.Get("arguments")) == textOf(item.Get("arguments"))
}

func sameItem(a, b *jsontree.Value) bool {
	id, callID := a.Get("id").Str(), a.Get("call_id").Str()
	if a.Get("type").Str() != b.Get("type").Str() {
		return false
	}
	if callID != "" && b.Get("call_id").Str() != "" {
		return callID == b.Get("call_id").Str()
	}
	return id != "" && id == b.Get("id").Str()
}

// Ended reports whether no further event matters.
func (s *ResponseStream) Ended() bool { return s.response != nil || s.err != nil }

// Response gives the JSON of the whole response. cause is the stream's own error, or nil.
// It fails with [provider.ErrBroken] unless the last event came.
func (s *ResponseStream) Response(cause error) ([]byte, error) {
	if cause != nil && !s.Ended() && s.items == nil {
		return nil, cause // the request itself failed
	}
	if s.err != nil || s.response == nil {
		return nil, provider.BrokenStream(cmp.Or(s.err, cause))
	}
	s.response.Set("output", jsontree.NewArray(s.output()...))
	return s.response.JSON(), nil
}
