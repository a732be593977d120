package providers

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolbind/toolbind/internal/testing/vendorcheck"
)

// turn is one answer of a scripted model: calls, or else the final text.
type turn struct {
	calls  []call
	cut    bool   // by the token limit
	loaded bool   // the tools that it calls were deferred
	end    string // the vendor's reason, in place of the usual one
	// split cuts a stream's texts into deltas, and closeAt picks the length at which the stream closes. Each may be nil.
	split   func(string) []string
	closeAt func(stream []byte) int
}

// call names its tool by a word of the description, and the key $top as TOP: the model knows only what it is sent.
type call struct{ id, tool, arguments string }

const finalText = "All done."

// request is what a stand-in has read out of a vendor's form.
type request struct {
	tools   []json.RawMessage
	calls   []string // the ids, or names where there are none, as the history has them
	results []result
	body    string
	thought bool // the history has thinking that is bound to the tools
}

type result struct {
	id, text      string
	failed, image bool
}

// script plays a model, and refuses the requests that its vendor would.
type script struct {
	t      testing.TB
	vendor string
	turns  []turn
	// handler, unless nil, answers in the place of the turns. The vendor's checks of each request still hold.
	handler func(w http.ResponseWriter, body string)
	// refuse, unless nil, is a further check of each request.
	refuse func(request) error
	// imitates says that the server only imitates the vendor, and so makes none of its checks of a history.
	imitates bool
	// url, unless empty, is where the stand-in runs already, as in another process.
	url     string
	started string // where it was last started

	mu       sync.Mutex
	requests []request
	made     int // calls so far
}

func (s *script) next(r request) (turn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	answered := make([]string, len(r.results))
	for i, result := range r.results {
		if answered[i] = result.id; strings.TrimSpace(result.text) == "" && !result.image {
			return turn{}, errors.New("a result is empty")
		}
	}
	if len(r.calls) != s.made || !slices.Equal(r.calls, answered) {
		return turn{}, fmt.Errorf("of %d calls, the history has %v and answers %v", s.made, r.calls, answered)
	}
	if r.thought && len(s.requests) > 0 && !reflect.DeepEqual(r.tools, s.requests[0].tools) {
		return turn{}, errors.New("the tools have changed since a thinking block")
	}
	if s.refuse != nil {
		if err := s.refuse(r); err != nil {
			return turn{}, err
		}
	}
	if err := vendorcheck.Request(s.vendor, functions(r.tools)); err != nil || r.tools == nil {
		return turn{}, errors.Join(errors.New("the tools are refused"), err)
	}
	if s.requests = append(s.requests, r); len(s.requests) > len(s.turns) {
		return turn{}, nil
	}
	next := s.turns[len(s.requests)-1]
	next.calls = slices.Clone(next.calls)
	for i := range next.calls {
		s.made++
		next.calls[i] = resolve(next.calls[i], r.tools)
		next.calls[i].id = fmt.Sprint("c", s.made)
	}
	return next, nil
}

func resolve(c call, tools []json.RawMessage) call {
	for _, definition := range functions(tools) {
		if t, _ := vendorcheck.Read(definition); strings.Contains(*t.Description, c.tool) {
			var root struct{ Properties map[string]any }
			_ = json.Unmarshal(t.Schema, &root)
			for key := range root.Properties {
				if strings.Contains(key, "top") {
					c.arguments = strings.ReplaceAll(c.arguments, "TOP", key)
				}
			}
			c.tool = t.Name
			break
		}
	}
	return c
}

func (s *script) results() []result { return s.requests[len(s.requests)-1].results }

// dialect is a vendor's HTTP API.
type dialect struct {
	read   func(body []byte) (request, error)
	reply  func(turn) any
	stream func(w http.ResponseWriter, t turn)
}

func (s *script) serve(d dialect) string {
	if s.url != "" {
		return s.url
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var next turn
		read, err := d.read(body)
		read.body = string(body)
		if (err == nil || s.imitates) && s.handler != nil {
			s.requests = append(s.requests, read)
			s.handler(w, read.body)
			return
		}
		if err == nil {
			next, err = s.next(read)
		}
		switch {
		case !assert.NoError(s.t, err, "%s", body):
			http.Error(w, `{"error":{"message":"refused"}}`, http.StatusBadRequest)
		case strings.Contains(r.URL.Path, "stream") || strings.Contains(string(body), `"stream":true`):
			recorder := httptest.NewRecorder()
			d.stream(recorder, next)
			stream := recorder.Body.Bytes()
			if next.closeAt != nil {
				stream = stream[:next.closeAt(stream)]
			}
			maps.Copy(w.Header(), recorder.Header())
			_, _ = w.Write(stream)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(d.reply(next))
		}
	}))
	s.t.Cleanup(server.Close)
	s.started = server.URL
	return server.URL
}

type object = map[string]any

func sendEvent(w http.ResponseWriter, event object) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name, ok := event["type"]; ok {
		fmt.Fprintf(w, "event: %s\n", name)
	}
	data, _ := json.Marshal(event)
	fmt.Fprintf(w, "data: %s\n\n", data)
}

func (t turn) reason(done, calls, cut string) string {
	switch {
	case t.end != "":
		return t.end
	case t.cut:
		return cut
	case t.calls != nil:
		return calls
	}
	return done
}

func (t turn) pieces(text string) []string {
	if t.split != nil {
		return t.split(text)
	}
	return []string{text[:len(text)/2], text[len(text)/2:]}
}

// trueImage is for the vendors that refuse an image whose label is not the type of its bytes, or that is too large.
func trueImage(mediaType string, data []byte) error {
	magic := map[string]string{"image/png": "\x89PNG", "image/jpeg": "\xff\xd8"}[mediaType]
	return errors.Join(unless(magic != "" && strings.HasPrefix(string(data), magic), "an image does not match its media type"),
		unless(base64.StdEncoding.EncodedLen(len(data)) <= 5<<20, "an image exceeds 5 MB"))
}

func isObject(text []byte) bool { return json.Valid(text) && text[0] == '{' }

// parsed gives the arguments for a vendor that sends them as an object.
func (c call) parsed() json.RawMessage {
	if isObject([]byte(c.arguments)) {
		return []byte(c.arguments)
	}
	return []byte("{}")
}

// legalName is for the vendors that hold the calls in a history to their rule for names.
func legalName(name string) error {
	return unless(regexp.MustCompile(`^[\w-]{1,64}$`).MatchString(name), "a call's name does not match the pattern")
}

func unless(ok bool, fault string) error {
	if ok {
		return nil
	}
	return errors.New(fault)
}
