package events

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/windlass-dev/windlass/internal/eventapi"
)

func refuse(status int, format string, args ...any) error {
	return &eventapi.Problem{Status: status, Title: http.StatusText(status), Detail: fmt.Sprintf(format, args...)}
}

// answerError takes every error that is not a refusal for the broker's.
func answerError(w http.ResponseWriter, err error) {
	problem, refused := errors.AsType[*eventapi.Problem](err)
	if !refused {
		answerError(w, refuse(http.StatusServiceUnavailable, "the broker is not available (%v); try again", err))
		return
	}
	switch problem.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable, http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	refusals.WithLabelValues(strconv.Itoa(problem.Status)).Inc()
	answer(w, problem.Status, "application/problem+json", problem)
}

func answer(w http.ResponseWriter, status int, contentType string, body any) {
	private(w, contentType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The caller has gone.
}

// private keeps an answer out of caches, and keeps a browser from running what a publisher wrote.
func private(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", "sandbox")
}
