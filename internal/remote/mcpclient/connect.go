package mcpclient

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/remote/transport"
)

// Revisions of MCP: the first, and the last that starts with the request initialize. To the SDK, "" is the newest.
const firstRevision, lastWithHandshake, newestRevision = "2024-11-05", "2025-11-25", ""

// connect starts or reaches the server, and agrees on a revision.
func (s *session) connect() *transport.Failure {
	ctx, cancel := transport.Limit(s.client.life, s.client.server.Timeout)
	defer cancel()
	connect := s.connectChild
	if s.client.url != nil {
		connect = s.connectURL
	}
	if failure := connect(ctx); failure != nil {
		return failure
	}
	context.AfterFunc(s.tap.broken, s.retire)
	return nil
}

func (s *session) connectChild(ctx context.Context) *transport.Failure {
	server := s.client.server
	server.Env = slices.Concat(server.Env, s.caller.Env)
	var err error
	s.child, err = startChild(server, s.peer().Secrets, s.retire)
	if err != nil {
		return transport.Failf(transport.Unavailable, "cannot start %s: %w", s.peer().Name, err)
	}
	// Older servers exit or stay silent at any other first message, and newer ones refuse this one in words.
	first := newHandshake()
	if err := s.agree(ctx, first, lastWithHandshake, s.child); err != nil {
		return s.explain(ctx, first, err, false)
	}
	// Some servers answer the notification that ends the handshake. That must not be taken for the first call's answer.
	time.Sleep(50 * time.Millisecond)
	return nil
}

// connectURL tries streamable HTTP and then, as the specification says, the older HTTP+SSE.
func (s *session) connectURL(ctx context.Context) *transport.Failure {
	client := *s.client.http
	client.Transport = &roundTripper{client.Transport, s}
	streamable := &mcp.StreamableClientTransport{
		Endpoint: s.client.server.URL, HTTPClient: &client, MaxRetries: 2, DisableStandaloneSSE: true, MaxEventSize: limits.ResponseBytes,
	}
	first := newHandshake()
	err := s.agree(ctx, first, newestRevision, streamable) // the SDK falls back to the handshake by itself
	if err == nil {
		s.listenForQuestions(ctx, &client)
		return nil
	}
	first.preferChallenge()
	if status := first.snapshot().status; status == http.StatusBadRequest || status == http.StatusNotFound || status == http.StatusMethodNotAllowed {
		second, older := newHandshake(), s.newSSE(&client)
		olderErr := s.agree(ctx, second, lastWithHandshake, older)
		if olderErr == nil {
			return nil
		}
		if older.opened || second.snapshot().status == http.StatusUnauthorized {
			first, err = second, olderErr
		}
	}
	return s.explain(ctx, first, err, false)
}

// agree opens the session at a revision or, after a refusal, at another. An error is that of the first attempt.
func (s *session) agree(ctx context.Context, first *exchange, revision string, connection mcp.Transport) error {
	err := s.open(ctx, first, revision, connection)
	if err == nil {
		return nil
	}
	other, ok := s.otherRevision(first.snapshot())
	if ok && s.retired.Err() == nil && s.open(ctx, newHandshake(), other, connection) == nil {
		return nil
	}
	return err
}

// otherRevision gives the revision to try after a refusal. A server should answer the
// handshake with a revision of its own, but some refuse it and list those that they know.
func (s *session) otherRevision(seen facts) (string, bool) {
	words := string(seen.body)
	if seen.refusal != nil {
		words = describeError(seen.refusal)
	}
	isChild := s.child != nil && seen.refusal != nil
	if isChild && (seen.refusal.Code == mcp.CodeUnsupportedProtocolVersion || strings.Contains(words, "2026-07-28")) {
		return newestRevision, true
	}
	for _, older := range []string{"2025-06-18", "2025-03-26", firstRevision} {
		if strings.Contains(words, older) {
			return older, true
		}
	}
	return newestRevision, isChild
}

func newHandshake() *exchange { return &exchange{handshake: true, reduce: plainGreeting} }

// plainGreeting leaves the SDK only what it needs of the answer to initialize. It would
// refuse the server over the rest, such as a capability that PHP has written as [].
func plainGreeting(result reply) []byte {
	members := result.members
	revision := members.text("protocolVersion")
	if revision == "" {
		return result.text
	}
	if revision == "2024-10-07" { // a draft of the first, which the TypeScript SDK still takes
		revision = firstRevision
	}
	greeting := jsontree.NewObject().Add("protocolVersion", jsontree.NewString(revision)).Add("capabilities", jsontree.NewObject())
	if info := readObject(members["serverInfo"]); info != nil {
		greeting.Add("serverInfo", jsontree.NewObject().Add("name", jsontree.NewString(info.text("name"))).Add("version", jsontree.NewString(info.text("version"))))
	}
	return greeting.JSON()
}

func (s *session) open(ctx context.Context, x *exchange, revision string, transport mcp.Transport) (err error) {
	ctx, cancel := x.begin(ctx)
	defer cancel()
	s.tap = newTap(transport, s.child != nil || s.hangUp != nil)
	offers := &mcp.ClientCapabilities{}
	if s.client.server.Asks {
		offers.Elicitation = &mcp.ElicitationCapabilities{Form: &mcp.FormElicitationCapabilities{}, URL: &mcp.URLElicitationCapabilities{}}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "toolbind", Version: "1"}, &mcp.ClientOptions{Capabilities: offers})
	// The SDK tells its own connection the agreed revision, which it cannot do through the tap.
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, req)
			if agreed, ok := result.(*mcp.InitializeResult); ok {
				s.revision.Store(&agreed.ProtocolVersion)
			}
			return result, err
		}
	})
	s.sdk, err = client.Connect(ctx, s.tap, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		return err
	}
	s.revision.Store(&s.sdk.InitializeResult().ProtocolVersion)
	s.runsTasks = declaresTasks(x.snapshot().result.text)
	return nil
}
