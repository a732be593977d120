// Package judge gives the checks the executor's own verdict on a value.
package judge

import (
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/core/validator"
	"github.com/toolbind/toolbind/internal/run/codec"
)

// Judge gives the faults of a value: none if its schema allows it.
type Judge func(*jsontree.Value) []schema.Fault

// New compiles a schema. formats says whether the format keyword is enforced.
func New(n *schema.Node, formats bool) Judge {
	contract := &codec.Contract{Codec: *codec.New(n, codec.Target{}), Schema: n}
	if formats || contract.Partial() {
		contract.Library, _ = validator.Compile(n.JSON(), formats) // the generator warns of a schema that does not compile
	}
	return func(v *jsontree.Value) []schema.Fault { return contract.Faults(v.JSON()) }
}

// Allows reports whether the value has no fault.
func (j Judge) Allows(v *jsontree.Value) bool { return len(j(v)) == 0 }

// DropWords removes from one schema all that no verdict depends on.
func DropWords(n *schema.Node) {
	n.Name, n.Title, n.Description, n.Default, n.Examples, n.Annotations, n.Deprecated = "", "", "", nil, nil, nil, false
}
