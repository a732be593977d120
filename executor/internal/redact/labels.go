package redact

import (
	"bytes"
	"unicode/utf8"
)

// longestKey bounds how far back a label is looked for, beyond the longest of the paths.
const longestKey = 64

// mayHoldLabel is false for a text that surely has no label, as most have not. It is much quicker than looking for them.
func (r *Redactor) mayHoldLabel(text []byte) bool {
	if r.Named != nil || r.Paths.anyLabel {
		return true
	}
	if _, ok := r.Paths.labels[passwordLabel]; ok && bytes.IndexByte(text, '@') >= 0 { // a link does not name its password
		return true
	}
	const piece = 512
	r.folded = r.folded[:0]
	for len(text) > 0 {
		size := skip(text, min(piece, len(text)), func(c byte) bool { return !utf8.RuneStart(c) })
		r.folded = foldWords(r.folded, text[:size])
		for _, key := range r.Paths.lastKeys {
			if bytes.Contains(r.folded, key) || isPunctuation(key) {
				return true
			}
		}
		overlap := min(len(r.folded), r.Paths.longestLabel) // a label may lie across two pieces
		r.folded = append(r.folded[:0], r.folded[len(r.folded)-overlap:]...)
		text = text[size:]
	}
	return false
}

// isPunctuation reports whether a folded key is one of those that have no letter or digit.
func isPunctuation(key []byte) bool {
	first := firstRune(key)
	return first == '_' || !isWordRune(first)
}

// labelOf reports whether a whole name is a label.
func (r *Redactor) labelOf(name []byte) (label, bool) {
	if len(name) == 0 || len(name) > longestKey+2*r.Paths.longestLabel {
		return label{}, false
	}
	r.folded = fold(r.folded[:0], name)
	l, ok := r.Paths.labels[string(r.folded)]
	return l, ok || r.Paths.anyLabel || r.Named != nil && r.Named(r.folded)
}

// labelBefore finds a label that ends at a position, and gives its start. The label may be
// several words, as in "API key", or the last ones of a name, as in X-Api-Key and DB_PASSWORD.
func (s *scanner) labelBefore(end int) (_ label, start int, ok bool) {
	letters := 0
	for start = end; end-start < longestKey+2*s.Paths.longestLabel; {
		c, size := utf8.DecodeLastRune(s.text[:start])
		if c == '_' && start < end && isUpper(s.text[start:end]) {
			if l, ok := s.labelOf(s.text[start:end]); ok && l.key != 0 {
				return l, start, true
			}
		}
		if start > 0 && isWordRune(c) {
			start -= size
			if c != '_' {
				letters++
			}
			if letters > s.Paths.longestLabel && s.Named == nil && !s.Paths.anyLabel {
				break
			}
			continue
		}
		if !isWordRune(firstRune(s.text[start:end])) {
			break
		}
		// Named judges whole names, so that it can tell next-page-token from token.
		if l, ok := s.labelOf(s.text[start:end]); ok && (l.key != 0 || c != '-' || !isWord(byteAt(s.text, start-2))) {
			return l, start, true
		}
		if c != ' ' && c != '-' && c != '.' {
			break
		}
		start--
	}
	return label{}, 0, false
}

// labelByName finds the label of the key "value" that ends at a position, as in name: TOKEN, value: abc.
func (s *scanner) labelByName(end int) (_ label, start int, ok bool) {
	text := s.text
	start = skipBack(text, end, isWord)
	if !isValueKey(text[start:end]) {
		return label{}, 0, false
	}
	between := func(c byte) bool { return isSpace(c) || isQuote(c) || c == ',' || c == ':' || c == '=' }
	nameEnd := skipBack(text, start, between)
	keyEnd := skipBack(text, skipBack(text, nameEnd, isName), between)
	if !isNameKey(text[skipBack(text, keyEnd, isWord):keyEnd]) {
		return label{}, 0, false
	}
	l, _, ok := s.labelBefore(nameEnd)
	return l, start, ok
}

func isNameKey(key []byte) bool {
	return bytes.EqualFold(key, []byte("name")) || bytes.EqualFold(key, []byte("key"))
}

func isValueKey(key []byte) bool { return bytes.EqualFold(key, []byte("value")) }

func firstRune(text []byte) rune {
	r, _ := utf8.DecodeRune(text)
	return r
}
