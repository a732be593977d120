// Package acme stands for the SDK of a vendor that toolbind does not know.
package acme

import "context"

// Tool is a definition, for a program that runs the calls itself.
type Tool struct {
	ID, Description string
	Schema          []byte
}

// ToolCall is a model's call.
type ToolCall struct{ ID, Tool, Arguments string }

// ToolReply answers a call.
type ToolReply struct{ CallID, Text string }

// AgentTool is a tool that the vendor's agent runs. An error ends its run.
type AgentTool struct {
	Tool
	Run func(ctx context.Context, arguments string) (string, error)
}
