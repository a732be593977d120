package codec

import (
	"errors"
	"slices"

	"github.com/toolbind/toolbind/internal/core/schema"
)

// Contract is a schema with all that checks it: the codec and, for rare keywords, a library.
type Contract struct {
	Codec
	Schema *schema.Node
	// Library is nil for most schemas. It must be set where the codec is partial.
	Library func([]byte) []schema.Fault
}

// Verdict adds the library's faults to err, which is what the codec said of
// data, so that a model learns of all in one turn. It gives nil for a valid value.
func (c *Contract) Verdict(data []byte, err error) []schema.Fault {
	if err == nil && c.Library == nil {
		return nil
	}
	own, _ := errors.AsType[Faults](err)
	faults := own.Plain()
	if c.Library == nil || own.Unreadable() {
		return faults
	}
	for _, f := range c.Library(data) {
		if !slices.ContainsFunc(faults[:len(own)], func(known schema.Fault) bool { return known.Path == f.Path }) {
			faults = append(faults, f)
		}
	}
	return faults
}

// Faults gives what is wrong with data, exactly as the schema says.
func (c *Contract) Faults(data []byte) []schema.Fault { return c.Verdict(data, c.Check(data, Exact)) }
