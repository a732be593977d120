package mcpclient

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// stdio is a connection to a child. Closing it leaves the child running, for another handshake.
type stdio struct {
	child  *child
	closed context.Context
	close  context.CancelFunc
}

func (c *child) Connect(context.Context) (mcp.Connection, error) {
	conn := &stdio{child: c}
	conn.closed, conn.close = context.WithCancel(context.Background())
	return conn, nil
}

func (s *stdio) SessionID() string { return "" }

func (s *stdio) Close() error {
	s.close()
	return nil
}

func (s *stdio) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case msg, ok := <-s.child.incoming:
		if ok {
			return msg, nil
		}
	case <-s.closed.Done():
	}
	return nil, io.EOF
}

func (s *stdio) Write(ctx context.Context, msg jsonrpc.Message) error {
	x := exchangeOf(ctx)
	line, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	line, err = x.complete(line, "\n")
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	select {
	case s.child.outgoing <- line:
		x.note(func(f *facts) { f.mayHaveLeft = true })
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-s.child.silent:
	case <-s.closed.Done():
	}
	return io.ErrClosedPipe
}
