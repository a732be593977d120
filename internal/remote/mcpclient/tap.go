package mcpclient

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// tap sits between the SDK and its connection, and hands each result to its exchange.
// The SDK would decode it into maps, which lose the order of keys and round large integers.
type tap struct {
	mcp.Connection
	transport mcp.Transport

	broken    context.Context // ends when nothing more can be read
	setBroken context.CancelFunc

	// Signs of life: when the last message came, and how many responses have had an id.
	heard   atomic.Pointer[time.Time]
	answers atomic.Int64

	mu      sync.Mutex
	waiting map[jsonrpc.ID]*exchange
	givenUp map[string]time.Time // when each user last gave up a call
	strays  *strays              // nil over streamable HTTP, where each request has a stream of its own
}

func newTap(transport mcp.Transport, oneStream bool) *tap {
	t := &tap{transport: transport, waiting: map[jsonrpc.ID]*exchange{}, givenUp: map[string]time.Time{}}
	if oneStream {
		t.strays = newStrays(t)
	}
	t.heard.Store(new(time.Now()))
	t.broken, t.setBroken = context.WithCancel(context.Background())
	return t
}

func (t *tap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.transport.Connect(ctx)
	return t, err
}

func (t *tap) Write(ctx context.Context, msg jsonrpc.Message) error {
	x := exchangeOf(ctx)
	request, ok := msg.(*jsonrpc.Request)
	if !ok || !request.IsCall() {
		return t.writeAside(ctx, x, msg)
	}
	// From v1.9 the SDK lists the tools after some refusals. That request would get the call's arguments, and its answer would hide the refusal.
	if x.snapshot().refusal != nil && !x.handshake {
		x.abort()
		return context.Canceled
	}
	if x.rewrite != nil {
		x.rewrite(request)
	}
	x.note(func(f *facts) { *f = facts{id: request.ID, sent: time.Now(), mayHaveLeft: f.mayHaveLeft} })
	t.mu.Lock()
	t.waiting[request.ID] = x
	t.strays.requestSent(request.ID)
	t.mu.Unlock()
	return t.Connection.Write(ctx, msg)
}

// writeAside sends what is no part of x's request, such as its cancellation. Only a handshake fails with it.
func (t *tap) writeAside(ctx context.Context, x *exchange, msg jsonrpc.Message) error {
	if notice, ok := msg.(*jsonrpc.Request); ok && notice.Method == "notifications/cancelled" {
		t.mu.Lock()
		t.strays.cancellationSent()
		t.mu.Unlock()
	}
	own := new(exchange)
	err := t.Connection.Write(context.WithValue(ctx, exchangeKey{}, own), msg)
	seen := own.snapshot()
	if seen.status == 0 || !x.handshake {
		return err
	}
	if readError(readObject(seen.body)["error"]).Code == jsonrpc.CodeMethodNotFound {
		return nil // a server that does not know the notification does not need it
	}
	x.note(func(f *facts) { *f = seen })
	return err
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		msg, err := t.Connection.Read(ctx)
		if err != nil {
			t.setBroken()
			return nil, err
		}
		t.heard.Store(new(time.Now()))
		switch msg := msg.(type) {
		case mayBeQuoted:
			if t.waitedAt(msg.ID, msg.written) && t.match(msg.Response) {
				return msg.Response, nil
			}
		case *jsonrpc.Response:
			if msg.ID.IsValid() {
				t.answers.Add(1)
			}
			if t.match(msg) {
				return msg, nil
			}
			t.mu.Lock()
			t.strays.add(msg)
			t.mu.Unlock()
		case *jsonrpc.Request:
			if !t.route(msg) {
				return msg, nil
			}
		}
	}
}

// waitedAt reports whether the request had been sent by then, so that what was written then can answer it.
func (t *tap) waitedAt(id jsonrpc.ID, then time.Time) bool {
	t.mu.Lock()
	x := t.waiting[id]
	t.mu.Unlock()
	return x != nil && !x.snapshot().sent.After(then)
}

// match hands a response to the request that waits for it, if there is one.
func (t *tap) match(response *jsonrpc.Response) bool {
	t.mu.Lock()
	x := t.waiting[response.ID]
	if x != nil {
		delete(t.waiting, response.ID)
		t.strays.requestAnswered(response.ID)
	}
	t.mu.Unlock()
	if x != nil {
		x.take(response)
	}
	return x != nil
}

// forget stops waiting for an answer that may never come.
func (t *tap) forget(x *exchange) {
	id := x.snapshot().id
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.waiting[id] == x {
		delete(t.waiting, id)
		t.strays.requestAbandoned(id)
		t.noteAbandoned(x)
	}
}

// unanswered counts the requests that wait.
func (t *tap) unanswered() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.waiting)
}
