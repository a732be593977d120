package redact

import (
	"bytes"
	"cmp"
	"hash/maphash"
)

// The bytes without which a text has no label, escape or table.
const (
	hasSeparator = 1 << iota
	hasBackslash
	hasEncoding
	hasCells
	hasDecoration
	hasDigit
	hasGap
)

var features = [256]uint8{
	':': hasSeparator, '=': hasSeparator, '<': hasSeparator, '-': hasSeparator, '\\': hasBackslash,
	'%': hasEncoding, '&': hasEncoding, '+': hasEncoding, '\n': hasCells, '|': hasCells, '\t': hasCells,
	0x1b: hasDecoration, 0xc2: hasDecoration, 0xe2: hasDecoration, 0xef: hasDecoration,
	' ': hasGap, ',': hasGap,
	'0': hasDigit, '1': hasDigit, '2': hasDigit, '3': hasDigit, '4': hasDigit,
	'5': hasDigit, '6': hasDigit, '7': hasDigit, '8': hasDigit, '9': hasDigit,
}

// prose reads text that is not JSON: messages, YAML, settings, code, tables, links, and pieces of JSON.
func (r *Redactor) prose(text []byte) {
	if r.work < 0 {
		return
	}
	var has uint8
	for _, c := range text {
		has |= features[c]
	}
	if has&hasDecoration != 0 && decorations.isIn(text) {
		r.maskRepeats(text)
		r.readLayer(text, 0, len(text), decorations)
		return
	}
	firstEdit := len(r.edits)
	r.readLabelled(text, has)
	r.maskRepeats(text)
	r.merge(firstEdit)
	if has&hasBackslash != 0 {
		r.readQuoted(text)
	}
	if has&hasEncoding != 0 {
		r.readEncoded(text)
	}
}

// readLabelled reads the pairs and the tables of a text, which has these features.
func (r *Redactor) readLabelled(text []byte, has uint8) {
	mayHavePairs := has&hasSeparator != 0 || has&hasGap != 0 && (has&hasDigit != 0 || bytes.Contains(text, []byte(" is ")))
	if !mayHavePairs && has&hasCells == 0 {
		return
	}
	mayHaveLabels := r.mayHoldLabel(text)
	seeksShortValues := r.rewriting && len(r.shortValues) > 0
	if mayHavePairs && (mayHaveLabels || seeksShortValues) {
		s := scanner{Redactor: r, text: text}
		s.readLabels()
	}
	if has&hasCells != 0 && mayHaveLabels {
		r.readTables(text)
	}
}

// scanner finds the labelled values of one text.
type scanner struct {
	*Redactor
	text []byte
	line line
	// These say that a search has run to the end of the text, so that later ones look only nearby.
	unclosedBracket, unclosedTag bool
}

const nearby = 1024 // bytes

// line is what is open at a position, within its line.
type line struct {
	position  int
	start     int
	words     int  // the position of the first letter or digit, plus one; after an opening quote, of the first within it
	quote     byte // that is open, or 0
	brackets  int
	hasMarkup bool // a tag has been opened
}

// advance brings s.line to a later position.
func (s *scanner) advance(to int) {
	l := &s.line
	if l.position < to { // earlier lines leave nothing open
		l.position += max(bytes.LastIndexByte(s.text[l.position:to], '\n'), 0)
	}
	for ; l.position < to; l.position++ {
		switch c := s.text[l.position]; {
		case c == '\n':
			*l = line{position: l.position, start: l.position + 1}
		case c == '\\' && isQuote(byteAt(s.text, l.position+1)):
			l.position++
		case c == l.quote && c != 0:
			l.quote, l.words = 0, l.start+1
		case isQuote(c) && l.quote == 0 && !isWord(byteAt(s.text, l.position-1)) || c == '"' && l.quote == 0 && byteAt(s.text, l.position-1) == 'f':
			l.quote, l.words = c, 0
		case c == '<' && (isLetter(byteAt(s.text, l.position+1)) || byteAt(s.text, l.position+1) == '/'):
			l.hasMarkup = true
		case isOpener(c) && l.quote == 0:
			l.brackets++
		case isCloser(c) && l.quote == 0:
			l.brackets = max(l.brackets-1, 0)
		case l.words == 0 && (isLetter(c) || c == '_'):
			l.words = l.position + 1
		}
	}
}

// signs are the bytes at which readLabels looks closer.
var signs = func() (table [256]bool) {
	for _, c := range []byte(":=<-[i0123456789") {
		table[c] = true
	}
	return table
}()

func (s *scanner) readLabels() {
	text := s.text
	for i := 0; s.work >= 0; i++ {
		i = skip(text, i, func(c byte) bool { return !signs[c] })
		if i >= len(text) {
			return
		}
		end := 0
		switch text[i] {
		case ':', '=':
			end = s.readPair(i)
		case '<':
			end = cmp.Or(s.readElement(i), s.readNeighbour(i))
		case '-':
			end = s.readFlag(i)
		case '[':
			end = s.readSection(i)
		case 'i':
			end = s.readSentence(i)
		default: // a digit, of which only a word's first matters
			end = max(s.readBareValue(i), skip(text, i, isDigit))
		}
		i = max(i, end-1)
	}
}

// pair is a label with its separator.
type pair struct {
	label
	keyStart, keyEnd int
	separator        byte // : or =
	after            int  // the end of the separator
	quotedKey        bool
	comparison       bool
}

// isMember reports whether the pair is written as in JSON: "name": value.
func (p pair) isMember() bool { return p.quotedKey && p.separator == ':' }

// readPair reads what follows the : or = at i, if a label stands before it. It gives where to go on.
func (s *scanner) readPair(i int) int {
	text := s.text
	p := pair{separator: text[i], after: i + 1}
	switch rest := text[i:]; {
	case hasPrefix(rest, "://"):
		return s.readUserInfo(i + len("://"))
	case hasPrefix(rest, "::"):
		return i + 2
	case hasPrefix(rest, "==") && isBlank(byteAt(text, i-1)) || hasPrefix(rest, `=="`):
		p.comparison, p.after = true, skip(text, i, func(c byte) bool { return c == '=' })
	case hasPrefix(rest, ":= ") || hasPrefix(rest, `:="`) || hasPrefix(rest, "=>") && (isBlank(byteAt(text, i+2)) || isQuote(byteAt(text, i+2))):
		p.separator, p.after = '=', i+2
	}

	beforeAttributes := s.skipAttributesBack(i)
	beforeBlanks := skipBack(text, beforeAttributes, isBlank)
	if isQuote(byteAt(text, skipBack(text, i, isSpace)-1)) { // JSON allows a line break before the colon
		beforeBlanks = skipBack(text, i, isSpace)
	}
	p.keyEnd = skipBack(text, beforeBlanks, func(c byte) bool { return isQuote(c) || c == '*' || c == ']' || c == '[' || c == '?' })
	p.quotedKey = beforeAttributes == i && (byteAt(text, p.keyEnd) == '"' || byteAt(text, p.keyEnd) == '\'')
	if p.separator == '=' && bytes.HasSuffix(text[:p.keyEnd], []byte(" string")) { // a declaration in Go
		p.keyEnd -= len(" string")
	}
	var ok bool
	p.label, p.keyStart, ok = s.labelBefore(p.keyEnd)
	if !ok {
		p.label, p.keyStart, ok = s.labelByName(p.keyEnd)
	}
	if !ok {
		s.maskShortRepeat(p)
		return p.after
	}
	v := s.valueOf(p)
	s.mask(p.label, text[p.keyStart:p.keyEnd], text, v)
	return max(v.end, p.after)
}

// maskShortRepeat masks a short value that stands under the key from which it was removed, where no path names that key.
func (s *scanner) maskShortRepeat(p pair) {
	if !s.rewriting || len(s.shortValues) == 0 {
		return
	}
	start := skip(s.text, p.after, func(c byte) bool { return isBlank(c) || isQuote(c) })
	end := skipBack(s.text, skip(s.text, start, isName), func(c byte) bool { return c == '.' })
	if end <= start {
		return
	}
	s.folded = fold(s.folded[:0], s.text[skipBack(s.text, p.keyEnd, isWord):p.keyEnd])
	if _, ok := s.shortValues[s.pair(maphash.Bytes(s.seed, s.folded), s.text[start:end])]; ok {
		s.edit(start, end, putMark)
	}
}

// mask notes a labelled value in the first reading, and masks it in the second.
func (r *Redactor) mask(l label, key, text []byte, v value) {
	if v.end <= v.start || string(text[v.start:v.end]) == r.Mark {
		return
	}
	content := text[v.start:v.end]
	if v.with == putQuotedMark && string(content) == "null" {
		return
	}
	if l.key == 0 && !r.Paths.anyLabel && !v.quoted && isCommonWord(content) {
		return // only its name made the key secret, as in has_password: true
	}
	r.found = true
	if r.rewriting {
		r.edit(v.start, v.end, v.with)
		return
	}
	if v.isVariable {
		return
	}
	if isShort(content, false) {
		r.folded = fold(r.folded[:0], key)
		r.shortValues[r.pair(maphash.Bytes(r.seed, r.folded), content)] = struct{}{}
	}
	guess := 0
	if l.qualified {
		guess = l.key
	}
	if v.quoted {
		r.keepQuoted(content, guess)
		return
	}
	r.keepBare(content, guess)
	r.keepCredentials(content)
	r.keepPieces(content, guess)
	if bytes.IndexByte(content, '%') >= 0 {
		decoded := r.enter(content, 0, len(content), web)
		r.keep(decoded.text, guess)
		r.leave(decoded)
	}
}
