package mcpclient

import (
	"context"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/internal/remote/secret"
	"github.com/toolbind/toolbind/internal/remote/transport"
)

// session is one connection, from its start to its end.
type session struct {
	client *Client
	key    string
	caller Caller
	hiding atomic.Pointer[hiding]

	// These are under the client's lock.
	used   time.Time
	active int         // the requests that hold the session
	idle   *time.Timer // or nil

	ready   chan struct{} // closed once the next five are set
	failure *transport.Failure
	sdk     *mcp.ClientSession
	tap     *tap
	child   *child
	// hangUp closes the stream that is kept open to an HTTP server. It is nil where there is none.
	hangUp context.CancelFunc

	revision atomic.Pointer[string]
	// runsTasks says that the server can run a call as a task. It is set before ready is closed.
	runsTasks bool
	// taskTools are the tools that run only as tasks. It is nil until the tools have been listed.
	taskTools atomic.Pointer[[]string]
	// marked has the names of the tools that mark arguments for headers, and whether the marks are valid. If not, the specification forbids a call.
	marked sync.Map
	probe  atomic.Pointer[probe] // set while the child is suspected of hanging

	// A retired session takes no new requests, and ends when its users are done.
	retired context.Context
	retire  context.CancelFunc
	users   sync.WaitGroup
}

func newSession(c *Client, key string, caller Caller) *session {
	caller.Auth = secret.Auth{Headers: maps.Clone(caller.Auth.Headers), Query: maps.Clone(caller.Auth.Query)}
	s := &session{client: c, key: key, caller: caller, ready: make(chan struct{})}
	peer := c.peer.WithAuth(caller.Auth)
	peer.Secrets = peer.Secrets.With(secret.InSettings(caller.Env)...).With(privateValues(caller.Env)...)
	s.hiding.Store(&hiding{base: peer.Secrets, peer: peer})
	s.retired, s.retire = context.WithCancel(c.life)
	return s
}

// run outlives the request that caused it, so that an impatient caller does not make a slow server start twice.
func (s *session) run() {
	defer s.client.ended(s)
	s.failure = s.connect()
	if s.failure != nil {
		s.retire()
	}
	close(s.ready)
	<-s.retired.Done()
	s.client.drop(s)
	s.users.Wait()
	if s.hangUp != nil {
		defer s.hangUp()
	}
	if s.sdk != nil {
		_ = s.tap.Close() // first, since the SDK would wait for what a stalled server owes
		_ = s.sdk.Close()
	}
	if s.child != nil {
		s.child.stop()
	}
}

// request runs send, which makes one request through the SDK, and gives the result as the server wrote it.
func (s *session) request(ctx context.Context, x *exchange, hasEffect bool, send func(context.Context) error) (reply, error) {
	ctx, cancel := transport.Limit(ctx, s.client.server.Timeout)
	defer cancel()
	defer context.AfterFunc(s.client.life, cancel)()
	sending, done := x.begin(ctx)
	defer done()
	started := time.Now()
	defer s.tap.forget(x)
	err := x.attend(sending, send)
	if err == nil {
		return x.snapshot().result, nil
	}
	s.tap.forget(x) // before a probe counts what waits
	if s.child != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		s.suspect(time.Since(started))
	}
	return reply{}, s.explain(ctx, x, err, hasEffect)
}
