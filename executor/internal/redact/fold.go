package redact

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// foldedASCII has the lower case of each letter, each digit as it is, and 0 for all else.
var foldedASCII = func() (table [utf8.RuneSelf]byte) {
	for c := range byte(utf8.RuneSelf) {
		if isLetter(c) || isDigit(c) {
			table[c] = byte(unicode.ToLower(rune(c)))
		}
	}
	return table
}()

// fold appends a key in lower case and without punctuation, unless punctuation is all that it has.
// It agrees with suggest.Fold, and does not allocate.
func fold(out, key []byte) []byte {
	start := len(out)
	out = foldWords(out, key)
	if len(out) == start {
		return append(out, key...)
	}
	return out
}

// foldWords appends the letters and digits of a text, in lower case.
func foldWords(out, text []byte) []byte {
	for {
		out, text = foldASCII(out, text)
		if len(text) == 0 {
			return out
		}
		r, size := utf8.DecodeRune(text)
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			out = utf8.AppendRune(out, unicode.ToLower(unicode.ToUpper(r)))
		}
		text = text[size:]
	}
}

// foldASCII is foldWords as far as the first other character.
func foldASCII(out, text []byte) (_, rest []byte) {
	length := len(out)
	out = slices.Grow(out, len(text))[:length+len(text)]
	for i, c := range text {
		if c >= utf8.RuneSelf {
			return out[:length], text[i:]
		}
		out[length] = foldedASCII[c]
		if foldedASCII[c] != 0 {
			length++
		}
	}
	return out[:length], nil
}
