// Package redact takes values out of every copy of a result, and leaves all other bytes as they are.
//
// It reads the copies twice. The first reading finds the values, by their path in JSON and by
// their label in other text. The second, which is needed only if there are any, notes an edit
// for each of them and for each place that repeats one. No tree is built.
package redact

import (
	"bytes"
	"errors"
	"hash/maphash"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/limits"
)

// Style says what becomes of a secret member of a JSON object.
type Style int

const (
	// Remove takes the member out.
	Remove Style = iota
	// KeepTypes keeps the member, with a placeholder of the same type for each value in it.
	KeepTypes
	// KeepKeys keeps the member, with the mark for each value in it.
	KeepKeys
)

// Config says what is secret, and what takes its place.
type Config struct {
	Paths Paths
	// Named, if set, picks further keys at any depth. It gets them in lower case, without punctuation.
	Named func(key []byte) bool
	// Known are values that are secret wherever they stand.
	Known []string
	// Public are strings that stay within a member that is kept.
	Public map[string]bool
	Style  Style
	// Mark stands where a value was. It must need no escape in JSON.
	Mark string
}

// Copy is one of the forms in which a result holds its data.
type Copy struct {
	Text []byte // replaced, and never written to
	// IsJSON says that Text is valid JSON and must stay so. Other texts are examined.
	IsJSON bool
}

// ErrTooComplex says that a result could not be searched within the limits.
var ErrTooComplex = errors.New("the result is past the limit on searching it for removed values")

// Redactor redacts the copies of one result. Use it once, unless [ForValues] made it.
type Redactor struct {
	Config
	root *state

	rewriting bool // the second reading
	found     bool
	spaced    bool // some JSON has spaces or line breaks between its values
	values    index
	// Values that are too short to be told from chance count only under their key.
	// These sets hold the hashes of a key with such a value, and of a key with a document that lost it.
	shortValues, settled map[uint64]struct{}
	// kinds holds the hashes of the words that were removed from under a key such as "type".
	kinds map[uint64]struct{}
	seed  maphash.Seed
	// matched says, for each key of the paths, that a path with that label has matched in JSON.
	matched []bool

	edits      []edit
	layers     [][]byte // a buffer for each depth of escaping
	depth      int
	decoder    jx.Decoder
	folded     []byte
	pairColumn [1]secretColumn

	work, room int // bytes that may still be read again, and be allocated for layers
}

// New makes a Redactor.
func New(config Config) *Redactor {
	return &Redactor{
		Config: config, root: config.Paths.start(), seed: maphash.MakeSeed(), matched: make([]bool, len(config.Paths.keys)+1),
		shortValues: map[uint64]struct{}{}, settled: map[uint64]struct{}{}, kinds: map[uint64]struct{}{},
	}
}

// ForValues makes a Redactor that takes out these values and looks for no others. It serves any number of results, one at a time.
func ForValues(values []string, style Style, mark string) *Redactor {
	r := New(Config{Known: values, Style: style, Mark: mark})
	r.findValues(nil)
	return r
}

// Redact replaces the Text of each copy that holds a secret. After an error no copy may be used.
func (r *Redactor) Redact(copies ...*Copy) (changed bool, err error) {
	const small, largest = 1 << 20, 1 << 30 // positions have 32 bits
	size := small
	var distinct, twins []*Copy
	for i, c := range copies {
		switch {
		case len(c.Text) == 0:
		case i > 0 && bytes.Equal(c.Text, copies[0].Text):
			twins = append(twins, c)
		default:
			c.IsJSON = c.IsJSON || isDocument(c.Text)
			distinct = append(distinct, c)
			size += len(c.Text)
		}
	}
	if size > largest {
		return false, ErrTooComplex
	}
	r.work, r.room = size*limits.RedactionPasses, size*limits.RedactionCopies

	if !r.rewriting {
		r.findValues(distinct)
	}
	if r.rewriting {
		for _, c := range distinct {
			r.edits = r.edits[:0]
			r.read(c)
			if len(r.edits) > 0 {
				c.Text, changed = r.apply(c.Text), true
			}
		}
		for _, c := range twins {
			c.Text = copies[0].Text
		}
	}
	if r.work < 0 {
		return false, ErrTooComplex
	}
	return changed, nil
}

// findValues is the first reading. If it finds any, it prepares the second.
func (r *Redactor) findValues(copies []*Copy) {
	for _, value := range r.Known {
		r.found = true
		r.keep([]byte(value), 0)
	}
	for _, c := range copies {
		r.read(c)
	}
	if r.found {
		r.rewriting = true
		r.values.build(r.matched)
	}
}

// Values gives the values that Redact searched for.
func (r *Redactor) Values() []string {
	values := make([]string, len(r.values.entries))
	for i, e := range r.values.entries {
		values[i] = string(r.values.text(e))
	}
	return values
}

func (r *Redactor) read(c *Copy) {
	if c.IsJSON {
		r.document(c.Text, place{state: r.root})
	} else {
		r.prose(c.Text)
	}
}

// spend counts bytes that are read again, and reports whether the work may go on.
func (r *Redactor) spend(bytes int) bool {
	r.work -= bytes
	return r.work >= 0
}
