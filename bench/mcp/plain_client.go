package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/go-faster/jx"
)

// plainClient is what calls every server.
type plainClient struct {
	link   link
	row    row
	lastID atomic.Int64
	// checked is the last response that was checked, from its result on. The same bytes need not be read again.
	checked atomic.Pointer[[]byte]
}

func callServer(contender string, r row) (session, error) {
	p, err := start(contender, r)
	if err != nil {
		return session{}, err
	}
	c := &plainClient{link: newLink(p, r), row: r}
	if err := errors.Join(c.greet(), c.checkValidation()); err != nil {
		p.stop()
		return session{}, err
	}
	params := c.params(encode(r.work.arguments()))
	return session{func() error { return c.request("tools/call", params, c.check) }, p.stop}, nil
}

func (c *plainClient) request(method string, params []byte, use func(response []byte) error) error {
	return c.link.send(request{c.lastID.Add(1), method, params}, use)
}

const clientInfo = `{"name":"bench","version":"1"}`

func (c *plainClient) greet() error {
	if c.row.revision == withoutHandshake {
		return nil
	}
	params := fmt.Appendf(nil, `{"protocolVersion":%q,"capabilities":{},"clientInfo":%s}`, c.row.revision, clientInfo)
	err := c.request("initialize", params, func(response []byte) error {
		if !bytes.Contains(response, []byte(c.row.revision)) {
			return fmt.Errorf("the handshake failed: %s", response)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return c.link.send(request{method: "notifications/initialized", params: []byte("{}")}, nil)
}

func (c *plainClient) params(arguments string) []byte {
	meta := ""
	if c.row.revision == withoutHandshake {
		const prefix = "io.modelcontextprotocol/"
		meta = fmt.Sprintf(`,"_meta":{%q:%q,%q:%s,%q:{}}`, prefix+"protocolVersion", c.row.revision, prefix+"clientInfo", clientInfo, prefix+"clientCapabilities")
	}
	return fmt.Appendf(nil, `{"name":%q,"arguments":%s%s}`, c.row.work.tool, arguments, meta)
}

// checkValidation makes sure that the server holds arguments to their schema.
func (c *plainClient) checkValidation() error {
	return c.request("tools/call", c.params(c.row.work.invalid), func(response []byte) error {
		if !bytes.Contains(response, []byte(`"isError":true`)) {
			return fmt.Errorf("invalid arguments gave %.200s", response)
		}
		return nil
	})
}

func (c *plainClient) check(response []byte) error {
	_, result, _ := bytes.Cut(response, []byte(`"result":`))
	if checked := c.checked.Load(); checked != nil && bytes.Equal(result, *checked) {
		return nil
	}
	if !isRightResponse(response, c.row.work.result()) {
		return fmt.Errorf("the answer is wrong: %.200s", response)
	}
	c.checked.Store(new(bytes.Clone(result)))
	return nil
}

func isRightResponse(response []byte, want any) bool {
	var got struct {
		Result struct {
			Content           []struct{ Text string }
			StructuredContent json.RawMessage
			IsError           bool
		}
	}
	if json.Unmarshal(response, &got) != nil || got.Result.IsError || len(got.Result.Content) != 1 {
		return false
	}
	text := got.Result.Content[0].Text
	if wantText, isText := want.(string); isText {
		return text == wantText
	}
	data := []byte(encode(want))
	return sameJSON([]byte(text), data) && sameJSON(got.Result.StructuredContent, data)
}

func sameJSON(a, b []byte) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}

// idOf reads no further than the id, which all three servers write before the result. It gives 0 if there is none.
func idOf(response []byte) int64 {
	d := jx.DecodeBytes(response)
	keys, err := d.ObjIter()
	for err == nil && keys.Next() {
		if string(keys.Key()) == "id" {
			id, _ := d.Int64()
			return id
		}
		err = d.Skip()
	}
	return 0
}
