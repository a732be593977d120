package redact

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
	"slices"
	"time"

	"github.com/go-faster/jx"
)

var byteOrderMark = []byte("\ufeff")

// isDocument reports whether a text is a JSON object, list or string.
func isDocument(text []byte) bool {
	text = bytes.Trim(bytes.TrimPrefix(text, byteOrderMark), " \t\r\n")
	if len(text) < 2 || closerOf(text[0]) != text[len(text)-1] {
		return false
	}
	if len(text) < 256 { // jx allocates much more for an error, and a result may have millions of short strings
		return json.Valid(text)
	}
	return jx.Valid(text)
}

// secrecy says why a value is secret.
type secrecy uint8

const (
	notSecret secrecy = iota
	byName            // Config.Named picks its key, which is a guess
	byPath
)

// place is where a value stands in a document.
type place struct {
	state   *state
	key     uint64 // the hash of the nearest key
	secrecy secrecy
	isKind  bool // the key is one such as "type" or "status"
	isLater bool // header is a later member, and not an earlier one
	header  int  // where another member may name the columns of this one's rows, or 0
}

// walker reads one document, which is valid JSON.
type walker struct {
	*Redactor
	text []byte
	hash uint64
}

func (r *Redactor) document(text []byte, at place) {
	w := walker{Redactor: r, text: text}
	start := w.skipSpace(len(text) - len(bytes.TrimPrefix(text, byteOrderMark)))
	end, drop := w.value(start, at)
	if drop {
		r.edit(start, end, putNull)
	}
	r.spaced = r.spaced || end < len(text)
}

func (w *walker) skipSpace(i int) int {
	for i < len(w.text) && w.text[i] <= ' ' {
		w.spaced = true
		i++
	}
	return i
}

// next gives the start of the member or item after a value's end, or the place of the closing bracket.
func (w *walker) next(i int) int {
	i = w.skipSpace(i)
	if w.text[i] == ',' {
		return w.skipSpace(i + 1)
	}
	return i
}

// skip gives the end of the value that starts at i.
func (w *walker) skip(i int) int {
	w.decoder.ResetBytes(w.text[i:])
	raw, _ := w.decoder.Raw() // the document is valid
	return i + len(raw)
}

// value reads the value that starts at i. drop asks the caller to take it out.
func (w *walker) value(i int, at place) (end int, drop bool) {
	if at.secrecy != notSecret && w.rewriting && w.Style == Remove {
		return w.skip(i), true
	}
	switch w.text[i] {
	case '{':
		return w.object(i, at), false
	case '[':
		return w.list(i, at), false
	case 'n':
		return i + len("null"), false
	}
	end = w.skip(i)
	return end, w.scalar(i, end, at)
}

func (w *walker) object(i int, at place) int {
	previousEnd, anyKept := 0, false
	var name, stem []byte // of a pair such as {"name":"TOKEN","value":"abc"}
	header := 0           // where a member names the columns of a later one's rows
	laterHeader, hasLooked := 0, false
	for i = w.skipSpace(i + 1); w.text[i] != '}'; {
		key, start := w.stringAt(i)
		inner := w.member(i+1, i+1+len(key), at)
		if own, isValue := cutEnding(key, "value"); isValue && inner.secrecy == notSecret {
			if name == nil || !bytes.Equal(own, stem) {
				name, stem = w.nameAhead(i, own), own
			}
			if named := w.underName(name, at); named.secrecy != notSecret {
				inner = named
			}
		}
		inner.header = header
		if header == 0 && w.startsRows(start) {
			if !hasLooked {
				laterHeader, hasLooked = w.headerAfter(start), true
			}
			inner.header, inner.isLater = laterHeader, true
		}
		end, drop := w.value(start, inner)
		if own, isName := nameStem(key); isName && w.text[start] == '"' && (name == nil || len(own) <= len(stem)) {
			name, stem = w.text[start+1:end-1], own
		}
		if w.text[start] == '[' && isHeaderKey(key) {
			header = start
		}
		next := w.next(end)
		switch { // one comma goes with the member
		case !drop:
			anyKept = true
		case anyKept:
			w.edit(previousEnd, end, putNothing)
		default:
			w.edit(i, next, putNothing)
		}
		previousEnd, i = end, next
	}
	return i + 1
}

// member reads the key between two positions, and gives the place of its value.
func (w *walker) member(start, end int, outer place) place {
	if key := w.text[start:end]; isPlainName(key) {
		return w.under(key, outer)
	}
	layer := w.enter(w.text, start, end, backslashes)
	defer w.leave(layer)
	key := layer.text

	switch {
	case !w.rewriting && outer.secrecy != notSecret && isKeyData(key):
		w.keep(key, 0)
	case !isPlainName(key):
		w.prose(key)
	}
	return w.under(key, outer)
}

// under gives the place of the value under a key.
func (w *walker) under(key []byte, outer place) place {
	w.folded = fold(w.folded[:0], key)
	number := w.Paths.keys[string(w.folded)]
	inner := place{state: w.Paths.step(outer.state, number), key: maphash.Bytes(w.seed, w.folded), secrecy: outer.secrecy}
	switch {
	case inner.state.matched || w.matchesFlattened(outer.state, key):
		inner.secrecy, w.found, w.matched[number] = byPath, true, true
	case inner.secrecy == notSecret && w.Named != nil && w.Named(w.folded):
		inner.secrecy, w.found = byName, true
	}
	if w.found { // most results have nothing to remove
		inner.isKind = namesKind(key)
	}
	return inner
}

func namesKind(key []byte) bool {
	return endsInAny(key, "type", "kind", "object", "status", "state", "mode", "currency")
}

// matchesFlattened reports whether a key such as "user.token" or "user[token]" spells out the rest of a path.
func (w *walker) matchesFlattened(at *state, key []byte) bool {
	if bytes.IndexByte(key, '.') < 0 && bytes.IndexByte(key, '[') < 0 {
		return false
	}
	var buffer [64]byte
	for piece := range bytes.FieldsFuncSeq(key, func(c rune) bool { return c == '.' || c == '[' }) {
		at = w.Paths.step(at, w.Paths.keys[string(fold(buffer[:0], piece))])
		if at.matched {
			return true
		}
	}
	return false
}

// scalar reads a string, number or boolean, and reports whether the caller is to take it out.
func (w *walker) scalar(start, end int, at place) (drop bool) {
	isString := w.text[start] == '"'
	if isString {
		start, end = start+1, end-1
	}
	if at.secrecy == byName && !isString && (end-start < shortestValue || !isAll(w.text[start:end], isDigit)) {
		at.secrecy = notSecret // has_password and cost_per_token
	}
	if at.secrecy == notSecret && !isString && !w.rewriting {
		return false
	}
	layer := w.enter(w.text, start, end, backslashes)
	defer w.leave(layer)
	text := layer.text

	switch {
	case len(text) == 0 || w.Public[string(text)]:
	case at.secrecy != notSecret && !w.rewriting:
		w.learn(text, isString, at)
	case at.secrecy != notSecret || w.rewriting && w.repeats(text, isString, at):
		if w.Style == Remove {
			return true
		}
		w.edit(0, len(text), w.placeholder(text, isString))
	case w.isKnownKind(text, at):
	case isString && holdsObject(text):
		w.document(text, place{state: w.Paths.restart(at.state)})
	case isString:
		w.prose(text)
	}
	return false
}

func holdsObject(text []byte) bool {
	return bytes.IndexByte(text, '{') >= 0 && bytes.IndexByte(text, ':') >= 0 && isDocument(text)
}

// learn notes a secret value, so that its repeats are found.
func (w *walker) learn(text []byte, isString bool, at place) {
	if at.secrecy == byName && isShortWord(text) {
		return
	}
	if isType := at.isKind && slices.Contains(typeNames, string(text)); !isType {
		w.keep(text, 0)
	}
	if at.isKind && isPlainName(text) {
		w.kinds[maphash.Bytes(w.seed, text)] = struct{}{}
	}
	if isShort(text, isString) || w.isKnownKind(text, at) {
		w.shortValues[w.pair(at.key, text)] = struct{}{}
	}
	if at.secrecy == byPath {
		w.settled[w.documentHash()^at.key] = struct{}{}
	}
	switch {
	case !isString:
		w.keep(withoutTrailingZeros(text), 0)
	case holdsObject(text):
		w.document(text, at)
	default:
		w.keepCredentials(text)
	}
}

// isKnownKind reports whether a value is a word such as "succeeded", which a removed object had as its kind or
// status, and which another object has as its own. Such words come from short lists, so they recur by chance.
func (w *walker) isKnownKind(text []byte, at place) bool {
	if !at.isKind {
		return false
	}
	_, ok := w.kinds[maphash.Bytes(w.seed, text)]
	return ok
}

// repeats reports whether a whole value is one that was removed elsewhere.
func (w *walker) repeats(text []byte, isString bool, at place) bool {
	if !isShort(text, isString) && !w.isKnownKind(text, at) {
		// A string is masked as prose, unless its type must be kept.
		return (!isString || w.Style == KeepTypes) && w.values.has(text)
	}
	if _, ok := w.shortValues[w.pair(at.key, text)]; !ok {
		return false
	}
	// Where a path has removed this key from this very document, the paths fit its shape, and the value is another.
	_, settled := w.settled[w.documentHash()^at.key]
	return !settled
}

func (w *walker) documentHash() uint64 {
	if w.hash == 0 {
		w.hash = maphash.Bytes(w.seed, w.text)
	}
	return w.hash
}

func (r *Redactor) pair(key uint64, value []byte) uint64 {
	return 3*key + maphash.Bytes(r.seed, value)
}

// placeholder picks what stands for a value that is kept. A string that a typed output converts stays convertible.
func (w *walker) placeholder(text []byte, isString bool) replacement {
	switch {
	case w.Style == KeepKeys && !isString:
		return putQuotedMark
	case w.Style == KeepKeys:
		return putMark
	case string(text) == "true" || string(text) == "false":
		return putFalse
	case (isDigit(text[0]) || text[0] == '-') && json.Valid(text):
		return putZero
	case isDigit(text[0]) && new(time.Time).UnmarshalText(text) == nil:
		return putTime
	}
	return putMark
}
