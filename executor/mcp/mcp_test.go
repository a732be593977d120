package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/dynamic"
	"github.com/toolbind/toolbind/executor/mcp"
)

const (
	token     = "tok_8c1d7e55"
	exactJSON = `{"z":9007199254740993,"a":1.50}`
)

// A program that has generated a package for the server calls its functions instead of listing the tools.
func Example() {
	ctx := context.Background()
	demo := httptest.NewServer(httpServer(nil, func(context.Context, *sdk.CallToolRequest) {}))
	defer demo.Close()
	url := demo.URL

	server, err := mcp.New(mcp.Server{URL: url, Header: http.Header{"Authorization": {"Bearer " + token}}})
	if err != nil {
		panic(err)
	}
	defer server.Close()
	ex := executor.New(server)

	catalog, err := server.Catalog(ctx)
	if err != nil {
		panic(err)
	}
	tools, _, err := dynamic.Tools("demo", catalog)
	if err != nil {
		panic(err)
	}
	result, err := ex.Dispatch(ctx, tools[0], []byte(`{"text":"hello"}`))
	fmt.Println(tools[0].Slug(), result.Text(), err)
	// Output: echo {"text":"hello"} <nil>
}

func ExampleNew_command() {
	server, err := mcp.New(mcp.Server{Command: []string{"npx", "-y", "@modelcontextprotocol/server-memory"}})
	if err != nil {
		panic(err)
	}
	defer server.Close()
	ex := executor.New(server)

	result, err := ex.Execute(context.Background(), &executor.Tool{Spec: executor.Spec{Slug: "read_graph"}}, []byte(`{}`))
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Text())
}

func open(tb testing.TB, server mcp.Server) *mcp.Backend {
	backend, err := mcp.New(server)
	require.NoError(tb, err)
	tb.Cleanup(backend.Close)
	return backend
}

func call(ctx context.Context, backend *mcp.Backend, slug, args string, opts ...executor.Option) (*executor.Result, error) {
	return executor.New(backend).Execute(ctx, &executor.Tool{Spec: executor.Spec{Slug: slug}}, []byte(args), opts...)
}

func echo(t *testing.T, backend *mcp.Backend, opts ...executor.Option) {
	t.Helper()
	if result, err := call(t.Context(), backend, "echo", exactJSON, opts...); assert.NoError(t, err) {
		assert.Equal(t, exactJSON, string(result.JSON()))
	}
}

func fails(t *testing.T, err error, code executor.Code, says string) {
	t.Helper()
	e, ok := errors.AsType[*executor.Error](err)
	require.True(t, ok, "%v", err)
	assert.Equal(t, code, e.Code, e.Message)
	assert.Contains(t, e.Message, says)
	assert.NotContains(t, fmt.Sprintf("%v %v", e, e.Err), token)
}

func withHeader(value string) executor.Option {
	return executor.Before(func(_ context.Context, call *executor.Call) error {
		call.Auth.SetHeader("Authorization", value)
		return nil
	})
}

func TestNewRefusesWhatCannotWork(t *testing.T) {
	header := http.Header{"Authorization": {token}}
	for says, server := range map[string]mcp.Server{
		"either a command or a URL": {},
		"not a URL":                 {URL: "://" + token},
		"headers go with a URL":     {Command: []string{"x"}, Header: header},
		"entry 2 of Env":            {Command: []string{"x"}, Env: []string{"A=b", token}},
		"plain HTTP":                {URL: "http://example.invalid/mcp", Header: header},
		"only to loopback":          {URL: "http://example.invalid/mcp?api_key=" + token},
	} {
		_, err := mcp.New(server)
		fails(t, err, executor.Misconfigured, says)
	}
}

func benchmarkCalls(b *testing.B, backend *mcp.Backend) {
	ex, tool := executor.New(backend), &executor.Tool{Spec: executor.Spec{Slug: "echo"}}
	for _, items := range []int{1, 20_000} {
		args := []byte(`{"items":[` + strings.Repeat(`{"id":12345,"title":"A title of ordinary length"},`, items) + `{}]}`)
		b.Run(fmt.Sprint(len(args), "B"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := ex.Execute(b.Context(), tool, args)
				require.NoError(b, err)
			}
		})
	}
}
