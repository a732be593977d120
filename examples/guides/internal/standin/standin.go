// Package standin lets the guides' programs run in tests with no key and no service.
package standin

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
)

// Turn is one answer of a scripted model.
type Turn struct {
	// Needs is a text that the request must hold, such as the result of the call before.
	Needs string
	// Body is the answer, in the vendor's form.
	Body string
}

// Model serves the turns on loopback, and points an SDK there through its environment
// variables, which begin with prefix. The function that it returns stops the server.
func Model(prefix string, turns ...Turn) (stop func()) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body) // a part of it fails the check below
		i := int(asked.Add(1)) - 1
		if i >= len(turns) || !strings.Contains(string(request), turns[i].Needs) {
			http.Error(w, fmt.Sprintf("request %d is not as the script expects: %s", i+1, request), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, turns[i].Body)
	}))
	Point(prefix, server.URL, "a key for the stand-in")
	return server.Close
}

// Point sets PREFIX_BASE_URL and PREFIX_API_KEY for the rest of the process.
func Point(prefix, url, key string) {
	for name, value := range map[string]string{"_BASE_URL": url, "_API_KEY": key} {
		if err := os.Setenv(prefix+name, value); err != nil {
			panic(err)
		}
	}
}
