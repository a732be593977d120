package redact

import (
	"bytes"
	"slices"
)

// This file reads the labelled values of XML and HTML.

// readElement reads <label>value</label> at i.
func (s *scanner) readElement(i int) int {
	text := s.text
	nameEnd := skip(text, i+1, func(c byte) bool { return isName(c) || c == ':' })
	name := text[i+1 : nameEnd]
	l, ok := s.labelOf(name[bytes.LastIndexByte(name, ':')+1:])
	if !ok {
		return 0
	}
	start := skip(text, nameEnd, isNotAngle) + 1
	if byteAt(text, start-1) != '>' || text[start-2] == '/' {
		return 0
	}
	rest := text[start:]
	if s.unclosedTag { // as in "usage: login <token>"
		rest = rest[:min(len(rest), nearby)]
	}
	var buffer [2 * longestKey]byte
	length := bytes.Index(rest, append(append(append(buffer[:0], "</"...), name...), '>'))
	if length < 0 {
		s.unclosedTag = true
		return 0
	}
	s.mask(l, name, text, value{start: start, end: start + length})
	return start + length
}

// neighbours are the elements of which the first holds a label, and the second its value.
var neighbours = [...][2]string{
	{"name", "value"}, {"key", "value"}, {"key", "string"}, {"key", "data"}, {"dt", "dd"}, {"th", "td"}, {"td", "td"},
}

// readNeighbour reads <name>label</name><value>value</value>, from the first closing tag at i.
func (s *scanner) readNeighbour(i int) int {
	text := s.text
	if byteAt(text, i+1) != '/' {
		return 0
	}
	firstEnd := skip(text, i+2, isLetter)
	second := skip(text, firstEnd+1, isSpace)
	if byteAt(text, firstEnd) != '>' || byteAt(text, second) != '<' {
		return 0
	}
	secondEnd := skip(text, second+1, isLetter)
	isPair := slices.ContainsFunc(neighbours[:], func(names [2]string) bool {
		return bytes.EqualFold(text[i+2:firstEnd], []byte(names[0])) && bytes.EqualFold(text[second+1:secondEnd], []byte(names[1]))
	})
	if !isPair {
		return 0
	}
	l, keyStart, ok := s.labelBefore(i)
	if !ok || byteAt(text, skipBack(text, keyStart, isName)-1) != '>' {
		return 0
	}
	start := skip(text, secondEnd, isNotAngle) + 1
	if byteAt(text, start-1) != '>' {
		return 0
	}
	end := skip(text, start, func(c byte) bool { return c != '<' })
	s.mask(l, text[keyStart:i], text, value{start: start, end: end})
	return end
}

func isNotAngle(c byte) bool { return c != '<' && c != '>' }

// skipTags passes the tags between a label and its value, as in <b>Token:</b> <code>abc</code>.
func (s *scanner) skipTags(i int) int {
	text := s.text
	for byteAt(text, i) == '<' {
		end := skip(text, i+1, func(c byte) bool { return isNotAngle(c) && c != '\n' })
		name := text[i+1 : skip(text, i+1, func(c byte) bool { return isLetter(c) || c == '/' })]
		if byteAt(text, end) != '>' || !slices.Contains(innerTags, string(bytes.TrimPrefix(name, []byte("/")))) {
			break
		}
		i = skip(text, end+1, isBlank)
	}
	return i
}

// innerTags do not end a line of a page.
var innerTags = []string{"b", "strong", "i", "em", "span", "code", "label", "a", "td", "th", "dt", "dd"}
