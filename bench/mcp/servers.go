package main

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	m3 "github.com/mark3labs/mcp-go/mcp"
	m3server "github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/bench/mcp/generated/desk"
	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/local"
	"github.com/toolbind/toolbind/executor/mcpserver"
)

// Each server checks arguments against the same schema, decodes them into a struct, and runs the same few lines.
// Each sends a structured result both as data and as text. None checks a result against a schema.

func ourServer(string) (server, error) {
	stored := sync.OnceValue(func() *desk.ListOrdersOutput { return convert[desk.ListOrdersOutput](theOrders()) })
	backend := local.New(
		local.Handle(desk.AddNoteTool, func(_ context.Context, _ *executor.Call, in *desk.AddNoteInput) (*desk.AddNoteOutput, error) {
			return &desk.AddNoteOutput{Checksum: note(*in).checksum()}, nil
		}),
		local.Handle(desk.SaveTextTool, func(_ context.Context, _ *executor.Call, in *desk.SaveTextInput) (*desk.SaveTextOutput, error) {
			return &desk.SaveTextOutput{Checksum: checksum(in.Text)}, nil
		}),
		local.Handle(desk.SaveOrdersTool, func(_ context.Context, _ *executor.Call, in *desk.SaveOrdersInput) (*desk.SaveOrdersOutput, error) {
			var out desk.SaveOrdersOutput
			for _, o := range in.Orders {
				out.Checksum += order{o.ID, o.Customer, string(o.State), o.Total, o.Gift, o.Tags, o.Note}.checksum()
			}
			return &out, nil
		}),
		local.Handle(desk.ReadTextTool, func(context.Context, *executor.Call, *desk.ReadTextInput) (*desk.ReadTextOutput, error) {
			return executor.TextResult(theText()), nil
		}),
		local.Handle(desk.ListOrdersTool, func(context.Context, *executor.Call, *desk.ListOrdersInput) (*desk.ListOrdersOutput, error) {
			return stored(), nil
		}),
	)
	s, err := mcpserver.New(mcpserver.Config{}, executor.New(backend), desk.Tools())
	if err != nil {
		return server{}, err
	}
	return server{stdio: func() error { return s.ServeStdio(context.Background()) }, handler: s.Handler()}, nil
}

// convert gives a value in its generated type.
func convert[T any](value any) *T {
	converted := new(T)
	if err := json.Unmarshal([]byte(encode(value)), converted); err != nil {
		panic(err) // both types follow desk.json
	}
	return converted
}

func officialServer(revision string) (server, error) {
	s := sdk.NewServer(&sdk.Implementation{Name: "desk", Version: "1"}, nil)
	addOfficial(s, desk.AddNoteTool.Tool, func(in note) any { return receipt{in.checksum()} })
	addOfficial(s, desk.SaveTextTool.Tool, func(in document) any { return receipt{checksum(in.Text)} })
	addOfficial(s, desk.SaveOrdersTool.Tool, func(in orderList) any { return receipt{in.checksum()} })
	addOfficial(s, desk.ReadTextTool.Tool, func(location) any { return theText() })
	addOfficial(s, desk.ListOrdersTool.Tool, func(shop) any { return theOrders() })
	// It keeps sessions by default, which is faster, and serves the newer revision only without.
	options := &sdk.StreamableHTTPOptions{Stateless: revision == withoutHandshake, MaxRequestBodyBytes: int64(longestMessage())}
	return server{
		stdio:   func() error { return s.Run(context.Background(), &sdk.StdioTransport{MaxLineLength: longestMessage()}) },
		handler: sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s }, options),
	}, nil
}

func addOfficial[In any](s *sdk.Server, tool *executor.Tool, run func(In) any) {
	definition := &sdk.Tool{Name: tool.Slug(), InputSchema: json.RawMessage(tool.Spec.InputSchema)}
	sdk.AddTool(s, definition, func(_ context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		result := run(in)
		if text, isText := result.(string); isText {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, nil
		}
		return nil, result, nil
	})
}

func mark3labsServer(string) (server, error) {
	s := m3server.NewMCPServer("desk", "1", m3server.WithInputSchemaValidation())
	addMark3labs(s, desk.AddNoteTool.Tool, func(in note) any { return receipt{in.checksum()} })
	addMark3labs(s, desk.SaveTextTool.Tool, func(in document) any { return receipt{checksum(in.Text)} })
	addMark3labs(s, desk.SaveOrdersTool.Tool, func(in orderList) any { return receipt{in.checksum()} })
	addMark3labs(s, desk.ReadTextTool.Tool, func(location) any { return theText() })
	addMark3labs(s, desk.ListOrdersTool.Tool, func(shop) any { return theOrders() })
	return server{
		stdio:   func() error { return m3server.ServeStdio(s) },
		handler: m3server.NewStreamableHTTPServer(s, m3server.WithMaxRequestBodyBytes(int64(longestMessage()))),
	}, nil
}

func addMark3labs[In any](s *m3server.MCPServer, tool *executor.Tool, run func(In) any) {
	definition := m3.NewToolWithRawSchema(tool.Slug(), "", json.RawMessage(tool.Spec.InputSchema))
	s.AddTool(definition, m3.NewTypedToolHandler(func(_ context.Context, _ m3.CallToolRequest, in In) (*m3.CallToolResult, error) {
		result := run(in)
		if text, isText := result.(string); isText {
			return m3.NewToolResultText(text), nil
		}
		return m3.NewToolResultStructuredOnly(result), nil
	}))
}
