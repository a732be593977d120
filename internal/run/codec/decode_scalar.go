package codec

import (
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/schema"
)

// scalarField reads a value of the right kind into a field that has a scalar.
func (d *decoder) scalarField(owner *plan, at unsafe.Pointer, i int) error {
	f := &owner.fields[i]
	p, target := f.scalar, unsafe.Add(at, f.offset)
	if f.kind == jx.String {
		s, err := d.text()
		if f.indirect {
			*(**string)(target) = d.pointerTo(s)
		} else {
			*(*string)(target) = s
		}
		if err != nil || !p.limited {
			return err
		}
		return d.breached(p, p.stringBreach(s))
	}
	value := target
	if f.indirect {
		value = d.word()
		*(*unsafe.Pointer)(target) = value
	}
	if f.kind == jx.Bool {
		return d.bool(p, value)
	}
	if !d.lenient {
		return d.number(p, value)
	}
	start := d.jx
	if d.number(p, value) == nil {
		return nil
	}
	d.jx = start
	return d.field(owner, at, i) // which keeps a number that does not fit
}

func (d *decoder) string(p *plan, at unsafe.Pointer) error {
	var s string
	switch {
	case at != nil:
		var err error
		if s, err = d.text(); err != nil {
			return err
		}
		*(*string)(at) = s
	case p.limited:
		b, err := d.jx.StrBytes()
		if err != nil {
			return err
		}
		s = view(b)
	default:
		return d.jx.Skip()
	}
	if !p.limited {
		return nil
	}
	return d.breached(p, p.stringBreach(s))
}

func (d *decoder) bool(p *plan, at unsafe.Pointer) error {
	b, err := d.jx.Bool()
	if at != nil {
		*(*bool)(at) = b
	}
	if err != nil || !p.limited {
		return err
	}
	return d.breached(p, p.literalBreach(boolText(b)))
}

func boolText(b bool) string {
	if b {
		return "true"
	}
	return "false"
}

func (d *decoder) number(p *plan, at unsafe.Pointer) error {
	raw, err := d.jx.Raw()
	if err != nil {
		return err
	}
	before := len(d.faults)
	i, small := parseSmallInt(raw)
	if !small {
		if len(raw) > limits.NumberDigits {
			return jsontree.ErrTooLong
		}
		if (p.types&schema.Fraction == 0 || p.form == formInt) && !jsontree.ParseDecimal(view(raw)).IsWhole() {
			return d.fail(func() string { return p.wrongType(p.types&p.kinds(), schema.Fraction) })
		}
	}
	if p.limited && (!small || i < p.least || i > p.most) {
		if err := d.breached(p, p.numberBreach(view(raw))); err != nil || len(d.faults) > before {
			return err
		}
	}
	switch fits := true; p.form {
	case formInt:
		if !small {
			i, fits = jsontree.ParseDecimal(view(raw)).Int64()
		}
		if !fits {
			return d.fail(func() string { return "does not fit a 64-bit integer" })
		}
		if at != nil {
			*(*int64)(at) = i
		}
	case formFloat:
		f := float64(i)
		if !small {
			const exactDigits = 15 // with more, rounding may carry a number over a bound
			f, fits = parseFloat(view(raw))
			fits = fits && (!p.limited || len(raw) <= exactDigits || p.numberBreach(string(appendFloat(nil, f))) == 0)
		}
		if !fits {
			return d.fail(func() string { return "does not fit a 64-bit float without rounding" })
		}
		if at != nil {
			*(*float64)(at) = f
		}
	}
	return nil
}
