// Package rest serves the REST API for Rovers and specifications.
package rest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/source"
)

const (
	// maxBodyBytes leaves room for a document of 1 MiB in JSON's escapes.
	maxBodyBytes = 2 << 20
	// burstSeconds is how many seconds' worth of requests a caller may make at once.
	burstSeconds = 5
	workTimeout  = 25 * time.Second
)

// api is the handler's state.
type api struct {
	// live acts with the server's own rights. Handlers reach it only through a guard.
	live client.Client
	// cached is for finding out who is calling, which a stranger must not be able to make expensive.
	cached  client.Reader
	reviews *rate.Limiter

	perSecond int
	mutex     sync.Mutex
	// recent holds the limiters of callers and the verifiers of issuers.
	recent *cache.LRUExpireCache
}

// New returns the handler for everything below roverapi.Root. Each caller may make perSecond requests a second.
func New(live client.Client, cached client.Reader, perSecond int) http.Handler {
	const remembered, reviewsPerSecond = 10_000, 100
	a := &api{
		live: live, cached: cached, reviews: rate.NewLimiter(reviewsPerSecond, reviewsPerSecond),
		perSecond: perSecond, recent: cache.NewLRUExpireCache(remembered),
	}
	mux := http.NewServeMux()
	for _, r := range routes() {
		mux.HandleFunc(r.method+" "+roverapi.Root+r.path, func(w http.ResponseWriter, incoming *http.Request) {
			answer, err := a.answer(r, incoming)
			respond(w, incoming, r.status, answer, err)
		})
	}
	for name, document := range Published {
		once := sync.OnceValue(document)
		mux.HandleFunc("GET "+roverapi.Root+"/"+name, func(w http.ResponseWriter, r *http.Request) { respond(w, r, http.StatusOK, once(), nil) })
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { respond(w, r, 0, nil, noRoute(mux, w, r)) })
	return http.MaxBytesHandler(mux, maxBodyBytes)
}

func noRoute(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) error {
	allowed := slices.DeleteFunc([]string{http.MethodGet, http.MethodPut, http.MethodPatch, http.MethodDelete}, func(method string) bool {
		_, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL})
		return pattern == "/"
	})
	switch {
	case len(allowed) == 0:
		return refusal(http.StatusNotFound, "there is no such route; %s/openapi.json lists them", roverapi.Root)
	case r.Method == http.MethodPost:
		return refusal(http.StatusNotImplemented, "create an object with a PUT to its id")
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return refusal(http.StatusMethodNotAllowed, "this route takes %s", strings.Join(allowed, ", "))
}

func (a *api) answer(r route, incoming *http.Request) (any, error) {
	ctx, cancel := context.WithTimeout(incoming.Context(), workTimeout)
	defer cancel()
	who, err := a.authenticate(ctx, incoming.Header)
	if err != nil {
		return nil, err
	}
	limiter := remember(a, "caller "+who.name, time.Hour, func() *rate.Limiter { return rate.NewLimiter(rate.Limit(a.perSecond), a.perSecond*burstSeconds) })
	if !limiter.Allow() {
		return nil, refusal(http.StatusTooManyRequests, "the limit is %d requests a second; wait a moment", a.perSecond)
	}
	q := &request{Request: incoming, kind: r.kind, guard: &guard{caller: who, live: a.live}}
	if err := q.admit(r); err != nil {
		return nil, err
	}
	return r.handle(ctx, q)
}

// remember returns what was made for a key within its lifetime, or makes it.
func remember[T any](a *api, key string, lifetime time.Duration, build func() T) T {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	stored, _ := a.recent.Get(key)
	value, known := stored.(T)
	if !known {
		value = build()
		a.recent.Add(key, value, lifetime)
	}
	return value
}

// refusedError is an answer of this package's own, as opposed to one from Kubernetes.
type refusedError struct {
	status int
	detail string
}

func (e refusedError) Error() string { return e.detail }

func refusal(status int, format string, args ...any) error {
	return refusedError{status, fmt.Sprintf(format, args...)}
}

func respond(w http.ResponseWriter, r *http.Request, status int, answer any, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set(roverapi.MarkHeader, "rover")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if err != nil {
		problem := problemOf(err)
		problem.Instance = r.URL.Path
		status, answer = problem.Status, problem
		w.Header().Set("Content-Type", "application/problem+json")
	}
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	if w.WriteHeader(status); answer != nil {
		// An error here means that the caller has gone.
		_ = json.NewEncoder(w).Encode(answer)
	}
}

func problemOf(err error) roverapi.Error {
	problem := roverapi.Error{Detail: err.Error()}
	own, isOwn := errors.AsType[refusedError](err)
	switch reason := apierrors.ReasonForError(err); {
	case isOwn:
		problem.Status, problem.Detail = own.status, own.detail
	case errors.As(err, &problem.Fields), reason == metav1.StatusReasonInvalid, reason == metav1.StatusReasonBadRequest:
		problem.Status = http.StatusBadRequest
	case reason == metav1.StatusReasonNotFound:
		problem.Status = http.StatusNotFound
	case reason == metav1.StatusReasonConflict, reason == metav1.StatusReasonAlreadyExists:
		problem.Status = http.StatusConflict
	case reason == metav1.StatusReasonRequestEntityTooLarge:
		problem.Status = http.StatusRequestEntityTooLarge
	case reason == metav1.StatusReasonForbidden:
		// A quota, a policy, or a namespace that is being deleted.
		problem.Status = http.StatusForbidden
	default:
		slog.Warn("cannot answer a REST request", "error", err)
		problem.Status, problem.Detail = http.StatusServiceUnavailable, "the control plane could not answer; try again. The server's log has the cause"
	}
	problem.Title = http.StatusText(problem.Status)
	if problem.Type = strings.ReplaceAll(problem.Title, " ", ""); problem.Status == http.StatusBadRequest {
		problem.Type = "ValidationError"
	}
	return problem
}

func invalid(field, format string, args ...any) error {
	return source.Problems{{Field: field, Detail: fmt.Sprintf(format, args...)}}
}
