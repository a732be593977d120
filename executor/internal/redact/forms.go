package redact

import (
	"bytes"
	"strings"
)

// This file reads the labelled values that have no : or = after their label.

const passwordLabel = "password"

// readUserInfo masks the password of a URL, if "password" is a label. start is just after the scheme.
func (s *scanner) readUserInfo(start int) int {
	end := skip(s.text, start, func(c byte) bool { return !isSpace(c) && c != '/' && c != '"' && c != '?' })
	at := bytes.LastIndexByte(s.text[start:end], '@')
	colon := bytes.IndexByte(s.text[start:end], ':')
	if colon < 0 || at < colon {
		return start
	}
	key := []byte(passwordLabel)
	if l, ok := s.labelOf(key); ok {
		s.mask(l, key, s.text, value{start: start + colon + 1, end: start + at})
	}
	return start + colon + 1
}

// readFlag reads --label value at i.
func (s *scanner) readFlag(i int) int {
	text := s.text
	if !hasPrefix(text[i:], "--") || isName(byteAt(text, i-1)) {
		return 0
	}
	nameEnd := skip(text, i, isName)
	start := skip(text, nameEnd, isBlank)
	follows := byteAt(text, nameEnd) == ' ' && start == nameEnd+1
	if next := skip(text, nameEnd, isSpace); !follows && bytes.HasSuffix(text[:i], []byte("- ")) && hasPrefix(text[next:], "- ") {
		start, follows = next+len("- "), true // the next item of a list in YAML
	}
	if !follows || isSpace(byteAt(text, start)) || text[start] == '-' {
		return 0
	}
	l, ok := s.labelOf(text[i+2 : nameEnd])
	if !ok {
		return 0
	}
	v := value{start: start, end: skip(text, start, func(c byte) bool { return !isSpace(c) && c != '"' && c != '`' })}
	if isQuote(text[start]) {
		v = s.quoted(start)
	}
	s.mask(l, text[i:nameEnd], text, v)
	return v.end
}

// readSection reads a section of an INI or TOML file, from its [label] at i.
func (s *scanner) readSection(i int) int {
	text := s.text
	nameEnd := skip(text, i+1, isName)
	if byteAt(text, i-1) != '\n' || !hasPrefix(text[nameEnd:], "]\n") && !hasPrefix(text[nameEnd:], "]\r\n") {
		return 0
	}
	l, start, ok := s.labelBefore(nameEnd)
	if !ok || string(text[i:nameEnd+1]) == s.Mark {
		return 0
	}
	// The section's settings end before the first line that is neither one of them nor empty.
	first, end := skip(text, nameEnd+1, isSpace), nameEnd+1
	for next := first; next < len(text) && text[next] != '['; next = skip(text, end, isSpace) {
		line := text[next:lineEnd(text, next)]
		_, setting, isSetting := bytes.Cut(line, []byte("="))
		if !isSetting && line[0] != '#' && line[0] != ';' {
			break
		}
		s.keepBare(bytes.Trim(setting, " \"'\r"), 0)
		end = next + len(line)
	}
	s.mask(l, text[start:nameEnd], text, value{start: first, end: skipBack(text, end, isSpace)})
	return end
}

// readSentence reads "label is value" at the "is", where the value is quoted or is no word.
func (s *scanner) readSentence(i int) int {
	text := s.text
	if byteAt(text, i-1) != ' ' || !hasPrefix(text[i:], "is ") && !hasPrefix(text[i:], "is: ") {
		return 0
	}
	l, keyStart, ok := s.labelBefore(i - 1)
	if !ok {
		return 0
	}
	start := skip(text, i+len("is "), isBlank)
	end := skip(text, start, func(c byte) bool { return !isSpace(c) && c != '"' && c != '\\' })
	v := value{start: start, end: start + len(bytes.TrimRight(text[start:end], ".,;:!?)"))}
	switch {
	case isQuote(byteAt(text, start)) && isBase64(byteAt(text, start+1)):
		v = s.quoted(start)
	case text[i+2] != ':' && !looksRandom(text[v.start:v.end]):
		return 0
	}
	s.mask(l, text[keyStart:i-1], text, v)
	return v.end
}

// readBareValue reads a value that only a space or a comma sets apart from its label, as in "Created token a1b2c3d4",
// WITH PASSWORD 'a1b2c3' and ("token", "a1b2c3"). Since words follow labels too, it starts from a value's first digit, at i.
func (s *scanner) readBareValue(i int) int {
	text := s.text
	start := skipBack(text, i, func(c byte) bool { return !isDigit(c) && isBareValue(c) })
	before := byteAt(text, start-1)
	if before != ' ' && !isQuote(before) {
		return 0
	}
	word := bytes.TrimRight(text[start:skip(text, start, isBareValue)], ".!")
	if !looksRandom(word) {
		return 0
	}
	keyEnd, ok := s.keyBeforeValue(start)
	if !ok {
		return 0
	}
	l, keyStart, ok := s.labelBefore(keyEnd)
	if !ok || l.key == 0 { // a name that only sounds secret is too weak a sign here
		return 0
	}
	const shortest = 8 // not sha256 or oauth2
	v := value{start: start, end: start + len(word)}
	switch after := byteAt(text, v.end); {
	case isQuote(before):
		v = s.quoted(start - 1)
	case len(word) < shortest || after == ':' || isOpener(after) || after == '=' && isWord(byteAt(text, v.end+1)):
		return 0
	case text[start] == '-' || text[start] == '/' || text[start] == '.': // a flag or a file
		return 0
	}
	s.mask(l, text[keyStart:keyEnd], text, v)
	return v.end
}

func isBareValue(c byte) bool { return isName(c) || strings.IndexByte("+/~!@#$%^*", c) >= 0 }

// keyBeforeValue gives the end of the word before a value, if one space lies between them or both are the strings of a pair.
func (s *scanner) keyBeforeValue(start int) (keyEnd int, ok bool) {
	text := s.text
	quote := text[start-1]
	if !isQuote(quote) {
		return start - 1, true
	}
	end := skipBack(text, start-1, isBlank)
	if byteAt(text, end-1) != ',' {
		return end, end == start-2
	}
	if byteAt(text, end-2) != quote {
		return 0, false
	}
	keyStart := skipBack(text, end-2, isName)
	isFirst := isOpener(byteAt(text, keyStart-2)) || hasPrefix(text[keyStart:], "--")
	return end - 2, isFirst && byteAt(text, keyStart-1) == quote
}

// skipAttributesBack passes what stands between a label and its colon at i in a browser's snapshot: textbox "Password" [ref=e5]:
func (s *scanner) skipAttributesBack(i int) int {
	text, end := s.text, i
	for byteAt(text, end-1) == ']' {
		start := skipBack(text, end-1, func(c byte) bool { return isWord(c) || c == '=' })
		if !bytes.HasSuffix(text[:start], []byte(" [")) {
			break
		}
		end = start - len(" [")
	}
	if byteAt(text, end-1) != '"' || text[i] != ':' {
		return i
	}
	return end
}
