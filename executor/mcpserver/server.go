// Package mcpserver serves tools, with their executor's hooks, to any MCP client.
package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/mcpserver/internal/shortcut"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/core/limits"
)

// Config describes a server. Every field is optional.
type Config struct {
	// Name and Version are what clients show.
	Name, Version string
	// Rules are those of "mcp" unless they name others, such as the provider behind the client.
	Rules provider.Rules
	// Token is what an HTTP client must send as its bearer token. Any address but loopback needs it, or Authenticate.
	Token string
	// Authenticate verifies the bearer token of each HTTP request, and says who has made it. It must check the token's
	// expiry, and that it was issued for this server. An error refuses the request, and is not shown to the client.
	Authenticate func(ctx context.Context, token string) (Identity, error)
	// URL is the server's own, as clients write it. With AuthorizationServers and any Scopes, it tells them where to sign in.
	URL                          string
	AuthorizationServers, Scopes []string
	// OnMisconfigured is told of a call that failed because the program lacks something, such as a hook
	// or a bound value. The client learns only that the tool is not available. If it is nil, slog.Default is told.
	OnMisconfigured func(context.Context, *executor.Error)
}

const (
	// requestBytes bounds an HTTP request: the largest arguments, and room for what surrounds them.
	requestBytes = limits.ArgumentBytes + 1<<20
	// lineBytes bounds a request on stdio. A longer line ends the session, so this
	// is high enough for the executor to refuse most oversized arguments in words.
	lineBytes = 4 * limits.ArgumentBytes
)

func logMisconfigured(ctx context.Context, err *executor.Error) {
	slog.ErrorContext(ctx, "a served tool is misconfigured", "tool", err.Tool, "error", err.Message)
}

// Server is an MCP server for a set of tools.
type Server struct {
	// MCP is the SDK's server, for other transports, prompts and resources.
	MCP *mcp.Server

	transports  *shortcut.Server
	config      Config
	metadataURL string
	executor    *executor.Executor
	tools       []*executor.Tool
	set         *provider.Set
	names       map[*executor.Tool]string // of the program's tools
	served      map[string]bool           // the names of all that set lists
	waiting     waiting
}

// New makes a server. A client's calls count as a model's: they cannot set hidden or bound parameters.
func New(config Config, ex *executor.Executor, tools []*executor.Tool, opts ...executor.Option) (*Server, error) {
	config.Rules.Name = cmp.Or(config.Rules.Name, "mcp")
	if config.OnMisconfigured == nil {
		config.OnMisconfigured = logMisconfigured
	}
	metadataURL, err := config.checkSignIn()
	if err != nil {
		return nil, err
	}
	if ex != nil { // else NewSet says so
		ex = ex.With(opts...)
	}
	set, err := provider.NewSet(config.Rules, ex, tools)
	if err != nil {
		return nil, err
	}
	transports := shortcut.NewServer(
		&mcp.Implementation{Name: cmp.Or(config.Name, "toolbind"), Version: cmp.Or(config.Version, "0.0.0")},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}},
	)
	s := &Server{
		MCP: transports.MCP, transports: transports,
		config: config, metadataURL: metadataURL, executor: ex, set: set,
		names: map[*executor.Tool]string{}, served: map[string]bool{}, waiting: waiting{calls: map[string]*heldCall{}},
	}
	for _, d := range set.All() {
		s.tools = append(s.tools, d.Tool)
		s.names[d.Tool] = d.Name
	}
	for _, d := range set.Definitions() {
		s.served[d.Name] = true
		transports.AddTool(describe(d), s.handler(d))
	}
	if config.Authenticate != nil {
		s.MCP.AddReceivingMiddleware(s.listOwnTools)
	}
	return s, nil
}

// ServeStdio serves the client on standard input and output, until it leaves or ctx ends.
// Nothing else in the program may write to standard output.
func (s *Server) ServeStdio(ctx context.Context) error {
	if s.config.Authenticate != nil {
		return errors.New("Config.Authenticate needs HTTP, since a request on stdio has no token")
	}
	defer s.waiting.giveUpAll()
	if err := s.transports.ServeStream(ctx, os.Stdin, os.Stdout, lineBytes); ctx.Err() == nil {
		return err
	}
	return nil
}

// describe declares no output schema: clients refuse a result that breaks it, and real results do.
func describe(d provider.Definition) *mcp.Tool {
	return &mcp.Tool{Name: d.Name, Description: d.Description, InputSchema: d.Schema, Annotations: &mcp.ToolAnnotations{
		ReadOnlyHint:    d.Tool.ReadOnly(),
		DestructiveHint: new(d.Tool.Destructive()),
		IdempotentHint:  slices.Contains(d.Tool.Spec.Tags, "idempotentHint"),
	}}
}
