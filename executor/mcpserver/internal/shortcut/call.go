package shortcut

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-faster/jx"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/remote/mcpwire"
)

const callMethod = "tools/call"

// call is a request that takes the shortcut.
type call struct {
	server   *Server
	id       jsonrpc.ID
	params   mcp.CallToolParamsRaw
	client   *mcp.InitializeParams // from _meta; nil in the revisions with a handshake
	extra    *mcp.RequestExtra     // what the handler is told of the transport
	deadline time.Time             // of the HTTP request, or zero

	carrier *jsonrpc.Request
	kept    []mcpwire.Member // of the result
	buffer  *[]byte          // holds the content; from the pool
}

var errUnusual = errors.New("the message is not a call of the ordinary form")

// readCall gives nil unless message is an ordinary call of one of the server's tools. The call shares its bytes.
func (s *Server) readCall(message []byte) *call {
	c := &call{server: s}
	var version, method string
	d := jx.DecodeBytes(message)
	err := readMembers(d, func(name string) (err error) {
		switch name {
		case "jsonrpc":
			version, err = d.Str()
		case "id":
			c.id, err = readID(d)
		case "method":
			method, err = d.Str()
		case "params":
			err = c.readParams(d)
		default:
			err = errUnusual
		}
		return err
	})
	if err != nil || !isAtEnd(d) || version != "2.0" || method != callMethod || !c.id.IsValid() || s.tools[c.params.Name] == nil {
		return nil
	}
	return c
}

func (c *call) readParams(d *jx.Decoder) error {
	var meta []byte
	err := readMembers(d, func(name string) (err error) {
		switch name {
		case "name":
			c.params.Name, err = d.Str()
		case "arguments":
			c.params.Arguments, err = readShallow(d)
		case "_meta":
			meta, err = readShallow(d)
		default:
			err = errUnusual
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.readMeta(meta)
}

// readMembers fails at a name that comes twice.
func readMembers(d *jx.Decoder, read func(name string) error) error {
	var seen []string
	return d.Obj(func(_ *jx.Decoder, name string) error {
		if slices.Contains(seen, name) {
			return errUnusual
		}
		seen = append(seen, name)
		return read(name)
	})
}

// readID takes a whole number, or a string that every reader of JSON reads alike.
func readID(d *jx.Decoder) (jsonrpc.ID, error) {
	if d.Next() != jx.String {
		number, err := d.Int64()
		if err != nil {
			return jsonrpc.ID{}, err
		}
		return jsonrpc.MakeID(json.Number(strconv.FormatInt(number, 10)))
	}
	text, err := d.Str()
	if err != nil || strings.ContainsRune(text, utf8.RuneError) { // that also finds what is not UTF-8
		return jsonrpc.ID{}, errUnusual
	}
	return jsonrpc.MakeID(text)
}

func isAtEnd(d *jx.Decoder) bool {
	return d.Skip() == io.EOF //nolint:errorlint // a value that is cut short may wrap it
}

// readShallow fails at a value that passes the limit on the nesting of arguments. That is well within the SDK's own.
func readShallow(d *jx.Decoder) ([]byte, error) {
	d.Next() // skips white space
	value, err := d.Raw()
	if err != nil || bytes.Count(value, []byte("{"))+bytes.Count(value, []byte("[")) <= limits.ArgumentDepth {
		return value, err
	}
	return value, skipWithin(jx.DecodeBytes(value), limits.ArgumentDepth)
}

func skipWithin(d *jx.Decoder, depth int) error {
	switch kind := d.Next(); {
	case kind != jx.Object && kind != jx.Array:
		return d.Skip()
	case depth == 0:
		return errUnusual
	case kind == jx.Array:
		return d.Arr(func(d *jx.Decoder) error { return skipWithin(d, depth-1) })
	}
	return d.ObjBytes(func(d *jx.Decoder, _ []byte) error { return skipWithin(d, depth-1) })
}
