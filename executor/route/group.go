package route

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/core/suggest"
)

// Opener makes one toolkit's backend.
type Opener func() (executor.Backend, error)

// Group is [Toolkits] that owns its backends. It is an [executor.Backend] and an [io.Closer].
type Group struct {
	toolkits Toolkits
	owned    []executor.Backend
}

// Open makes a backend for each toolkit that given has none for. The given ones remain
// the caller's to close. An error is an [*executor.Error] that names every toolkit which failed.
func Open(given Toolkits, openers map[string]Opener) (*Group, error) {
	g := &Group{toolkits: Toolkits{}}
	maps.Copy(g.toolkits, given)
	var faults []string
	for _, name := range slices.Sorted(maps.Keys(openers)) {
		if given.replaces(name, openers) {
			continue
		}
		backend, err := openers[name]()
		if err != nil {
			faults = append(faults, "toolkit "+name+": "+err.Error())
			continue
		}
		g.toolkits[name] = backend
		g.owned = append(g.owned, backend)
	}
	if faults != nil {
		_ = g.Close() // nothing has been started yet
		return nil, executor.Errorf(executor.Misconfigured, "%s", strings.Join(faults, "; "))
	}
	return g, nil
}

// replaces also counts a key that is a slip away from the name. Execute then
// refuses the call, which would otherwise reach the real server in place of a fake.
func (t Toolkits) replaces(name string, openers map[string]Opener) bool {
	for key, backend := range t {
		same, slip := suggest.Compare(key, name, "")
		isAnothers := key != name && openers[key] != nil
		if backend != nil && !isAnothers && (same || slip) {
			return true
		}
	}
	return false
}

// Execute is [Toolkits.Execute].
func (g *Group) Execute(ctx context.Context, call *executor.Call) (*executor.Result, error) {
	return g.toolkits.Execute(ctx, call)
}

// Backend gives a toolkit's own backend, or nil.
func (g *Group) Backend(toolkit string) executor.Backend { return g.toolkits[toolkit] }

// Close closes the backends that [Open] made, side by side, and returns once all servers that they started have gone.
func (g *Group) Close() error {
	closed := make(chan error)
	for _, backend := range g.owned {
		go func() { closed <- closeBackend(backend) }()
	}
	var errs []error
	for range g.owned {
		errs = append(errs, <-closed)
	}
	return errors.Join(errs...)
}

func closeBackend(backend executor.Backend) error {
	switch backend := backend.(type) {
	case io.Closer:
		return backend.Close()
	case interface{ Close() }:
		backend.Close()
	case interface{ CloseIdleConnections() }:
		backend.CloseIdleConnections()
	}
	return nil
}
