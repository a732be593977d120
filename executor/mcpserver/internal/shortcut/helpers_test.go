package shortcut

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
)

const testLimit = 1 << 20

// results are what the tools give, by name.
var results = map[string]func(*mcp.CallToolRequest) (*mcp.CallToolResult, error){
	"echo": func(r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(r.Params.Arguments)}}}
		if r.Params.Arguments != nil {
			result.StructuredContent = r.Params.Arguments
		}
		return result, nil
	},
	"media": func(*mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{IsError: true, Meta: mcp.Meta{"own": 1}, StructuredContent: map[string]int{"a": 1}, Content: []mcp.Content{
			&mcp.TextContent{}, &mcp.TextContent{Text: "cut \xff\xfe"}, &mcp.TextContent{Text: "a", Annotations: &mcp.Annotations{Priority: 1}},
			&mcp.TextContent{Text: "b", Meta: mcp.Meta{"c": 1}}, &mcp.ImageContent{Data: []byte("image"), MIMEType: "image/png"},
		}}, nil
	},
	"empty": func(*mcp.CallToolRequest) (*mcp.CallToolResult, error) { return &mcp.CallToolResult{}, nil },
	"asks": func(*mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{RequestState: "state", InputRequests: mcp.InputRequestMap{}}, nil
	},
	"fails": func(*mcp.CallToolRequest) (*mcp.CallToolResult, error) { return nil, errors.New("no") },
	"invalid": func(*mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "no"}
	},
	"unsupported": func(*mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: mcp.CodeUnsupportedProtocolVersion, Message: "no"}
	},
	"missing": func(*mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "no"}
	},
}

// watched is a server with a middleware of the program's own, which notes all that it can see of each call.
type watched struct {
	*Server
	mu   sync.Mutex
	seen []any
}

func newServer() *watched {
	s := &watched{Server: NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)}
	for name, result := range results {
		s.add(name, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			_ = r.Session.Log(ctx, &mcp.LoggingMessageParams{Level: "error", Data: "begun"}) //nolint:staticcheck // programs still use it
			return result(r)
		})
	}
	s.MCP.AddReceivingMiddleware(s.watch)
	return s
}

func (s *watched) add(name string, handler mcp.ToolHandler) {
	s.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, handler)
}

func (s *watched) watch(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		s.note(method)
		if r, ok := request.(*mcp.CallToolRequest); ok {
			s.note(r.Params, r.ID, r.Session.InitializeParams(), r.Extra == nil)
			if r.Extra != nil {
				s.note(r.Extra.Header, r.Extra.TokenInfo)
			}
		}
		result, err := next(ctx, method, request)
		if r, ok := result.(*mcp.CallToolResult); ok && r != nil {
			s.note(r.Content, r.StructuredContent)
		}
		return result, err
	}
}

func (s *watched) note(facts ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen = append(s.seen, facts...)
}

// parsed gives a line of JSON in a form that compares by value, and any other line as it is.
func parsed(t testing.TB, line string) any {
	require.NotContains(t, line, "\u2028")
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.UseNumber()
	var value any
	if !json.Valid([]byte(line)) || decoder.Decode(&value) != nil {
		return line
	}
	return value
}

const newestMeta = `{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`

func callOf(id int, tool, meta string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{"a":1},"_meta":%s}}`, id, tool, meta)
}

// dice picks among ways to write something, of which the first is the ordinary one.
type dice struct{ *rand.Rand }

func (d dice) any(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) mostly(choices ...string) string {
	if d.IntN(12) > 0 {
		return choices[0]
	}
	return d.any(choices...)
}

// object leaves out the members whose value is empty. It may repeat one, or change the case of its name.
func (d dice) object(namesAndValues ...string) string {
	var members []string
	for i := 0; i < len(namesAndValues); i += 2 {
		name, value := namesAndValues[i], namesAndValues[i+1]
		if value != "" {
			members = append(members, fmt.Sprintf("%q:%s%s", name, d.mostly("", " "), value))
		}
	}
	if len(members) > 0 && d.IntN(15) == 0 {
		name, _, _ := strings.Cut(d.any(members...), ":")
		members = append(members, d.any(name, strings.ToUpper(name))+":"+d.any(`"empty"`, "null", "{}", "7"))
	}
	d.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return "{" + strings.Join(members, d.mostly(",", ",\r\n ")) + "}"
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

// call writes a call that is ordinary, or is odd or faulty in some way.
func (d dice) call(tool, revision string) string {
	meta := d.mostly(d.any("", `{"progressToken":1,"traceparent":"00"}`), "null", "[]", `{"a":`+nested(1100)+`}`, newestMeta)
	if revision == withoutHandshake {
		meta = d.object(
			mcp.MetaKeyProtocolVersion, d.mostly(`"2026-07-28"`, `"2025-11-25"`, `"2099-01-01"`, "1", "null", ""),
			mcp.MetaKeyClientInfo, d.mostly(`{"name":"c","version":"1"}`, "", "null", `{"name":1}`, `{"NAME":1}`),
			mcp.MetaKeyClientCapabilities, d.mostly(d.any("{}", `{"roots":{"listChanged":true},"elicitation":{"url":{}}}`), "", "null", "[]", `{"roots":null}`, `{"sampling":1}`),
			mcp.MetaKeyLogLevel, d.mostly("", `"debug"`), //nolint:staticcheck // clients still send it
		)
	}
	arguments := d.any(
		"{}", "", "null", `"text"`, `{"a":12345678901234567890,"a":1.50}`, "{\n\t\"a\": \"<\u2028>\\n\\ud83d\"\r\n}", "{\"a\":\"\xff\"}",
		`{"a":[`+strings.Repeat("{},", 300)+`{}]}`, d.mostly(nested(200), nested(201), nested(1100), `{"a":01}`, `{"a"}`),
	)
	params := d.object("name", d.mostly(fmt.Sprintf("%q", tool), `"other"`, "1", ""), "arguments", arguments, "_meta", meta, "requestState", d.mostly("", `"s"`, "1"))
	return d.object(
		"jsonrpc", d.mostly(`"2.0"`, `"1.0"`, ""), "method", d.mostly(`"tools/call"`, `"tools\/call"`, `"tools/list"`, `"nothing"`, ""),
		"id", d.mostly(d.any("7", `"seven"`), "", "null", "7.5", "1e2", "9007199254740993", `"\ud83d"`, `""`, "0", "-1", "{}"),
		"params", d.mostly(params, "", "null", "[]"), "more", d.mostly("", "1"),
	) + d.mostly("", " ", "{}", "x")
}

func (d dice) tool() string {
	return d.any("echo", "echo", "echo", "media", "empty", "asks", "fails", "invalid", "missing", "unsupported")
}

// overflows reports whether a message has a number that no float64 holds. Over HTTP the SDK takes that for a
// mismatch of headers; the shortcut leaves it to the tool's schema, as the SDK does on stdio.
func overflows(message string) bool {
	var value any
	return json.Valid([]byte(message)) && json.Unmarshal([]byte(message), &value) != nil
}
