package executor

import (
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/core/suggest"
	"github.com/toolbind/toolbind/internal/run/hidden"
)

type binding struct {
	path  string
	value []byte
	// set writes a value at the path. It is a function, so that a program which binds nothing does not link it.
	set func(args []byte, root *schema.Node, value []byte) (_ []byte, ok bool)
}

// Bind fixes the parameter at path, for every tool that has it in any letter case or punctuation.
// A model neither sees nor sets it, and it overrides typed calls and hooks. Other tools are left alone, but one that has
// a parameter a slip away from path is refused. Binding in the config is safer still: there the path is
// checked, the toolkit gets a typed function, and a call without it fails.
func Bind(path string, value any) Option {
	text, err := marshal(value)
	text = slices.Clone(text)
	return func(s *settings) {
		for _, path := range s.parametersMeantBy(path) {
			if err != nil {
				s.refuse("the value bound to %s cannot be encoded as JSON", path)
			}
			if !slices.Contains(s.tool.Spec.Bound, path) {
				s.modified = newLazyView()
			}
			set := func(args []byte, root *schema.Node, value []byte) ([]byte, bool) {
				return hidden.Set(args, root, schema.ParsePath(path), value)
			}
			s.bindings = add(s.bindings, binding{path, text, set})
		}
	}
}

// parametersMeantBy gives the paths, as the tool's schema spells them, that path stands for.
func (s *settings) parametersMeantBy(path string) (meant []string) {
	if slices.Contains(s.tool.Spec.Bound, path) {
		return []string{path}
	}
	p, err := s.tool.prepare()
	if err != nil {
		return nil // the call fails for that
	}
	if p.input.Schema.At(schema.ParsePath(path)) != nil {
		return []string{path}
	}
	keys := slices.DeleteFunc(strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("./[]", r) }), func(key string) bool {
		return strings.Trim(suggest.Fold(key), "0123456789") == "" // an index, or $ or *
	})
	if len(keys) == 0 {
		s.refuse("the path %q of a Bind names no parameter", path)
		return nil
	}
	meant, near := findLoosely(p.input.Schema, nil, keys, false)
	if meant == nil && near != nil {
		s.refuseSlip("parameter", path, near[0])
	}
	return meant
}

// findLoosely gives the declared paths that go on from under with keys in some spelling, and those that do with one slip.
func findLoosely(root *schema.Node, under schema.Path, keys []string, slipped bool) (meant, near []string) {
	switch {
	case len(keys) == 0 && slipped:
		return nil, []string{under.String()}
	case len(keys) == 0:
		return []string{under.String()}, nil
	}
	for _, declared := range root.Keys(under) {
		given, name := suggest.Fold(keys[0]), suggest.Fold(declared)
		if given == name || !slipped && suggest.IsSlip(given, name) {
			moreMeant, moreNear := findLoosely(root, append(slices.Clip(under), declared), keys[1:], slipped || given != name)
			meant, near = append(meant, moreMeant...), append(near, moreNear...)
		}
	}
	return meant, near
}

// blameBindings makes a fault in a bound value the program's, since no model or caller can mend it.
func (a *arguments) blameBindings(faults []Fault) *Error {
	failure := invalid(faults...)
	for _, b := range a.settings.bindings {
		for _, f := range faults {
			if rest, ok := strings.CutPrefix(f.Path, b.path); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				failure.Code, failure.Message = Misconfigured, "the bound value is invalid: "+f.String()
			}
		}
	}
	return failure
}
