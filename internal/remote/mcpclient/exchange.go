package mcpclient

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolbind/toolbind/internal/remote/mcpwire"
	"github.com/toolbind/toolbind/internal/remote/oauth"
)

// exchange follows one request through the SDK, in its context.
type exchange struct {
	// rewrite may change the request. reduce gives what the SDK is to see of the result. Both may be nil.
	rewrite func(*jsonrpc.Request)
	reduce  func(result reply) []byte
	// withheld are the params that the SDK is not given. They are put into the request as it leaves.
	withheld []mcpwire.Member
	// handshake says that the SDK must see a refusal itself, to try another revision.
	handshake bool

	// visitor gets what the server says during a call. It is nil for any other request.
	visitor *visitor

	abort context.CancelFunc // makes the SDK stop waiting

	mu sync.Mutex
	facts
	challenged *facts // of the last request that was refused for want of a token
}

// facts are what the layers beneath the SDK saw of a request.
type facts struct {
	id          jsonrpc.ID
	sent        time.Time
	mayHaveLeft bool

	answered bool
	result   reply
	refusal  *jsonrpc.Error
	fault    error  // of the transport
	aside    string // what the server said in place of an answer

	// These are of an HTTP response other than 2xx.
	status     int
	body       []byte
	challenge  string
	inSession  bool
	wantsToken *oauth.Challenge // or nil
}

// reply is a result as the server wrote it.
type reply struct {
	text    []byte
	members object // nil unless it is an object
}

type exchangeKey struct{}

// begin gives the context in which to hand the request to the SDK.
func (x *exchange) begin(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, x.abort = context.WithCancel(context.WithValue(ctx, exchangeKey{}, x))
	return ctx, x.abort
}

// exchangeOf gives the request's exchange, or one that nobody reads.
func exchangeOf(ctx context.Context) *exchange {
	if x, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		return x
	}
	return &exchange{abort: func() {}}
}

// complete gives the whole request, from what the SDK has written. It copies, since the request may still be leaving when its caller has given up.
func (x *exchange) complete(request []byte, end string) ([]byte, error) {
	pieces, err := mcpwire.Set(request, x.withheld...)
	return bytes.Join(append(pieces, []byte(end)), nil), err
}

func (x *exchange) note(change func(*facts)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	change(&x.facts)
}

func (x *exchange) snapshot() facts {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.facts
}

// preferChallenge makes a refusal for want of a token the cause of a failed handshake.
// The SDK goes on to an older handshake after it, which a newer server refuses for another reason.
func (x *exchange) preferChallenge() {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.challenged != nil {
		x.facts = *x.challenged
	}
}

// take keeps the request's answer, and leaves in response what the SDK is to see. Only the first answer counts.
func (x *exchange) take(response *jsonrpc.Response) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.answered {
		return
	}
	x.answered, x.result = true, reply{response.Result, readObject(response.Result)}
	x.refusal, _ = errors.AsType[*jsonrpc.Error](response.Error)
	switch {
	case response.Error != nil:
	case response.Result == nil:
		x.fault = errors.New("the response has neither a result nor an error")
		response.Error = x.fault
	case x.reduce != nil:
		response.Result = x.reduce(x.result)
	}
}
