package wire

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
)

func startsObject(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{") }

func isWholeObject(text string) bool { return startsObject(text) && jx.Valid([]byte(text)) }

func isEmptyObject(text string) bool {
	rest, opens := strings.CutPrefix(strings.TrimSpace(text), "{")
	return opens && strings.TrimSpace(rest) == "}"
}

// isNoArguments knows the placeholders that servers send before and after the real arguments.
func isNoArguments(text string) bool { return text == "" || text == "null" || isEmptyObject(text) }

// fuller gives a call's arguments from two places. Those of the first count, unless they are only a placeholder.
func fuller(first, second string) string {
	if isNoArguments(first) && !isNoArguments(second) {
		return second
	}
	return first
}

// joinArguments gives the arguments that the pieces of one call stand for. They are joined as they
// are, unless that is no JSON and the server has plainly said the same thing more than once.
// Nothing is ever completed.
func joinArguments(pieces ...string) string {
	joined := strings.Join(pieces, "")
	if jx.Valid([]byte(joined)) {
		return joined
	}
	if last, ok := lastSnapshot(pieces); ok {
		return last
	}
	if only, ok := onlyObject(joined); ok {
		return only
	}
	return joined
}

// lastSnapshot is for a server whose pieces each hold all that came before.
func lastSnapshot(pieces []string) (string, bool) {
	last := ""
	for _, piece := range pieces {
		if !strings.HasPrefix(piece, last) && !isEmptyObject(last) {
			return "", false
		}
		last = piece
	}
	return last, isWholeObject(last)
}

// onlyObject is for a server that repeats the arguments, or that puts {} before or after them.
// Objects that differ may be the calls of different tools, so they are left for the executor to refuse.
func onlyObject(text string) (string, bool) {
	decoder, only := json.NewDecoder(strings.NewReader(text)), ""
	for {
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		next := string(raw)
		switch {
		case errors.Is(err, io.EOF):
			return only, only != ""
		case err != nil || !startsObject(next):
			return "", false
		case only == "" || isEmptyObject(only):
			only = next
		case !isEmptyObject(next) && !sameObject(only, next):
			return "", false
		}
	}
}

func sameObject(a, b string) bool { return extends(a, b) && extends(b, a) }

// extends reports whether the object later has all that the object earlier has.
func extends(later, earlier string) bool {
	whole, err := parseStrictly(later)
	if err != nil {
		return false
	}
	part, err := parseStrictly(earlier)
	if err != nil {
		return false
	}
	values := make(map[string]*jsontree.Value, len(whole.Members))
	for _, m := range whole.Members {
		values[m.Key] = m.Value
	}
	for _, m := range part.Members {
		if values[m.Key] == nil || !jsontree.Equal(values[m.Key], m.Value) {
			return false
		}
	}
	return true
}

// nesting follows the brackets of JSON that comes in pieces.
type nesting struct {
	depth             int
	inString, escaped bool
}

func (n *nesting) isOpen() bool { return n.depth > 0 }

func (n *nesting) follow(piece string) {
	for _, c := range []byte(piece) {
		switch {
		case n.escaped:
			n.escaped = false
		case c == '"':
			n.inString = !n.inString
		case n.inString:
			n.escaped = c == '\\'
		case c == '{' || c == '[':
			n.depth++
		case c == '}' || c == ']':
			n.depth--
		}
	}
}
