package learn

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolbind/toolbind/internal/gen/naming"
)

// key is what the spelling of an object's key tells.
type key struct {
	name     string
	isData   bool // it is an id, a date, a path or the like, and must never be written down
	isCommon bool // it is spelt as the names of fields are
	// isForeign says that it is in a script of which no words are known here.
	isForeign bool
	isSymbol  bool   // it is all capitals, as a ticker is
	stem      string // the key less the number at its end; empty if it has none

	// What it says of its value.
	counts      bool // a number is always whole
	isNumber    bool // it is the word "number" alone
	namesKind   bool // a string tells which kind of object this is
	holdsMap    bool // an object is a map if its values are alike
	holdsNames  bool // it is one if, besides, most of its keys are unusual
	holdsThings bool // it is one if, besides, it holds several objects or most of its keys are unusual
}

// longestKey is longer than the name of any field.
const longestKey = 100

// keyCache spares judging the same keys in every result.
type keyCache map[string]key

func (c keyCache) get(text []byte) key {
	const most = 1 << 14 // keys that are data never end
	k, known := c[string(text)]
	if known {
		return k
	}
	name := string(text)
	k = judgeKey(name)
	k.name = name
	if len(c) >= most {
		clear(c)
	}
	c[name] = k
	return k
}

func judgeKey(text string) key {
	if text == "+1" || text == "-1" || text == "#text" { // votes, and the text of an XML element
		return key{isCommon: true}
	}
	if len(text) > longestKey {
		return key{isData: true}
	}
	name := text[len(ordinal.FindString(text)):]
	if hasSerial(name) {
		return key{isData: true}
	}
	words := naming.Words(name)
	if words == nil || isSpeltAsData(name, words) || namesPerson(words) {
		return key{isData: true}
	}
	last := words[len(words)-1]
	k := key{
		isCommon:    countCommon(words) > 0 || camelCase.MatchString(name) || len(words) == 1 && len(last) == 1,
		isForeign:   strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxLatin1 && unicode.IsLetter(r) }),
		counts:      isCount(words),
		isNumber:    len(words) == 1 && last == "number",
		namesKind:   kindWords[last],
		holdsMap:    mapWords[last] || isGrouping(words),
		holdsNames:  namedWords[last] || thingWords[last],
		holdsThings: thingWords[last],
		isSymbol:    symbol.MatchString(name),
	}
	if stem := strings.TrimRightFunc(name, unicode.IsDigit); stem != name {
		k.stem = stem
	}
	return k
}

var (
	// ordinal is the number in "1. open".
	ordinal   = regexp.MustCompile(`^\d\d?\. `)
	camelCase = regexp.MustCompile(`^[a-z]{2,}([A-Z][a-z]{2,})+$`)
	// identifier matches the keys that need no more than their words to be judged.
	identifier = regexp.MustCompile(`^[$]?[\pL\pM\d_-]+$`)
	// phrase matches the other keys that may name a field: "Market Cap", "@type", "dc:title", "http.method".
	phrase   = regexp.MustCompile(`^[@$]?[\pL\pM\d_ .:()%?-]+$`)
	capitals = regexp.MustCompile(`^[A-Z]{11,}$`)
	sentence = regexp.MustCompile(` \p{Ll}`)
	fileName = regexp.MustCompile(`(?i)\.(json|html?|xml|text|log|lock|env|info|app|dev|net|org|ai|go|csv|sql|test|local|internal|example` +
		`|com|co|io|md|txt|pdf|docx?|xlsx?|ya?ml|toml|py|rs|[jt]sx?|css|sh|db|git|zip|png|jpe?g|svg)$`)
	// opaque matches a hash in hex, and a token by its prefix.
	opaque = regexp.MustCompile(`^([a-f]{8,}$|([spr]k|xox[a-z]|gh[opsur])[_-](live|test|[A-Za-z\d]{12}))`)
	// cacheKey matches one such as session:user:token.
	cacheKey = regexp.MustCompile(`:.+:`)
	// symbol matches what a ticker or a currency looks like.
	symbol = regexp.MustCompile(`^[A-Z]{3,}$`)
	// serial matches the digits of an id or a date: 1234, task-1, user_42, order123, U02AB, a1b2, 7f3.
	serial = regexp.MustCompile(`\d{4}|[a-zA-Z]\d{3}$|-\d+$|_\d\d+$|^\d+$|^\d{3}|^\d+[\W_]|\d[a-zA-Z]+\d|^[A-Z]+\d[A-Z\d]{3,}$`)
	// standard matches the numbers that are part of a well-known name.
	standard = regexp.MustCompile(`(?i)(^|[\W_])(sha|md|crc|iso|rfc|utf|base|u?int|float|ipv|x|aes|rsa|top|[sew]?ma|rsi|atr)[_-]?\d{1,4}($|[_-])` +
		`|(^|[\W_])(p9+|h26\d)($|[_-])`)
	wordStart = regexp.MustCompile(`([a-z])([A-Z])`)
)

func withoutStandards(name string) string {
	spaced := wordStart.ReplaceAllString(name, "${1}_${2}")
	if !standard.MatchString(spaced) {
		return name
	}
	return standard.ReplaceAllString(spaced, "${1}${2}_")
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func hasSerial(name string) bool {
	return hasDigit(name) && serial.MatchString(withoutStandards(name))
}

func isSpeltAsData(name string, words []string) bool {
	common := countCommon(words)
	if opaque.MatchString(name) || cacheKey.MatchString(name) {
		return true
	}
	if !identifier.MatchString(name) && !isFieldPhrase(name, len(words), common) {
		return true
	}
	const shortCode = 5 // x1, p99, 24h, pm25, s3key
	if common == 0 && hasDigit(name) {
		if plain := withoutStandards(name); len(plain) > shortCode && hasDigit(plain) {
			return true
		}
	}
	return common == 0 && capitals.MatchString(name) || isRandom(words)
}

// isFieldPhrase judges a key with spaces or punctuation by how many of its words are common. Most are in a heading, and all must be in a sentence.
func isFieldPhrase(name string, words, common int) bool {
	switch {
	case !phrase.MatchString(name) || fileName.MatchString(name):
		return false
	case sentence.MatchString(name):
		return common == words
	}
	return 2*common > words
}

func countCommon(words []string) int {
	count := 0
	for _, word := range words {
		if isCommonWord(word) {
			count++
		}
	}
	return count
}

// isCommonWord looks a word up without its number and its ending.
func isCommonWord(word string) bool {
	word = strings.TrimFunc(word, unicode.IsDigit)
	if fieldWords[word] || fieldWords[singular(word)] {
		return true
	}
	for _, ending := range []string{"ed", "ing", "er"} {
		stem, found := strings.CutSuffix(word, ending)
		if found && len(stem) > 2 && (fieldWords[stem] || fieldWords[stem+"e"]) {
			return true
		}
	}
	return false
}

// isGrouping reports whether a key is like users_by_id, and not like created_by_user.
func isGrouping(words []string) bool {
	by := len(words) - 2
	return by >= 0 && words[by] == "by" && (by == 0 || !strings.HasSuffix(words[by-1], "ed"))
}

// isCount reports whether a key names an id, a position or a number of things.
func isCount(words []string) bool {
	first, last := words[0], words[len(words)-1]
	switch {
	case slices.ContainsFunc(words, func(word string) bool { return averageWords[word] }):
		return slices.Equal(words, []string{"per", "page"})
	case len(words) == 1:
		return countWords[last] || last == "index" || last == "line" || last == "column"
	case last == "index" || last == "size" || last == "line":
		return positionWords[words[len(words)-2]]
	}
	return countWords[last] || last == "number" || last == "num" || (first == "num" || first == "count") && !unitWords[last]
}

// singular is right for the plurals that keys have.
func singular(word string) string {
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
	}
	switch {
	case word == "children":
		return "child"
	case len(word) < 3, endsIn("ss", "us", "is", "series", "news", "alias"):
		return word
	case endsIn("ies") && !endsIn("movies", "cookies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case endsIn("sses", "tuses", "xes", "ches", "shes", "aliases") && !endsIn("caches"):
		return strings.TrimSuffix(word, "es")
	}
	return strings.TrimSuffix(word, "s")
}
