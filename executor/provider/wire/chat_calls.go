package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// chatCalls sorts the pieces of a stream's tool calls into calls. OpenAI gives each piece its call's index, and the
// first piece an id and a name. Other servers leave out, repeat or change any of the three, so none is trusted alone.
type chatCalls struct {
	all           []*chatCall
	byIndex, byID map[string]*chatCall // the latest call of each
	last          *chatCall            // the one that got the previous piece
}

type chatCall struct {
	id, name  string
	arguments []string
	nesting   nesting
	rest      []jsontree.Member // the pieces of its further fields
	// repeats is the whole call whose name came again, or after which came a new id. Only the arguments will tell whether this is another call.
	repeats *chatCall
	series  *series
}

// series is the calls that began at one place under one name, each with a new id. A server
// may only have made up an id for each piece, so where one of them has arguments, those without are no calls.
type series struct {
	latest *chatCall // the last to get arguments
}

// callPiece is one item of a delta's tool_calls. What it lacks is "".
type callPiece struct {
	index, id, name, arguments string
	typed                      bool
}

// add reports whether the piece began a call or added to its arguments.
func (c *chatCalls) add(v *jsontree.Value) bool {
	function := v.Get("function")
	p := callPiece{
		index: textOf(v.Get("index")), id: textOf(v.Get("id")), typed: v.Get("type").Str() != "",
		name: function.Get("name").Str(), arguments: textOf(function.Get("arguments")),
	}
	call := c.candidate(p)
	if call != nil && call.onlyInterrupted(p) {
		call = call.series.latest
	}
	previous := call
	begins := call == nil || call.isFollowedBy(p)
	switch {
	case begins:
		call = c.begin(nil)
	case (p.name == call.name || call.hasOtherID(p)) && p.mayBegin() && call.isWhole():
		call = c.begin(call)
	}
	if begins && previous != nil && previous.name == p.name {
		call.series = previous.series
	}
	call.add(p)
	call.keepRest(v)
	c.last = call
	if p.index != "" {
		c.byIndex[p.index] = call
	}
	if p.id != "" {
		c.byID[p.id] = call
	}
	return p.arguments != "" || begins && p.name != ""
}

// candidate gives the call that a piece most likely belongs to, or nil if it can belong to none.
func (c *chatCalls) candidate(p callPiece) *chatCall {
	atIndex, withID := c.byIndex[p.index], c.byID[p.id]
	newIndex := p.index != "" && atIndex == nil
	switch {
	case newIndex && withID != nil && withID.name == p.name && !p.mayBegin() && withID.nesting.isOpen():
		return withID // the index counts the pieces
	case newIndex && p.name != "":
		return nil // even under a known id, which some servers give to all calls
	case atIndex != nil && (withID == nil || atIndex.id == p.id):
		return atIndex
	case withID != nil:
		return withID
	case newIndex && (p.id != "" || c.last == nil || c.last.isWhole()):
		return nil // its name is still to come
	}
	return c.last
}

func (c *chatCalls) begin(repeats *chatCall) *chatCall {
	if c.all == nil {
		c.byIndex, c.byID = map[string]*chatCall{}, map[string]*chatCall{}
	}
	call := &chatCall{repeats: repeats, series: new(series)}
	c.all = append(c.all, call)
	return call
}

// isFollowedBy reports whether a piece that points at this call begins another.
func (c *chatCall) isFollowedBy(p callPiece) bool {
	switch {
	case c.name == "", p.name == "":
		return false
	case c.repeats != nil && c.name == c.repeats.name && c.arguments == nil: // so far only the closing piece of a whole call
		return p.name != c.name || c.hasOtherID(p)
	case p.name == c.name: // some servers make up an id for each piece
		return c.hasOtherID(p) && (p.arguments == "" || startsObject(p.arguments) && !c.wantsMore())
	}
	// Before any arguments, another name may be the rest of this one. Joining two names by mistake
	// gives an unknown tool, but splitting one could run the wrong tool.
	return c.hasOtherID(p) || c.arguments != nil || c.id == "" && p.typed
}

// onlyInterrupted reports whether this call, so far a bare name, was an empty piece amid the arguments that p goes on with.
func (c *chatCall) onlyInterrupted(p callPiece) bool {
	open := c.series.latest
	return c.arguments == nil && open != nil && open.wantsMore() && p.arguments != "" && c.hasOtherID(p)
}

func (c *chatCall) hasOtherID(p callPiece) bool { return p.id != "" && c.id != "" && p.id != c.id }

// mayBegin reports whether the piece's arguments could be the first of a call.
func (p callPiece) mayBegin() bool { return p.arguments == "" || startsObject(p.arguments) }

// wantsMore reports whether the arguments so far are nothing, or the beginning of some JSON.
func (c *chatCall) wantsMore() bool {
	return c.arguments == nil || c.nesting.isOpen() && !c.isWhole()
}

func (c *chatCall) add(p callPiece) {
	c.id = cmp.Or(c.id, p.id)
	if strings.HasPrefix(p.name, c.name) {
		c.name = p.name
	} else {
		c.name += p.name
	}
	if p.arguments != "" {
		c.arguments = append(c.arguments, p.arguments)
		c.nesting.follow(p.arguments)
		c.series.latest = c
	}
}

// keepRest keeps a piece's further fields. Most pieces have none, and of their functions one is enough.
func (c *chatCall) keepRest(piece *jsontree.Value) {
	c.rest = appendWithout(c.rest, piece, "index", "id", "function")
	function := piece.Get("function")
	if function == nil {
		return
	}
	isFirst := len(c.rest) == 0 || c.rest[len(c.rest)-1].Key != "function"
	if members := appendWithout(nil, function, "name", "arguments"); members != nil || isFirst {
		c.rest = append(c.rest, jsontree.Member{Key: "function", Value: &jsontree.Value{Kind: jsontree.Object, Members: members}})
	}
}

func (c *chatCall) isWhole() bool {
	count := len(c.arguments)
	if count == 0 {
		return false
	}
	// Joining for every piece would take quadratic time. Snapshots never look closed, but the last is whole by itself.
	last := c.arguments[count-1]
	isSnapshot := count > 1 && strings.HasPrefix(last, c.arguments[count-2]) && isWholeObject(last)
	return (isSnapshot || !c.nesting.isOpen()) && isWholeObject(joinArguments(c.arguments...))
}

// absorb takes in a repetition of this call, and reports whether it was one.
func (c *chatCall) absorb(again *chatCall) bool {
	earlier, later := joinArguments(c.arguments...), joinArguments(again.arguments...)
	switch {
	case again.name != "" && (again.name != c.name || again.id != "" && again.id != c.id):
		return false
	case later == "" || isEmptyObject(later) || sameObject(earlier, later):
	case isEmptyObject(earlier), c.id != "" && extends(later, earlier):
		c.arguments = again.arguments
	default:
		return false
	}
	c.id = cmp.Or(c.id, again.id)
	c.rest = append(c.rest, again.rest...)
	return true
}

// endsWithHead reports whether the last call has a name and nothing more.
func (c *chatCalls) endsWithHead() bool {
	return c.last != nil && c.last.name != "" && c.last.series.latest == nil && c.last.repeats == nil
}

// withoutEmptyPieces leaves out the members of a series that are no calls. The next that
// is one takes their place in the order, and their further fields; after the last, it takes those.
func withoutEmptyPieces(all []*chatCall) []*chatCall {
	calls := make([]*chatCall, len(all))
	empty := map[*series][]int{}
	restOf := func(places []int) (rest []jsontree.Member) {
		for _, i := range places {
			rest = append(rest, all[i].rest...)
		}
		return rest
	}
	for i, call := range all {
		places := append(empty[call.series], i)
		empty[call.series] = places
		if call.arguments != nil || call.series.latest == nil {
			call.rest = restOf(places)
			calls[places[0]] = call
			delete(empty, call.series)
		}
	}
	for s, places := range empty {
		s.latest.rest = append(s.latest.rest, restOf(places)...)
	}
	return slices.DeleteFunc(calls, func(call *chatCall) bool { return call == nil })
}

func (c *chatCalls) finish() []*jsontree.Value {
	var kept []*chatCall
	absorbedBy := map[*chatCall]*chatCall{}
	for _, call := range withoutEmptyPieces(c.all) {
		first := cmp.Or(absorbedBy[call.repeats], call.repeats)
		if first == nil && call.name == "" && call.arguments != nil && kept != nil {
			first = kept[len(kept)-1] // its name never came
		}
		if first != nil && first.absorb(call) {
			absorbedBy[call] = first
		} else {
			kept = append(kept, call)
		}
	}
	var calls []*jsontree.Value
	for _, call := range kept {
		v := mergeMembers(call.rest)
		if v.Get("custom") == nil {
			if call.name == "" && call.arguments == nil {
				continue // a placeholder
			}
			setText(v, "type", "function")
			setDefault(v, "function", jsontree.NewObject())
			setText(v.Get("function"), "name", call.name)
			setText(v.Get("function"), "arguments", joinArguments(call.arguments...))
		}
		setText(v, "id", call.id)
		calls = append(calls, v)
	}
	return calls
}
