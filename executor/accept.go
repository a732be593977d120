package executor

import (
	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/run/codec"
	"github.com/toolbind/toolbind/internal/run/hidden"
)

// Each of the accept methods is step 1 for one kind of caller. Where there is a view, a hook
// may yet supply a hidden parameter, so the tool's own schema waits for step 4.

func (c *Call) acceptJSON() error {
	c.args.set(c.original)
	return c.acceptFromProgram()
}

func (c *Call) acceptTyped(in any) (err error) {
	if !c.asked.hasTypesOf(c.Tool()) {
		if c.original, err = c.asked.Encode(in); err != nil {
			return err
		}
		return c.acceptJSON()
	}
	if err := c.asked.checkType(in); err != nil {
		return err
	}
	if err := c.args.encode(in, nil); err != nil {
		return err
	}
	c.original = c.args.text
	return c.acceptFromProgram()
}

func (c *Call) acceptFromProgram() error {
	if c.args.view == nil {
		return c.args.validate()
	}
	return c.args.enforce([]*codec.Contract{c.args.view.forPrograms})
}

func (c *Call) acceptFromModel() error {
	shown := c.args.contract
	if c.args.view != nil {
		shown = c.args.view.shown
	}
	read := c.readFromModel(shown)
	if c.args.view != nil && (read.faults == nil || codec.CheckSyntax(read.text) == nil) {
		if _, exact, respelt := hidden.Strip(read.text, c.args.contract.Schema, shown.Schema); exact != nil || respelt != nil {
			return refuseKeys(append(exact, respelt...), "is not a parameter that you can set; leave it out")
		}
	}
	if read.faults != nil {
		return invalid(read.faults...)
	}
	c.args.set(read.text)
	if c.args.view != nil {
		return c.args.bind()
	}
	c.args.input, c.args.progress = read.input, valid
	return nil
}

// reading is one attempt to read a model's arguments.
type reading struct {
	text   []byte
	input  any
	faults []Fault
}

// readFromModel reads strictly, and repairs only where that fails.
func (c *Call) readFromModel(shown *codec.Contract) reading {
	s, mode := c.settings, codec.Closed
	if s.allowUndeclared {
		mode = codec.Guarded
	}
	read := func(text []byte) reading {
		input, err := shown.Decode(text, mode)
		return reading{text, input, shown.Verdict(text, err)}
	}
	restored := func(text []byte) []byte {
		if s.Restore == nil {
			return text
		}
		return s.Restore(text)
	}
	attempt := read(restored(c.original))
	isObject := jx.DecodeBytes(c.original).Next() == jx.Object
	if s.noRepair || isObject && attempt.faults == nil {
		return attempt
	}
	// A schema without a type allows a string or null, but its tool still wants an object.
	if text, change := codec.Unwrap(c.original); change != "" && (s.Restore != nil && attempt.faults != nil || shown.Schema.PossibleTypes()&schema.Object != 0) {
		c.Repairs = append(c.Repairs, Repair{Change: change})
		attempt = read(restored(text))
	}
	if attempt.faults == nil {
		return attempt
	}
	text, repairs := shown.Repair(attempt.text)
	if repairs == nil {
		return attempt
	}
	for _, r := range repairs {
		c.Repairs = append(c.Repairs, Repair{r.Path.String(), r.Change})
	}
	return read(text)
}
