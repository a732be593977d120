package mcp_test

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/gotool"
	"github.com/toolbind/toolbind/executor/mcp"
)

func randomObject(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	space := func() string { return pick("", "", " ", "\n", "\r\n\t") }
	var members []string
	for _, name := range []string{`"arguments"`, `"params"`, `"_meta"`, `"}},\"id\":1"`}[:random.IntN(5)] {
		value := pick("null", "1.50", "9007199254740993", "[ ]", "\"<\u2028é>\"", `"a\nb \\"`, `"`+strings.Repeat(`line\n`, 20_000)+`"`)
		if depth > 0 && random.IntN(3) == 0 {
			value = randomObject(random, depth-1)
		}
		members = append(members, space()+name+":"+space()+value)
	}
	return space() + "{" + strings.Join(members, ",") + space() + "}" + space()
}

func exactly(t *testing.T, data string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

func TestArgumentsArriveAsTheyWereGiven(t *testing.T) {
	older := sdk.NewSSEHandler(func(*http.Request) *sdk.Server { return sdkServer(ignore) }, nil)
	backends := map[string]*mcp.Backend{"stdio": spawn(t, "plain", 0).Backend, "HTTP+SSE": open(t, mcp.Server{URL: listen(t, older)})}
	for name, opts := range transports {
		backends[name] = open(t, mcp.Server{URL: listen(t, httpServer(opts, ignore))})
	}
	for name, backend := range backends {
		random := rand.New(rand.NewPCG(1, 2))
		for range 25 {
			arguments := randomObject(random, 2)
			result, err := call(t.Context(), backend, "echo", arguments)
			require.NoError(t, err, name)
			require.Equal(t, exactly(t, arguments), exactly(t, string(result.JSON())), name)
		}
	}
}

// The client puts arguments into its message unread, so none but JSON may get past the executor.
func TestArgumentsThatAreNotJSONAreNeverSent(t *testing.T) {
	type input struct {
		Raw json.RawMessage `json:"raw"`
	}
	typed := gotool.Must(gotool.Spec{Slug: "echo"}, func(context.Context, *executor.Call, *input) (*executor.Result, error) { return nil, nil })
	server := spawn(t, "plain", 0)
	for _, faulty := range []string{`{},"name":"env"`, `{}}}` + "\n" + `{"params":{"a":{}`, "{\"a\":\"\n\"}", `{"a":`, " "} {
		_, err := call(t.Context(), server.Backend, "echo", faulty)
		assert.Error(t, err)
		_, err = call(t.Context(), server.Backend, "echo", "{}", executor.Before(func(_ context.Context, call *executor.Call) error {
			return call.SetArguments(json.RawMessage(faulty))
		}))
		assert.Error(t, err)
		_, err = executor.Run(t.Context(), executor.New(server), typed.Typed, input{json.RawMessage(faulty)})
		assert.Error(t, err)
	}
	assert.NotContains(t, server.events(), "tools/call")
}
