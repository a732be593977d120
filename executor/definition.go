package executor

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/core/suggest"
)

// Definition is a tool as a model is to see it, before any provider's rules.
type Definition struct {
	Description string
	// InputSchema lacks hidden and bound parameters. OutputSchema may be nil.
	InputSchema, OutputSchema json.RawMessage
	// Modified says that this is not the definition that was worked out at generation.
	Modified bool

	beforeHiding []json.RawMessage // the schemas that still had a parameter, whose rules hold on
}

// Describe sets the description of the parameter at path, such as "author.name".
func (d *Definition) Describe(path, description string) error {
	return d.edit(path, func(n *schema.Node, p schema.Path) *schema.Node {
		return n.EditProperty(p, func(property *schema.Node) { property.Description = description })
	})
}

// Hide removes a parameter. A model can then not set it; a typed call or a [Before] hook still can.
func (d *Definition) Hide(path string) error {
	before := d.InputSchema
	err := d.edit(path, (*schema.Node).Without)
	if err == nil {
		d.beforeHiding = append(slices.Clip(d.beforeHiding), before)
	}
	return err
}

// Narrow adds the rules of a JSON Schema, such as {"maximum": 10}, to those of a parameter.
func (d *Definition) Narrow(path, rules string) error {
	by, err := schema.Read([]byte(rules))
	if err != nil {
		return err
	}
	for n := range by.All() {
		if i := slices.IndexFunc(n.Annotations, func(m jsontree.Member) bool { return !strings.HasPrefix(m.Key, "x-") }); i >= 0 {
			return fmt.Errorf("%q is no JSON Schema keyword that constrains a value", n.Annotations[i].Key)
		}
	}
	return d.edit(path, func(n *schema.Node, p schema.Path) *schema.Node {
		return n.EditProperty(p, func(property *schema.Node) { property.Narrow(by) })
	})
}

func (d *Definition) edit(text string, change func(*schema.Node, schema.Path) *schema.Node) error {
	n, err := schema.Read(d.InputSchema)
	if err != nil {
		return err
	}
	path := schema.ParsePath(text)
	if n.At(path) == nil {
		return fmt.Errorf("there is no parameter %q%s", text, suggest.Hint(path[len(path)-1], n.Keys(path[:len(path)-1])))
	}
	d.InputSchema = change(n, path).JSON()
	return nil
}

// ModifySchema changes a copy of each tool's definition. A model is shown the
// result and held to it: what it narrows is enforced, and what it removes cannot
// be set. The result is remembered for as long as the executor that has the option.
func ModifySchema(modify func(*Tool, *Definition) error) Option {
	return func(s *settings) {
		s.modifiers = add(s.modifiers, modify)
		s.modified = newLazyView()
	}
}

// Definition gives a tool as a model is to see it under this executor and opts. An error is an [*Error].
func (ex *Executor) Definition(tool *Tool, opts ...Option) (Definition, error) {
	s := ex.settings(tool, opts)
	if s.Refusal != "" {
		return Definition{}, tool.failure(errors.New(s.Refusal))
	}
	d := s.tool.definition(nil)
	if s.modified != nil || s.tool.Spec.Hidden != nil || s.tool.Spec.Bound != nil { // else nothing need be compiled
		v, err := s.view()
		if err != nil {
			return Definition{}, tool.failure(err)
		}
		d = v.definition.clone()
	}
	d.Modified = d.Modified || s.tool != tool
	return d, nil
}

// definition gives the tool with shown in place of its input schema, unless that is nil.
func (t *Tool) definition(shown *schema.Node) Definition {
	d := Definition{Description: t.Spec.Description, InputSchema: json.RawMessage(t.Spec.InputSchema)}
	if shown != nil {
		d.InputSchema = shown.JSON()
	}
	if t.Spec.OutputSchema != "" {
		d.OutputSchema = json.RawMessage(t.Spec.OutputSchema)
	}
	return d
}

func (d Definition) clone() Definition {
	d.InputSchema, d.OutputSchema = slices.Clone(d.InputSchema), slices.Clone(d.OutputSchema)
	return d
}
