package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"sync"
)

// request is a notification if its id is 0.
type request struct {
	id     int64
	method string
	params []byte
}

// pieces gives the request's line, without a copy of its params.
func (r request) pieces() [][]byte {
	id := ""
	if r.id != 0 {
		id = fmt.Sprintf(`"id":%d,`, r.id)
	}
	return [][]byte{fmt.Appendf(nil, `{"jsonrpc":"2.0",%s"method":%q,"params":`, id, r.method), r.params, []byte("}\n")}
}

// link carries the plain client's requests. The response is valid until use returns.
type link interface {
	send(r request, use func(response []byte) error) error
}

func newLink(p *process, r row) link {
	if r.transport == overHTTP {
		return &httpLink{url: p.url, row: r, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: manyCallers}}}
	}
	l := &pipeLink{out: bufio.NewWriter(p.stdin), ended: make(chan struct{})}
	go l.read(bufio.NewReaderSize(p.stdout, longestMessage()))
	return l
}

type pipeLink struct {
	writing sync.Mutex
	out     *bufio.Writer
	waiting sync.Map // from an id to a func(response []byte)
	ended   chan struct{}
}

func (l *pipeLink) send(r request, use func([]byte) error) error {
	done := make(chan error, 1)
	l.waiting.Store(r.id, func(response []byte) { done <- use(response) })
	defer l.waiting.Delete(r.id)
	if err := l.write(r); err != nil || r.id == 0 {
		return err
	}
	select {
	case err := <-done:
		return err
	case <-l.ended:
		return errors.New("the server has ended, or has sent what was not asked for")
	}
}

func (l *pipeLink) write(r request) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	for _, piece := range r.pieces() {
		_, _ = l.out.Write(piece) // Flush has the error
	}
	return l.out.Flush()
}

func (l *pipeLink) read(in *bufio.Reader) {
	defer close(l.ended)
	for {
		line, err := in.ReadSlice('\n')
		id := idOf(line)
		deliver, isAwaited := l.waiting.Load(id)
		if err != nil || id == 0 || !isAwaited {
			return
		}
		deliver.(func([]byte))(line)
	}
}

type httpLink struct {
	url     string
	row     row
	client  *http.Client
	session string // set by the handshake, if the server wants one
}

func (l *httpLink) send(r request, use func([]byte) error) error {
	post, err := l.post(r)
	if err != nil {
		return err
	}
	resp, err := l.client.Do(post)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if r.method == "initialize" {
		l.session = resp.Header.Get("Mcp-Session-Id")
	}
	return withBody(resp.Body, func(body []byte) error {
		if r.id == 0 && resp.StatusCode == http.StatusAccepted {
			return nil
		}
		response := bytes.TrimPrefix(body, []byte("event: message\ndata: "))
		if resp.StatusCode != http.StatusOK || r.id == 0 || idOf(response) != r.id {
			return fmt.Errorf("%s: %.200s", resp.Status, body)
		}
		return use(response)
	})
}

func (l *httpLink) post(r request) (*http.Request, error) {
	post, err := http.NewRequest(http.MethodPost, l.url, bytes.NewReader(bytes.Join(r.pieces(), nil)))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("Accept", "application/json, text/event-stream")
	post.Header.Set("Mcp-Protocol-Version", l.row.revision)
	if l.session != "" {
		post.Header.Set("Mcp-Session-Id", l.session)
	}
	if l.row.revision == withoutHandshake {
		post.Header.Set("Mcp-Method", r.method)
		post.Header.Set("Mcp-Name", l.row.work.tool)
	}
	return post, nil
}
