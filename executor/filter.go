package executor

import (
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/suggest"
)

// Filter picks tools. It must always give the same answer for a tool.
type Filter func(*Tool) bool

// For applies options only to the tools that filter picks.
func For(filter Filter, opts ...Option) Option {
	all := Chain(opts...)
	return func(s *settings) {
		// A Filter can only say yes or no. Shown a probe, those of this package also tell s of
		// namesakes and slips, however a program has combined them.
		if s.probe == nil {
			s.probe = &Tool{Spec: s.tool.Spec, probing: s}
		}
		filter(s.probe)
		if filter(s.tool) {
			all(s)
		}
	}
}

// Tools picks these tools, and every other of the same toolkit and slug. Such a namesake,
// as from package dynamic, runs as the typed tool: with its schema, hooks and bound parameters.
func Tools(tools ...*Tool) Filter {
	return func(t *Tool) (picked bool) {
		for _, named := range tools {
			if named != nil && named.SameAs(t) {
				picked = true
				t.probing.noteNamed(named)
			}
		}
		return picked
	}
}

func (s *settings) noteNamed(named *Tool) {
	switch {
	case s == nil:
	case named == s.tool:
		s.isNamed = s.isNamed || named.Spec.Input != nil
	case named.Spec.Input != nil:
		s.namesake = named
	}
}

// Toolkits picks the tools of these toolkits, in any letter case or punctuation.
// A tool whose toolkit is a slip away from one of the names is refused.
func Toolkits(names ...string) Filter {
	return func(t *Tool) bool {
		var slips []string
		for _, name := range names {
			same, slip := suggest.Compare(name, t.Toolkit(), t.Service())
			if same {
				return true
			}
			if slip {
				slips = append(slips, name)
			}
		}
		for _, name := range slips {
			t.probing.refuseSlip("toolkit", name, t.Toolkit())
		}
		return false
	}
}

// Matching picks tools as the config does: by slug, by glob, or by "tag:NAME". Letter case and
// punctuation may differ. A tool whose slug or tag is a slip away from one of the selectors is refused.
func Matching(selectors ...string) Filter {
	return func(t *Tool) bool {
		traits, slipped, intended := t.traits(), "", ""
		for _, selector := range selectors {
			matches, meant := traits.Loosely(selector, t.Toolkit())
			if matches && (traits.Matches(selector) || !t.Spec.Generated.HasLookalike("twice", selector)) {
				return true
			}
			if meant != "" && !t.Spec.Generated.HasLookalike("tool", selector) {
				slipped, intended = selector, meant
			}
		}
		if intended != "" {
			t.probing.refuseSlip("tool", slipped, intended)
		}
		return false
	}
}

// refuseSlip refuses the tool, since a guard that was meant for it would otherwise do nothing. A name that some other tool really has is no slip.
func (s *settings) refuseSlip(kind, name, meant string) {
	if s == nil || s.tool.Spec.Generated.HasLookalike(kind, name) {
		return
	}
	if router, ok := s.backend.(interface{ Toolkits() []string }); ok && kind == "toolkit" && slices.Contains(router.Toolkits(), name) {
		return
	}
	for _, t := range s.backendsTools() { // tools written in Go have no catalog
		if kind == "tool" && t.traits().Matches(name) || kind == "toolkit" && t.Toolkit() == name ||
			kind == "parameter" && strings.Contains(t.Spec.InputSchema, `"`+name+`":`) {
			return
		}
	}
	s.refuse("an option names the %s %q, which looks like a slip for %q; correct it, or limit the option to its tools with executor.For and executor.Tools", kind, name, meant)
}

// backendsTools gives the tools that the backend has handlers for, if it is one that tells.
func (s *settings) backendsTools() []*Tool {
	if backend, ok := s.backend.(interface{ Tools() []*Tool }); ok {
		return backend.Tools()
	}
	return nil
}
