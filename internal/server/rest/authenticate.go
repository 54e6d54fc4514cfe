package rest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/time/rate"
	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// claims are those of an access token from Keycloak.
type claims struct {
	jwt.RegisteredClaims
	Environment string `json:"env"`
	ClientID    string `json:"clientId"`
	Scope       string `json:"scope"`
}

var errUntrusted = refusal(http.StatusUnauthorized, "the token is not one that this environment's issuer gave to a team")

func (a *api) authenticate(ctx context.Context, header http.Header) (caller, error) {
	method, token, _ := strings.Cut(header.Get("Authorization"), " ")
	if !strings.EqualFold(method, "Bearer") || token == "" {
		return caller{}, refusal(http.StatusUnauthorized, "send an access token as Authorization: Bearer")
	}
	// Until the signature is checked, the claims only choose who checks it.
	var said claims
	if _, _, err := jwt.NewParser().ParseUnverified(token, &said); err == nil && said.Environment != "" {
		if err := a.verify(ctx, token, said.Environment); err != nil {
			return caller{}, err
		}
		return a.holderOf(ctx, said)
	}
	if environment := header.Get("X-Environment"); names.IsSlug(environment) {
		return a.review(ctx, token, environment)
	}
	return caller{}, refusal(http.StatusUnauthorized, "send the access token that a team token's client gets, or a Kubernetes token with the header X-Environment")
}

// verify trusts, for each environment, only the realm that issues its team tokens.
func (a *api) verify(ctx context.Context, token, name string) error {
	var (
		environment adminv1.Environment
		realm       identityv1.Realm
		provider    identityv1.IdentityProvider
	)
	err := a.cached.Get(ctx, client.ObjectKey{Namespace: name, Name: name}, &environment)
	if settings := environment.Spec.TeamTokens; err == nil && settings != nil {
		records := client.ObjectKey{Namespace: names.Join(name, settings.Zone), Name: settings.Zone}
		err = errors.Join(a.cached.Get(ctx, records, &realm), a.cached.Get(ctx, records, &provider))
	}
	if apierrors.IsNotFound(err) || err == nil && realm.Spec.IssuerURL == "" {
		return errUntrusted
	} else if err != nil {
		return err
	}
	// The public address may not lead anywhere from here. A key that Keycloak has dropped is forgotten with the verifier.
	const keyLifetime = 5 * time.Minute
	keys := provider.Spec.AdminURL + "/realms/" + realm.Spec.Name + "/protocol/openid-connect/certs"
	verifier := remember(a, "issuer "+realm.Spec.IssuerURL+" "+keys, keyLifetime, func() *oidc.IDTokenVerifier {
		fetching := oidc.ClientContext(context.WithoutCancel(ctx), &http.Client{Timeout: workTimeout, Transport: paced{rate.NewLimiter(1, 3)}})
		return oidc.NewVerifier(realm.Spec.IssuerURL, oidc.NewRemoteKeySet(fetching, keys), &oidc.Config{
			ClientID: credentials.Audience, SupportedSigningAlgs: []string{oidc.RS256, oidc.RS384, oidc.RS512},
		})
	})
	_, err = verifier.Verify(ctx, token)
	switch _, expired := errors.AsType[*oidc.TokenExpiredError](err); {
	case err == nil:
		return nil
	case expired:
		return refusal(http.StatusUnauthorized, "the token has expired; get a new one")
	case strings.HasPrefix(err.Error(), "failed to verify signature: fetching keys"):
		// The library has no type for this, and other errors quote the token.
		return err
	}
	return errUntrusted
}

// paced spares Keycloak: every token with a wrong signature makes the verifier ask for the keys again.
type paced struct{ *rate.Limiter }

func (p paced) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := p.Wait(r.Context()); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(r)
}

// holderOf turns verified claims into rights.
func (a *api) holderOf(ctx context.Context, verified claims) (caller, error) {
	who := caller{name: verified.Environment + "/" + verified.ClientID, environment: verified.Environment}
	parts := strings.Split(verified.ClientID, names.Separator)
	if len(parts) != 3 || !names.IsSlug(parts[0]) || !names.IsSlug(parts[1]) {
		return who, refusal(http.StatusForbidden, "the token's clientId must be <group>--<team>--<user>")
	}
	who.home = names.Join(who.environment, parts[0], parts[1])
	scopes := slices.DeleteFunc(strings.Fields(verified.Scope), func(scope string) bool { return !strings.HasPrefix(scope, "tardis:") })
	if len(scopes) == 0 {
		scopes = []string{"tardis:team:all"}
	}
	group := names.Join(who.environment, parts[0])
	for _, scope := range scopes {
		level, access, _ := strings.Cut(strings.TrimPrefix(scope, "tardis:"), ":")
		reach := map[string]string{"team": who.home, "group": group, "hub": group, "admin": who.environment}[level]
		if reach == "" || !slices.Contains([]string{"all", "read", "obfuscated"}, access) {
			return who, refusal(http.StatusForbidden, "the scope %s is not tardis:<team, group or admin>:<all, read or obfuscated>", scope)
		}
		who.grants = append(who.grants, grant{reach: reach, writes: access == "all", seesSecrets: access != "obfuscated"})
	}
	if who.widestReach() != who.home {
		return who, nil
	}
	var team organizationv1.Team
	err := a.cached.Get(ctx, client.ObjectKey{Namespace: who.environment, Name: names.Team(who.home)}, &team)
	if apierrors.IsNotFound(err) || err == nil && object.Deleting(&team) {
		return who, refusal(http.StatusForbidden, "the token's team, %s, does not exist", names.Team(who.home))
	}
	return who, err
}

// review asks Kubernetes whose token this is.
func (a *api) review(ctx context.Context, token, environment string) (caller, error) {
	if !a.reviews.Allow() {
		return caller{}, refusal(http.StatusTooManyRequests, "too many Kubernetes tokens are being checked; wait a moment")
	}
	review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}
	if err := a.live.Create(ctx, review); err != nil {
		return caller{}, fmt.Errorf("reviewing a token: %w", err)
	}
	if !review.Status.Authenticated {
		return caller{}, refusal(http.StatusUnauthorized, "Kubernetes does not accept the token")
	}
	return caller{
		name: "kubernetes:" + review.Status.User.Username, environment: environment, user: &review.Status.User,
		grants: []grant{{reach: environment, writes: true, seesSecrets: true}},
	}, nil
}
