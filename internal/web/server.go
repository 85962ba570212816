// Package web serves the workbench: a page, embedded in the binary, and the API that it calls.
package web

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"settle.example/settle/internal/web/api"
)

//go:embed static
var embedded embed.FS

// Listen opens a port on the loopback interface. Port 0 is any that is free.
func Listen(ctx context.Context, port int) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}

// Serve answers requests until ctx ends, which also cancels their work.
func Serve(ctx context.Context, listener net.Listener, options api.Options) error {
	server := &http.Server{
		Handler:           Handler(options),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler serves the page and the API, to this computer's own pages and programs.
func Handler(options api.Options) http.Handler {
	static, _ := fs.Sub(embedded, "static") // It fails only for a malformed name.
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(static))
	mux.Handle(api.Root, api.Handler(options))
	return localOnly(withHeaders(mux, contentPolicy(static)))
}

// contentPolicy lets the page run its own scripts, and its import map, and reach only this server.
func contentPolicy(static fs.FS) string {
	page, _ := fs.ReadFile(static, "index.html") // It is embedded.
	importMap := sha256.Sum256(regexp.MustCompile(`(?s)<script type="importmap">(.*?)</script>`).FindSubmatch(page)[1])
	return "default-src 'self'; script-src 'self' 'sha256-" + base64.StdEncoding.EncodeToString(importMap[:]) +
		"'; img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}

func withHeaders(next http.Handler, policy string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
