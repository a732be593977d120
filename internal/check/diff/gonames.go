package diff

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/gen/emit"
	"github.com/toolbind/toolbind/internal/gen/ir"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

// goNames finds the names of the old package that the new one lacks, or gives another type.
func (d toolDiff) goNames() {
	if d.old.Name != d.next.Name {
		d.add(goNameRemoved, 0, "", "%s is now called %s", d.old.Name, d.next.Name)
		return
	}
	d.surface(d.old.In, d.next.In)
	switch old, next := d.old.Out, d.next.Out; {
	case old != nil && next != nil:
		d.surface(old, next)
	case old != nil:
		d.add(goTypeChanged, 0, outputs.root, "%s was a struct, and is now executor.Result", old.Root.Name)
	case next != nil:
		d.add(goTypeChanged, 0, outputs.root, "%s was executor.Result, and is now a struct", next.Root.Name)
	}
}

func (d toolDiff) surface(old, next *ir.Model) {
	resolve := aliasResolver(next)
	current := map[string]emit.Declaration{}
	for _, decl := range emit.Surface(next) {
		current[decl.Name] = decl
	}
	told := map[string]bool{} // the keys of fields and types, whose insides need no telling
	for _, was := range emit.Surface(old) {
		now, kept := current[resolve(was.Name)]
		if kept && now.Type == resolve(was.Type) || within(was.Key, told) {
			continue
		}
		if kept {
			d.add(goTypeChanged, now.Offset, was.Key, "%s was %s, and is now %s", was.Name, was.Type, now.Type)
		} else {
			d.add(goNameRemoved, 0, was.Key, "%s is gone", was.Name)
		}
		told[was.Key] = !was.Member || strings.Contains(was.Name, ".") && was.Key != old.Root.Key
	}
}

var goName = regexp.MustCompile(`[\pL\pN_]+`)

// aliasResolver gives a function that replaces each alias in a piece of Go with the type that it stands for.
func aliasResolver(m *ir.Model) func(string) string {
	types := map[string]string{}
	for _, t := range m.Types {
		for _, alias := range t.Aliases {
			types[alias.Name] = t.Name
		}
	}
	return func(text string) string {
		if len(types) == 0 {
			return text
		}
		return goName.ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(types[name], name) })
	}
}

// within reports whether a path is one of paths, or lies under one.
func within(path string, paths map[string]bool) bool {
	for ; !paths[path]; path = path[:max(strings.LastIndexAny(path, ".[{"), 0)] {
		if path == "" {
			return false
		}
	}
	return true
}

// hooks finds the methods that the toolkit's Hooks interface gains, since the config may pick them by tag.
func (d toolDiff) hooks() {
	if d.next.Before && !d.old.Before {
		d.add(hookRequired, 0, "", "Hooks gains the method Before%s", d.next.Name).Fix = "write that hook"
	}
	if d.next.After && !d.old.After {
		d.add(hookRequired, 0, "", "Hooks gains the method After%s", d.next.Name).Fix = "write that hook"
	}
}

func (k kitDiff) bindings() {
	for _, old := range k.old.Bindings {
		i := slices.IndexFunc(k.next.Bindings, func(b *toolkit.Binding) bool { return b.Name == old.Name })
		if i < 0 {
			k.add(goNameRemoved, k.old.Position, "", "%s is gone", old.Name)
		} else if was, now := emit.BindingType(old), emit.BindingType(k.next.Bindings[i]); was != now {
			k.add(goTypeChanged, k.next.Position, "", "%s took %s, and now takes %s", old.Name, was, now)
		}
	}
}
