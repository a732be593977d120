package diff

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/check/report"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/schema"
)

// ids numbers nodes, so that lists of them can be keys.
type ids map[*schema.Node]uint32

func (m ids) key(lists ...[]*schema.Node) string {
	var key []byte
	for _, nodes := range lists {
		for _, n := range nodes {
			if m[n] == 0 {
				m[n] = uint32(len(m) + 1)
			}
			key = binary.LittleEndian.AppendUint32(key, m[n])
		}
		key = binary.LittleEndian.AppendUint32(key, 0)
	}
	return string(key)
}

// walk visits each place that a value can have in both schemas, whatever branch
// it lies in, and compares the words that are said of it and the keys that are declared there.
type walk struct {
	toolDiff
	dir  direction
	ids  ids
	seen map[string]bool
	// queue has the places yet to visit. Taken in order, they give each schema its shortest path.
	queue []visit
	paths map[*schema.Node]string

	added   map[string]int32 // offsets by path
	removed map[string]bool
	// oneSided has the schemas of the properties that only one side declares, wherever they are met.
	oneSided map[*schema.Node]bool
}

type visit struct {
	old, next []*schema.Node
	path      string
}

func (d toolDiff) walk(dir direction, old, next *schema.Node) *walk {
	w := &walk{
		toolDiff: d, dir: dir, ids: ids{}, seen: map[string]bool{}, paths: map[*schema.Node]string{},
		added: map[string]int32{}, removed: map[string]bool{}, oneSided: map[*schema.Node]bool{},
	}
	for w.queue = []visit{{[]*schema.Node{old}, []*schema.Node{next}, dir.root}}; len(w.queue) > 0; w.queue = w.queue[1:] {
		if len(w.seen) > limits.Expansion {
			w.add(inputMaybeNarrowed, 0, dir.root, "the schemas pass the expansion limit of %d, so part of them is not compared", limits.Expansion)
			break
		}
		w.visit(w.queue[0])
	}
	return w
}

// locate gives the path of a gap, and its offset in the new schema, which is the wide one if the gap is a narrowing.
func (w *walk) locate(g gap, narrowed bool) (path string, offset int32) {
	path = cmp.Or(w.paths[g.wideAt], w.dir.root)
	if declared := w.paths[g.narrowAt]; declared != "" && strings.HasSuffix(path, "{}") {
		path = declared
	}
	at := g.narrowAt
	if narrowed {
		at = g.wideAt
	}
	if g.kind == requiredGap {
		path += report.Step(g.wide)
	}
	if at == nil {
		return path, 0
	}
	if declared := at.At(schema.Path{g.wide}); g.kind == requiredGap && declared != nil {
		at = declared[0]
	}
	return path, at.Offset
}

// place is every schema that speaks of one value, and of what lies in it.
type place struct {
	nodes         []*schema.Node
	properties    map[string][]*schema.Node
	items, others []*schema.Node
}

func newPlace(nodes []*schema.Node) place {
	p := place{properties: map[string][]*schema.Node{}}
	seen := map[*schema.Node]bool{nil: true}
	for queue := slices.Clone(nodes); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if seen[n] {
			continue
		}
		seen[n], p.nodes = true, append(p.nodes, n)
		queue = append(append(append(append(queue, n.Ref), n.AllOf...), n.AnyOf...), n.OneOf...)
		for _, property := range n.Properties {
			p.properties[property.Name] = append(p.properties[property.Name], property.Schema)
		}
		for _, name := range n.Required {
			p.properties[name] = slices.Clip(p.properties[name]) // declared, if only by its name
		}
		p.items, p.others = append(append(p.items, n.PrefixItems...), n.Items), append(p.others, n.AdditionalProperties)
		for _, property := range n.PatternProperties {
			p.others = append(p.others, property.Schema)
		}
		if r := n.Rare; r != nil {
			queue = append(queue, r.Not, r.If, r.Then, r.Else)
			for _, dependent := range r.DependentSchemas {
				queue = append(queue, dependent.Schema)
			}
			p.items, p.others = append(p.items, r.Contains, r.UnevaluatedItems), append(p.others, r.UnevaluatedProperties, r.PropertyNames)
		}
	}
	return p
}

func (w *walk) visit(v visit) {
	old, next, path := newPlace(v.old), newPlace(v.next), v.path
	key := w.ids.key(old.nodes, next.nodes)
	if w.seen[key] {
		return
	}
	w.seen[key] = true
	for _, n := range slices.Concat(old.nodes, next.nodes) {
		w.paths[n] = cmp.Or(w.paths[n], path)
	}
	w.words(old.nodes, next.nodes, path)
	names := slices.AppendSeq(slices.Collect(maps.Keys(old.properties)), maps.Keys(next.properties))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, inOld := old.properties[name]
		now, inNext := next.properties[name]
		for _, n := range slices.Concat(was, now) {
			alone, met := w.oneSided[n]
			w.oneSided[n] = inOld != inNext && (alone || !met)
		}
		switch inner := path + report.Step(name); {
		case !inOld:
			w.added[inner] = offsetOf(now)
		case !inNext:
			w.removed[inner] = true
			w.add(w.dir.removed, offsetOf(next.nodes), inner, "the property is gone")
		default:
			w.queue = append(w.queue, visit{was, now, inner})
		}
	}
	w.queue = append(w.queue, visit{old.items, next.items, path + "[]"}, visit{old.others, next.others, path + "{}"})
}

func (w *walk) tellAdded() {
	for _, path := range slices.Sorted(maps.Keys(w.added)) {
		w.add(w.dir.added, w.added[path], path, "the property is new")
	}
}

func offsetOf(nodes []*schema.Node) int32 {
	if len(nodes) == 0 {
		return 0
	}
	return nodes[0].Offset
}

// saying is what the schemas of one place say under one keyword: each text by its canonical form.
type saying map[string]string

func (s saying) String() string { return strings.Join(slices.Sorted(maps.Values(s)), " | ") }

func sayings(nodes []*schema.Node) map[string]saying {
	all := map[string]saying{}
	say := func(keyword, canonical, text string) {
		if text == "" {
			return
		}
		if all[keyword] == nil {
			all[keyword] = saying{}
		}
		all[keyword][canonical] = text
	}
	value := func(keyword string, v *jsontree.Value) {
		if v != nil {
			say(keyword, v.Canonical(), v.String())
		}
	}
	for _, n := range nodes {
		say("description", n.Description, n.Description)
		say("title", n.Title, n.Title)
		say("format", n.Format, n.Format)
		value("default", n.Default)
		for _, example := range n.Examples {
			value("examples", example)
		}
		for _, m := range n.Annotations {
			value(m.Key, m.Value)
		}
		if n.Deprecated {
			say("deprecated", "true", "true")
		}
	}
	return all
}

func (w *walk) words(before, after []*schema.Node, path string) {
	old, next := sayings(before), sayings(after)
	keywords := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(next))
	slices.Sort(keywords)
	for _, keyword := range slices.Compact(keywords) {
		was, now, at := old[keyword], next[keyword], offsetOf(after)
		switch {
		case maps.EqualFunc(was, now, func(string, string) bool { return true }):
		case keyword == "deprecated" && was == nil:
			w.add(nowDeprecated, at, path, "the property is now deprecated")
		case keyword == "description":
			w.text(descriptionChanged, at, path, keyword, was.String(), now.String())
		case keyword == "default":
			w.text(defaultChanged, at, path, keyword, was.String(), now.String())
		default:
			w.text(annotationChanged, at, path, "keyword "+keyword, was.String(), now.String())
		}
	}
}
