package rules

import (
	"slices"
	"strconv"

	"github.com/toolbind/toolbind/internal/jsontree"
	"github.com/toolbind/toolbind/internal/schema"
)

func (c *converter) fitObject(n *schema.Node) {
	if n.Types&schema.Object == 0 && !n.HasObjectRules() {
		return
	}
	for _, name := range n.Required {
		if c.loneUnions && n.Property(name) == nil { // these providers refuse a required name that is not declared
			value := n.AdditionalProperties
			if value == nil || value.Never {
				value = &schema.Node{Offset: n.Offset}
			}
			n.Properties = append(n.Properties, schema.Property{Name: name, Schema: value})
		}
	}
	for i, p := range n.PatternProperties {
		n.PatternProperties[i].Schema = c.node(p.Schema)
	}
	if n.AdditionalProperties != nil && !n.AdditionalProperties.AllowsAll() {
		n.AdditionalProperties = c.node(n.AdditionalProperties)
	} else if n.AdditionalProperties != nil {
		n.AdditionalProperties = &schema.Node{Description: n.AdditionalProperties.Description}
	}
	if c.strict() {
		c.close(n)
	}
	c.fitProperties(n)
	if c.allRequired {
		n.Required = keys(n)
	}
	if c.strict() && n.Properties == nil && !c.atRoot() { // a node would leave out what is empty
		n.Annotations = append(n.Annotations, jsontree.Member{Key: "properties", Value: jsontree.NewObject()})
	}
	if c.allRequired && n.Properties == nil {
		n.Annotations = append(n.Annotations, jsontree.Member{Key: "required", Value: jsontree.NewArray()})
	}
	if c.ordering && !slices.IsSorted(keys(n)) {
		n.Annotations = append(n.Annotations, jsontree.Member{Key: "propertyOrdering", Value: jsontree.NewStrings(keys(n))})
	}
}

func (c *converter) atRoot() bool { return c.root == nil && c.depth == 1 }

func keys(n *schema.Node) []string {
	names := make([]string, len(n.Properties))
	for i, p := range n.Properties {
		names[i] = p.Name
	}
	return names
}

// close forbids undeclared properties. A root without any is a tool that takes no arguments.
func (c *converter) close(n *schema.Node) {
	if rest := n.AdditionalProperties; rest != nil && !rest.Never || rest == nil && n.Properties == nil && !c.atRoot() {
		c.notStrict(n, "the object takes properties that it does not declare")
	}
	n.AdditionalProperties = &schema.Node{Never: true}
}

func (c *converter) fitProperties(n *schema.Node) {
	declared, required := n.Properties, make(map[string]bool, len(n.Required))
	for _, name := range n.Required {
		required[name] = true
	}
	aliases := c.aliases(n)
	n.Properties = nil
	for _, p := range declared {
		c.path = append(c.path, p.Name)
		value, name := c.node(p.Schema), p.Name
		if alias := aliases[name]; alias != "" {
			name, value = alias, c.describable(value)
			say(value, "Stands for "+strconv.Quote(p.Name))
		}
		if c.allRequired && !required[p.Name] && !value.Never {
			value = c.nullable(p.Schema, value)
			c.restorer.object(n).unsetByNull[name] = true
		}
		if !value.Never {
			n.Properties = append(n.Properties, schema.Property{Name: name, Schema: value})
		} else if rest := n.AdditionalProperties; rest == nil || !rest.Never {
			c.tell(n, "false", "Leave out "+strconv.Quote(p.Name))
		}
		c.path = c.path[:len(c.path)-1]
	}
	n.Required = slices.DeleteFunc(n.Required, func(name string) bool {
		return (c.loneUnions || c.bareRoot) && aliases[name] == "" && n.Property(name) == nil &&
			slices.ContainsFunc(declared, func(p schema.Property) bool { return p.Name == name })
	})
	for i, name := range n.Required {
		if alias := aliases[name]; alias != "" {
			n.Required[i] = alias
		}
	}
}

// aliases gives a legal key for each of n's that is not.
func (c *converter) aliases(n *schema.Node) map[string]string {
	var aliases map[string]string
	for _, name := range append(keys(n), n.Required...) {
		if c.keys.allows(name) || aliases[name] != "" {
			continue
		}
		if aliases == nil {
			aliases = map[string]string{}
		}
		originals := c.restorer.object(n).originals
		alias := c.keys.alias(name, func(alias string) bool {
			_, given := originals[alias]
			return given || n.Property(alias) != nil
		})
		aliases[name], originals[alias], c.restorer.aliased = alias, name, true
		c.path = append(c.path, name)
		c.note(Aliased, both(n.Property(name), n), "the key is sent as %q", alias)
		c.path = c.path[:len(c.path)-1]
	}
	return aliases
}

// describable gives a node that may have a description.
func (c *converter) describable(n *schema.Node) *schema.Node {
	if n.Ref != nil && c.loneRefs {
		return &schema.Node{Offset: n.Offset, AnyOf: []*schema.Node{n}}
	}
	return n
}

// nullable lets null stand for an optional property that is left out.
func (c *converter) nullable(source, n *schema.Node) *schema.Node {
	if source.PossibleTypes()&schema.Null != 0 {
		if !slices.ContainsFunc(source.Parts(), func(p *schema.Node) bool { return p.Default.Is(jsontree.Null) }) {
			c.notStrict(source, "the parameter is optional and null means something of its own")
		}
		return n
	}
	if n = c.describable(n); n.AnyOf != nil {
		n.AnyOf = append(n.AnyOf, &schema.Node{Types: schema.Null})
		return n
	}
	if n.Types |= schema.Null; n.Enum != nil {
		n.Enum = append(n.Enum, jsontree.NewNull())
	}
	return n
}
