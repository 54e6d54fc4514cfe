// Package upstream holds the activities that get the credentials which the gateway sends to upstreams.
package upstream

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/outbound"
	"github.com/windlass-dev/windlass/activities/internal/records"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// The keys of a SignIn's Secret that only this package reads.
const (
	// basisKey holds a digest of all that the token was asked for with.
	basisKey = "basis"
	// refreshTokenKey holds the latest refresh token, as some servers take each only once.
	refreshTokenKey = "refresh-token"
	// lineageKey says which refresh token of the spec that one descends from.
	lineageKey = "lineage"
)

// maxCause keeps the outcome of a Rover's 300 SignIns inside Temporal's payload limit.
const maxCause = 650

// Activities keep the Secrets of a Rover's SignIns, and its twins at other installations.
type Activities struct {
	Store *store.Store
	// HTTP is for the addresses of RemoteOrganizations.
	HTTP *http.Client
	// Installation sets this Windlass's twins apart from those of others.
	Installation string
}

// ReviewSignIns does all that needs no identity provider, and says whether a token is due.
func (a *Activities) ReviewSignIns(ctx context.Context, request object.Request) (api.SignInOutcome, error) {
	return a.settle(ctx, request, false)
}

// FetchTokens also replaces the tokens that are due. It finishes even if it is cancelled, so that a new
// refresh token is never lost.
func (a *Activities) FetchTokens(ctx context.Context, request object.Request) (api.SignInOutcome, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	return a.settle(ctx, request, true)
}

// session is one SignIn, on its way to its Secret.
type session struct {
	api.SignIn
	login login
	// data is what the Secret is to hold. Without any there is no Secret.
	data    map[string][]byte
	due     bool
	failure *object.Verdict
}

func (a *Activities) settle(ctx context.Context, request object.Request, fetch bool) (api.SignInOutcome, error) {
	return store.Compute(ctx, a.Store, request, func(view *store.View) (api.SignInOutcome, error) {
		rover := request.Ref
		stored := slices.DeleteFunc(store.Owned[corev1.Secret](view, rover), func(secret *corev1.Secret) bool { return secret.Labels[api.SignInLabel] == "" })
		spec, routes := store.Get[roverv1.Rover](view, rover.Namespace, rover.Name), store.Owned[gatewayv1.Route](view, rover)
		signIns := slices.Concat(
			api.SignIns(rover, spec, routes, store.Owned[gatewayv1.ConsumeRoute](view, rover)),
			api.PartnerSignIns(rover, records.Partners(view, rover, api.Organizations(spec)...), routes))

		var sessions []*session
		var fetching sync.WaitGroup
		for _, signIn := range signIns {
			namespace, client := rover.Namespace, outbound.Client(view, rover.Namespace)
			if signIn.ByAdministrator {
				namespace, client = rover.Environment(), a.trusted()
			}
			s := resume(view, namespace, signIn, stored)
			if sessions = append(sessions, s); s.due && fetch {
				fetching.Go(func() { s.fetch(ctx, client) })
			}
		}
		fetching.Wait()

		outcome := api.SignInOutcome{Failed: map[string]object.Verdict{}}
		var wanted []object.Object
		for _, s := range sessions {
			s.tell(&outcome, fetch)
			if s.data != nil {
				wanted = append(wanted, s.secret(rover))
				stored = slices.DeleteFunc(stored, s.isKeptIn)
			}
		}
		return outcome, errors.Join(view.Delete(object.Objects(stored)...), view.Sync(rover, wanted))
	})
}

func resume(view *store.View, namespace string, signIn api.SignIn, stored []*corev1.Secret) *session {
	s := &session{SignIn: signIn}
	if i := slices.IndexFunc(stored, s.isKeptIn); i >= 0 {
		s.data = maps.Clone(stored[i].Data)
	}
	var err error
	if s.login, err = reveal(view, namespace, signIn); err != nil {
		s.data, s.failure = refreshTokenOnly(s.data), new(verdictOn(err))
		return s
	}
	if s.TokenEndpoint == "" {
		s.data = map[string][]byte{api.AuthorizationKey: []byte(s.login.basicHeader())}
		return s
	}
	s.due = !s.sameBasis() || !time.Now().Before(s.refreshAt())
	return s
}

func (s *session) isKeptIn(secret *corev1.Secret) bool {
	return s.Secret == common.ObjectRef{Namespace: secret.Namespace, Name: secret.Name}
}

func (s *session) sameBasis() bool { return string(s.data[basisKey]) == s.login.digest() }

func (s *session) refreshAt() time.Time {
	at, _ := time.Parse(time.RFC3339, string(s.data[api.RefreshAtKey])) // Without a time, it is due.
	return at
}

// tell adds how the session stands to an outcome.
func (s *session) tell(outcome *api.SignInOutcome, fetched bool) {
	next := s.refreshAt()
	switch {
	case s.failure != nil:
		outcome.Failed[s.Secret.Name] = object.Verdict{Reason: s.failure.Reason, Message: object.Shorten(s.failure.Message, maxCause)}
		if s.due {
			outcome.Retry, next = true, time.Time{}
		}
	case s.due && fetched:
		outcome.Renewed = true
	case s.due:
		outcome.Due = true
	}
	if !next.IsZero() && (outcome.Next.IsZero() || next.Before(outcome.Next)) {
		outcome.Next = next
	}
}

func (s *session) secret(rover object.Ref) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: rover.Derive(s.Secret.Namespace, s.Secret.Name), Type: corev1.SecretTypeOpaque, Data: s.data}
	secret.Labels[api.SignInLabel] = "true"
	if s.SharedAPI != "" {
		secret.Annotations[api.SharedAPIAnnotation] = s.SharedAPI
	}
	return secret
}

func verdictOn(err error) object.Verdict {
	if halt, halted := errors.AsType[*object.HaltError](err); halted {
		return halt.Verdict
	}
	return object.Because(common.ReasonError, "getting a token for the upstream: %v; retrying", err)
}
