// Package trigger describes the events that a toolkit can send. Package composio
// enables a trigger, and package webhook receives its events.
package trigger

import "github.com/toolbind/toolbind/executor"

// Typed is a kind of event, with the types of its settings and of what it carries.
// Generated toolkits hold theirs as static values.
type Typed[Config, Payload any] struct {
	// Descriptor has the slug and the version. Its input is the config, and its output the payload.
	Descriptor *executor.Tool
}
