// Package custom is a provider for an SDK whose calls the program runs.
package custom

import (
	"github.com/toolbind/toolbind/examples/providers/acme"
	"github.com/toolbind/toolbind/executor/provider"
)

// Provider is the [provider.NonAgentic] for Acme.
type Provider struct{}

// Rules asks for definitions that every vendor accepts.
func (Provider) Rules() provider.Rules { return provider.Rules{} }

// WrapTool converts a definition.
func (Provider) WrapTool(d provider.Definition) acme.Tool {
	return acme.Tool{ID: d.Name, Description: d.Description, Schema: d.Schema}
}

// ReadCall converts a call.
func (Provider) ReadCall(call acme.ToolCall) provider.Call {
	return provider.Call{ID: call.ID, Name: call.Tool, Arguments: call.Arguments}
}

// WriteResult converts a result.
func (Provider) WriteResult(r provider.Result) acme.ToolReply {
	return acme.ToolReply{CallID: r.ID, Text: r.Marked().Text()}
}
