package mcpclient

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-faster/jx"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/remote/transport"
)

// asEvents makes the response to a request into a stream of events that the SDK can read. The SDK goes by
// the Content-Type, which servers and proxies get wrong, and ends every call of the session at a body that it cannot read.
func asEvents(resp *http.Response, x *exchange) {
	resp.Body = &events{
		Closer: resp.Body, body: bufio.NewReader(http.MaxBytesReader(nil, resp.Body, limits.ResponseBytes)),
		size: resp.ContentLength, exchange: x, id: x.snapshot().id,
	}
	resp.Header.Set("Content-Type", "text/event-stream")
}

// events reads the body of one request's response, whether it is JSON or events, and takes out the answer.
type events struct {
	io.Closer
	body     *bufio.Reader
	size     int64 // or -1
	exchange *exchange
	id       jsonrpc.ID

	started, answered bool
	name              string // of the event being read
	data              []byte // of the event being read

	out bytes.Buffer // for the SDK
	err error        // ends the stream, once out is empty
}

var byteOrderMark = []byte("\ufeff")

func (e *events) Read(p []byte) (int, error) {
	for e.out.Len() == 0 && e.err == nil {
		switch {
		case e.answered:
			_, _ = io.Copy(io.Discard, e.body) // so that the connection can be used again
			e.err = io.EOF
		case !e.started && e.isDocument():
			e.readDocument()
		default:
			e.readLine()
		}
		e.started = true
	}
	if e.out.Len() == 0 {
		return 0, e.err
	}
	return e.out.Read(p)
}

// isDocument tells JSON or a page from events by the first character.
func (e *events) isDocument() bool {
	for {
		first, _, err := e.body.ReadRune()
		if err != nil {
			e.brokeOff(err)
			return false
		}
		if !strings.ContainsRune("\ufeff \t\r\n", first) {
			_ = e.body.UnreadRune() // it has just been read
			return strings.ContainsRune("{[<", first)
		}
	}
}

func (e *events) readDocument() {
	document := bytes.NewBuffer(make([]byte, 0, min(max(e.size, 0), limits.ResponseBytes)+bytes.MinRead))
	if _, err := document.ReadFrom(e.body); err != nil {
		e.brokeOff(err)
		return
	}
	if e.receive(document.Bytes()) && !e.answered {
		e.fail(errors.New("the response holds no answer: " + document.String()))
	}
	if !e.answered {
		e.fail(transport.NotJSON(document.Bytes()))
	}
}

func (e *events) readLine() {
	line, err := e.body.ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		e.brokeOff(err)
		return
	}
	line = bytes.TrimSpace(line)
	field, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(bytes.TrimSpace(value), byteOrderMark)
	switch string(field) {
	case "": // a comment, or the end of an event
	case "id", "retry": // the SDK resumes a stream by these
		fmt.Fprintf(&e.out, "%s\n\n", line)
	case "event":
		e.name = string(value)
	case "data":
		if e.data != nil {
			e.data = append(append(e.data, '\n'), value...)
		} else if e.name == "error" || !e.receive(value) { // most data has one line, and some servers forget the blank one after it
			e.data = value
		}
	default:
		e.exchange.note(func(f *facts) { f.aside = string(line) })
	}
	if len(line) == 0 || err != nil {
		e.endEvent()
	}
	if e.err == nil {
		e.err = err
	}
}

func (e *events) endEvent() {
	name, data := e.name, e.data
	e.name, e.data = "", nil
	if len(data) == 0 || e.answered {
		return
	}
	isJSON := e.receive(data)
	switch {
	case e.answered:
	case name == "error":
		e.fail(errors.New("it sent an error event: " + string(data)))
	case !isJSON && responseStart.Match(data):
		e.fail(transport.NotJSON(data))
	case !isJSON:
		e.exchange.note(func(f *facts) { f.aside = string(data) })
	}
}

// receive takes a message, a batch, or several one after another. It reports whether data was JSON.
func (e *events) receive(data []byte) bool {
	first, _ := readMessage(data)
	if response, ok := first.(*jsonrpc.Response); ok { // nothing after it counts, so the data need not be split
		e.answer(response)
		return true
	}
	var values [][]byte
	d := jx.DecodeBytes(data)
	for d.Next() != jx.Invalid {
		value, err := d.Raw()
		if err != nil {
			return false
		}
		values = append(values, readList(value)...)
	}
	for _, value := range values {
		if e.answered {
			break
		}
		switch msg, _ := readMessage(value); msg := msg.(type) {
		case nil:
			e.exchange.note(func(f *facts) { f.aside = string(value) })
		case *jsonrpc.Response:
			e.answer(msg)
		case *jsonrpc.Request:
			if !e.exchange.visitor.receive(msg) {
				e.emit(msg)
			}
		}
	}
	return values != nil
}

// answer takes a response for this request's, since it came in its stream. A result
// with another id is the exception: servers have been known to cross two clients' streams.
func (e *events) answer(response *jsonrpc.Response) {
	if response.Error == nil && response.ID.IsValid() && response.ID != e.id {
		e.fail(errors.New("it sent " + wrongID(response.ID)))
		return
	}
	response.ID, e.answered = e.id, true
	e.exchange.take(response)
	e.emit(response)
}

// fail ends the request, and no other.
func (e *events) fail(fault error) {
	e.exchange.note(func(f *facts) { f.fault, f.aside = fault, "" })
	e.answer(&jsonrpc.Response{Error: errors.New("no usable answer")})
	e.err = io.EOF
}

// brokeOff ends the stream. The SDK resumes it if its events had ids.
func (e *events) brokeOff(err error) {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		e.fail(transport.ErrTooLarge)
		return
	}
	if !errors.Is(err, io.EOF) {
		e.exchange.note(func(f *facts) { f.fault = fmt.Errorf("the response broke off: %w", err) })
	}
	e.err = err
}

func (e *events) emit(msg jsonrpc.Message) {
	data, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		e.err = err
		return
	}
	fmt.Fprintf(&e.out, "data: %s\n\n", data)
}
