package api

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"

	"settle.example/settle/internal/fault"
)

// events is the format in which a reply is streamed: one JSON object to a line.
const events = "events"

// stream sends "started", any number of "progress" and "warning", and then "result" or "error".
type stream struct {
	id string
	w  http.ResponseWriter
}

func (s *server) openStream(w http.ResponseWriter, stop context.CancelFunc) *stream {
	opened := &stream{rand.Text(), w}
	s.streams.Store(opened.id, stop)
	w.Header().Set("Content-Type", contentTypes[events])
	_ = opened.send("started", opened.id)
	return opened
}

// send fails only if the value is not JSON. A client that has gone ends the run's context.
func (s *stream) send(key string, value any) error {
	line, err := json.Marshal(map[string]any{key: value})
	if err == nil {
		_, _ = s.w.Write(append(line, '\n'))
		_ = http.NewResponseController(s.w).Flush()
	}
	return err
}

// progress sends what is known so far. Calls must not overlap.
func (s *stream) progress(value any) { _ = s.send("progress", value) }

func (s *stream) close(answer reply, warnings []string, err error) {
	for _, warning := range warnings {
		_ = s.send("warning", warning)
	}
	if err == nil {
		err = s.send("result", answer.json())
	}
	if err != nil {
		_ = s.send("error", problemOf(err))
	}
}

// stop does to a streamed run what Ctrl-C does to a command: it ends with what it has.
func (s *server) stop(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Run string `json:"run"`
	}
	if !s.decode(w, r, &request) {
		return
	}
	stop, running := s.streams.Load(request.Run)
	if !running {
		Refuse(w, http.StatusNotFound, fault.New("no run has the id %q: it may have ended", request.Run))
		return
	}
	stop.(context.CancelFunc)()
	w.WriteHeader(http.StatusNoContent)
}
