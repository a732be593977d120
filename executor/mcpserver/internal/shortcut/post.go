package shortcut

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/internal/remote/mcpwire"
)

// serve runs a call in a session of its own, as the SDK's handler would. It writes nothing if the request must go the long way.
func (s *Server) serve(w http.ResponseWriter, r *http.Request, body []byte) (wasServed bool) {
	c := s.readCall(body)
	if c == nil || !c.agreesWith(r) {
		return false
	}
	p := newPost(r.Context(), c)
	session, err := s.MCP.Connect(context.WithValue(r.Context(), postKey{}, p), p, &mcp.ServerSessionOptions{State: c.state(r)})
	if err != nil {
		return false
	}
	defer session.Close() // it waits for the call
	defer close(p.served)
	if c.client != nil && !s.isUnchanged(r.Context(), session, c.params.Name) { // earlier revisions have no headers for arguments
		return false
	}
	c.extra = &mcp.RequestExtra{TokenInfo: auth.TokenInfoFromContext(r.Context()), Header: r.Header, CloseSSEStream: func(mcp.CloseSSEStreamArgs) {}}
	c.deadline, _ = p.life.Deadline()
	p.incoming <- c.carry()
	p.relay(w, r, c)
	return true
}

// relay sends the client what the session writes, up to the call's response.
func (p *post) relay(w http.ResponseWriter, r *http.Request, c *call) {
	w.Header().Set("Cache-Control", "no-cache, no-transform")
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Connection", "keep-alive")
	w.Header().Set("X-Accel-Buffering", "no")
	silence := time.NewTimer(mcp.DefaultStreamKeepAlive)
	defer silence.Stop()
	// Errors in sending are ignored. They mean that the client has gone, which shows in the request's context.
	for isFirst := true; ; isFirst = false {
		select {
		case <-r.Context().Done():
			return
		case <-p.life.Done(): // the program has closed the session, and there will be no response
			return
		case <-silence.C: // a comment keeps proxies from ending the stream
			_, _ = io.WriteString(w, ":\n\n")
			_ = http.NewResponseController(w).Flush()
		case message := <-p.outgoing:
			if response, isLast := message.(*jsonrpc.Response); isLast {
				c.respond(w, response, isFirst)
				return
			}
			_ = send(message, nil, func(notice mcpwire.Pieces) error { return writeEvent(w, notice) })
		}
		silence.Reset(mcp.DefaultStreamKeepAlive)
	}
}

// state stands in for the handshake, which a request without a session has not had.
func (c *call) state(r *http.Request) *mcp.ServerSessionState {
	if c.client != nil {
		return &mcp.ServerSessionState{InitializeParams: c.client, NegotiatedProtocolVersion: withoutHandshake}
	}
	return &mcp.ServerSessionState{
		InitializeParams: &mcp.InitializeParams{ProtocolVersion: revisionOf(r)}, NegotiatedProtocolVersion: revisionOf(r),
		InitializedParams: new(mcp.InitializedParams), LogLevel: "info",
	}
}

// statuses are those that the newest revision gives to errors.
var statuses = map[int64]int{
	jsonrpc.CodeMethodNotFound:                http.StatusNotFound,
	jsonrpc.CodeInvalidParams:                 http.StatusBadRequest,
	mcp.CodeUnsupportedProtocolVersion:        http.StatusBadRequest,
	mcp.CodeMissingRequiredClientCapabilities: http.StatusBadRequest,
}

func (c *call) hasStatus(refusal *jsonrpc.Error) bool {
	return c.client != nil && statuses[refusal.Code] != 0 || refusal.Code == mcp.CodeUnsupportedProtocolVersion
}

const eventStart, eventEnd = "event: message\ndata: ", "\n\n"

func (c *call) respond(w http.ResponseWriter, response *jsonrpc.Response, isFirst bool) {
	refusal, isRefusal := errors.AsType[*jsonrpc.Error](response.Error)
	_ = send(response, c, func(answer mcpwire.Pieces) error {
		if isFirst && isRefusal && c.hasStatus(refusal) {
			w.Header().Del("X-Accel-Buffering")
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(statuses[refusal.Code])
			_, err := w.Write(bytes.Join(answer, nil))
			return err
		}
		if isFirst {
			w.Header().Set("Content-Length", strconv.Itoa(len(eventStart)+answer.Len()+len(eventEnd)))
		}
		return writeEvent(w, answer)
	})
}

func writeEvent(w http.ResponseWriter, message mcpwire.Pieces) error {
	_, _ = io.WriteString(w, eventStart) // Flush has the error
	for _, piece := range message {
		_, _ = w.Write(piece)
	}
	_, _ = io.WriteString(w, eventEnd)
	return http.NewResponseController(w).Flush()
}

// post is the connection of one HTTP request.
type post struct {
	incoming, outgoing chan jsonrpc.Message
	served             chan struct{} // closed when nothing more can be sent

	life context.Context // at its end, the SDK cancels the call
	end  context.CancelFunc
}

type postKey struct{}

func newPost(request context.Context, c *call) *post {
	if c.client == nil { // in the revisions with a handshake, a client that leaves has not canceled its call
		request = context.WithoutCancel(request)
	}
	p := &post{incoming: make(chan jsonrpc.Message, 1), outgoing: make(chan jsonrpc.Message), served: make(chan struct{})}
	p.life, p.end = context.WithCancel(request)
	return p
}

func (p *post) Connect(context.Context) (mcp.Connection, error) { return p, nil }

func (p *post) SessionID() string { return "" }

func (p *post) Close() error {
	p.end()
	return nil
}

func (p *post) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-p.incoming:
		return message, nil
	case <-p.life.Done():
		return nil, p.life.Err()
	}
}

// Write never fails, since the SDK would then cancel the call.
func (p *post) Write(ctx context.Context, message jsonrpc.Message) error {
	request, _ := message.(*jsonrpc.Request)
	switch {
	case request != nil && request.IsCall(): // the client's answer could not come back here
		select {
		case p.incoming <- &jsonrpc.Response{ID: request.ID, Error: errors.New("stateless servers cannot make requests")}:
		case <-p.life.Done():
		}
	case ctx.Value(postKey{}) == p: // else it is not about this call
		select {
		case p.outgoing <- message:
		case <-p.served:
		}
	}
	return nil
}
