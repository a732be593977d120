package codec

import (
	"errors"
	"fmt"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// trials remembers verdicts while branches are tried inside branches, which
// would otherwise take time exponential in their depth.
type trials struct {
	nesting  int
	tried    int
	verdicts map[trial]verdict
}

type verdict struct{ fits, sawOthers bool }

type trial struct {
	plan    *plan
	start   *byte
	fitting bool
}

// treeCost is about how many times slower it is to rewrite a text than to skip it.
const treeCost = 8

// Few trials are cheaper to repeat than to remember.
const trialsBeforeMemory = 64

func (t *trials) enter() { t.nesting++ }

func (t *trials) leave() {
	if t.nesting--; t.nesting == 0 {
		*t = trials{}
	}
}

// peek gives the text of the next value, and leaves it unread.
func (d *decoder) peek() ([]byte, error) {
	start := d.jx
	text, err := d.jx.Raw()
	d.jx = start
	if d.work -= len(text); d.work < 0 {
		return nil, errTooSlow
	}
	return text, err
}

// try reports whether the next value fits p, and leaves it unread. Trials of
// one value share place, where they note its start once that is needed.
func (d *decoder) try(p *plan, place **byte) (bool, error) {
	start, depth, quiet, lenient, sawOthers := d.jx, d.depth, d.quiet, d.lenient, d.sawOthers
	var key trial
	if d.tried++; d.tried > trialsBeforeMemory {
		if *place == nil {
			text, err := d.peek()
			if err != nil {
				return false, err
			}
			*place = &text[0]
		}
		key = trial{p, *place, d.fitting}
		if v, known := d.verdicts[key]; known {
			d.sawOthers = sawOthers || v.sawOthers
			return v.fits, nil
		}
	}
	d.quiet, d.lenient, d.sawOthers = true, false, false
	err := d.value(p, nil)
	v := verdict{fits: err == nil, sawOthers: err == nil && d.sawOthers}
	d.jx, d.depth, d.quiet, d.lenient, d.sawOthers = start, depth, quiet, lenient, sawOthers || v.sawOthers
	if err != nil && !errors.Is(err, errMismatch) {
		return false, err
	}
	if key.plan != nil {
		if d.verdicts == nil {
			d.verdicts = map[trial]verdict{}
		}
		d.verdicts[key] = v
	}
	return v.fits, nil
}

// ahead checks the next value against each plan, and leaves it unread.
func (d *decoder) ahead(plans ...*plan) error {
	d.enter()
	defer d.leave()
	var place *byte
	for _, p := range plans {
		fits, err := d.try(p, &place)
		if err == nil && !fits {
			err = d.explain(p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// explain records why the next value does not fit p, and leaves it unread.
func (d *decoder) explain(p *plan) error {
	if d.quiet {
		return errMismatch
	}
	start := d.jx
	err := d.value(p, nil)
	d.jx = start
	return err
}

// wholeRules checks what needs the whole of the next value, and leaves it unread.
func (d *decoder) wholeRules(p *plan, kind jx.Type) error {
	if kind == jx.Invalid {
		return errSyntax
	}
	d.enter()
	defer d.leave()
	if err := d.ahead(p.allOf...); err != nil {
		return err
	}
	if err := d.branches(p.anyOf, 1, kind); err != nil {
		return err
	}
	if err := d.branches(p.oneOf, 2, kind); err != nil {
		return err
	}
	unique := p.node.UniqueItems && kind == jx.Array
	if !unique && (p.enum == nil || kind != jx.Array && kind != jx.Object) {
		return nil
	}
	text, err := d.peek()
	if err != nil {
		return err
	}
	d.work -= treeCost * len(text)
	if err := CheckSyntax(text); err != nil { // its limits bound what follows
		return nil //nolint:nilerr // reading the value itself finds the same fault
	}
	if p.enum != nil && !p.enum["\xff"+string(jsontree.Canonical(text))] {
		return d.breached(p, notInEnum)
	}
	if unique {
		return d.uniqueItems(jx.DecodeBytes(text))
	}
	return nil
}

func (d *decoder) uniqueItems(array *jx.Decoder) error {
	seen := map[string]int{}
	for items, _ := array.ArrIter(); items.Next(); {
		key, i := view(jsontree.Canonical(next(array))), len(seen)
		if first, repeated := seen[key]; repeated {
			return d.fail(func() string { return fmt.Sprintf("must not repeat an item, but items %d and %d are equal", first, i) })
		}
		seen[key] = i
	}
	return nil
}

// branches checks anyOf, which is settled by one match, or oneOf, which is settled by two.
func (d *decoder) branches(plans []*plan, settledBy int, kind jx.Type) error {
	var place *byte
	matches := 0
	for _, p := range plans {
		fits, err := d.try(p, &place)
		if err != nil {
			return err
		}
		if fits {
			if matches++; matches == settledBy {
				break
			}
		}
	}
	switch {
	case plans == nil || matches == 1:
		return nil
	case d.quiet:
		return errMismatch
	case matches > 1:
		return d.fail(func() string { return "must fit only one of these, but fits several: " + describeAll(plans) })
	}
	return d.noBranch(plans, kind)
}
