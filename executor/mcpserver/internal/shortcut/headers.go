package shortcut

import (
	"cmp"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// These checks refuse nothing. Each passes only a narrow part of what the SDK's handler passes, and the rest goes to that handler.

const revisionHeader = "Mcp-Protocol-Version"

var (
	withHandshake = []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"}
	knownHeaders  = []string{revisionHeader, "Mcp-Method", "Mcp-Name"}
)

// revisionOf follows the specification for a request that names none.
func revisionOf(r *http.Request) string { return cmp.Or(r.Header.Get(revisionHeader), "2025-03-26") }

func isOrdinaryPost(r *http.Request) bool {
	for name, values := range r.Header {
		if name == "Last-Event-Id" || strings.HasPrefix(name, "Mcp-") && (len(values) > 1 || !slices.Contains(knownHeaders, name)) {
			return false
		}
	}
	return r.Method == http.MethodPost && hasOwnHost(r) &&
		slices.Contains([]string{"application/json", "application/json; charset=utf-8"}, r.Header.Get("Content-Type")) &&
		accepts(r, "application/json") && accepts(r, "text/event-stream")
}

func accepts(r *http.Request, mediaType string) bool {
	for accepted := range strings.SplitSeq(r.Header.Get("Accept"), ",") {
		if strings.TrimSpace(accepted) == mediaType {
			return true
		}
	}
	return false
}

// hasOwnHost rules out DNS rebinding: a request that comes over loopback must name loopback.
func hasOwnHost(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if !ok {
		return false
	}
	return !local.IP.IsLoopback() || r.Host == local.String() || r.Host == "localhost:"+strconv.Itoa(local.Port)
}

// agreesWith reports whether the headers say of the call what it says itself.
func (c *call) agreesWith(r *http.Request) bool {
	if c.client == nil {
		return slices.Contains(withHandshake, revisionOf(r))
	}
	return revisionOf(r) == withoutHandshake && r.Header.Get("Mcp-Method") == callMethod && r.Header.Get("Mcp-Name") == c.params.Name
}
