package shortcut

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// peer is a client on pipes.
type peer struct {
	t     testing.TB
	in    *io.PipeWriter
	out   *bufio.Reader
	ended chan error
}

type serveFunc func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error

func (s *watched) shortWay(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	return s.ServeStream(ctx, in, out, testLimit)
}

func (s *watched) sdkWay(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	return s.MCP.Run(ctx, &mcp.IOTransport{Reader: in, Writer: out, MaxLineLength: testLimit})
}

// connect begins a session at a revision, or at none.
func connect(t testing.TB, serve serveFunc, revision string) *peer {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	p := &peer{t: t, in: in, out: bufio.NewReader(out), ended: make(chan error, 1)}
	go func() {
		p.ended <- serve(t.Context(), serverIn, serverOut)
		_ = serverOut.Close()
	}()
	switch revision {
	case "":
	case withoutHandshake:
		p.ask(`{"jsonrpc":"2.0","id":"first","method":"server/discover","params":{"_meta":` + newestMeta + `}}`)
	default:
		p.ask(fmt.Sprintf(`{"jsonrpc":"2.0","id":"first","method":"initialize","params":{"protocolVersion":%q,"capabilities":{}}}`, revision))
	}
	return p
}

// send ignores the error of a session that has ended, which shows in what is read.
func (p *peer) send(message string) { _, _ = io.WriteString(p.in, message+"\n") }

// ask gives all up to the next response, or to the end of the session.
func (p *peer) ask(message string) (got []any) {
	p.send(message)
	for {
		line, err := p.out.ReadString('\n')
		if err != nil {
			return append(got, "the end")
		}
		got = append(got, parsed(p.t, line))
		if !strings.Contains(line, `"method":"notifications/`) {
			return got
		}
	}
}

func (p *peer) leave() error {
	_ = p.in.Close()
	return <-p.ended
}

// requireSameOnAStream takes a message that is answered or ends the session.
func requireSameOnAStream(t testing.TB, revision, message string) {
	outcome := func(s *watched, serve serveFunc) []any {
		p := connect(t, serve, revision)
		got := p.ask(message)
		return []any{got, p.leave() == nil, s.seen}
	}
	long, short := newServer(), newServer()
	require.Equal(t, outcome(long, long.sdkWay), outcome(short, short.shortWay), "%s\n%.2000s", revision, message)
}

func TestTheShortcutAnswersAsTheSDKDoesOnAStream(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(5, 6))}
	taken := 0
	for range 1000 {
		revision := d.any(withoutHandshake, "2025-11-25", "2025-03-26")
		message := d.call(d.tool(), revision)
		if newServer().readCall([]byte(message)) != nil {
			requireSameOnAStream(t, d.mostly(revision, "", withoutHandshake, "2025-11-25"), message)
			taken++
		}
	}
	assert.Greater(t, taken, 300)
}

func TestAStreamIsFramedAsTheSDKFramesIt(t *testing.T) {
	one := callOf(1, "echo", "{}")
	for _, message := range []string{
		"\r\n\n" + one + "\r", strings.ReplaceAll(one, ",", ",\n"), one + " ", one + one, "{]", "7 ", `{"jsonrpc":"2.0"}`,
		strings.Replace(one, "1}", nested(1100)+"}", 1), strings.Replace(one, "1}", `"`+strings.Repeat("a", 2*testLimit)+`"}`, 1),
		"[]", "[7]", "[" + one + "]", "[" + one + "," + one + "]",
	} {
		for _, revision := range []string{"", "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
			requireSameOnAStream(t, revision, message)
		}
	}
}

func FuzzStream(f *testing.F) {
	d := dice{rand.New(rand.NewPCG(7, 8))}
	for range 10 {
		f.Add(d.call("echo", withoutHandshake))
		f.Add(d.call("echo", ""))
	}
	f.Fuzz(func(t *testing.T, message string) {
		message = strings.TrimSpace(message)
		if newServer().readCall([]byte(message)) != nil {
			requireSameOnAStream(t, withoutHandshake, message)
		}
	})
}

func TestABatchIsAnsweredInOneList(t *testing.T) {
	p := connect(t, newServer().shortWay, "2025-03-26")
	got := p.ask("[" + callOf(1, "echo", "{}") + `,{"jsonrpc":"2.0","method":"notifications/initialized"},` + callOf(2, "fails", "{}") + "]")
	assert.Len(t, got[0], 2)
	assert.NoError(t, p.leave())
}

func TestACallOnAStreamIsCanceledByItsID(t *testing.T) {
	s, begun := newServer(), make(chan struct{})
	s.add("waits", func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		close(begun) // a second call would panic
		<-ctx.Done()
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "stopped"}}}, nil
	})
	p := connect(t, s.shortWay, "2025-11-25")
	p.send(callOf(1, "waits", "{}"))
	<-begun
	p.send(callOf(1, "waits", "{}")) // its id is in use
	assert.Contains(t, fmt.Sprint(p.ask(callOf(2, "echo", "{}"))), "id:2")
	assert.Contains(t, fmt.Sprint(p.ask(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)), "stopped")
	assert.Contains(t, fmt.Sprint(p.ask(callOf(1, "echo", "{}"))), "id:1")
	assert.NoError(t, p.leave())
}

func TestCallsSideBySideGetTheirOwnResults(t *testing.T) {
	const calls = 200
	p := connect(t, newServer().shortWay, "2025-11-25")
	text := func(id any) string { return strings.Repeat(fmt.Sprint(id, " "), 5000) }
	go func() {
		for id := range calls {
			p.send(strings.Replace(callOf(id, "echo", "{}"), `{"a":1}`, `"`+text(id)+`"`, 1))
		}
	}()
	for range calls {
		line, err := p.out.ReadString('\n')
		require.NoError(t, err)
		response := parsed(t, line).(map[string]any)
		own := text(response["id"])
		want := map[string]any{"structuredContent": own, "content": []any{map[string]any{"type": "text", "text": `"` + own + `"`}}}
		require.Equal(t, want, response["result"])
	}
	assert.NoError(t, p.leave())
}

func TestAStreamEndsWithItsContext(t *testing.T) {
	in, _ := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s := newServer()
	_ = s.ServeStream(ctx, in, io.Discard, testLimit)
	for range s.MCP.Sessions() {
		t.Error("the session is still open")
	}
}

func TestACallWithoutAHandshakeGetsNoLogsThatTheSessionHasAskedFor(t *testing.T) {
	p := connect(t, newServer().shortWay, "2025-11-25")
	p.ask(`{"jsonrpc":"2.0","id":1,"method":"logging/setLevel","params":{"level":"debug"}}`)
	assert.Contains(t, fmt.Sprint(p.ask(callOf(2, "echo", "{}"))), "begun")
	assert.NotContains(t, fmt.Sprint(p.ask(callOf(3, "echo", newestMeta))), "begun")
	assert.NoError(t, p.leave())
}

func TestMiddlewareThatIsAddedWhileACallIsOnItsWayDoesNotTakeItForAList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, release := newServer(), make(chan struct{})
		s.MCP.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
				if method == "notifications/initialized" {
					<-release // the call waits behind it
				}
				return next(ctx, method, request)
			}
		})
		p := connect(t, s.shortWay, "2025-11-25")
		p.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		p.send(callOf(1, "echo", "{}"))
		synctest.Wait()
		s.MCP.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
				if method == "tools/list" {
					return &mcp.ListToolsResult{}, nil
				}
				return next(ctx, method, request)
			}
		})
		close(release)
		line, _ := p.out.ReadString('\n')
		assert.Contains(t, line, `"structuredContent":{"a":1}`)
		assert.NoError(t, p.leave())
	})
}

func TestACanceledCallIsAnsweredOnlyAfterAHandshake(t *testing.T) {
	for revision, meta := range map[string]string{withoutHandshake: newestMeta, "2025-11-25": "{}"} {
		synctest.Test(t, func(t *testing.T) {
			s := newServer()
			s.add("waits", func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				<-ctx.Done()
				return &mcp.CallToolResult{}, nil
			})
			for _, serve := range []serveFunc{s.sdkWay, s.shortWay} {
				p := connect(t, serve, revision)
				p.send(callOf(1, "waits", meta))
				p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
				synctest.Wait()
				go func() { _ = p.in.Close() }()
				rest, _ := io.ReadAll(p.out)
				assert.Equal(t, revision != withoutHandshake, strings.Contains(string(rest), `"id":1`), revision)
			}
		})
	}
}
