// Package diff says what a change to a catalog does to the programs and models that use it.
// Where it cannot prove a change harmless, it calls it breaking.
package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/toolbind/toolbind/internal/check/report"
	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/parallel"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/gen/naming"
	"github.com/toolbind/toolbind/internal/gen/output"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

// Catalogs gives the changes between two catalogs, as generated with no config. The gravest come first.
func Catalogs(before, after []*catalog.Tool) []report.Finding {
	return catalogs(before, after, output.NewLock())
}

// catalogs takes from the lock only the weakened guards that a person has accepted.
func catalogs(before, after []*catalog.Tool, accepted *output.Lock) []report.Finding {
	old, next := group(before), group(after)
	// What two files are called is no change, so a toolkit that has its file's name goes by the old one.
	if a, b := unpaired(old, next), unpaired(next, old); a != nil && b != nil && (isNamedByFile(a) || isNamedByFile(b)) {
		naming.Assign(old, output.NewLock(), new(diag.List))
		b.Name = a.Name
		for was, now := range pairs(members(a), members(b), naming.Owner) {
			if was != nil && now != nil {
				now.GoName = was.Name
			}
		}
	}
	return toolkits(old, next, output.NewLock(), accepted)
}

func group(tools []*catalog.Tool) []*toolkit.Toolkit {
	byName := map[string][]*catalog.Tool{}
	for _, t := range tools {
		byName[t.Toolkit] = append(byName[t.Toolkit], t)
	}
	var kits []*toolkit.Toolkit
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		kit := &toolkit.Toolkit{Name: name}
		for _, t := range parallel.Map(catalog.Unique(byName[name]), toolkit.Unconfigured) {
			list := &kit.Tools
			if t.Trigger {
				list = &kit.Triggers
			}
			*list = append(*list, t)
		}
		kits = append(kits, kit)
	}
	return kits
}

// unpaired gives the one toolkit that others lack, if there is just one and all come from one file.
func unpaired(kits, others []*toolkit.Toolkit) *toolkit.Toolkit {
	var alone []*toolkit.Toolkit
	for kit, other := range pairs(kits, others, kitName) {
		if other == nil {
			alone = append(alone, kit)
		}
	}
	if len(alone) != 1 {
		return nil
	}
	file := fileOf(alone[0])
	for _, kit := range kits {
		if slices.ContainsFunc(members(kit), func(t *toolkit.Tool) bool { return t.File != file }) {
			return nil
		}
	}
	return alone[0]
}

func kitName(kit *toolkit.Toolkit) string { return kit.Name }

func fileOf(kit *toolkit.Toolkit) *source.File { return members(kit)[0].File }

func isNamedByFile(kit *toolkit.Toolkit) bool { return kit.Name == catalog.Stem(fileOf(kit).Name) }

func members(kit *toolkit.Toolkit) []*toolkit.Tool { return slices.Concat(kit.Tools, kit.Triggers) }

// toolkits is catalogs for toolkits to which a config is applied. It names them as two
// runs of the generator would: the old ones by locked, the new ones by the lock that this leaves.
func toolkits(before, after []*toolkit.Toolkit, locked, accepted *output.Lock) []report.Finding {
	var ignored diag.List // the generator's to report
	oldNames := naming.Assign(before, locked, &ignored)
	newNames := naming.Assign(after, oldNames, &ignored)
	var changes []report.Finding
	for old, next := range pairs(before, after, kitName) {
		name := cmp.Or(old, next).Name
		old, next = cmp.Or(old, &toolkit.Toolkit{}), cmp.Or(next, &toolkit.Toolkit{})
		k := kitDiff{name: name, old: old, next: next, changes: &changes, sameNames: func(t *toolkit.Tool) bool {
			return maps.Equal(oldNames.Toolkits[name].Owners[naming.Owner(t)], newNames.Toolkits[name].Owners[naming.Owner(t)])
		}}
		k.compare()
		k.guards(accepted.Guards(name))
	}
	return report.Sorted(changes, func(a, b *report.Finding) int {
		return cmp.Compare(slices.Index(impacts, a.Impact), slices.Index(impacts, b.Impact))
	})
}

var impacts = []report.Impact{report.BreaksBuild, report.BreaksCalls, report.ModelReads, report.Safe}

// pairs yields the old and the new item of each key, in the order of the keys. One of them may be nil.
func pairs[T any](before, after []*T, key func(*T) string) func(yield func(old, next *T) bool) {
	byKey := map[string][2]*T{}
	for side, items := range [][]*T{before, after} {
		for _, item := range items {
			pair := byKey[key(item)]
			pair[side] = item
			byKey[key(item)] = pair
		}
	}
	return func(yield func(old, next *T) bool) {
		for _, k := range slices.Sorted(maps.Keys(byKey)) {
			if !yield(byKey[k][0], byKey[k][1]) {
				return
			}
		}
	}
}

// kitDiff compares two versions of a toolkit.
type kitDiff struct {
	name      string
	old, next *toolkit.Toolkit
	sameNames func(*toolkit.Tool) bool
	changes   *[]report.Finding
}

func (k kitDiff) add(r rule, at diag.Position, tool, format string, args ...any) *report.Finding {
	*k.changes = append(*k.changes, report.Finding{
		Diagnostic: diag.Diagnostic{Position: at, Severity: r.impact.Severity(), Rule: r.id, Tool: tool, Message: fmt.Sprintf(format, args...)},
		Toolkit:    k.name, Impact: r.impact,
	})
	return &(*k.changes)[len(*k.changes)-1]
}

func (k kitDiff) compare() {
	files := map[string]bool{}
	for _, t := range members(k.next) {
		files[t.File.Name] = true
	}
	var tools []toolDiff
	versions := map[[2]string]bool{} // a version is the toolkit's, though each tool states it
	for old, next := range pairs(members(k.old), members(k.next), naming.Owner) {
		d := toolDiff{kit: k, old: old, next: next}
		if old != nil && next != nil && old.Version != next.Version {
			change := [2]string{old.Version, next.Version}
			d.tellsVersion = !versions[change]
			versions[change] = true
		}
		tools = append(tools, d)
	}
	changes := parallel.Map(tools, func(d toolDiff) (own []report.Finding) {
		d.kit.changes = &own
		d.report(files)
		return own
	})
	*k.changes = append(*k.changes, slices.Concat(changes...)...)
	k.bindings()
}

// report adds all that has happened to one tool. files are the names of the new side's catalogs.
func (d toolDiff) report(files map[string]bool) {
	noun := "tool"
	if cmp.Or(d.old, d.next).Trigger {
		noun = "trigger"
	}
	switch {
	case d.next == nil:
		at := d.old.Position()
		if files[at.File] { // that name now stands for the new file, which lacks the line
			at = diag.Position{File: at.File}
		}
		d.kit.add(toolRemoved, at, d.old.Slug, "the %s is gone", noun)
	case d.old == nil:
		d.kit.add(toolAdded, d.next.Position(), d.next.Slug, "the %s is new", noun)
		d.old = &toolkit.Tool{}
		d.hooks()
	default:
		d.compare()
	}
	if d.tellsVersion {
		d.kit.add(metadataChanged, d.next.Position(), "", "the version of %s was %q, and is now %q", d.kit.name, d.old.Version, d.next.Version)
	}
}
