package shortcut

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolbind/toolbind/internal/remote/mcpwire"
)

// withBatches are the revisions in which a client may send a list of messages.
var withBatches = []string{"2024-11-05", "2025-03-26"}

// batch gathers the responses to a list of messages, which go back as one list.
type batch struct {
	size      int
	responses [][]byte // under the stream's lock for writing
}

// add gives the list once it is whole, and nil until then.
func (b *batch) add(response mcpwire.Pieces) mcpwire.Pieces {
	b.responses = append(b.responses, bytes.Join(response, nil))
	if len(b.responses) < b.size {
		return nil
	}
	return mcpwire.Pieces{[]byte("["), bytes.Join(b.responses, []byte(",")), []byte("]")}
}

func (s *stream) decodeBatch(list []byte) ([]jsonrpc.Message, error) {
	if client := s.session.InitializeParams(); client != nil && !slices.Contains(withBatches, client.ProtocolVersion) {
		return nil, errors.New("the client has sent a batch, which its revision of MCP does not allow")
	}
	var values []json.RawMessage
	if json.Unmarshal(list, &values) != nil || len(values) == 0 {
		return nil, errors.New("the client has sent an empty batch")
	}
	b := new(batch)
	var messages []jsonrpc.Message
	for _, value := range values {
		message, err := jsonrpc.DecodeMessage(value)
		if err != nil {
			return nil, err
		}
		if !s.expect(message, openRequest{batch: b}) {
			return nil, errors.New("the client has sent a batch with an id that is in use")
		}
		messages = append(messages, message)
	}
	return messages, nil
}
