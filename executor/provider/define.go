package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/internal/listing"
	"github.com/toolbind/toolbind/internal/core/rules"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/run/codec"
	"github.com/toolbind/toolbind/internal/run/wiring"
)

type entry struct {
	Definition
	cost rules.Budget
	// restore is nil where a model's arguments need no turning back.
	restore func() executor.Option
	// finish is set where the rules are not yet applied.
	finish func() (*entry, error)
}

// source is all that a definition depends on.
type source struct {
	rules               *rules.Rules
	compact             bool
	description, schema string
}

// define takes what the generator worked out, where that holds, and else applies the rules now.
func define(vendor *rules.Rules, tool *executor.Tool, shown executor.Definition, compact bool) (entry, error) {
	apply := func() (entry, error) {
		return source{vendor, compact, shown.Description, listing.SchemaText(tool, shown.InputSchema)}.apply()
	}
	i := slices.IndexFunc(tool.Spec.Generated.Wrapped, func(w wiring.Wrapped) bool { return w.Provider == vendor.Name && w.Compact == compact })
	if i < 0 || shown.Modified {
		return apply()
	}
	w := tool.Spec.Generated.Wrapped[i]
	e := entry{Definition: Definition{
		Description: cmp.Or(w.Description, tool.Spec.Description), Schema: joinLines(cmp.Or(w.Schema, tool.Spec.InputSchema)), Strict: w.Strict,
	}}
	if w.Strict && vendor.Budget() != (rules.Budget{}) {
		e.cost = rules.Budget{Tools: 1, Optional: int(w.Optional), Unions: int(w.Unions)}
	}
	if w.Restore { // few tools of a request are called, so this waits for a call
		e.restore = sync.OnceValue(func() executor.Option {
			if applied, _ := apply(); applied.restore != nil { // the executor reports a schema that cannot be read
				return applied.restore()
			}
			return nil
		})
	}
	return e, nil
}

// joinLines undoes the layout of a generated schema. JSON has no raw line break inside a string.
func joinLines(text string) []byte {
	joined := make([]byte, 0, len(text))
	for line := range strings.SplitSeq(text, "\n") {
		joined = append(joined, strings.TrimLeft(line, "\t")...)
	}
	return slices.Clip(joined)
}

// Servers make a set for each request, mostly of the same tools.
var recent = sync.OnceValue(func() *lru.Cache[source, entry] {
	cache, _ := lru.New[source, entry](1024) // it fails only for a size below 1
	return cache
})

func (s source) apply() (entry, error) {
	if e, ok := recent().Get(s); ok {
		return e, nil
	}
	input, err := schema.Read([]byte(cmp.Or(s.schema, "{}")))
	if err != nil {
		return entry{}, fmt.Errorf("the schema cannot be read: %w", err)
	}
	d := s.rules.Define(rules.NewTool("tool", s.description, input, s.compact, codec.Checker)) // the set gives the names
	e := entry{Definition: Definition{Description: d.Description, Schema: slices.Clip(d.Schema.JSON()), Strict: d.Strict}, cost: d.Cost}
	if restore := d.Restorer(); restore != nil {
		option := wiring.Option[executor.Option](func(s *wiring.Settings) { s.Restore = restore })
		e.restore = func() executor.Option { return option }
	}
	recent().Add(s, e)
	return e, nil
}
