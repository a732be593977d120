package redact

import "bytes"

// What the first and the last line of a key in PEM form start with.
const (
	pemBegin = "-----BEGIN"
	pemClose = "-----END"
)

// pemEnd gives the end of the key or chain that begins at start. Without an END line, it ends before the first line of other text.
func (s *scanner) pemEnd(start int) int {
	text, end := s.text, 0
	for next := start; hasPrefix(text[next:], pemBegin); next = skip(text, end, isSpace) {
		block := text[next+1:]
		if another := bytes.Index(block, []byte(pemBegin)); another >= 0 {
			block = block[:another]
		}
		length := bytes.Index(block, []byte(pemClose))
		if length < 0 {
			return s.pemLinesEnd(next)
		}
		dashes := skip(text, next+1+length+len(pemClose), func(c byte) bool { return isWord(c) || c == ' ' })
		end = skip(text, dashes, func(c byte) bool { return c == '-' })
	}
	return end
}

// pemLinesEnd gives the end of the lines of base64 below the one at start.
func (s *scanner) pemLinesEnd(start int) int {
	text := s.text
	end := lineEnd(text, start)
	for end < len(text) {
		next := lineEnd(text, end+1)
		line := bytes.TrimRight(bytes.TrimSpace(text[s.gutterEnd(end+1):next]), "=.")
		if len(line) == 0 || !isAll(line, isBase64) || bytes.IndexByte(line, '=') >= 0 {
			break
		}
		end = next
	}
	return skipBack(text, end, isSpace)
}
