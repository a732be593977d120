// Package wordset makes sets of the lists of words that stand in our source.
package wordset

import "strings"

// Of gives the set of these words.
func Of(words []string) map[string]bool {
	set := make(map[string]bool, len(words))
	for _, word := range words {
		set[word] = true
	}
	return set
}

// In gives the set of the words that white space sets apart in a text.
func In(text string) map[string]bool { return Of(strings.Fields(text)) }
