package codec

import (
	"slices"
	"unsafe"

	"github.com/go-faster/jx"
)

// member is a key of an object, with its value's text if that is a scalar.
type member struct{ key, scalar string }

// survey lists the next object's members, and leaves it unread. The strings are views of the input.
func (d *decoder) survey(into []member) ([]member, error) {
	start := d.jx
	members, err := d.jx.ObjIter()
	for err == nil && members.Next() {
		var text []byte
		if d.jx.Next() == jx.String {
			text, err = d.jx.StrBytes()
		} else {
			text, err = d.jx.Raw()
		}
		d.work -= len(text)
		into = append(into, member{view(members.Key()), view(text)})
	}
	if d.jx = start; err == nil {
		err = members.Err()
	}
	return into, err
}

// union stores the next value in the branch that suits it. Whether the value is valid was settled before.
func (d *decoder) union(p *plan, at unsafe.Pointer, kind jx.Type) error {
	var space [8]*field
	candidates := space[:0]
	for i := range p.fields {
		if p.fields[i].plan.kinds()&kindTypes[kind] != 0 {
			candidates = append(candidates, &p.fields[i])
		}
	}
	if len(candidates) == 0 {
		return d.misfit(p, kind)
	}
	if kind == jx.Object && (len(candidates) > 1 || d.lenient) {
		var space [8]member
		members, err := d.survey(space[:0])
		if err != nil {
			return err
		}
		if candidates = rank(candidates, members); len(candidates) == 0 {
			return d.refuse(func() string { return "fits no branch of the union" })
		}
	}
	chosen := candidates[0]
	if len(candidates) > 1 {
		d.enter()
		defer d.leave()
		fits, err := d.firstFit(candidates)
		switch {
		case err != nil:
			return err
		case fits != nil && at == nil:
			return d.jx.Skip()
		case fits != nil:
			chosen = fits
		case d.quiet && !d.lenient:
			return errMismatch
		}
	}
	return d.value(chosen.plan, offset(at, chosen.offset))
}

func (d *decoder) firstFit(candidates []*field) (*field, error) {
	defer func(fitting bool) { d.fitting = fitting }(d.fitting)
	d.fitting = true
	var place *byte
	for _, f := range candidates {
		if fits, err := d.try(f.plan, &place); fits || err != nil {
			return f, err
		}
	}
	return nil, nil
}

// rank drops the branches whose mark the object contradicts, and puts first those that declare most of its keys.
func rank(candidates []*field, members []member) []*field {
	var space [8]int
	ranked, counts := candidates[:0], space[:0]
	for _, branch := range candidates {
		count, isContradicted := branch.declares(members)
		if isContradicted {
			continue
		}
		ranked, counts = append(ranked, branch), append(counts, count)
		for i := len(ranked) - 1; i > 0 && counts[i-1] < count; i-- {
			ranked[i], ranked[i-1] = ranked[i-1], ranked[i]
			counts[i], counts[i-1] = counts[i-1], counts[i]
		}
	}
	return ranked
}

// declares counts the members that a branch has fields for.
func (f *field) declares(members []member) (count int, isContradicted bool) {
	p := f.plan
	for p.form == formPointer || p.form == formNullable {
		p = p.elem
	}
	if p.form != formStruct {
		return 0, false
	}
	for _, m := range members {
		i := p.find(m.key)
		if i < 0 {
			continue
		}
		if marks := p.fields[i].is; marks != nil && !slices.Contains(marks, m.scalar) {
			return 0, true
		}
		count++
	}
	return count, false
}
