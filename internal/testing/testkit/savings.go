package testkit

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Savings gives a file's text in each of the ways that editors, shells and git save it, by name.
func Savings(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf) // UTF-16 holds any text
		return encoded
	}
	return map[string]string{
		"a byte order mark":     "\ufeff" + text,
		"CRLF":                  crlf,
		"CR":                    strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16, little-endian": utf16(unicode.LittleEndian),
		"UTF-16, big-endian":    utf16(unicode.BigEndian),
		"blank lines":           "\n\n" + text + "\n\n",
		"no last line end":      strings.TrimRight(text, "\n"),
	}
}
