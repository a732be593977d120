package codec

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/suggest"
)

// Edit is a typed hook's change to a result. The hook looks at fields, so what did not fit its field is withheld.
// So is each undeclared property that may hold what the hook removed or never saw.
type Edit struct {
	JSON              []byte
	Changed, Withheld bool

	root    *plan
	size    int
	removed *removedValues

	// The encoder reads and writes these.
	sums          map[string]uint64 // of the values that it has written, by the folded name of their field; nil for no sums
	hasUndeclared bool
	leavesOut     func(p *plan, key, member string) bool // nil to keep every undeclared property
}

// EditOutput lets hook change the generated struct that v points to, and encodes the outcome. size is about that of its JSON.
func EditOutput(v any, size int, hook func() error) (*Edit, error) {
	edit := &Edit{size: size}
	_ = edit.write(v, nil) // it has just been decoded
	before, hadUndeclared := edit.JSON, edit.hasUndeclared
	if hadUndeclared { // most results have none, and need no sums
		edit.sums = map[string]uint64{}
		_ = edit.write(v, nil)
	}
	sumsBefore := edit.sums
	if err := hook(); err != nil {
		return nil, err
	}
	if err := edit.write(v, nil); err != nil {
		return nil, err
	}
	after := edit.JSON
	edit.Changed = !bytes.Equal(before, after)
	if edit.Changed {
		edit.removed = &removedValues{before: before, after: after, fields: after}
	}
	if hadUndeclared {
		edit.withholdCopies(v, sumsBefore)
	}
	if isNull(edit.JSON) && edit.root.form == formStruct {
		edit.JSON = []byte("{}")
	}
	return edit, nil
}

func (edit *Edit) write(v any, leavesOut func(p *plan, key, member string) bool) error {
	p, at := barePlan(v)
	edit.root, edit.leavesOut = p, leavesOut
	if edit.sums != nil {
		edit.sums = map[string]uint64{}
	}
	data, found, err := encode(p, at, edit, false)
	edit.JSON, edit.Withheld = data, found.has(withheld)
	return err
}

func (edit *Edit) needsSums() bool { return edit != nil && edit.sums != nil }

var seed = maphash.MakeSeed()

// noteField adds a scalar field's value to the sum for its name. A container counts only for being there.
func (edit *Edit) noteField(f *field, text []byte) {
	if len(text) == 0 || isNull(text) {
		return
	}
	if text[0] == '{' || text[0] == '[' && bytes.IndexByte(text, '{') >= 0 {
		edit.sums[f.folded] |= 1
		return
	}
	edit.sums[f.folded] = (edit.sums[f.folded] + maphash.Bytes(seed, text)<<1) | 1
}

// withholdCopies writes the output again, without the undeclared properties that repeat a removed value, or that
// have in them the name of a field which the hook changed or never saw, as {"result":{"email":...}} does.
func (edit *Edit) withholdCopies(v any, sumsBefore map[string]uint64) {
	names, sumsAfter := edit.root.allNames(), edit.sums
	isGuarded := func(name string) bool {
		return names[name] && (sumsBefore[name] == 0 || sumsBefore[name] != sumsAfter[name])
	}
	edit.sums = nil
	if edit.Changed {
		_ = edit.write(v, func(*plan, string, string) bool { return true }) // it was written once, so it can be again
		edit.removed.fields = edit.JSON
	}
	_ = edit.write(v, func(p *plan, key, member string) bool {
		return respelt(key, []*plan{p}) != "" || hasLabel(member, isGuarded) || edit.Repeats(member)
	})
}

// Repeats reports whether text holds a value that the hook removed, however that is escaped.
func (edit *Edit) Repeats(text string) bool { return edit.removed != nil && edit.removed.occurIn(text) }

// allNames gives the folded names of the fields of every struct in the Go type.
func (p *plan) allNames() map[string]bool {
	p.namesOnce.Do(func() {
		p.names = map[string]bool{}
		p.addNames(p.names, map[*plan]bool{})
	})
	return p.names
}

func (p *plan) addNames(names map[string]bool, seen map[*plan]bool) {
	if p == nil || seen[p] {
		return
	}
	seen[p] = true
	for _, f := range slices.Concat(p.fields, p.items) {
		names[f.folded] = true
		f.plan.addNames(names, seen)
	}
	p.elem.addNames(names, seen)
	p.rest.addNames(names, seen)
}

// hasLabel reports whether a name stands before a colon in text: as a key, in JSON inside a string, or in prose.
func hasLabel(text string, isName func(string) bool) bool {
	for piece := range strings.SplitAfterSeq(text, ":") {
		piece, isLabel := strings.CutSuffix(piece, ":")
		piece = strings.TrimRight(piece, `"\'`)
		if label := suggest.Fold(piece[strings.LastIndexAny(piece, `"' ,{`)+1:]); isLabel && label != "" && isName(label) {
			return true
		}
	}
	return false
}
