package executor

import (
	"reflect"
	"slices"
	"sync"

	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/run/codec"
)

// Validator compiles a schema with keywords that the executor does not check itself.
// Package fullschema has the one that generated code uses.
type Validator func(schema []byte) (check func(args []byte) []Fault, err error)

// newContract asks the validator only where the codec cannot check all of n, unless always is set.
func newContract(n *schema.Node, target codec.Target, validator Validator, always bool) (_ *codec.Contract, err error) {
	c := &codec.Contract{Schema: n, Codec: *codec.New(n, target)}
	if !always && !c.Partial() {
		return c, nil
	}
	if validator == nil {
		return nil, Errorf(Misconfigured, "the schema has a rare keyword or pattern; add executor.WithValidator(fullschema.Compile)")
	}
	if c.Library, err = validator(n.JSON()); err != nil {
		return nil, Errorf(Misconfigured, "the schema does not compile: %w", err)
	}
	return c, nil
}

// prepared is what a tool works out on first use.
type prepared struct {
	input codec.Contract
	view  *view // nil where a model sees the whole schema
	// output is the output schema, and outputShape only its types and required keys.
	output, outputShape func() (*codec.Codec, error)
}

func (t *Tool) prepare() (*prepared, error) {
	if p := t.prepared.Load(); p != nil {
		return p, nil
	}
	n, err := readSchema(t.Spec.InputSchema)
	if err != nil {
		return nil, err
	}
	target := codec.Target{Custom: t.Spec.OwnTypes}
	if t.Spec.Input != nil {
		target.Type = reflect.TypeOf(t.Spec.Input).Elem()
	}
	p := &prepared{output: t.outputCodec(func(*schema.Node) {}), outputShape: t.outputCodec(func(n *schema.Node) {
		*n = schema.Node{
			Types: n.Types, Required: n.Required, Properties: n.Properties, AdditionalProperties: n.AdditionalProperties,
			Items: n.Items, Ref: n.Ref, AnyOf: append(n.AnyOf, n.OneOf...),
		}
	})}
	input, err := newContract(n, target, t.Spec.Validator, t.Spec.Validator != nil)
	if err != nil {
		return nil, err
	}
	p.input = *input
	if unseen := slices.Concat(t.Spec.Hidden, t.Spec.Bound); unseen != nil {
		for _, path := range unseen {
			n = n.Without(schema.ParsePath(path))
		}
		if p.view, err = newView(t.definition(n), n, p.input.Schema, t.Spec.Validator, false); err != nil {
			return nil, err
		}
	}
	t.prepared.CompareAndSwap(nil, p)
	return t.prepared.Load(), nil
}

// outputCodec compiles the output schema on first use, with change made to each of its nodes.
func (t *Tool) outputCodec(change func(*schema.Node)) func() (*codec.Codec, error) {
	return sync.OnceValues(func() (*codec.Codec, error) {
		root, err := readSchema(t.Spec.OutputSchema)
		if err != nil {
			return nil, err
		}
		for n := range root.All() {
			change(n)
		}
		return codec.New(root, codec.Target{}), nil
	})
}

func readSchema(text string) (*schema.Node, error) {
	if text == "" {
		return &schema.Node{}, nil
	}
	n, err := schema.Read([]byte(text))
	if err != nil {
		return nil, Errorf(Misconfigured, "the schema cannot be read: %w", err)
	}
	return n, nil
}
