package provider

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolbind/toolbind/internal/core/suggest"
)

// Models see their tools inside a namespace, and some write it, or the control token that follows the name.
var decoration = regexp.MustCompile(`(?s)^(?:functions?|tools?|default_api)[.:/]|<\|.*$`)

func bareName(name string) string {
	return strings.TrimSpace(decoration.ReplaceAllString(strings.TrimSpace(name), ""))
}

// find gives the tool that a model's name stands for, or nil. It reads functions.find as find,
// unless that is the slug of another tool, and it never picks a name that is only similar.
func (s *Set) find(name string) *entry {
	if e := s.byName[name]; e != nil {
		return e
	}
	written, _, _ := strings.Cut(name, "<|")
	written = strings.TrimSpace(written)
	if e := s.byName[written]; e != nil {
		return e
	}
	if s.indexOfSlug(written) >= 0 {
		return nil
	}
	return s.byName[bareName(name)]
}

func (s *Set) indexOfSlug(slug string) int {
	return slices.IndexFunc(s.all, func(d Definition) bool { return d.Tool.Slug() == slug })
}

// Has reports whether a model's name for a tool is one of this set's, for programs that add tools of their own.
func (s *Set) Has(name string) bool { return s.find(name) != nil }

// Lookup gives the tool that a call of that name runs.
func (s *Set) Lookup(name string) (Definition, bool) {
	e := s.find(name)
	if e == nil {
		return Definition{}, false
	}
	return e.Definition, true
}

// NoSuchTool words the answer to a call of a name that is not known, with the name that was likely meant.
func (s *Set) NoSuchTool(name string) string {
	return fmt.Sprintf("there is no tool %.130q%s", name, s.hint(name))
}

// hint knows a tool by its slug too, since the descriptions of others name it so.
func (s *Set) hint(name string) string {
	if s.deferred != nil {
		return s.deferred.hint()
	}
	if s.indexOfSlug(name) < 0 {
		name = bareName(name)
	}
	if i := s.indexOfSlug(name); i >= 0 {
		name = s.all[i].Name
	}
	return suggest.Hint(name, Map(s.definitions, func(d Definition) string { return d.Name }))
}

const longestName = 64

func isIllegalInName(r rune) bool {
	return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

// ReplayName gives a call's name as OpenAI and Bedrock take it back in a history. They refuse
// the whole request over an illegal name, though their own model made it up.
func ReplayName(name string) string {
	if name != "" && len(name) <= longestName && !strings.ContainsFunc(name, isIllegalInName) {
		return name
	}
	legal := strings.Map(func(r rune) rune {
		if isIllegalInName(r) {
			return '_'
		}
		return r
	}, cmp.Or(bareName(name), "_"))
	return legal[:min(len(legal), longestName)]
}
