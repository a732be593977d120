package redact

import (
	"bytes"
	"strings"
)

// value is the span that a label names.
type value struct {
	start, end int
	quoted     bool // the span is what stands between quotes
	isVariable bool // of a program, whose other uses are no secret
	with       replacement
}

// valueOf finds where the value of a pair starts and ends. The span is empty if there is none.
func (s *scanner) valueOf(p pair) value {
	s.advance(p.keyStart)
	start := s.valueStart(p)
	within := s.line.quote // the string that the label stands in, as in curl -H "Token: abc"
	if isQuote(byteAt(s.text, p.keyEnd)) {
		within = 0
	}
	switch c := byteAt(s.text, start); {
	case c == '\n' || c == '\r':
		return s.valueBelow(p, start)
	case c == '\\' && isQuote(byteAt(s.text, start+1)):
		return value{} // the layer without the escapes has it
	case c == within && s.closesString(start, within):
		return value{} // print("Token: ")
	case p.comparison && !isQuote(c):
		return value{}
	}
	if v, ok := s.delimited(p, start); ok {
		return v
	}
	return s.plain(p, start, start, within)
}

// valueStart passes what stands between a pair's separator and its value.
func (s *scanner) valueStart(p pair) int {
	start := p.after
	if hasPrefix(s.text[start:], "** ") { // **Token:** in Markdown
		start += len("**")
	}
	start = skip(s.text, start, isBlank)
	if s.line.hasMarkup {
		start = s.skipTags(start)
	}
	if p.isMember() && byteAt(s.text, p.keyStart-1) == '"' { // JSON allows a line break after the colon
		if next := skip(s.text, start, isSpace); s.startsJSONValue(next) {
			return next
		}
	}
	return start
}

// startsJSONValue tells a value of JSON at i from what may follow a key in YAML: a list's item, or another key.
func (s *scanner) startsJSONValue(i int) bool {
	if byteAt(s.text, i+1) == ' ' {
		return false
	}
	c := byteAt(s.text, i)
	return isDigit(c) || !isName(c) && !s.startsPair(i)
}

// closesString reports whether the quote at i ends the string that a label stands in, and does not open its value.
func (s *scanner) closesString(i int, within byte) bool {
	isJoined := hasPrefix(s.text[i+1:], "+ ")
	return isJoined || within != 0 && !isBase64(byteAt(s.text, i+1))
}

// startsPair reports whether a quoted key and its colon stand at i.
func (s *scanner) startsPair(i int) bool {
	if byteAt(s.text, i) != '"' {
		return false
	}
	end, _ := closingQuote(s.text, i+1, '"')
	return byteAt(s.text, end+1) == ':'
}

// delimited reads a value that says itself where it ends: a string, a structure, a key in PEM form or a here-document.
func (s *scanner) delimited(p pair, start int) (_ value, ok bool) {
	switch rest := s.text[start:]; {
	case hasPrefix(rest, pemBegin):
		return value{start: start, end: s.pemEnd(start)}, true
	case hasPrefix(rest, "<<"):
		return s.hereDocument(start)
	case isQuote(rest[0]):
		return s.fromString(p, start), true
	case isOpener(rest[0]):
		return s.fromStructure(p, start)
	}
	return value{}, false
}

// hereDocument reads from <<NAME to the next NAME.
func (s *scanner) hereDocument(start int) (_ value, ok bool) {
	text := s.text
	nameStart := skip(text, start, func(c byte) bool { return c == '<' || c == '-' || c == '~' || isQuote(c) })
	nameEnd := skip(text, nameStart, isWord)
	name := text[nameStart:nameEnd]
	if len(name) == 0 || !isSpace(byteAt(text, skip(text, nameEnd, isQuote))) {
		return value{}, false
	}
	length := bytes.Index(text[nameEnd:], name)
	if length < 0 {
		return value{start: start, end: len(text)}, true
	}
	return value{start: start, end: nameEnd + length + len(name)}, true
}

// fromString reads a value that is a string, or that starts with one, as "a" + b does.
func (s *scanner) fromString(p pair, start int) value {
	v, quote := s.quoted(start), s.text[start]
	after := skip(s.text, v.end, func(c byte) bool { return c == quote })
	touchesWord := !p.quotedKey && isWord(byteAt(s.text, after))
	if touchesWord || hasPrefix(s.text[after:], " + ") || hasPrefix(s.text[after:], " -> ") {
		return s.plain(p, start, after, 0)
	}
	return v
}

// fromStructure reads a value that is in brackets, or that starts so, as {bcrypt}$2a$10 does.
func (s *scanner) fromStructure(p pair, start int) (_ value, ok bool) {
	end, closed := s.bracketEnd(start)
	if !closed {
		return value{}, false
	}
	if !p.quotedKey && !mayFollowValue(byteAt(s.text, end)) {
		return s.plain(p, start, end, 0), true
	}
	return value{start: start, end: end, with: s.markFor(p)}, true
}

func mayFollowValue(c byte) bool {
	return isSpace(c) || isCloser(c) || isQuote(c) || strings.IndexByte(`,;.&\`, c) >= 0
}

// markFor keeps JSON within prose valid.
func (s *scanner) markFor(p pair) replacement {
	if p.isMember() && byteAt(s.text, p.keyEnd) == '"' {
		return putQuotedMark
	}
	return putMark
}

// quoted reads the string that starts at a quote. One that is never closed was cut off, or is no string.
func (s *scanner) quoted(start int) value {
	text, quote := s.text, s.text[start]
	if triple := []byte{quote, quote, quote}; bytes.HasPrefix(text[start:], triple) {
		length := bytes.Index(text[start+3:], triple)
		if length < 0 {
			length = len(text) - start - 3
		}
		return value{start: start + 3, end: start + 3 + length, quoted: true}
	}
	end, closed := closingQuote(text, start+1, quote)
	s.spend(end - start)
	firstLineEnd := lineEnd(text[:end], start)
	opensLaterString := firstLineEnd < end && isWord(byteAt(text, end+1))
	switch {
	case closed && !opensLaterString:
	case hasPrefix(text[start+1:], pemBegin):
		end = s.pemEnd(start + 1)
	default:
		end = firstLineEnd
	}
	return value{start: start + 1, end: end, quoted: true}
}

// bracketEnd gives the end of the structure that opens at start. JSON that was cut off ends with the text.
func (s *scanner) bracketEnd(start int) (end int, closed bool) {
	text := s.text
	first := byteAt(text, skip(text, start+1, isSpace))
	isData := isQuote(first) || isOpener(first)
	staysNear := s.unclosedBracket && !isData
	if staysNear {
		text = text[:min(len(text), start+nearby)]
	}
	depth := 0
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case isOpener(c):
			depth++
		case isCloser(c):
			depth--
			if depth == 0 {
				return i + 1, true
			}
		case c == '\\':
			i++
		case c == '\n' && staysNear && isWord(byteAt(text, i+1)):
			text = text[:i] // a structure's lines are indented
		case isQuote(c) && !isWord(text[i-1]):
			i = s.skipString(text, i)
		}
	}
	s.spend(len(text) - start)
	s.unclosedBracket = true
	return len(text), isData
}

// skipString gives the position of the quote that closes the one at i within its line, and else i.
func (s *scanner) skipString(text []byte, i int) int {
	end, closed := closingQuote(text, i+1, text[i])
	s.spend(end - i)
	if closed && lineEnd(text[:end], i) == end {
		return end
	}
	return i
}
