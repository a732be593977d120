// Package mcpservers is an example that runs against real MCP servers. Its program is main.go.
package mcpservers

import _ "github.com/toolbind/toolbind/executor/mcp" // keeps what main.go needs in go.mod
