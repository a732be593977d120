package learn

import (
	"regexp"
	"strings"
	"sync"
)

// usualPairs are the pairs of letters that the known words have. Other real words are mostly made of them too.
var usualPairs = sync.OnceValue(func() map[string]bool {
	pairs := map[string]bool{}
	for word := range fieldWords {
		for i := 1; i < len(word); i++ {
			pairs[word[i-1:i+1]] = true
		}
	}
	return pairs
})

var innerDigits = regexp.MustCompile(`^[a-z]+\d+[a-z]+$`)

func isLatin(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

// isRandom reports whether a key holds letters that nobody chose, as a token does.
func isRandom(words []string) bool {
	const (
		longestWord, longestCode = 24, 6
		longestScrap, mostScraps = 3, 2
		leastOdd                 = 3
	)
	var scraps, pairs, odd int
	for _, word := range words {
		switch {
		case isCommonWord(word):
			continue
		case len(word) > longestWord && isLatin(word), len(word) > longestCode && hasDigit(word) && innerDigits.MatchString(word):
			return true
		case len(word) <= longestScrap:
			scraps++
			continue
		}
		for i := 1; i < len(word); i++ {
			pair := word[i-1 : i+1]
			if !isLatin(pair) {
				continue
			}
			pairs++
			if !usualPairs()[pair] {
				odd++
			}
		}
	}
	return scraps > mostScraps || odd >= leastOdd && 4*odd >= pairs
}
