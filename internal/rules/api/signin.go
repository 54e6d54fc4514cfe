package api

import (
	"slices"
	"time"

	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// A SignIn is how the gateway proves itself to an upstream. Its outcome, a ready Authorization header, is
// kept in a Secret in the zone's namespace, which no team can read. Records only name that Secret.
type SignIn struct {
	Secret common.ObjectRef
	// SharedAPI names the API if all its subscribers without credentials of their own use this SignIn.
	SharedAPI string
	// ByAdministrator is true if the TokenEndpoint is a RemoteOrganization's, and the secrets are in the environment's namespace.
	ByAdministrator bool
	// Without a TokenEndpoint, Basic is sent to the upstream as it is.
	roverv1.ExternalIDP
	Scopes []string
}

// The parts of a SignIn's Secret.
const (
	// SignInLabel marks the Secret.
	SignInLabel = "windlass.dev/sign-in"
	// SharedAPIAnnotation holds SignIn.SharedAPI.
	SharedAPIAnnotation = "windlass.dev/shared-by"
	// AuthorizationKey holds the header's value.
	AuthorizationKey = "authorization"
	// RefreshAtKey holds the time, in RFC 3339, at which a token should be replaced.
	RefreshAtKey = "refresh-at"
)

// SignInOutcome says how a Rover's SignIns stand.
type SignInOutcome struct {
	// Failed says, by the name of the Secret, what went wrong.
	Failed map[string]object.Verdict `json:"failed,omitempty"`
	// Due is true if a token must be fetched, and Renewed if one has been.
	Due     bool `json:"due,omitempty"`
	Renewed bool `json:"renewed,omitempty"`
	// Retry is true if a token was due and could not be had. The workflow decides when to ask again.
	Retry bool `json:"retry,omitempty"`
	// Next is when to replace one of the other tokens, or zero.
	Next time.Time `json:"next,omitzero"`
}

func exposureSignIn(rover object.Ref, api string) string {
	return "exposure-" + names.Digest(rover.String(), api)
}

func subscriptionSignIn(rover object.Ref, api string) string {
	return "subscription-" + names.Digest(rover.String(), api)
}

func (p *roverPlanner) signIn(secret string) *common.ObjectRef {
	p.signsIn = true
	return &common.ObjectRef{Namespace: ZoneNamespace(p.Site.Zone), Name: secret}
}

func (p *roverPlanner) unlessSignInFailed(verdict object.Verdict, secret string) object.Verdict {
	if failure, failed := p.FailedSignIns[secret]; failed {
		return failure
	}
	return verdict
}

// exposureCredentials returns an exposure's default credentials, or nil if it has none.
func exposureCredentials(exposure *roverv1.APIExposure) *roverv1.ExternalIDP {
	switch m2m := exposure.M2M(); {
	case m2m.Basic != nil:
		return &roverv1.ExternalIDP{Basic: m2m.Basic}
	case m2m.ExternalIDP != nil && grantFor(m2m.ExternalIDP.Client, m2m.ExternalIDP.Basic) != "":
		return m2m.ExternalIDP
	}
	return nil
}

// grantFor returns the grant that credentials are good for, or nothing if there are none.
func grantFor(client *roverv1.OAuth2Client, basic *roverv1.BasicCredentials) roverv1.GrantType {
	switch {
	case basic != nil:
		return roverv1.GrantPassword
	case client == nil:
		return ""
	case client.RefreshToken != "":
		return roverv1.GrantRefreshToken
	}
	return roverv1.GrantClientCredentials
}

// SignIns joins the records that name a Secret with the credentials in the spec, which no record may hold.
func SignIns(ref object.Ref, rover *roverv1.Rover, routes []*gatewayv1.Route, grants []*gatewayv1.ConsumeRoute) []SignIn {
	if !object.Present(rover) {
		return nil
	}
	var signIns []SignIn
	for _, entry := range rover.Spec.Exposures {
		if entry.API == nil || exposureCredentials(entry.API) == nil {
			continue
		}
		api := names.API(entry.API.BasePath)
		if secret := backendSecret(routes, exposureSignIn(ref, api)); secret != nil {
			signIns = append(signIns, SignIn{Secret: *secret, SharedAPI: api, ExternalIDP: *exposureCredentials(entry.API), Scopes: entry.API.Scopes()})
		}
	}
	for _, entry := range rover.Spec.Subscriptions {
		if entry.API == nil {
			continue
		}
		own, secret := entry.API.M2M(), subscriptionSignIn(ref, names.API(entry.API.BasePath))
		i := slices.IndexFunc(grants, func(grant *gatewayv1.ConsumeRoute) bool { return isSecret(grant.Spec.Authorization, secret) })
		if i < 0 || grantFor(own.Client, own.Basic) == "" {
			continue
		}
		signIn := SignIn{Secret: *grants[i].Spec.Authorization, Scopes: grants[i].Spec.Scopes}
		if idp := grants[i].Spec.ExternalIDP; idp != nil {
			signIn.ExternalIDP = *idp
		}
		signIn.Client, signIn.Basic = own.Client, own.Basic
		signIns = append(signIns, signIn)
	}
	return signIns
}

// backendSecret returns the named Secret if one of the routes refers to it.
func backendSecret(routes []*gatewayv1.Route, name string) *common.ObjectRef {
	for _, route := range routes {
		if backend := route.Spec.Backend; backend != nil && isSecret(backend.Authorization, name) {
			return backend.Authorization
		}
	}
	return nil
}

func isSecret(ref *common.ObjectRef, name string) bool { return ref != nil && ref.Name == name }

// Grant returns the OAuth2 grant by which a token is asked for.
func (s SignIn) Grant() roverv1.GrantType { return grantFor(s.Client, s.Basic) }

// UpstreamSecrets returns the names of the Secrets from which a Rover takes credentials for upstreams.
func UpstreamSecrets(rover *roverv1.Rover) []string {
	var values []common.SecretValue
	add := func(client *roverv1.OAuth2Client, basic *roverv1.BasicCredentials) {
		if client != nil {
			values = append(values, client.ClientSecret, client.ClientKey, client.RefreshToken)
		}
		if basic != nil {
			values = append(values, basic.Password)
		}
	}
	for _, entry := range rover.Spec.Exposures {
		if entry.API != nil && exposureCredentials(entry.API) != nil {
			add(exposureCredentials(entry.API).Client, exposureCredentials(entry.API).Basic)
		}
	}
	for _, entry := range rover.Spec.Subscriptions {
		if entry.API != nil {
			add(entry.API.M2M().Client, entry.API.M2M().Basic)
		}
	}
	var secrets []string
	for _, value := range values {
		if name, _, isReference := object.SecretReference(value); isReference {
			secrets = append(secrets, name)
		}
	}
	return sortedSet(secrets)
}
