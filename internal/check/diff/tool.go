package diff

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/check/report"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

// toolDiff compares two versions of a tool.
type toolDiff struct {
	kit       kitDiff
	old, next *toolkit.Tool
	// tellsVersion is set for the first tool that has this change of version.
	tellsVersion bool
}

// add records a change at an offset of the new file, or else at the tool.
func (d toolDiff) add(r rule, offset int32, path, format string, args ...any) *report.Finding {
	f := d.kit.add(r, d.next.PositionAt(path, offset), d.next.Slug, format, args...)
	f.Path = path
	return f
}

func (d toolDiff) text(r rule, offset int32, path, what, before, after string) {
	if before != after {
		f := d.add(r, offset, path, "the %s changed", what)
		f.Old, f.New = before, after
	}
}

func (d toolDiff) compare() {
	d.traits()
	d.hooks()
	input := d.schemas(inputs, d.old.Input, d.next.Input)
	output := d.schemas(outputs, cmp.Or(d.old.Output, &schema.Node{}), cmp.Or(d.next.Output, &schema.Node{}))
	if input || output || !d.kit.sameNames(d.next) {
		d.goNames()
	}
}

func (d toolDiff) traits() {
	old, next := d.old, d.next
	d.text(descriptionChanged, 0, "", "description", old.Description, next.Description)
	d.text(annotationChanged, 0, "", "title", old.Title, next.Title)
	d.text(metadataChanged, 0, "", "list of tags", strings.Join(old.Tags, " "), strings.Join(next.Tags, " "))
	note := func(happened bool, r rule, message string) {
		if happened {
			d.add(r, 0, "", "%s", message)
		}
	}
	note(old.ReadOnly && !next.ReadOnly, noLongerReadOnly, "the tool is no longer read-only")
	note(!old.Destructive && next.Destructive, nowDestructive, "the tool now counts as destructive")
	note(!old.Deprecated && next.Deprecated, nowDeprecated, "the tool is now deprecated")
	note(old.Deprecated && !next.Deprecated, metadataChanged, "the tool is no longer deprecated")
	for _, path := range next.Bound {
		note(!slices.Contains(old.Bound, path), bindingRequired, "the config now binds "+path+", so calls need the toolkit's Bind option")
	}
}

// direction has the rules for one side of a tool. A program writes inputs and reads outputs,
// so what harms it is an input that allows less, or an output that allows more.
type direction struct {
	root                              string
	added, removed, narrowed, widened rule
}

var (
	inputs  = direction{"input", inputAdded, inputRemoved, inputNarrowed, inputWidened}
	outputs = direction{"output", outputAdded, outputRemoved, outputNarrowed, outputWidened}
)

// schemas reports whether the two are written differently.
func (d toolDiff) schemas(dir direction, old, next *schema.Node) bool {
	if bytes.Equal(old.JSON(), next.JSON()) {
		return false
	}
	formats := dir == inputs && d.next.Formats
	w := d.walk(dir, old, next)
	p := newProver(w.oneSided, formats, dir == outputs)
	lost, gained := p.gaps([]*schema.Node{old}, []*schema.Node{next}), p.gaps([]*schema.Node{next}, []*schema.Node{old})

	// What changed both ways, as a pattern does, is told once: as the harm.
	fields := fieldsBySchema(d.old.Out)
	harms := map[[2]string]bool{}
	tell := func(gaps []gap, narrowed, harmful bool) {
		for _, g := range gaps {
			path, offset := w.locate(g, narrowed)
			key := [2]string{path, g.keyword}
			_, added := w.added[path]
			if harmful {
				harms[key] = g.kind != valueGap
			}
			switch {
			case !harmful && (harms[key] || added), w.removed[path]:
			case narrowed:
				d.add(dir.narrowing(g), offset, path, "%s", g.narrowing())
				delete(w.added, path) // "is now required" says it
			default:
				d.widening(dir, g, fields, offset, path)
			}
		}
	}
	if dir == inputs {
		tell(lost, true, true)
		tell(gained, false, false)
	} else {
		tell(gained, false, true)
		tell(lost, true, false)
	}
	w.tellAdded()
	return true
}

func (dir direction) narrowing(g gap) rule {
	switch {
	case dir != inputs:
	case g.kind == requiredGap:
		return newlyRequired
	case g.kind == valueGap:
		return enumValueRemoved
	case g.kind == unprovenGap:
		return inputMaybeNarrowed
	}
	return dir.narrowed
}

func (d toolDiff) widening(dir direction, g gap, fields fields, offset int32, path string) {
	switch {
	case dir == inputs:
		d.add(dir.widened, offset, path, "%s", g.widening())
	case d.old.Out != nil && fields.hold(g), g.kind == keywordGap, g.kind == valueGap:
		d.add(outputLoosened, offset, path, "%s", g.widening())
	case d.old.Out != nil:
		d.add(dir.widened, offset, path, "%s, so code generated from the old schema may get a ResultMismatch error", g.widening())
	default:
		d.add(dir.widened, offset, path, "%s", g.widening())
	}
}
