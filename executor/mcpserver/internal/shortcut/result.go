package shortcut

import (
	"encoding/json"
	"maps"
	"sync"

	"github.com/go-faster/jx"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/remote/mcpwire"
)

// buffers are for content. With new memory for each large result, a server spends a third of its time on getting and freeing it.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// keep takes the content and the structured data out of a result, and gives the rest. What cannot be written stays, for the SDK to deal with.
func (c *call) keep(result *mcp.CallToolResult) *mcp.CallToolResult {
	rest := *result // the program may give the same result again
	c.buffer = buffers.Get().(*[]byte)
	content, err := appendContent((*c.buffer)[:0], result.Content)
	if err == nil && len(result.Content) > 0 {
		*c.buffer = content
		c.kept = append(c.kept, mcpwire.Member{Name: "content", Value: content})
		rest.Content = nil
	}
	data, _ := result.StructuredContent.(json.RawMessage)
	if jx.Valid(data) {
		c.kept = append(c.kept, mcpwire.NewMember("structuredContent", data))
		rest.StructuredContent = nil
	}
	if c.client != nil { // without a handshake, each result names the server and its own type
		c.kept = append(c.kept, mcpwire.Member{Name: "resultType", Value: []byte(resultType(result))})
		rest.Meta = mcp.Meta{mcp.MetaKeyServerInfo: c.server.info}
		maps.Copy(rest.Meta, result.Meta)
	}
	return &rest
}

func resultType(result *mcp.CallToolResult) string {
	if result.InputRequests != nil || result.RequestState != "" {
		return `"input_required"`
	}
	return `"complete"`
}

func appendContent(list []byte, blocks []mcp.Content) ([]byte, error) {
	list = append(list, '[')
	for i, block := range blocks {
		if i > 0 {
			list = append(list, ',')
		}
		longer, isText := appendText(list, block)
		if isText {
			list = longer
			continue
		}
		written, err := json.Marshal(block)
		if err != nil {
			return nil, err
		}
		list = append(list, written...)
	}
	return append(list, ']'), nil
}

// appendText reports whether the block is nothing but a text in UTF-8.
func appendText(list []byte, block mcp.Content) ([]byte, bool) {
	text, _ := block.(*mcp.TextContent)
	if text == nil || text.Meta != nil || text.Annotations != nil {
		return nil, false
	}
	list = append(list, `{"type":"text","text":`...)
	list, isValid := jsontree.AppendString(list, text.Text)
	return append(list, '}'), isValid
}

// send encodes a message for write. c is the call that it answers, or nil.
func send(message jsonrpc.Message, c *call, write func(mcpwire.Pieces) error) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if c == nil || c.buffer == nil {
		return write(mcpwire.Pieces{data})
	}
	defer buffers.Put(c.buffer)
	pieces, err := mcpwire.Set(data, c.kept...)
	if err != nil {
		return err
	}
	return write(pieces)
}
