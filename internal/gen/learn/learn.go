// Package learn makes an output schema from a tool's results.
//
// Each result is read by itself into a shape, and every guess is made there: which keys are data, which
// numbers are counts, which objects are of one type. Shapes are then merged by rules that only widen, and
// for which order and repetition make no difference. The schema says all that its shape does, so learning
// can go on from a schema as if the earlier results were still at hand.
package learn

import (
	"errors"
	"fmt"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
)

// ErrTooDeep says that a result is nested too deeply for its schema to be read again.
var ErrTooDeep = fmt.Errorf("the result is nested deeper than the limit of %d for learning", limits.LearnedDepth)

// Learner gathers what results show. The zero Learner has seen none.
type Learner struct {
	root shape
	keys keyCache
}

// Add learns from the JSON of one result. The call's arguments, which may be nil, help to tell keys that are data.
// After an error the Learner is as it was.
func (l *Learner) Add(result, arguments []byte) error {
	if l.keys == nil {
		l.keys = keyCache{}
	}
	o := observer{keys: l.keys, echoes: echoes{keys: l.keys, result: result, arguments: arguments}}
	seen, _, err := o.value(jx.DecodeBytes(result), place{})
	if errors.Is(err, ErrTooDeep) {
		return ErrTooDeep // without a word of each level on the way
	}
	if err != nil {
		return jsontree.Explain(result)
	}
	shareRecords(seen)
	widened(&l.root, seen)
	return nil
}
