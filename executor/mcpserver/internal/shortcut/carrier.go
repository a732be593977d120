package shortcut

import (
	"context"
	"reflect"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// carrierMethod is the method of the request that carries a call. It is none of the
// protocol's, so that middleware which is added while a call is on its way cannot mistake it for one.
const carrierMethod = "toolbind/call"

// refuseCarrier answers a client that has sent carrierMethod itself.
func refuseCarrier(context.Context, *mcp.ServerSession, *mcp.ParamsBase) (*mcp.ResultBase, error) {
	return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "method not found"}
}

// carry gives the request that takes a call through the SDK's session, which checks its id and the state of the session,
// and runs and cancels it. That is a request without params, since the SDK would read any several times.
// The token's details are the only place that it has for a transport's own value.
func (c *call) carry() *jsonrpc.Request {
	c.server.MCP.AddReceivingMiddleware(outermost)
	extra := &mcp.RequestExtra{TokenInfo: &auth.TokenInfo{Extra: map[string]any{carrierMethod: c}}}
	c.carrier = &jsonrpc.Request{ID: c.id, Method: carrierMethod, Extra: extra}
	return c.carrier
}

// attachedCall gives nil for a request that has not taken the shortcut.
func attachedCall(request mcp.Request) *call {
	extra := request.GetExtra()
	if extra == nil || extra.TokenInfo == nil {
		return nil
	}
	c, _ := extra.TokenInfo.Extra[carrierMethod].(*call)
	return c
}

// outermost puts a restorer around the server's middleware, unless one is there. It runs for each
// call, since the program may add middleware at any time, and none of that may miss a call.
func outermost(next mcp.MethodHandler) mcp.MethodHandler {
	if reflect.ValueOf(next).Pointer() == restorerCode {
		return next
	}
	return restorer{next}.handle
}

var restorerCode = reflect.ValueOf(restorer{}.handle).Pointer()

// restorer puts a call in the place of the request that has carried it, and keeps the bulk of the result from the SDK.
type restorer struct{ next mcp.MethodHandler }

func (r restorer) handle(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
	c := attachedCall(request)
	if c == nil {
		return r.next(ctx, method, request)
	}
	c.carrier.Method = callMethod // for the SDK's error messages
	if !c.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, c.deadline)
		defer cancel()
	}
	session := request.GetSession().(*mcp.ServerSession)
	result, err := r.next(ctx, callMethod, &mcp.CallToolRequest{Session: session, Params: &c.params, Extra: c.extra, ID: c.id})
	if answer, ok := result.(*mcp.CallToolResult); ok && answer != nil && err == nil {
		return c.keep(answer), nil
	}
	return result, err
}
