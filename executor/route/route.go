// Package route lets one executor use several backends.
package route

import (
	"context"
	"maps"
	"slices"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/core/suggest"
)

// Others is the key of the backend for every toolkit that has none of its own.
const Others = "*"

// Toolkits is an [executor.Backend] that sends each call to its toolkit's backend.
// It must not change once it is in use.
type Toolkits map[string]executor.Backend

// Execute implements [executor.Backend]. A key may differ from its toolkit's name in letter case or punctuation.
// One that is a slip away from it fails the call, which would otherwise go to the backend for the others.
func (t Toolkits) Execute(ctx context.Context, call *executor.Call) (*executor.Result, error) {
	tool := call.Tool()
	if backend := t[tool.Toolkit()]; backend != nil {
		return backend.Execute(ctx, call)
	}
	for _, name := range t.Toolkits() {
		switch same, slip := suggest.Compare(name, tool.Toolkit(), tool.Service()); {
		case t[name] == nil || name == Others || tool.Spec.Generated.HasLookalike("toolkit", name):
		case same:
			return t[name].Execute(ctx, call)
		case slip:
			return nil, executor.Errorf(executor.Misconfigured, "route.Toolkits has %q, which looks like a slip for %q; correct it, or give %[2]q an entry too", name, tool.Toolkit())
		}
	}
	if t[Others] == nil {
		return nil, executor.Errorf(executor.Misconfigured, "toolkit %q has no backend; add it to route.Toolkits", tool.Toolkit())
	}
	return t[Others].Execute(ctx, call)
}

// Toolkits gives the names that have a backend of their own. The executor asks, to tell a real name from a slip.
func (t Toolkits) Toolkits() []string { return slices.Sorted(maps.Keys(t)) }

// Tools gives the tools of the backends that list theirs, as a local one does.
func (t Toolkits) Tools() (tools []*executor.Tool) {
	for _, name := range t.Toolkits() {
		if backend, ok := t[name].(interface{ Tools() []*executor.Tool }); ok {
			tools = append(tools, backend.Tools()...)
		}
	}
	return tools
}
