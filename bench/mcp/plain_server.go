package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"sync"

	"github.com/go-faster/jx"
)

// plainServer is what every client calls. It speaks both revisions, and answers over HTTP with an event, as most servers do.
func plainServer(string) (server, error) {
	s := &answers{results: map[string]func() []byte{}}
	for _, work := range workloads() {
		s.results[work.tool] = sync.OnceValue(func() []byte { return resultOf(work) })
	}
	return server{stdio: s.serveStdio, handler: s}, nil
}

type answers struct {
	results map[string]func() []byte

	mu sync.Mutex
	// The last arguments that were checked. The same bytes need not be read again.
	checked     []byte
	checkedTool string
}

func textOf(result any) string {
	if text, isText := result.(string); isText {
		return text
	}
	return encode(result)
}

func resultOf(work workload) []byte {
	result := work.result()
	text := textOf(result)
	members := fmt.Sprintf(`"resultType":"complete","content":[{"type":"text","text":%s}]`, encode(text))
	if _, isText := result.(string); !isText {
		members += `,"structuredContent":` + text
	}
	return []byte("{" + members + "}")
}

func (s *answers) serveStdio() error {
	in, out := bufio.NewReaderSize(os.Stdin, longestMessage()), bufio.NewWriter(os.Stdout)
	for {
		line, err := in.ReadSlice('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		id, result, err := s.answer(line)
		if err != nil {
			return err
		}
		if id != nil {
			writeResponse(out, id, result)
		}
		if err := out.Flush(); err != nil {
			return err
		}
	}
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// withBody gives use all of body, in memory that is used again.
func withBody(body io.Reader, use func([]byte) error) error {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(body); err != nil {
		return err
	}
	return use(buffer.Bytes())
}

func (s *answers) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	err := withBody(r.Body, func(request []byte) error {
		id, result, err := s.answer(request)
		if err != nil {
			return err
		}
		if id == nil {
			w.WriteHeader(http.StatusAccepted)
			return nil
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "event: message\ndata: ")
		writeResponse(w, id, result)
		fmt.Fprint(w, "\n")
		return nil
	})
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

func writeResponse(w io.Writer, id, result []byte) {
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":`, id)
	_, _ = w.Write(result) // a failure shows in the client
	fmt.Fprint(w, "}\n")
}

// answer gives no id for a notification.
func (s *answers) answer(message []byte) (id, result []byte, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	const key = `"arguments":`
	before, after, _ := bytes.Cut(message, []byte(key))
	rest, isChecked := bytes.CutPrefix(after, s.checked)
	isChecked = isChecked && s.checked != nil
	if isChecked {
		message = slices.Concat(before, []byte(key+"{}"), rest)
	}
	request := members(message)
	switch method := string(request["method"]); {
	case request["id"] == nil:
		return nil, nil, nil
	case method == `"initialize"`:
		result = []byte(`{"protocolVersion":"` + withHandshake + `","capabilities":{"tools":{}},"serverInfo":{"name":"desk","version":"1"}}`)
	case method == `"server/discover"`:
		result = []byte(`{"resultType":"complete","supportedVersions":["` + withoutHandshake + `"],"capabilities":{"tools":{}},"ttlMs":0,"cacheScope":"public"}`)
	case method == `"tools/call"`:
		params := members(request["params"])
		tool := string(bytes.Trim(params["name"], `"`))
		if !isChecked || tool != s.checkedTool {
			if !areRightArguments(tool, params["arguments"]) {
				return nil, nil, fmt.Errorf("the arguments of %s are wrong", tool)
			}
			s.checked, s.checkedTool = bytes.Clone(params["arguments"]), tool
		}
		result = s.results[tool]()
	default:
		return nil, nil, fmt.Errorf("the method %s is unknown", method)
	}
	return request["id"], result, nil
}

func areRightArguments(tool string, arguments json.RawMessage) bool {
	return slices.ContainsFunc(workloads(), func(work workload) bool {
		return work.tool == tool && sameJSON(arguments, []byte(encode(work.arguments())))
	})
}

// members gives nil for what is no object.
func members(object []byte) map[string][]byte {
	found := map[string][]byte{}
	err := jx.DecodeBytes(object).Obj(func(d *jx.Decoder, key string) (err error) {
		found[key], err = d.Raw()
		return err
	})
	if err != nil {
		return nil
	}
	return found
}
