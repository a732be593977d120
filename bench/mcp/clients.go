package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	m3client "github.com/mark3labs/mcp-go/client"
	m3 "github.com/mark3labs/mcp-go/mcp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/bench/mcp/generated/desk"
	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/mcp"
)

// Each client starts from a struct, and ends with a struct or a text. Toolbind also checks the
// arguments against their schema, and the result against its type. The peers offer neither.

// client makes one row's call, and gives the checksum of the result.
type client struct {
	call  func(context.Context) (int64, error)
	close func()
}

// clients connect to the URL or, without one, start the command.
var clients = map[string]func(work workload, url string, command []string) (client, error){
	ours: ourClient, official: officialClient, mark3labs: mark3labsClient,
}

func callAsClient(contender string, r row) (session, error) {
	url, stop := "", func() {}
	if r.transport == overHTTP {
		p, err := start(plain, r)
		if err != nil {
			return session{}, err
		}
		url, stop = p.url, p.stop
	}
	c, err := clients[contender](r.work, url, command(plain, r))
	if err != nil {
		stop()
		return session{}, err
	}
	want, _ := checksumOf(r.work, textOf(r.work.result())) // the benchmark has written it
	call := func() error {
		got, err := c.call(context.Background())
		if err == nil && got != want {
			return fmt.Errorf("the result has the checksum %d, and not %d", got, want)
		}
		return err
	}
	return session{call, func() { c.close(); stop() }}, nil
}

// checksumOf decodes a result as a peer's user would. They get maps from the peers, so the text is the short way to a struct.
func checksumOf(work workload, text string) (int64, error) {
	switch work.tool {
	case "read_text":
		return checksum(text), nil
	case "list_orders":
		var list orderList
		err := json.Unmarshal([]byte(text), &list)
		return list.checksum(), err
	}
	var r receipt
	err := json.Unmarshal([]byte(text), &r)
	return r.Checksum, err
}

func ourClient(work workload, url string, command []string) (client, error) {
	server := mcp.Server{URL: url}
	if url == "" {
		server.Command = command
	}
	backend, err := mcp.New(server)
	if err != nil {
		return client{}, err
	}
	ex := executor.New(backend)
	c := client{close: backend.Close}
	switch work.tool {
	case "add_note":
		c.call = typedCall(ex, work, desk.AddNote, func(out *desk.AddNoteOutput) int64 { return out.Checksum })
	case "save_text":
		c.call = typedCall(ex, work, desk.SaveText, func(out *desk.SaveTextOutput) int64 { return out.Checksum })
	case "save_orders":
		c.call = typedCall(ex, work, desk.SaveOrders, func(out *desk.SaveOrdersOutput) int64 { return out.Checksum })
	case "read_text":
		c.call = typedCall(ex, work, desk.ReadText, func(out *desk.ReadTextOutput) int64 { return checksum(out.Text()) })
	case "list_orders":
		c.call = typedCall(ex, work, desk.ListOrders, func(out *desk.ListOrdersOutput) (sum int64) {
			for _, o := range out.Orders {
				sum += order{o.ID, o.Customer, string(o.State), o.Total, o.Gift, o.Tags, o.Note}.checksum()
			}
			return sum
		})
	}
	return c, nil
}

func typedCall[In, Out any](
	ex *executor.Executor, work workload,
	call func(context.Context, *executor.Executor, In, ...executor.Option) (*Out, error), sum func(*Out) int64,
) func(context.Context) (int64, error) {
	in := convert[In](work.arguments())
	return func(ctx context.Context) (int64, error) {
		out, err := call(ctx, ex, *in)
		if err != nil {
			return 0, err
		}
		return sum(out), nil
	}
}

var errNoText = errors.New("the result is a failure, or is not one text")

func officialClient(work workload, url string, command []string) (client, error) {
	var over sdk.Transport = &sdk.StreamableClientTransport{Endpoint: url, MaxEventSize: longestMessage()}
	stop := func() {}
	if url == "" { // as its CommandTransport does, which has no way to allow ten times the size
		p, err := startCommand(command)
		if err != nil {
			return client{}, err
		}
		over, stop = &sdk.IOTransport{Reader: p.stdout, Writer: p.stdin, MaxLineLength: longestMessage()}, p.stop
	}
	s, err := sdk.NewClient(&sdk.Implementation{Name: "bench", Version: "1"}, nil).Connect(context.Background(), over, nil)
	if err != nil {
		stop()
		return client{}, err
	}
	arguments := work.arguments()
	call := func(ctx context.Context) (int64, error) {
		result, err := s.CallTool(ctx, &sdk.CallToolParams{Name: work.tool, Arguments: arguments})
		if err != nil {
			return 0, err
		}
		if result.IsError || len(result.Content) != 1 {
			return 0, errNoText
		}
		return checksumOf(work, result.Content[0].(*sdk.TextContent).Text)
	}
	return client{call, func() { _ = s.Close(); stop() }}, nil
}

func mark3labsClient(work workload, url string, command []string) (client, error) {
	c, err := connectMark3labs(url, command)
	if err != nil {
		return client{}, err
	}
	request := m3.CallToolRequest{Params: m3.CallToolParams{Name: work.tool, Arguments: work.arguments()}}
	call := func(ctx context.Context) (int64, error) {
		result, err := c.CallTool(ctx, request)
		if err != nil {
			return 0, err
		}
		if result.IsError || len(result.Content) != 1 {
			return 0, errNoText
		}
		return checksumOf(work, result.Content[0].(m3.TextContent).Text)
	}
	return client{call, func() { _ = c.Close() }}, nil
}

func connectMark3labs(url string, command []string) (c *m3client.Client, err error) {
	if url == "" {
		c, err = m3client.NewStdioMCPClient(command[0], nil, command[1:]...)
	} else {
		c, err = m3client.NewStreamableHttpClient(url)
	}
	if err != nil {
		return nil, err
	}
	if err := c.Start(context.Background()); err != nil {
		return nil, err
	}
	_, err = c.Initialize(context.Background(), m3.InitializeRequest{Params: m3.InitializeParams{ClientInfo: m3.Implementation{Name: "bench", Version: "1"}}})
	return c, err
}
