package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolbind/toolbind/internal/core/jsontree"
)

// Read reads a schema as [Node.JSON] writes it, or as a person writes plain draft 2020-12.
// Other drafts and dialects are for package drafts: here they are an error, never a guess.
func Read(text []byte) (*Node, error) {
	root, err := jsontree.Parse(text)
	if err != nil {
		return nil, err
	}
	r := reader{root: root, nodes: map[*jsontree.Value]*Node{}}
	n := r.node(root)
	for i := 0; i < len(r.references); i++ { // a queue, so that a long chain needs no stack
		r.resolve(r.references[i])
	}
	for _, ref := range r.references {
		if r.err == nil && slices.Contains(ref.from.Ref.Variants(), ref.from) {
			return nil, fmt.Errorf("the reference %q leads back to itself", ref.pointer)
		}
	}
	return n, r.err
}

// foreign are the keywords that constrain a value in other drafts and dialects, or that change what a reference means.
const foreign = " nullable dependencies additionalItems $dynamicRef $recursiveRef any_of additional_properties" +
	" min_items max_items min_length max_length min_properties max_properties "

type reader struct {
	root       *jsontree.Value
	nodes      map[*jsontree.Value]*Node
	references []reference
	err        error // the first
}

type reference struct {
	from    *Node
	pointer string
}

func (r *reader) require(ok bool, keyword string) bool {
	if !ok && r.err == nil {
		r.err = fmt.Errorf("%s is not as draft 2020-12 writes it", keyword)
	}
	return ok
}

func (r *reader) node(v *jsontree.Value) *Node {
	if r.nodes[v] != nil {
		return r.nodes[v]
	}
	n := &Node{Never: v.IsFalse()}
	r.nodes[v] = n
	r.require(v.Kind == jsontree.Object || v.Kind == jsontree.Bool, "a schema")
	for _, m := range v.Members {
		r.keyword(n, m.Key, m.Value)
	}
	return n
}

func (r *reader) keyword(n *Node, name string, v *jsontree.Value) {
	i := slices.IndexFunc(keywords, func(k keyword) bool { return k.name == name })
	switch {
	case name == "$defs", name == "definitions", name == "$schema", name == "$comment":
	case name == "$ref" && strings.HasPrefix(v.Str(), "#"):
		r.references = append(r.references, reference{n, v.Text})
	case name == "const":
		n.narrowEnum([]*jsontree.Value{v})
	case name == "enum" && v.Kind == jsontree.Array:
		n.narrowEnum(v.Items)
	case name == "multipleOf" && jsontree.ParseDecimal(v.Text).Sign() <= 0:
		r.require(false, name)
	case name == "dependentRequired" && r.require(v.Kind == jsontree.Object, name):
		dependents := jsontree.NewObject()
		for _, m := range v.Members {
			dependents.Add(m.Key, jsontree.NewObject().Add("required", m.Value))
		}
		r.keyword(n, "dependentSchemas", dependents)
	case i < 0:
		r.require(!strings.Contains(foreign, " "+name+" ") || strings.Contains(name, " "), name)
		n.Annotations = append(n.Annotations, jsontree.Member{Key: name, Value: v})
	default:
		if keywords[i].rare && n.Rare == nil {
			n.Rare = new(Rare)
		}
		r.require(r.set(keywords[i].field(n), v), name)
	}
}

// set stores a keyword's value in its field, and reports whether it was of the right kind.
func (r *reader) set(field any, v *jsontree.Value) bool {
	switch field := field.(type) {
	case *Types:
		for _, name := range append(slices.Clip(v.Items), v) {
			if name.Kind != jsontree.Array && TypeNamed(name.Text) == 0 {
				return false
			}
			*field |= TypeNamed(name.Text)
		}
		*field = field.Stated()
		return true
	case *string:
		*field = v.Text
		return v.Kind == jsontree.String
	case *bool:
		*field = v.IsTrue()
		return v.Kind == jsontree.Bool
	case **int:
		count, err := strconv.Atoi(v.Text)
		*field = &count
		return v.Kind == jsontree.Number && err == nil && count >= 0
	case **jsontree.Decimal:
		*field = new(jsontree.ParseDecimal(v.Text))
		return v.Kind == jsontree.Number
	case **jsontree.Value:
		*field = v
		return true
	case **Node:
		*field = r.node(v)
		return true
	case *[]Property:
		for _, m := range v.Members {
			*field = append(*field, Property{m.Key, r.node(m.Value)})
		}
		return v.Kind == jsontree.Object
	case *[]*jsontree.Value:
		*field = v.Items
	case *[]string:
		for _, item := range v.Items {
			*field = append(*field, item.Text)
		}
	case *[]*Node:
		for _, item := range v.Items {
			*field = append(*field, r.node(item))
		}
		return *field != nil
	}
	return v.Kind == jsontree.Array
}

func (r *reader) resolve(ref reference) {
	target, tokens := r.root, jsontree.SplitPointer(ref.pointer)
	for _, token := range tokens {
		target = target.Child(token)
	}
	if !r.require(target != nil && (len(tokens) > 0 || ref.pointer == "#"), "the reference "+ref.pointer) {
		return
	}
	n := r.node(target)
	if len(tokens) > 0 {
		n.Name, n.Definition = tokens[len(tokens)-1], tokens[0] == "$defs" && len(tokens) == 2
	}
	ref.from.Ref = n
}
