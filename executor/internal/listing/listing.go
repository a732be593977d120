// Package listing carries the options that say how tools are listed to a model, from where
// they are given to package provider. So that package need not link the search.
package listing

import (
	"context"
	"encoding/json"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/run/wiring"
)

// Settings are those of one tool.
type Settings struct {
	// Search is nil where the tool is listed as usual.
	Search       Search
	NoCachePoint bool
}

// Option makes an option that changes the settings.
func Option(change func(*Settings)) executor.Option {
	return wiring.Option[executor.Option](func(w *wiring.Settings) {
		settings, _ := w.Listing.(Settings)
		change(&settings)
		w.Listing = settings
	})
}

// Read makes an option that copies out what the options before it have set.
func Read(into *Settings) executor.Option {
	return wiring.Option[executor.Option](func(w *wiring.Settings) { *into, _ = w.Listing.(Settings) })
}

// The names of the two tools, unless the program has tools of these names.
const (
	SearchName = "search_tools"
	CallName   = "call_tool"
)

// Search is package search's side of a set.
type Search interface {
	// Defers is false for a tool that stays visible.
	Defers(*executor.Tool) bool
	// NeedsCallTool rules out the vendor's own deferred tools.
	NeedsCallTool() bool
	// Over makes the finder of a set. callName is empty where a model calls the found tools by itself.
	Over(deferred []Tool, searchName, callName string) Finder
}

// Tool is a tool as a model sees it.
type Tool struct {
	Tool              *executor.Tool
	Name, Description string
	Schema            json.RawMessage
}

// Finder does the work of the search tool and the call tool.
type Finder interface {
	SearchTool() *executor.Tool
	CallTool() *executor.Tool
	// Find takes the search tool's arguments, and gives places among the deferred tools, or else words that say
	// that none fits. An error is an [*executor.Error].
	// size tells how many bytes a model would read of the tool at a place.
	Find(ctx context.Context, arguments string, allowed func(*executor.Tool) bool, size func(place int) int) (places []int, noneFits string, err error)
	// Answer words a search's result, and Offer the message that gives a model tools which it did not search for.
	Answer(found []Tool) string
	Offer(tools []Tool, needSearch bool) string
	// Unwrap takes the call tool's arguments apart. An error is for the model.
	Unwrap(arguments string) (name, inner string, err error)
}

// SchemaText gives a tool's input schema, as it is shown, as a string. Mostly that is the tool's own, which needs no copy.
func SchemaText(tool *executor.Tool, shown []byte) string {
	if string(shown) == tool.Spec.InputSchema {
		return tool.Spec.InputSchema
	}
	return string(shown)
}
