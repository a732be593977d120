package shortcut

import (
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newRequest(ctx context.Context, revision, tool, body string) *http.Request {
	ctx = context.WithValue(ctx, http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 8080})
	r := httptest.NewRequestWithContext(ctx, http.MethodPost, "http://127.0.0.1:8080/", strings.NewReader(body))
	r.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		revisionHeader: {revision}, "Mcp-Method": {callMethod}, "Mcp-Name": {tool},
	}
	return r
}

// outcome is all that a client and the program's middleware can tell of a request.
func outcome(t testing.TB, s *watched, handler http.Handler, r *http.Request) []any {
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	w.Header().Del("Content-Length")
	facts := []any{w.Code, w.Header(), s.seen}
	for line := range strings.Lines(w.Body.String()) {
		facts = append(facts, parsed(t, strings.TrimPrefix(line, "data: ")))
	}
	return facts
}

// requireSameOverHTTP reports whether the request took the shortcut.
func requireSameOverHTTP(t testing.TB, r *http.Request, body string) bool {
	again := r.Clone(r.Context())
	again.Body = io.NopCloser(strings.NewReader(body))
	long, short := newServer(), newServer()
	require.Equal(t, outcome(t, long, long.longWay(testLimit), r), outcome(t, short, short.Handler(testLimit), again), "%s %v\n%.2000s", r.Host, r.Header, body)
	c := short.readCall([]byte(body))
	return isOrdinaryPost(r) && c != nil && c.agreesWith(r)
}

func TestTheShortcutAnswersAsTheSDKDoesOverHTTP(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(1, 2))}
	taken := 0
	for range 1500 {
		tool, revision := d.tool(), d.any(withoutHandshake, withoutHandshake, "2025-11-25", "2025-03-26", "")
		body := d.call(tool, revision)
		r := newRequest(t.Context(), d.mostly(revision, "2025-01-01", "2025-06-18", "2099-01-01", withoutHandshake), d.mostly(tool, "other", ""), body)
		r.Method = d.mostly(http.MethodPost, http.MethodGet, http.MethodPut)
		r.Host = d.mostly(r.Host, "localhost:8080", "rebound.example:8080", "localhost:8080.example")
		r.Header.Set("Content-Type", d.mostly("application/json", "application/json; charset=utf-8", "text/plain", ""))
		r.Header.Set("Accept", d.mostly("text/event-stream,application/json", "application/json", "*/*", ""))
		r.Header.Set("Mcp-Method", d.mostly(callMethod, "tools/list", ""))
		r.Header.Set(d.mostly("User-Agent", "Last-Event-ID", "Mcp-Session-Id", "Mcp-Param-A"), "1")
		r.Header.Add(d.mostly("User-Agent", knownHeaders[d.IntN(len(knownHeaders))]), "1")
		if requireSameOverHTTP(t, r, body) {
			taken++
		}
	}
	assert.Greater(t, taken, 300)
}

func FuzzHTTP(f *testing.F) {
	d := dice{rand.New(rand.NewPCG(3, 4))}
	for range 10 {
		f.Add(d.call("echo", withoutHandshake), true)
		f.Add(d.call("echo", ""), false)
	}
	f.Fuzz(func(t *testing.T, body string, isNewest bool) {
		revision := "2025-11-25"
		if isNewest {
			revision = withoutHandshake
		}
		r := newRequest(t.Context(), revision, "echo", body)
		if newServer().readCall([]byte(body)) != nil && !overflows(body) { // any other goes the long way, where some requests never end
			requireSameOverHTTP(t, r, body)
		}
	})
}

func TestABodyPastTheLimitIsRefused(t *testing.T) {
	body := callOf(1, "echo", "{}") + strings.Repeat(" ", testLimit)
	s, w := newServer(), httptest.NewRecorder()
	s.Handler(testLimit).ServeHTTP(w, newRequest(t.Context(), "", "echo", body))
	assert.Equal(t, http.StatusRequestEntityTooLarge, w.Code)
	assert.Empty(t, s.seen)
}

func TestOnlyAClientWithoutAHandshakeCancelsByLeaving(t *testing.T) {
	for revision, meta := range map[string]string{withoutHandshake: newestMeta, "2025-11-25": "{}"} {
		ctx, leave := context.WithTimeout(t.Context(), time.Hour)
		var canceled, hasDeadline bool
		s := newServer()
		s.add("waits", func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			_, hasDeadline = ctx.Deadline()
			leave()
			if revision == withoutHandshake {
				<-ctx.Done()
			} else {
				time.Sleep(50 * time.Millisecond)
			}
			canceled = ctx.Err() != nil
			return &mcp.CallToolResult{}, nil
		})
		s.Handler(testLimit).ServeHTTP(httptest.NewRecorder(), newRequest(ctx, revision, "waits", callOf(1, "waits", meta)))
		assert.Equal(t, revision == withoutHandshake, canceled, revision)
		assert.Equal(t, revision == withoutHandshake, hasDeadline, revision)
	}
}

func TestAClientGetsOnlyWhatIsAboutItsCall(t *testing.T) {
	s := newServer()
	s.add("speaks", func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		assert.NoError(t, r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: "own"}))
		_ = r.Session.NotifyProgress(t.Context(), &mcp.ProgressNotificationParams{ProgressToken: "foreign"})
		assert.ErrorContains(t, r.Session.Ping(ctx, nil), "stateless servers cannot make requests")
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "done"}}}, nil
	})
	w := httptest.NewRecorder()
	s.Handler(testLimit).ServeHTTP(w, newRequest(t.Context(), "", "speaks", callOf(1, "speaks", "{}")))
	assert.Regexp(t, `^event: message\ndata: .*"own".*\n\nevent: message\ndata: .*"done".*\n\n$`, w.Body.String())
}

func TestMiddlewareThatIsAddedLaterSeesTheCall(t *testing.T) {
	s, late := newServer(), new(watched)
	handler := s.Handler(testLimit)
	handler.ServeHTTP(httptest.NewRecorder(), newRequest(t.Context(), "", "echo", callOf(1, "echo", "{}")))
	s.MCP.AddReceivingMiddleware(late.watch)
	s.seen = nil
	handler.ServeHTTP(httptest.NewRecorder(), newRequest(t.Context(), "", "echo", callOf(2, "echo", "{}")))
	require.Equal(t, s.seen, late.seen)
	assert.JSONEq(t, `{"a":1}`, string(late.seen[1].(*mcp.CallToolParamsRaw).Arguments))
}

func TestCallsDoNotPileUpMiddleware(t *testing.T) {
	var last mcp.MethodHandler = func(context.Context, string, mcp.Request) (mcp.Result, error) { return nil, nil }
	last = outermost(last)
	assert.Zero(t, testing.AllocsPerRun(10, func() { last = outermost(last) }))
}

func TestAToolThatIsReplacedHasItsHeadersChecked(t *testing.T) {
	s, w := newServer(), httptest.NewRecorder()
	handler := s.Handler(testLimit)
	marked := json.RawMessage(`{"type":"object","properties":{"a":{"type":"integer","x-mcp-header":"A"}}}`)
	s.MCP.AddTool(&mcp.Tool{Name: "echo", InputSchema: marked}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{}, nil
	})
	handler.ServeHTTP(w, newRequest(t.Context(), withoutHandshake, "echo", callOf(1, "echo", newestMeta)))
	assert.Equal(t, http.StatusBadRequest, w.Code)
	assert.Contains(t, w.Body.String(), "missing Mcp-Param-A header")
	assert.Empty(t, s.seen)
	assert.Empty(t, slices.Collect(s.MCP.Sessions()))
}

func TestAToolThatIsUnchangedTakesTheShortcut(t *testing.T) {
	body := callOf(1, "echo", newestMeta)
	assert.True(t, newServer().serve(httptest.NewRecorder(), newRequest(t.Context(), withoutHandshake, "echo", body), []byte(body)))
}

func TestARequestEndsWhenTheProgramClosesItsSession(t *testing.T) {
	for revision, meta := range map[string]string{withoutHandshake: newestMeta, "2025-11-25": "{}"} {
		synctest.Test(t, func(t *testing.T) { // it fails at a request that waits for ever
			s := newServer()
			s.add("closes", func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				go r.Session.Close()
				synctest.Wait()
				return &mcp.CallToolResult{}, nil
			})
			s.Handler(testLimit).ServeHTTP(httptest.NewRecorder(), newRequest(t.Context(), revision, "closes", callOf(1, "closes", meta)))
			assert.Empty(t, slices.Collect(s.MCP.Sessions()))
		})
	}
}

func TestAClientCannotCallTheCarrier(t *testing.T) {
	w := httptest.NewRecorder()
	newServer().Handler(testLimit).ServeHTTP(w, newRequest(t.Context(), "", "", `{"jsonrpc":"2.0","id":1,"method":"`+carrierMethod+`"}`))
	assert.Contains(t, w.Body.String(), `"code":-32601`)
}

func TestASlowCallKeepsItsStreamAlive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer()
		s.add("slow", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			time.Sleep(70 * time.Second)
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "no"}
		})
		answer := func(handler http.Handler) []any {
			s.seen = nil
			return outcome(t, s, handler, newRequest(t.Context(), withoutHandshake, "slow", callOf(1, "slow", newestMeta)))
		}
		assert.Equal(t, answer(s.longWay(testLimit)), answer(s.Handler(testLimit)))
	})
}
