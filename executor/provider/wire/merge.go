package wire

import (
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// merge gives the value that the deltas of one field add up to. It must do without knowing the field,
// since each server has its own: texts are joined, objects are merged by key, and lists grow.
func merge(key string, deltas []*jsontree.Value) *jsontree.Value {
	last := deltas[len(deltas)-1]
	for _, delta := range deltas {
		if !delta.Is(jsontree.Null) {
			last = delta
		}
	}
	deltas = slices.DeleteFunc(slices.Clone(deltas), func(v *jsontree.Value) bool { return v.Kind != last.Kind })
	switch last.Kind {
	case jsontree.String:
		return mergeTexts(key, deltas)
	case jsontree.Object:
		return mergeObjects(deltas)
	case jsontree.Array:
		return mergeLists(deltas)
	default:
		return last
	}
}

// isProse knows the fields in which two equal deltas are two words.
func isProse(key string) bool {
	return strings.HasPrefix(key, "reasoning") || slices.Contains([]string{"content", "refusal", "text", "thinking", "summary", "transcript", "data"}, key)
}

// isLabel knows the fields that never come in pieces, though they may change.
func isLabel(key string) bool {
	return slices.Contains([]string{"type", "format", "channel", "phase", "status", "id", "model", "stop_reason", "native_finish_reason"}, key)
}

// mergeTexts keeps the last value of a label. It takes any other text that never changes for one too, unless it is prose.
func mergeTexts(key string, deltas []*jsontree.Value) *jsontree.Value {
	var texts []string
	for _, delta := range deltas {
		if delta.Text != "" {
			texts = append(texts, delta.Text)
		}
	}
	if isLabel(key) && texts != nil {
		return jsontree.NewString(texts[len(texts)-1])
	}
	if !isProse(key) && !slices.ContainsFunc(texts, func(text string) bool { return text != texts[0] }) {
		texts = slices.Compact(texts)
	}
	return jsontree.NewString(strings.Join(texts, ""))
}

func mergeObjects(deltas []*jsontree.Value) *jsontree.Value {
	var members []jsontree.Member
	for _, delta := range deltas {
		members = append(members, delta.Entries()...)
	}
	return mergeMembers(members)
}

// mergeMembers gives an object that has each key once.
func mergeMembers(members []jsontree.Member) *jsontree.Value {
	var keys []string
	values := map[string][]*jsontree.Value{}
	for _, m := range members {
		if values[m.Key] == nil {
			keys = append(keys, m.Key)
		}
		values[m.Key] = append(values[m.Key], m.Value)
	}
	merged := jsontree.NewObject()
	for _, key := range keys {
		merged.Add(key, merge(key, values[key]))
	}
	return merged
}

// mergeLists joins the fragments of a reasoning block, since its signature holds only for the whole.
func mergeLists(deltas []*jsontree.Value) *jsontree.Value {
	var groups [][]*jsontree.Value
	for _, delta := range deltas {
		for _, item := range delta.Items {
			if last := len(groups) - 1; last >= 0 && continues(groups[last], item) {
				groups[last] = append(groups[last], item)
			} else {
				groups = append(groups, []*jsontree.Value{item})
			}
		}
	}
	merged := jsontree.NewArray()
	for _, group := range groups {
		merged.Items = append(merged.Items, merge("", group))
	}
	return merged
}

// continues reports whether item is a further fragment of the block that group began.
func continues(group []*jsontree.Value, item *jsontree.Value) bool {
	first, previous := group[0], group[len(group)-1]
	isFragment := func(v *jsontree.Value) bool {
		return v.First("text", "summary", "thinking", "signature") != nil && v.First("data") == nil
	}
	differ := func(key string) bool {
		a, b := textOf(first.Get(key)), textOf(item.Get(key))
		return a != "" && b != "" && a != b
	}
	signature := previous.Get("signature").Str()
	sealed := signature != "" && signature != item.Get("signature").Str() && item.First("text", "summary", "thinking") != nil
	return isFragment(first) && isFragment(item) && !sealed && !differ("type") && !differ("index") && !differ("id")
}
