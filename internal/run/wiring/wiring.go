// Package wiring is what generated code and the providers tell the executor, and programs must not.
package wiring

import (
	"strings"

	"github.com/toolbind/toolbind/internal/core/suggest"
)

// Generated is what the generator worked out about a tool.
type Generated struct {
	// NeedsBefore and NeedsAfter say that the config requires that hook.
	NeedsBefore, NeedsAfter bool
	// Lookalikes lists the real names that are a slip away from one of the tool's own, and so are no slips.
	Lookalikes string
	Wrapped    []Wrapped
}

// HasLookalike reports whether the tool's catalogs really have a "toolkit", "tool" or "parameter"
// of that name. The kind "twice" is for a slug that they have in two spellings.
func (g *Generated) HasLookalike(kind, name string) bool {
	return strings.Contains(g.Lookalikes, "\t"+kind+":"+suggest.Fold(name)+"\n")
}

// Wrapped is a tool as one provider is to see it.
type Wrapped struct {
	Provider string
	// Description and Schema are empty where they are the tool's own.
	Description, Schema string
	Compact, Strict     bool
	// Restore says that a model's arguments must be turned back.
	Restore bool
	// Optional and Unions are what a strict tool takes from a request's budget.
	Optional, Unions uint8
}

// Settings is the part of a call's settings that no public option can change.
type Settings struct {
	// HasBefore and HasAfter say that the toolkit's WithHooks has installed that hook.
	HasBefore, HasAfter bool
	HasApprover         bool
	// Restore turns a model's arguments back from the form in which its provider showed the tool.
	Restore func(args []byte) []byte
	// Hold stops a call before it runs, since an earlier call of its turn waits. It may still get a plan.
	Hold bool
	// Refusal says why no call may run: an option cannot be honoured.
	Refusal string
	// Innermost, while it is set, puts each new Around hook inside all the others.
	Innermost bool
	// Backend is comparable, and equal for two executors only if they have one backend.
	Backend any
	// Listing says how the tool is listed to a model. Only package listing reads it.
	Listing any
}

func (s *Settings) wiring() *Settings { return s }

// Option makes an executor.Option, which is O. The executor's settings embed [Settings].
func Option[O ~func(S), S interface{ wiring() *Settings }](set func(*Settings)) O {
	return func(s S) { set(s.wiring()) }
}

// OptionFor makes an executor.Option that depends on the settings which it is applied to.
func OptionFor[O ~func(S), S interface{ wiring() *Settings }](option func(*Settings) O) O {
	return func(s S) { option(s.wiring())(s) }
}

// Boxed carries a pointer to a tool's input or output through executor.Run, BeforeTool
// and AfterTool, so that all generated tools share one compiled instance of each.
type Boxed struct{ Pointer any }
