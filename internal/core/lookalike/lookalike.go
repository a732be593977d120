// Package lookalike finds the names in catalogs that are a slip away from each other, as owner and owned are.
// The executor takes a near miss in a guard for a slip and refuses the call, unless it is one of these.
package lookalike

import (
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/parallel"
	"github.com/toolbind/toolbind/internal/core/suggest"
)

// Tool is a catalog's tool under the toolkit name that a program knows it by.
type Tool struct {
	*catalog.Tool
	Toolkit string
}

// name is a toolkit, a tool or a parameter, without letter case and punctuation. A tag counts as a tool, since selectors name both.
type name struct{ kind, folded string }

// deepest is how many keys of a parameter's path are looked at.
const deepest = 3

func (t Tool) names() []name {
	names := []name{{"toolkit", suggest.Fold(t.Toolkit)}, {"tool", suggest.Fold(t.Slug)}}
	for _, tag := range t.Tags {
		names = append(names, name{"tool", "tag" + suggest.Fold(tag)})
	}
	for _, path := range t.Input.Paths(deepest) {
		names = append(names, name{"parameter", suggest.Fold(path.String())})
	}
	return names
}

// shelf holds the names that may be a slip away from one another: those with one start and about one length.
type shelf struct {
	kind, start string
	length      int
}

func (n name) shelf(longer int) shelf {
	return shelf{n.kind, n.folded[:min(1, len(n.folded))], len(n.folded) + longer}
}

type index struct {
	near     map[name][]name // has every name
	spelling map[name]string // of each slug; empty where there are two
}

// Find gives, for each tool, the names of any of the tools that look like slips of its own.
func Find(tools []Tool) [][]string {
	x := index{near: map[name][]name{}, spelling: map[name]string{}}
	own, shelves := parallel.Map(tools, Tool.names), map[shelf][]name{}
	for i, t := range tools {
		x.noteSpelling(t.Slug)
		for _, n := range own[i] {
			if _, known := x.near[n]; known {
				continue
			}
			x.near[n] = nil
			for longer := -1; longer <= 1; longer++ {
				x.link(n, shelves[n.shelf(longer)])
			}
			shelves[n.shelf(0)] = append(shelves[n.shelf(0)], n)
		}
	}
	found := make([][]string, len(tools))
	parallel.Each(tools, func(i int, t Tool) {
		near := x.aliases(t)
		for _, n := range own[i] {
			near = append(near, x.near[n]...)
		}
		for _, n := range near {
			if !slices.Contains(own[i], n) { // a guard with that name simply applies
				found[i] = append(found[i], n.kind+":"+n.folded)
			}
		}
	})
	return found
}

func (x index) noteSpelling(slug string) {
	n := name{"tool", suggest.Fold(slug)}
	if earlier, known := x.spelling[n]; known && earlier != slug {
		slug = ""
	}
	x.spelling[n] = slug
}

// link notes each candidate that is a slip away from n.
func (x index) link(n name, candidates []name) {
	for _, other := range candidates {
		if suggest.IsSlip(n.folded, other.folded) {
			x.near[n], x.near[other] = append(x.near[n], other), append(x.near[other], n)
		}
	}
}

// aliases gives the real names that the executor would take for other ways to write one of t's.
func (x index) aliases(t Tool) []name {
	slug, toolkit, service := suggest.Fold(t.Slug), suggest.Fold(t.Toolkit), suggest.Fold(t.Tool.Toolkit)
	aliases := []name{{"tool", toolkit + slug}, {"tool", strings.TrimPrefix(slug, toolkit)}, {"tool", "readonly"}, {"tool", "destructive"}}
	if t.NamesToolkit && service != toolkit {
		aliases = append(aliases, name{"toolkit", service})
	}
	aliases = slices.DeleteFunc(aliases, func(n name) bool {
		_, isReal := x.near[n]
		return !isReal || n == name{"tool", slug}
	})
	if x.spelling[name{"tool", slug}] == "" {
		aliases = append(aliases, name{"twice", slug})
	}
	return aliases
}

// Text gives names as a tool's descriptor holds them, one on a line.
func Text(names []string) string {
	var text strings.Builder
	for _, n := range slices.Compact(slices.Sorted(slices.Values(names))) {
		text.WriteString("\t" + n + "\n")
	}
	return text.String()
}
