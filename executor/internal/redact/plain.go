package redact

import (
	"bytes"
	"strings"
)

// leads reports whether the label is the first word of its line, or of the string that it stands in.
func (s *scanner) leads(p pair) bool {
	if s.line.words == 0 {
		return true
	}
	firstWord, nameStart := s.line.words-1, skipBack(s.text, p.keyStart, isName)
	return firstWord >= nameStart && s.line.brackets == 0 && s.line.quote == 0
}

// syntax is what the surroundings of a pair say about where a value without delimiters ends.
type syntax struct {
	pair
	within     byte // the quote of the string that the label stands in, or 0
	tight      bool // there is no space around the separator
	leads      bool // the pair has its line to itself, as a setting or a header does
	env        bool // NAME=value
	query      bool // ?name=value&
	inBrackets bool
	oneWord    bool // name=value in the middle of a line
}

func (s *scanner) syntaxOf(p pair, start int, within byte) syntax {
	nameStart := skipBack(s.text, p.keyStart, func(c byte) bool { return isName(c) || c == '[' || c == ']' })
	before := s.text[:nameStart]
	assigns := p.separator == '=' && start == p.after && !isBlank(s.text[start-2])

	form := syntax{pair: p, within: within}
	form.tight = start == p.after && p.after == p.keyEnd+1
	form.env = assigns && isUpper(s.text[nameStart:p.keyEnd])
	form.query = assigns && precedesParameter(before)
	form.inBrackets = p.isMember() || s.line.brackets > 0 && within == 0
	form.leads = s.leads(p) && !form.inBrackets && !form.query
	inConnectionString := bytes.HasSuffix(before, []byte(";"))
	form.oneWord = assigns && !form.leads && !form.env && !inConnectionString
	return form
}

// precedesParameter reports whether a text ends as a link does before the name of a parameter.
func precedesParameter(text []byte) bool {
	last := byteAt(text, len(text)-1)
	return last == '?' || last == '&' || last == '#' || bytes.HasSuffix(text, []byte("&amp;"))
}

// plain reads a value without delimiters, of which the bytes up to from are known.
// It ends with its line, or with the lines that continue it, unless something ends it sooner.
func (s *scanner) plain(p pair, start, from int, within byte) value {
	text, form := s.text, s.syntaxOf(p, start, within)
	end := s.endInLine(&form, start, from)
	fillsLine := byteAt(text, end) == '\n' && s.line.quote == 0
	if fillsLine && (form.leads || isBlockHeader(text[start:end])) {
		end = max(start, s.blockEnd(end, p, form.leads, false)) // the value may be all control characters
	}
	for end < len(text) && text[end] == '\n' && endsInBackslash(text[start:end]) {
		end = lineEnd(text, end+1)
	}
	for end > start && (isSpace(text[end-1]) || text[end-1] == ',' || text[end-1] == ';') {
		end--
	}
	return value{start: start, end: end, with: s.markFor(p), isVariable: s.isVariable(&form, text[start:end])}
}

func endsInBackslash(line []byte) bool {
	return bytes.HasSuffix(bytes.TrimRight(line, "\r"), []byte(`\`))
}

// endInLine gives the first position, at or after from, that ends the value or its line.
func (s *scanner) endInLine(form *syntax, start, from int) int {
	end, depth := from, 0 // of the value's own brackets
	for ; byteAt(s.text, end) != '\n'; end++ {
		c := s.text[end]
		isNested := depth > 0 && form.inBrackets
		switch {
		case isWord(c): // most bytes are, and none of them ends a value
		case isCloser(c) && depth > 0:
			depth--
		case s.endsAround(form, end), !isNested && s.endsBefore(form, start, end):
			return end
		case isOpener(c):
			depth++
		}
	}
	return end
}

// isVariable knows the right side of an indented statement such as self.token = word. Settings stand at the margin.
func (s *scanner) isVariable(form *syntax, content []byte) bool {
	isStatement := form.separator == '=' && !form.tight && isBlank(byteAt(s.text, s.gutterEnd(s.line.start)))
	return isStatement && isAll(content, func(c byte) bool { return isLetter(c) || c == '_' || c == '.' })
}

// endsAround reports whether the string, the element or the query around a value ends it at i.
func (s *scanner) endsAround(form *syntax, i int) bool {
	c, rest, inString := s.text[i], s.text[i:], form.within != 0
	switch {
	case c == '\\' && (inString || form.query):
		return backslashes.startsEscape(rest) // the layer without the escapes knows how it goes on
	case inString && c == form.within:
		isApostrophe := c != '"' && isWord(byteAt(s.text, i+1))
		return !isApostrophe
	case s.line.hasMarkup && (hasPrefix(rest, "</") || hasPrefix(rest, "<br")):
		return true
	}
	return form.query && (isSpace(c) || strings.IndexByte(`&#"<>`, c) >= 0)
}

// endsBefore reports whether something other than the value that began at start stands at i.
func (s *scanner) endsBefore(form *syntax, start, i int) bool {
	c, next := s.text[i], byteAt(s.text, i+1)
	inSentence := !form.leads && form.separator == ':'
	isStatement := form.separator == '=' && !form.tight
	switch {
	case isCloser(c):
		return form.isMember() || (form.inBrackets || form.query) && !isWord(next)
	case c == ',' && (form.isMember() || form.inBrackets && isSpace(next)):
		return true
	case c == ';' && isStatement && isSpace(next):
		return true
	case inSentence && next == ' ' && s.endsClause(start, i):
		return true
	case c == ',' || c == ';' || c == '&':
		return !form.env && s.nextPairAt(form, i)
	case isBlank(c):
		return s.endsAtBlank(form, start, i)
	}
	return false
}

// endsAtBlank reports whether the blank at i ends the value that began at start.
func (s *scanner) endsAtBlank(form *syntax, start, i int) bool {
	rest := s.text[i:]
	if form.oneWord || hasPrefix(rest, " # ") || hasPrefix(rest, " // ") || hasPrefix(rest, " | ") {
		return true
	}
	if !form.leads && !form.env {
		isFirstWord := skipBack(s.text, i, isNotBlank) <= start
		if isFirstWord && looksRandom(s.text[start:i]) { // "your token: a1b2c3 expires soon"
			return true
		}
	}
	return s.nextPairAt(form, i)
}

// endsClause reports whether the punctuation at i ends a sentence, or follows a value of one word.
func (s *scanner) endsClause(start, i int) bool {
	switch s.text[i] {
	case '.':
		next := byteAt(s.text, i+2)
		return 'A' <= next && next <= 'Z' && i-start > len("Mrs")
	case ',', ';':
		return i > start && skipBack(s.text, i, isName) <= start
	}
	return false
}

func isNotBlank(c byte) bool { return !isBlank(c) }

// isBlockHeader reports whether a value is YAML's | or >, with its indicators.
func isBlockHeader(value []byte) bool {
	return len(value) > 0 && (value[0] == '|' || value[0] == '>') && len(bytes.Trim(value[1:], "+-0123456789 \r")) == 0
}

// nextPairAt reports whether another pair of the same form follows the delimiter at i.
func (s *scanner) nextPairAt(form *syntax, i int) bool {
	text := s.text[:min(len(s.text), i+longestKey)]
	if isBlank(text[i]) && !setsPairsApart(text[i:], form.tight) {
		return false
	}
	nameStart := skip(text, i+1, isBlank)
	nameEnd := skip(text, nameStart, isName)
	if text[i] == ';' && byteAt(text, nameEnd) == ' ' { // ";User Id=" in a connection string
		nameEnd = skip(text, nameEnd+1, isName)
	}
	if nameEnd == nameStart || isDigit(text[nameStart]) {
		return false
	}
	separator := nameEnd
	if !form.tight {
		separator = skip(text, nameEnd, isBlank)
	}
	if byteAt(text, separator) != form.separator {
		return false
	}
	next := byteAt(text, separator+1)
	if form.tight {
		return next != '=' && next != '/' // as in base64 and in a link
	}
	return isBlank(next)
}

// setsPairsApart judges the blanks that a text starts with. One is enough only between tight pairs, since "a: b c: d" may be one value.
func setsPairsApart(text []byte, tight bool) bool {
	return hasPrefix(text, "  ") || tight && !isBlank(byteAt(text, 1))
}
