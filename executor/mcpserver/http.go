package mcpserver

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/toolbind/toolbind/internal/core/limits"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	shutdownGrace = 5 * time.Second
)

// Listen opens a TCP address. Without a host, as in ":8080", it binds to loopback, and "" picks a free port too.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(cmp.Or(address, ":0"))
	if err != nil {
		return nil, fmt.Errorf("cannot listen: %w; write it as :8080 or host:8080", err)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
}

// Serve answers streamable HTTP on listener until ctx ends, and closes it.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok && !tcp.IP.IsLoopback() && s.config.Token == "" && s.config.Authenticate == nil {
		_ = listener.Close()
		return fmt.Errorf("%s is open to other machines, so anyone could call the tools; set Config.Token or Config.Authenticate, or listen on loopback", tcp)
	}
	defer s.closeSessions()
	defer s.waiting.giveUpAll()
	server := &http.Server{Handler: s.Handler(), ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// Handler is the server for a mux of your own. It depends on no session, bounds the size of a request,
// checks the token if there is one, and refuses other sites' pages and DNS rebinding.
func (s *Server) Handler() http.Handler {
	tools := s.transports.Handler(requestBytes)
	if s.config.Authenticate != nil {
		tools = s.withSessions(tools)
	}
	handler := http.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.config.Token != "" && subtle.ConstantTimeCompare([]byte(bearerToken(r)), []byte(s.config.Token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, wrongToken, http.StatusUnauthorized)
			return
		}
		if r.ContentLength > requestBytes {
			http.Error(w, fmt.Sprintf("the request is larger than the argument size limit of %d MiB", limits.ArgumentBytes>>20), http.StatusRequestEntityTooLarge)
			return
		}
		tools.ServeHTTP(w, r)
	}))
	if s.config.Authenticate != nil {
		handler = s.authenticated(handler)
	}
	return http.NewCrossOriginProtection().Handler(handler)
}

const wrongToken = "the bearer token is missing or wrong"

func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return token
}
