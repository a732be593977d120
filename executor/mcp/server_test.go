package mcp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"
)

// The test binary is also the child server: "serve MANNER LOG", or "talk".
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "serve" {
		serve(os.Args[2], os.Args[3])
		return
	}
	if len(os.Args) == 2 && os.Args[1] == "talk" {
		_ = talkative().Run(context.Background(), &sdk.StdioTransport{})
		return
	}
	goleak.VerifyTestMain(m)
}

const tools = `{"tools":[{"name":"echo","inputSchema":{"type":"object","properties":{"z":{"type":"integer","maximum":9007199254740993},"a":{}}}}]}`

var results = map[string]string{
	"text":  `{"content":[{"type":"text","text":"one"},{"type":"text","text":"two"}],"structuredContent":null}`,
	"fail":  `{"isError":true,"content":[{"type":"text","text":"no such file; tried ` + token + `"}]}`,
	"ask":   `{"resultType":"input_required","inputRequests":{"q":{"method":"elicitation/create","params":{"message":"?","requestedSchema":{"type":"object"}}}}}`,
	"array": `{"content":[],"structuredContent":[1,2]}`,
	"media": `{"content":[{"type":"image","mimeType":"image/png","data":"AQI="},{"type":"audio","mimeType":"audio/wav","data":"AQI"},
		{"type":"resource","resource":{"uri":"demo://a","text":"inside"}},{"type":"resource","resource":{"uri":"demo://b","blob":"Aw=="}},
		{"type":"resource_link","uri":"demo://c","name":"c"},{"type":"image","data":"!"},{"type":"hologram"}]}`,
}

// serve is a server written by hand, so that it can misbehave. It notes each event in the log.
func serve(manner, logFile string) {
	log, _ := os.OpenFile(logFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	fmt.Fprintln(log, "start", os.Getpid())
	switch manner {
	case "crash":
		fmt.Fprintln(os.Stderr, "cannot sign in with", os.Getenv("DEMO_TOKEN"), os.Getenv("DEMO_LICENCE"), "or DEMO_REGION")
		os.Exit(3)
	case "stubborn":
		signal.Ignore(syscall.SIGTERM)
		defer time.Sleep(time.Hour)
	case "launcher":
		inner := exec.Command(os.Args[0], "serve", "stubborn", logFile)
		inner.Stdin, inner.Stdout = os.Stdin, os.Stdout
		_ = inner.Run()
		return
	case "silent":
		time.Sleep(time.Hour)
	}
	fmt.Println("Server is ready.\n" + `{"level":"info"}`)
	lines := bufio.NewScanner(os.Stdin)
	for lines.Buffer(nil, 32<<20); lines.Scan(); {
		var req struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Name, RequestState string
				Arguments, Cursor  json.RawMessage
			}
		}
		_ = json.Unmarshal(lines.Bytes(), &req)
		event := strings.TrimSpace(req.Method + " " + req.Params.Name)
		fmt.Fprintln(log, event)
		reply := func(member, value string) {
			if manner == "noisy" {
				fmt.Printf(`{"level":"debug","got":%s}`+"\n", lines.Bytes())
				fmt.Print(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"?"}}`, "\n\ufeff")
			}
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,%q:%s}`+"\n", req.ID, member, strings.ReplaceAll(value, "\n", ""))
		}
		switch {
		case req.ID == nil && manner == "eager":
			fmt.Println(`{"jsonrpc":"2.0","id":null,"error":{"code":-32603,"message":"no id"}}`)
		case event == "tools/call say":
			say(req.Params.Arguments, string(req.ID))
		case event == "tools/call hang":
			time.Sleep(time.Hour)
		case req.ID == nil, event == "tools/call stall":
		case event == "initialize" && manner != "modern":
			reply("result", `{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"demo","version":"1.2"}}`)
		case event == "server/discover" && manner == "modern":
			reply("result", `{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`)
		case event == "tools/list" && manner == "noisy" && string(req.Params.Cursor) != "7":
			reply("result", `{"tools":[],"nextCursor":7}`)
		case event == "tools/list":
			reply("result", tools)
		case event == "tools/call echo":
			reply("result", `{"content":[],"structuredContent":`+string(req.Params.Arguments)+`}`)
		case event == "tools/call later" && req.Params.RequestState == "":
			reply("result", `{"resultType":"input_required","inputRequests":{},"requestState":"s1"}`)
		case event == "tools/call later":
			reply("result", `{"structuredContent":{"again":true}}`)
		case event == "tools/call env":
			env, _ := json.Marshal(os.Environ())
			reply("result", `{"structuredContent":`+string(env)+`}`)
		case event == "tools/call deaf":
			reply("result", `{"content":[]}`)
			time.Sleep(time.Hour)
		case event == "tools/call flood":
			for filler := strings.Repeat("x", 1<<20); ; {
				fmt.Print(filler)
			}
		case results[req.Params.Name] != "":
			reply("result", results[req.Params.Name])
		default:
			reply("error", `{"code":-32602,"message":"not known"}`)
		}
	}
	fmt.Fprintln(log, "end")
}

// script is the arguments of the tool "say", which writes Output as it is, but with the request's id for $ID.
type script struct {
	Output string
	// Status and Type are those of an HTTP response. Open keeps it from ending.
	Status int
	Type   string
	Open   bool
}

func (s script) String() string {
	text, _ := json.Marshal(s)
	return string(text)
}

// pause in a script's output is longer than a client waits after a stray response.
const pause = "$PAUSE"

func say(arguments []byte, id string) {
	var s script
	_ = json.Unmarshal(arguments, &s)
	for i, piece := range strings.Split(strings.ReplaceAll(s.Output, "$ID", id), pause) {
		if i > 0 {
			time.Sleep(600 * time.Millisecond)
		}
		fmt.Print(piece)
	}
}

// httpServer gives the official SDK's server. seen is told of each call before it is answered.
func httpServer(opts *sdk.StreamableHTTPOptions, seen func(context.Context, *sdk.CallToolRequest)) http.Handler {
	server := sdkServer(seen)
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, opts)
}

func sdkServer(seen func(context.Context, *sdk.CallToolRequest)) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "demo", Version: "1.2"}, &sdk.ServerOptions{PageSize: 1})
	for name, schema := range map[string]string{"echo": `{"type":"object"}`, "stall": `{"type":"object"}`, "routed": routedSchema} {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(schema)}, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			seen(ctx, req)
			return &sdk.CallToolResult{StructuredContent: req.Params.Arguments}, nil
		})
	}
	return server
}

const routedSchema = `{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`
