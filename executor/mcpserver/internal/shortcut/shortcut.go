// Package shortcut has transports for the SDK's server that keep the arguments and the result of a call out of its
// many passes over a message. The SDK's session still runs the call, and the program's middleware sees all of it.
//
// Only a call of the ordinary form takes the shortcut. Any other message, and so every faulty one, is the SDK's to read.
package shortcut

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Server is the SDK's server, with what it does not tell of itself.
type Server struct {
	MCP *mcp.Server

	info       *mcp.Implementation
	isKnownSDK bool                 // if not, the transports are the SDK's own
	bare       mcp.MethodHandler    // the SDK's, without the program's middleware
	tools      map[string]*mcp.Tool // those whose calls may take the shortcut
}

// NewServer is [mcp.NewServer], with the shortcut.
func NewServer(info *mcp.Implementation, options *mcp.ServerOptions) *Server {
	s := &Server{MCP: mcp.NewServer(info, options), info: info, isKnownSDK: hasKnownSDK(), tools: map[string]*mcp.Tool{}}
	_ = mcp.AddReceivingCustomMethod(s.MCP, carrierMethod, refuseCarrier) // it fails only for a method of the protocol
	s.MCP.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		s.bare = next
		return next
	})
	return s
}

// AddTool adds a tool before the server is in use. Its calls may take the shortcut,
// unless its schema marks an argument for an HTTP header, which only the SDK checks.
func (s *Server) AddTool(tool *mcp.Tool, handler mcp.ToolHandler) {
	s.MCP.AddTool(tool, handler)
	if schema, ok := tool.InputSchema.(json.RawMessage); ok && !bytes.Contains(schema, []byte("x-mcp-header")) {
		s.tools[tool.Name] = tool
	}
}

// isUnchanged reports whether the SDK still has a tool as it was added here. The program may have put one with marks
// in its place. Only the SDK's list tells, and a tool past the first page of a thousand counts as changed.
func (s *Server) isUnchanged(ctx context.Context, session *mcp.ServerSession, name string) bool {
	result, err := s.bare(ctx, "tools/list", &mcp.ListToolsRequest{Session: session})
	return err == nil && slices.Contains(result.(*mcp.ListToolsResult).Tools, s.tools[name])
}
