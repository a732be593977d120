package mcpclient

import (
	"context"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sentMethods is a connection that notes what is written to it.
type sentMethods struct {
	mcp.Connection
	methods []string
}

func (s *sentMethods) Write(_ context.Context, message jsonrpc.Message) error {
	s.methods = append(s.methods, message.(*jsonrpc.Request).Method)
	return nil
}

func TestTheSDKSendsNoFurtherRequestForACallThatWasRefused(t *testing.T) {
	sent, x, tap := new(sentMethods), new(exchange), newTap(nil, false)
	tap.Connection = sent
	ctx, cancel := x.begin(t.Context())
	defer cancel()
	first, _ := jsonrpc.MakeID("first")
	second, _ := jsonrpc.MakeID("second")
	refusal := &jsonrpc.Error{Code: mcp.CodeHeaderMismatch}

	require.NoError(t, tap.Write(ctx, &jsonrpc.Request{ID: first, Method: "tools/call"}))
	require.True(t, tap.match(&jsonrpc.Response{ID: first, Error: refusal}))
	require.Error(t, tap.Write(ctx, &jsonrpc.Request{ID: second, Method: "tools/list"}))
	assert.Error(t, ctx.Err(), "else the SDK would take the connection for broken")
	assert.Equal(t, []string{"tools/call"}, sent.methods)
	assert.Same(t, refusal, x.snapshot().refusal)
}
