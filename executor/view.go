package executor

import (
	"slices"
	"sync"

	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/run/codec"
)

// view is an input schema as a model sees it, where that is not the tool's own.
type view struct {
	definition Definition
	shown      *codec.Contract
	// forPrograms is shown, with the parameters that a modifier added as optional ones.
	forPrograms *codec.Contract
	// stages are what a modifier demands of the final arguments: the schema before each hiding, and the shown one.
	stages []*codec.Contract
}

func newView(d Definition, shown, full *schema.Node, validator Validator, isNarrowed bool) (*view, error) {
	c, err := newContract(shown, codec.Target{}, validator, false)
	if err != nil {
		return nil, err
	}
	v := &view{definition: d, shown: c}
	v.definition.beforeHiding = nil
	var stages []*schema.Node
	for _, text := range d.beforeHiding {
		n, err := readSchema(string(text))
		if err != nil {
			return nil, err
		}
		stages = append(stages, n)
	}
	for _, n := range append(stages, shown) {
		stage := c
		if n = withAdditionsOptional(n, full); n != shown {
			if stage, err = newContract(n, codec.Target{}, validator, false); err != nil {
				return nil, err
			}
		}
		v.stages, v.forPrograms = append(v.stages, stage), stage
	}
	if !isNarrowed {
		v.stages = nil // they would add nothing to the tool's own schema
	}
	return v, nil
}

// withAdditionsOptional lets a hook consume a parameter that a modifier added for it.
func withAdditionsOptional(n, full *schema.Node) *schema.Node {
	known := full.Keys(nil)
	for _, key := range n.Keys(nil) {
		if !slices.Contains(known, key) {
			n = n.Edit(schema.Path{key}, func(holder *schema.Node, key string) {
				holder.Required = slices.DeleteFunc(holder.Required, func(name string) bool { return name == key })
			})
		}
	}
	return n
}

// lazyView is the view under the options that change it. Only they link its build.
type lazyView struct {
	build func(*settings, *prepared) (*view, error)
	once  sync.Once
	view  *view
	err   error
}

func newLazyView() *lazyView { return &lazyView{build: (*settings).modifiedView} }

// view gives nil where a model sees the tool's own schema.
func (s *settings) view() (*view, error) {
	p, err := s.tool.prepare()
	if err != nil {
		return nil, err
	}
	if s.modified == nil {
		return p.view, nil
	}
	s.modified.once.Do(func() { s.modified.view, s.modified.err = s.modified.build(s, p) })
	return s.modified.view, s.modified.err
}

func (s *settings) modifiedView(p *prepared) (*view, error) {
	d := s.tool.definition(nil)
	if p.view != nil {
		d = p.view.definition.clone()
	}
	for _, modify := range s.modifiers {
		if err := protect(func() error { return modify(s.tool, &d) }); err != nil {
			return nil, Errorf(Misconfigured, "a schema modifier failed: %w", err)
		}
	}
	for _, b := range s.bindings { // last, so that a modifier can still narrow the parameter
		_ = d.Hide(b.path) // it fails only where the config or a modifier has hidden it already
	}
	shown, err := readSchema(string(d.InputSchema))
	if err != nil {
		return nil, err
	}
	d.Modified = true
	return newView(d, shown, p.input.Schema, s.validator, s.modifiers != nil)
}
