package shortcut

import (
	"bytes"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Handler is the SDK's handler for streamable HTTP without sessions, with the shortcut. It refuses a body of more than limit bytes.
func (s *Server) Handler(limit int64) http.Handler {
	long := s.longWay(limit)
	if !s.isKnownSDK {
		return long
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isOrdinaryPost(r) {
			long.ServeHTTP(w, r)
			return
		}
		body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), trustedLength)+bytes.MinRead))
		limited := http.MaxBytesReader(w, r.Body, limit)
		if _, err := body.ReadFrom(limited); err == nil {
			wasServed := s.serve(w, r, body.Bytes())
			if wasServed {
				return
			}
		}
		r.Body = io.NopCloser(io.MultiReader(body, limited)) // which gives its error again
		long.ServeHTTP(w, r)
	})
}

// trustedLength is how much room a body gets on the word of its header.
const trustedLength = 64 << 10

func (s *Server) longWay(limit int64) http.Handler {
	return mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return s.MCP },
		&mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: limit},
	)
}
