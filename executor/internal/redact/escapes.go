package redact

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/toolbind/toolbind/internal/core/limits"
)

// escaping is a way to write characters as others.
type escaping uint8

const (
	backslashes escaping = iota // as in JSON and most languages
	web                         // %2F and &quot;
	form                        // the same, and + for a space
	decorations                 // a terminal's colours and box lines, and other forms of the space and the colon
)

// layer is a span of text with one level of escaping undone. It is read in place of the
// span, and its edits are then moved to the span, whose other escapes so stay as they were written.
type layer struct {
	text, source []byte
	offset       int
	escaping     escaping
	decoded      bool
	firstEdit    int
}

// enter gives the layer for a span. It is empty if the limits do not allow it.
func (r *Redactor) enter(text []byte, start, end int, e escaping) layer {
	l := layer{text: text[start:end], source: text[start:end], offset: start, escaping: e, firstEdit: len(r.edits)}
	if e == backslashes && bytes.IndexByte(l.source, '\\') < 0 {
		return l
	}
	if r.depth == len(r.layers) {
		r.layers = append(r.layers, nil)
	}
	out := r.layers[r.depth][:0]
	if cap(out) < len(l.source) {
		r.room -= len(l.source) - cap(out)
	}
	if r.room < 0 || r.depth >= limits.RedactionDepth {
		r.work = -1
	}
	if !r.spend(len(l.source)) {
		return layer{firstEdit: len(r.edits)}
	}
	out = roomFor(out, len(l.source))
	for rest := l.source; len(rest) > 0; {
		plain := e.plain(rest)
		out, rest = append(out, rest[:plain]...), rest[plain:]
		if len(rest) > 0 {
			var width int
			out, width = e.undo(out, rest)
			rest = rest[width:]
		}
	}
	r.layers[r.depth] = out
	r.depth++
	l.text, l.decoded = out, true
	return l
}

// leave moves the edits of a layer to its source.
func (r *Redactor) leave(l layer) {
	if l.decoded {
		r.depth--
	}
	if len(r.edits) == l.firstEdit {
		return
	}
	r.merge(l.firstEdit)
	inSource, inText := 0, 0
	sourceOf := func(position uint32) uint32 {
		if !l.decoded {
			return uint32(l.offset) + position
		}
		for inText < int(position) {
			plain := l.escaping.plain(l.source[inSource : inSource+int(position)-inText])
			inSource, inText = inSource+plain, inText+plain
			if inText < int(position) {
				var buffer [utf8.UTFMax]byte
				char, width := l.escaping.undo(buffer[:0], l.source[inSource:])
				inSource, inText = inSource+width, inText+len(char)
			}
		}
		return uint32(l.offset + inSource)
	}
	for i := l.firstEdit; i < len(r.edits); i++ {
		e := &r.edits[i]
		e.start = sourceOf(e.start)
		e.end = sourceOf(e.end)
		switch {
		case e.with != putQuotedMark || !l.decoded:
		case l.escaping == backslashes:
			e.escapings++
		case l.escaping != decorations:
			e.with = putMark
		}
	}
}

// plain gives the number of bytes before the first that may start an escape.
func (e escaping) plain(text []byte) int {
	if e == backslashes {
		before, _, _ := bytes.Cut(text, []byte(`\`))
		return len(before)
	}
	starter := uint8(hasEncoding)
	if e == decorations {
		starter = hasDecoration
	}
	return skip(text, 0, func(c byte) bool { return features[c]&starter == 0 })
}

// firstEscape gives the position of the first escape in a text, or the text's length.
func (e escaping) firstEscape(text []byte) int {
	i := e.plain(text)
	for i < len(text) && !e.startsEscape(text[i:]) {
		i += 1 + e.plain(text[i+1:])
	}
	return i
}

func (e escaping) isIn(text []byte) bool { return e.firstEscape(text) < len(text) }

// undo appends what the start of text stands for, and gives its width. What is no escape stands for itself.
func (e escaping) undo(out, text []byte) (_ []byte, width int) {
	switch text[0] {
	case '\\':
		return undoBackslash(out, text)
	case '%':
		if b, ok := hex(text[1:], 2); ok {
			return append(out, byte(b)), 3
		}
	case '&':
		if char, width := numberedEntity(text); width > 0 {
			return utf8.AppendRune(out, char), width
		}
		for _, entity := range entities {
			if hasPrefix(text, entity.name) {
				return append(out, entity.char), len(entity.name)
			}
		}
	case '+':
		if e == form {
			return append(out, ' '), 1
		}
	default:
		return undoDecoration(out, text)
	}
	return append(out, text[0]), 1
}

func undoDecoration(out, text []byte) (_ []byte, width int) {
	if hasPrefix(text, "\x1b[") {
		end := skip(text, 2, func(c byte) bool { return isDigit(c) || c == ';' })
		if byteAt(text, end) == 'm' {
			return out, end + 1
		}
	}
	switch char, size := utf8.DecodeRune(text); {
	case char == '\u00a0':
		return append(out, ' '), size
	case char == '：':
		return append(out, ':'), size
	case char == '│' || char == '┃' || char == '║':
		return append(out, '|'), size
	case '─' <= char && char <= '╿':
		return append(out, '-'), size
	}
	return append(out, text[0]), 1
}

// startsEscape reports whether undo would change the start of text.
func (e escaping) startsEscape(text []byte) bool {
	var buffer [utf8.UTFMax]byte
	_, width := e.undo(buffer[:0], text)
	return width > 1
}

var entities = [...]struct {
	name string
	char byte
}{{"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}, {"&lt;", '<'}, {"&gt;", '>'}}

// numberedEntity reads &#47; or &#x2F;. The width is 0 for anything else.
func numberedEntity(text []byte) (char rune, width int) {
	const longest = len("&#1114111;")
	end := bytes.IndexByte(text[:min(len(text), longest)], ';')
	if end < 0 || !hasPrefix(text, "&#") {
		return 0, 0
	}
	digits, base := text[len("&#"):end], 10
	if hasPrefix(digits, "x") {
		digits, base = digits[1:], 16
	}
	if _, ok := hex(digits, len(digits)); !ok || len(digits) == 0 {
		return 0, 0
	}
	number, err := strconv.ParseInt(string(digits), base, 32)
	if err != nil {
		return 0, 0
	}
	return rune(number), end + 1
}

func undoBackslash(out, text []byte) (_ []byte, width int) {
	if len(text) < 2 {
		return append(out, '\\'), 1
	}
	if i := strings.IndexByte(`"\/'bfnrt`, text[1]); i >= 0 {
		return append(out, "\"\\/'\b\f\n\r\t"[i]), 2
	}
	first, ok := hex(text[2:], 4)
	if text[1] != 'u' || !ok {
		return append(out, '\\'), 1
	}
	if utf16.IsSurrogate(first) && hasPrefix(text[6:], `\u`) {
		second, _ := hex(text[8:], 4)
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return utf8.AppendRune(out, pair), 12
		}
	}
	return utf8.AppendRune(out, first), 6 // half a pair becomes U+FFFD
}

func hex(text []byte, digits int) (value rune, ok bool) {
	if len(text) < digits {
		return 0, false
	}
	for _, c := range text[:digits] {
		switch lower := c | 0x20; {
		case isDigit(c):
			value = value<<4 | rune(c-'0')
		case 'a' <= lower && lower <= 'f':
			value = value<<4 | rune(lower-'a'+10)
		default:
			return 0, false
		}
	}
	return value, true
}

// readQuoted reads, as a layer, each stretch between quotes and line ends that has backslash escapes.
// Which quotes open a string does not matter, so a stray one does no harm.
func (r *Redactor) readQuoted(text []byte) {
	isInside := func(c byte) bool { return c != '"' && c != '\n' }
	for end := 0; ; {
		first := end + backslashes.firstEscape(text[end:])
		if first == len(text) {
			return
		}
		for end = first; end < len(text) && isInside(text[end]); end++ {
			if text[end] == '\\' && backslashes.startsEscape(text[end:]) {
				end++
			}
		}
		r.readLayer(text, skipBack(text, first, isInside), end, backslashes)
	}
}

// readEncoded reads, as a layer, each word that has percent escapes or entities.
func (r *Redactor) readEncoded(text []byte) {
	isInside := func(c byte) bool { return !isSpace(c) && c != '"' }
	for end := 0; ; {
		first := end + web.plain(text[end:])
		if first == len(text) {
			return
		}
		start := skipBack(text, first, isInside)
		end = skip(text, first, isInside)
		word := text[start:end]
		if backslashes.isIn(text[start:min(end+1, len(text))]) { // it is met again in the layer without them
			continue
		}
		if web.isIn(word) {
			r.readLayer(text, start, end, web)
		}
		if r.values.hasSpaces && bytes.IndexByte(word, '+') >= 0 {
			r.readLayer(text, start, end, form)
		}
	}
}

func (r *Redactor) readLayer(text []byte, start, end int, e escaping) {
	l := r.enter(text, start, end, e)
	if e == form {
		r.maskRepeats(l.text)
	} else {
		r.prose(l.text)
	}
	r.leave(l)
}
