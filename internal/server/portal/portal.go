// Package portal serves the pages in which people see and decide what Kubernetes RBAC lets them.
package portal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/insight"
)

// Root is the path below which the portal is served.
const Root = "/portal/"

const (
	workTimeout  = 25 * time.Second
	maxFormBytes = 32 << 10
)

// Sources are what the portal reads, with the server's own rights.
type Sources struct {
	Live client.Client
	// Cached serves the lists. Its objects may have passed through Slim.
	Cached client.Reader
	// Inspector is completed with each person's reader.
	Inspector insight.Inspector
}

type portal struct {
	*Settings
	sources      Sources
	clientSecret string
	jar          jar
	discovered   atomic.Pointer[oidc.Provider]
	answers      *cache.LRUExpireCache
}

// New returns the handler for everything below Root.
func New(settings *Settings, sources Sources) (http.Handler, error) {
	p, err := newPortal(settings, sources)
	if err != nil {
		return nil, err
	}
	return p.handler(), nil
}

func newPortal(s *Settings, sources Sources) (*portal, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	clientSecret, secretErr := s.secret("client-secret", 1)
	sessionKey, keyErr := s.secret("session-key", minSessionKey)
	naming := fmt.Sprintf("%q", []string{s.url, s.issuer, s.usernameClaim, s.usernamePrefix, s.groupsClaim, s.groupsPrefix})
	cookies, err := newJar(sessionKey, naming, strings.HasPrefix(s.url, "https:"))
	p := &portal{Settings: s, sources: sources, clientSecret: clientSecret, jar: cookies, answers: cache.NewLRUExpireCache(rememberedAnswers)}
	return p, errors.Join(secretErr, keyErr, err)
}

func (p *portal) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, show := range map[string]func(*visit) error{
		"GET {$}":                              (*visit).overview,
		"GET applications":                     (*visit).applications,
		"GET catalog":                          (*visit).catalog,
		"GET approvals":                        (*visit).approvals,
		"GET access":                           (*visit).access,
		"GET access.csv":                       (*visit).accessCSV,
		"GET fleet":                            (*visit).fleet,
		"GET infrastructure":                   (*visit).infrastructure,
		"GET Api/{namespace}/{name}":           (*visit).api,
		"GET EventType/{namespace}/{name}":     (*visit).eventType,
		"GET {kind}/{namespace}/{name}":        (*visit).object,
		"POST Approval/{namespace}/{name}/act": (*visit).decide,
	} {
		mux.Handle(strings.Replace(pattern, " ", " "+Root, 1), p.signedIn(show))
	}
	mux.Handle(Root, p.signedIn(func(*visit) error { return errNoPage }))
	mux.Handle("GET "+Root+"signed-in", open(p.finishSignIn))
	mux.Handle("POST "+Root+"sign-out", open(p.signOut))
	mux.Handle("GET "+Root+"signed-out", open(func(w http.ResponseWriter, _ *http.Request) error {
		return render(w, http.StatusOK, "notice", frame{Title: "Signed out", Body: "You are signed out of Windlass."})
	}))
	mux.HandleFunc("GET "+Root+"assets/{file}", serveAsset)

	sameOrigin := http.NewCrossOriginProtection()
	// A proxy may have changed the Host header. The address has been checked to be an origin.
	_ = sameOrigin.AddTrustedOrigin(p.url)
	sameOrigin.SetDenyHandler(open(func(http.ResponseWriter, *http.Request) error {
		return refusal(http.StatusForbidden, "Another site sent this request, so nothing was changed.")
	}))
	guarded := http.MaxBytesHandler(sameOrigin.Handler(mux), maxFormBytes)
	// Browsers hold the redirect after a form to form-action too, and signing out leads to Keycloak.
	policy := "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; frame-ancestors 'none'; form-action 'self' " + origin(p.issuer)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		ctx, cancel := context.WithTimeout(r.Context(), workTimeout)
		defer cancel()
		guarded.ServeHTTP(w, r.WithContext(ctx))
	})
}

// open serves those who need not be signed in.
func open(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r); err != nil {
			apologize(w, frame{}, err)
		}
	}
}

func (p *portal) signedIn(show func(*visit) error) http.HandlerFunc {
	return open(func(w http.ResponseWriter, r *http.Request) error {
		who, found := recall[person](p.jar, r, sessionCookie)
		if !found {
			return p.beginSignIn(w, r)
		}
		v := p.newVisit(w, r, who)
		if err := show(v); err != nil {
			around := frame{Person: who.Name}
			if key, unnamed := v.named(); r.Method == http.MethodPost && unnamed == nil {
				around.Back = link(refTo("Approval", key.Namespace, key.Name))
			}
			apologize(w, around, err)
		}
		return nil
	})
}

// refusedError is meant for the person to read.
type refusedError struct {
	status int
	detail string
}

func (e refusedError) Error() string { return e.detail }

func refusal(status int, format string, args ...any) error {
	return refusedError{status, fmt.Sprintf(format, args...)}
}

var (
	errNoPage   = refusal(http.StatusNotFound, "There is no such page.")
	errNoObject = refusedError{http.StatusNotFound, "There is no such object. It may have been deleted."}
)

func apologize(w http.ResponseWriter, page frame, err error) {
	refused, isOwn := errors.AsType[refusedError](err)
	switch {
	case isOwn:
	case apierrors.IsForbidden(err):
		refused = refusedError{http.StatusForbidden, "Kubernetes does not let you read this. Its team, or an administrator, can give you the right."}
	case apierrors.IsNotFound(err):
		refused = errNoObject
	default:
		slog.Warn("cannot show a page of the portal", "error", err)
		refused = refusedError{http.StatusServiceUnavailable, "The control plane could not answer. Try again; the server's log has the cause."}
	}
	page.Title, page.Body = http.StatusText(refused.status), refused.detail
	if err := render(w, refused.status, "notice", page); err != nil {
		http.Error(w, refused.detail, refused.status)
	}
}

// Slim is a cache's transform that drops the bulky fields, which no list shows.
func Slim(item any) (any, error) {
	if o, isObject := item.(client.Object); isObject {
		o.SetManagedFields(nil)
		delete(o.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
	}
	switch o := item.(type) {
	case *roverv1.ApiSpecification:
		o.Spec.Specification = ""
	case *configv1.ConfigBundle:
		o.Spec.Data, o.Spec.BinaryData = nil, nil
	}
	return item, nil
}
