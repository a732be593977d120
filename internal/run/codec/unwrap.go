package codec

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
)

// Unwrap gives the object that a model meant, where it did not write plain JSON for it: nothing or null for no
// arguments, an object inside a string or a Markdown fence, or slips of syntax. It says what it changed, if anything.
// It never adds a quote or a bracket at the end, so cut-off JSON stays what it is.
func Unwrap(data []byte) (_ []byte, change string) {
	const deepestWrapping = 4 // the object, inside up to three wrappers
	text := bytes.TrimSpace(data)
	for i := 0; i < deepestWrapping && len(text) <= limits.ArgumentBytes; i++ {
		switch {
		case len(text) == 0 && !strings.Contains(change, "fence"), isNull(text):
			return []byte("{}"), "empty arguments were read as {}"
		case bytes.HasPrefix(text, []byte("```")):
			text, change = bytes.TrimSuffix(bytes.TrimLeft(text, "`jsonJSON5c"), []byte("```")), "a Markdown fence was removed"
		case bytes.HasPrefix(text, []byte(`"`)) && jx.Valid(text):
			text, _ = jx.DecodeBytes(text).StrBytes()
			change = "arguments inside a string were decoded"
		case !bytes.HasPrefix(text, []byte("{")):
			return data, ""
		case jx.Valid(text):
			if change == "" {
				return data, ""
			}
			return text, change
		case len(text) > limits.RepairBytes:
			return data, ""
		default:
			if mended := soleObject(looseToken().ReplaceAllFunc(text, strictToken)); mended != nil {
				return mended, "the syntax was mended"
			}
			return text, change // for the reader to say what is wrong with it
		}
		text = bytes.TrimSpace(text)
	}
	return data, ""
}

// looseToken finds strings, comments, a last comma, and bare words, each with what tells its meaning.
var looseToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|["'].*|//[^\n]*|/\*.*?\*/|[\[{]\s*,|,\s*[}\]]|[\w$]+(?:\s*:)?`)
})

// strictToken gives in JSON what JavaScript or Python would read in a token.
func strictToken(token []byte) []byte {
	switch first, last := token[0], token[len(token)-1]; {
	case first == '"' || first == '\'':
		return strictString(token)
	case first == '/':
		return []byte(" ")
	case first == ',':
		return token[1:]
	case last == ':':
		return jsontree.AppendKey(nil, string(bytes.TrimSpace(token[:len(token)-1])))[1:]
	case string(token) == "True", string(token) == "False":
		return bytes.ToLower(token)
	case string(token) == "None":
		return []byte("null")
	}
	return token
}

// strictString escapes line ends and tabs, and changes single quotes to double ones.
// An escape that JSON lacks, as in "C:\Users", has two readings, and is left to be refused.
func strictString(token []byte) []byte {
	out := []byte{'"'}
	for i := 1; i < len(token); i++ {
		switch c := token[i]; {
		case c == token[0]:
			return append(out, '"')
		case c == '\\' && i+1 < len(token) && token[i+1] == '\'':
			out = append(out, '\'')
			i++
		case c == '\\' && i+1 < len(token):
			out = append(out, c, token[i+1])
			i++
		case c == '"' || c < ' ':
			escaped, _ := jsontree.AppendString(nil, string(c))
			out = append(out, escaped[1:len(escaped)-1]...)
		default:
			out = append(out, c)
		}
	}
	return token
}

// endTokens are what a server leaves of a model's own markup, such as <|call|> or </tool_call>.
var endTokens = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:(?:<\|\w+\|>|</\w+>)\s*)+$`) })

// soleObject gives the one object that text holds: perhaps twice over, after an empty one, or
// followed by braces or end tokens. Else it gives nil.
func soleObject(text []byte) (object []byte) {
	for len(text) > 0 {
		found, err := jx.DecodeBytes(text).Raw()
		if err != nil || found[0] != '{' || object != nil && string(object) != "{}" && !bytes.Equal(object, found) {
			return nil
		}
		object, text = found, bytes.TrimLeft(text[len(found):], "}; \t\r\n")
		if endTokens().Match(text) {
			break
		}
	}
	return object
}
