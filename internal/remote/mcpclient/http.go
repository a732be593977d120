package mcpclient

import (
	"bytes"
	"errors"
	"io"
	"net/http"

	"github.com/toolbind/toolbind/internal/remote/oauth"
	"github.com/toolbind/toolbind/internal/remote/transport"
)

// roundTripper adds a session's headers to each request, and bounds each response.
type roundTripper struct {
	next    http.RoundTripper
	session *session
}

func (t *roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	x := exchangeOf(req.Context())
	token, err := t.session.token(req)
	if err != nil {
		if req.Body != nil {
			_ = req.Body.Close()
		}
		x.note(func(f *facts) { f.fault, f.status = err, 0 })
		return nil, err
	}
	ctx, mayHaveLeft := transport.Watch(req.Context())
	req = req.Clone(ctx)
	if err := x.completeBody(req); err != nil {
		return nil, err
	}
	t.authorize(req)
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := t.next.RoundTrip(req)
	x.note(func(f *facts) {
		f.mayHaveLeft = f.mayHaveLeft || mayHaveLeft()
		f.fault, f.status = err, 0
	})
	switch {
	case err != nil:
		return nil, err
	case transport.Succeeded(resp.StatusCode):
		if req.Method != http.MethodDelete && x.snapshot().id.IsValid() && !isSSE(req) {
			asEvents(resp, x)
		}
		return resp, nil
	}
	body, _ := transport.ReadBody(resp) // it never fails for a refusal
	resp.Body = io.NopCloser(bytes.NewReader(body))
	if req.Method != http.MethodPost && !isSSE(req) {
		return resp, nil
	}
	x.note(func(f *facts) {
		f.status, f.body, f.challenge = resp.StatusCode, body, resp.Header.Get("WWW-Authenticate")
		f.inSession = req.Header.Get("Mcp-Session-Id") != "" || isSSE(req) && !x.handshake
		f.wantsToken = oauth.ChallengeIn(resp, token)
		if f.wantsToken != nil {
			f.wantsToken.InHandshake = x.handshake
			x.challenged = new(*f)
		}
	})
	// At a status, the SDK would end every call of the session; at an error, only this one. A redirect is the client's to follow.
	if resp.StatusCode >= http.StatusBadRequest && !x.handshake {
		return nil, errors.New(resp.Status)
	}
	return resp, nil
}

// completeBody puts into a request what was withheld from the SDK.
func (x *exchange) completeBody(req *http.Request) error {
	if x.withheld == nil || req.Body == nil {
		return nil
	}
	defer req.Body.Close()
	written, err := io.ReadAll(req.Body)
	if err != nil {
		return err
	}
	body, err := x.complete(written, "")
	req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	return err
}

func (t *roundTripper) authorize(req *http.Request) {
	const revisionHeader = "Mcp-Protocol-Version"
	s := t.session
	for name, values := range s.client.server.Header {
		req.Header[http.CanonicalHeaderKey(name)] = values
	}
	for name, value := range s.caller.Auth.Headers {
		req.Header.Set(name, value)
	}
	if len(s.caller.Auth.Query) > 0 {
		query := req.URL.Query()
		for name, value := range s.caller.Auth.Query {
			query.Set(name, value)
		}
		req.URL.RawQuery = query.Encode()
	}
	if revision := s.revision.Load(); revision != nil && req.Header.Get(revisionHeader) == "" {
		req.Header.Set(revisionHeader, *revision)
	}
}
