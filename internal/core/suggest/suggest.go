// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const longestName = 200

// Nearest gives the name closest to word, if one is close enough to be a slip.
func Nearest(word string, names []string) (string, bool) {
	if len(word) > longestName {
		return "", false
	}
	word = Fold(word)
	best, bestDistance := -1, min(len(word)/3+1, 3)+1
	for i, name := range names {
		if d := levenshtein.ComputeDistance(word, Fold(name)); d < bestDistance && (d < len(word) || d == 0) {
			best, bestDistance = i, d
		}
	}
	if best < 0 {
		return "", false
	}
	return names[best], true
}

// Hint gives `; did you mean "name"?`, or nothing.
func Hint(word string, names []string) string {
	if name, ok := Nearest(word, names); ok {
		return "; did you mean " + strconv.Quote(name) + "?"
	}
	return ""
}

// Fold drops letter case and punctuation, so that ownerId and OWNER_ID agree. Numbers stay apart: 1-12 is not 11-2.
func Fold(name string) string {
	folded := make([]byte, 0, len(name))
	afterDigit, afterGap := false, false
	for _, r := range name {
		isDigit := unicode.IsDigit(r)
		if !isDigit && !unicode.IsLetter(r) {
			afterGap = true
			continue
		}
		if isDigit && afterDigit && afterGap {
			folded = append(folded, '.')
		}
		folded = utf8.AppendRune(folded, unicode.ToLower(unicode.ToUpper(r)))
		afterDigit, afterGap = isDigit, false
	}
	return string(folded)
}

// IsSlip reports whether two folded names differ as a typing slip would make them: by one
// letter added, dropped or changed, or by two swapped. Names that differ in their first letter or in a
// digit, as get and set or db1 and db2 do, are taken to be meant so.
func IsSlip(a, b string) bool {
	const shortest = 3
	if a == b || max(len(a), len(b)) < shortest || a == "" || b == "" || a[0] != b[0] {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (isSwap || len(a) <= 1 && len(b) <= 1) && !strings.ContainsAny(a+b, ".0123456789")
}

// Compare holds a name that a program wrote against a thing's own. same says that they differ at most in letter
// case or punctuation, and slip that the name just misses: it is a slip away, or is the thing's former name.
func Compare(name, own, former string) (same, slip bool) {
	folded, foldedOwn := Fold(name), Fold(own)
	if name == own || folded != "" && folded == foldedOwn {
		return true, false
	}
	return false, IsSlip(folded, foldedOwn) || folded != "" && folded == Fold(former)
}
