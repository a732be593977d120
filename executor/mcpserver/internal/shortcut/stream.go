package shortcut

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/internal/remote/mcpwire"
)

// ServeStream serves one client as [mcp.StdioTransport] does, until it leaves or ctx ends.
// A message of more than limit bytes ends the session, as does one that is faulty.
func (s *Server) ServeStream(ctx context.Context, in io.ReadCloser, out io.Writer, limit int) error {
	if !s.isKnownSDK {
		return s.MCP.Run(ctx, &mcp.IOTransport{Reader: in, Writer: leftOpen{out}, MaxLineLength: limit})
	}
	conn := &stream{
		server: s, in: in, out: bufio.NewWriter(out), limit: limit,
		incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), writing: make(chan struct{}, 1),
		open: map[jsonrpc.ID]openRequest{},
	}
	session, err := s.MCP.Connect(ctx, conn, nil)
	if err != nil {
		return err
	}
	conn.session = session
	go func() { // a read of standard input may outlast Close
		conn.readErr = conn.readAll()
		close(conn.incoming)
	}()
	defer context.AfterFunc(ctx, func() { _ = session.Close() })() // Wait has the error
	return session.Wait()
}

type leftOpen struct{ io.Writer }

func (leftOpen) Close() error { return nil }

type stream struct {
	server  *Server
	session *mcp.ServerSession
	in      io.ReadCloser
	limit   int

	hasShakenHands atomic.Bool

	incoming chan jsonrpc.Message // closed once readErr is set
	readErr  error
	closed   chan struct{}
	closing  sync.Once

	writing chan struct{} // a lock for out that a context can give up on
	out     *bufio.Writer

	mu   sync.Mutex
	open map[jsonrpc.ID]openRequest
}

// openRequest has had no response yet. Its call and its batch may be nil.
type openRequest struct {
	call      *call
	batch     *batch
	isDropped bool // it gets none
}

func (s *stream) Connect(context.Context) (mcp.Connection, error) { return s, nil }

func (s *stream) SessionID() string { return "" }

func (s *stream) Close() (err error) {
	s.closing.Do(func() {
		close(s.closed)
		err = s.in.Close()
	})
	return err
}

func (s *stream) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-s.incoming:
		if !ok {
			return nil, s.readErr
		}
		return message, nil
	case <-s.closed:
		return nil, io.EOF
	}
}

func (s *stream) readAll() error {
	in := &io.LimitedReader{R: s.in}
	values := jsontext.NewDecoder(in, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) // the executor refuses those in words
	for {
		in.N = int64(s.limit - len(values.UnreadBuffer()))
		value, err := values.ReadValue()
		if err != nil && in.N <= 0 {
			return fmt.Errorf("a message is larger than the limit of %d bytes", s.limit)
		} else if err != nil {
			return err
		}
		value = value.Clone()
		if rest := values.UnreadBuffer(); len(rest) > 0 && rest[0] != '\n' && rest[0] != '\r' {
			return errors.New("a message has more text after it on its line")
		}
		messages, err := s.decode(value)
		if err != nil {
			return err
		}
		for _, message := range messages {
			select {
			case s.incoming <- message:
			case <-s.closed:
				return io.EOF
			}
		}
	}
}

func (s *stream) decode(value []byte) ([]jsonrpc.Message, error) {
	if bytes.HasPrefix(value, []byte("[")) {
		return s.decodeBatch(value)
	}
	message, c, err := s.decodeOne(value)
	if err != nil {
		return nil, err
	}
	if !s.expect(message, openRequest{call: c}) {
		return nil, nil // as the SDK does, since an error would be taken for the other request's answer
	}
	return []jsonrpc.Message{message}, nil
}

// decodeOne gives no call where the message takes the long way.
func (s *stream) decodeOne(value []byte) (jsonrpc.Message, *call, error) {
	if client := s.session.InitializeParams(); client != nil { // else the SDK must see the request itself, to begin the session or to refuse
		c := s.server.readCall(value)
		// A call that names a revision other than its session's must not get the session's level of logging.
		if c != nil && (c.client == nil || c.client.ProtocolVersion == client.ProtocolVersion) {
			return c.carry(), c, nil
		}
	}
	message, err := jsonrpc.DecodeMessage(value)
	return message, nil, err
}

// expect notes a message that will get a response. It fails if the id is in use.
func (s *stream) expect(message jsonrpc.Message, open openRequest) bool {
	request, ok := message.(*jsonrpc.Request)
	if !ok || !request.IsCall() {
		return true
	}
	if request.Method == "initialize" && s.session.InitializeParams() == nil {
		s.hasShakenHands.Store(true)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, inUse := s.open[request.ID]; inUse {
		return false
	}
	s.open[request.ID] = open
	if open.batch != nil {
		open.batch.size++
	}
	return true
}

func (s *stream) Write(ctx context.Context, message jsonrpc.Message) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	answered := s.settle(message)
	if answered.isDropped {
		return nil
	}
	return send(message, answered.call, func(line mcpwire.Pieces) error {
		select {
		case s.writing <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		defer func() { <-s.writing }()
		if answered.batch != nil {
			line = answered.batch.add(line)
		}
		if line == nil {
			return nil
		}
		return line.WriteLine(s.out)
	})
}

// DropResponse is how the SDK tells that the client has canceled a request. Without a handshake, that gets no response.
func (s *stream) DropResponse(id jsonrpc.ID) {
	if !s.isWithoutHandshake() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if open, ok := s.open[id]; ok {
		open.isDropped = true
		s.open[id] = open
	}
}

// isWithoutHandshake is false after a handshake, even one that has asked for the newest revision.
func (s *stream) isWithoutHandshake() bool {
	return !s.hasShakenHands.Load() && s.session.InitializeParams() != nil
}

// settle gives the request that a message answers, if any, and frees its id.
func (s *stream) settle(message jsonrpc.Message) openRequest {
	response, ok := message.(*jsonrpc.Response)
	if !ok {
		return openRequest{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	answered := s.open[response.ID]
	delete(s.open, response.ID)
	return answered
}
