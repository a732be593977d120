package calls

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-faster/jx"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/local"
)

// players are our executor, and the SDK's server from just behind its transport.
type players struct {
	executors map[string]*executor.Executor
	receive   mcp.MethodHandler
	session   *mcp.ServerSession

	tokens jx.Decoder
	text   []byte
}

func newPlayers(cases []Case) *players {
	p, server := new(players), mcp.NewServer(&mcp.Implementation{Name: "bench"}, nil)
	var handlers []local.Handler
	var looking, changing []executor.Option
	for _, c := range cases {
		handlers, looking, changing = append(handlers, c.handler), append(looking, c.look, c.after), append(changing, c.change, c.after)
		c.addToSDK(server)
	}
	backend := local.New(handlers...)
	p.executors = map[string]*executor.Executor{OurCall: executor.New(backend, looking...), OurChangedCall: executor.New(backend, changing...)}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		p.receive = next
		return next
	})
	transport, _ := mcp.NewInMemoryTransports()
	var err error
	p.session, err = server.Connect(context.Background(), transport, nil)
	must(err)
	return p
}

func (p *players) operation(contender string, c Case, args []byte) func() error {
	ctx := context.Background()
	switch contender {
	case OurDecode:
		return func() error { _, err := c.tool.Decode(args); return err }
	case OgenDecode:
		return func() error { _, err := c.ogenDecode(args); return err }
	case Tokenizer:
		return func() error { p.tokens.ResetBytes(args); return p.readTokens() }
	case OurEncode:
		in, err := c.tool.Decode(args)
		must(err)
		return func() error { _, err := c.tool.Encode(in); return err }
	case OgenEncode:
		in, err := c.ogenDecode(args)
		must(err)
		return func() error { _, err := ogenEncode(in); return err }
	case OurCall, OurChangedCall:
		ex := p.executors[contender]
		return func() error {
			result, err := ex.Dispatch(ctx, c.tool, args)
			if err == nil && result.Text() == "" {
				err = fmt.Errorf("%s gave no text", c.tool.Slug())
			}
			return err
		}
	}
	name := strings.TrimPrefix(contender, "sdk ") + "_" + c.tool.Slug()
	request := &mcp.CallToolRequest{Session: p.session, Params: &mcp.CallToolParamsRaw{Name: name, Arguments: args}}
	return func() error {
		result, err := p.receive(ctx, "tools/call", request)
		if err != nil {
			return err
		}
		return result.(*mcp.CallToolResult).GetError()
	}
}

func (p *players) readTokens() (err error) {
	switch d := &p.tokens; d.Next() {
	case jx.String:
		p.text, err = d.StrAppend(p.text[:0])
	case jx.Object:
		err = d.ObjBytes(func(*jx.Decoder, []byte) error { return p.readTokens() })
	case jx.Array:
		err = d.Arr(func(*jx.Decoder) error { return p.readTokens() })
	default:
		err = d.Skip()
	}
	return err
}
