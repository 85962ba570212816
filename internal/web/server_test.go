package web

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"settle.example/settle/internal/web/api"
)

func TestOnlyThisComputersPagesAreServed(t *testing.T) {
	handler := Handler(api.Options{})
	for _, c := range []struct {
		host, origin string
		served       bool
	}{
		{"127.0.0.1:8417", "", true},
		{"LocalHost:9000", "http://localhost:9000", true},
		{"[::1]:8417", "http://[::1]:8417", true},
		{"other.example:8417", "", false},
		{"localhost.other.example", "", false},
		{"127.0.0.1.other.example:8417", "http://127.0.0.1.other.example:8417", false},
		{"", "", false},
		{"127.0.0.1:8417", "http://other.example", false},
		{"127.0.0.1:8417", "http://127.0.0.1:8418", false},
		{"127.0.0.1:8417", "null", false},
	} {
		for _, path := range []string{"/", "/app.js", api.Root + "status"} {
			request := httptest.NewRequest(http.MethodGet, path, nil)
			request.Host = c.host
			if c.origin != "" {
				request.Header.Set("Origin", c.origin)
			}
			reply := httptest.NewRecorder()
			handler.ServeHTTP(reply, request)
			if want := map[bool]int{true: http.StatusOK, false: http.StatusForbidden}[c.served]; reply.Code != want {
				t.Errorf("%s with host %q and origin %q: status %d", path, c.host, c.origin, reply.Code)
			}
			if c.served && !strings.HasPrefix(reply.Header().Get("Content-Security-Policy"), "default-src 'self'") {
				t.Errorf("%s may load from elsewhere", path)
			}
		}
	}
}

func TestListensOnLoopbackUntilCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	listener, err := Listen(ctx, 0)
	if err != nil {
		t.Fatal(err)
	}
	if address := listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
		t.Errorf("listening on %v", address)
	}
	cancel()
	if err := Serve(ctx, listener, api.Options{}); err != nil {
		t.Error(err)
	}
}
