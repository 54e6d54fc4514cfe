package portal

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const (
	sessionCookie = "session"
	// hintCookie holds the ID token, with which Keycloak signs a person out without asking again.
	hintCookie = "hint"
	// attemptCookie is followed by the OAuth state, so that several tabs can sign in at once.
	attemptCookie   = "sign-in-"
	attemptLifetime = 10 * time.Minute
	issuerTimeout   = 10 * time.Second
	reserved        = "system:"
)

// person is who has signed in, as Kubernetes knows them.
type person struct {
	Name   string
	Groups []string
}

// attempt is a sign-in that is away at Keycloak.
type attempt struct{ Nonce, Verifier, Back string }

func withIssuerClient(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, &http.Client{Timeout: issuerTimeout})
}

// provider looks the issuer up on first use, so that the server starts while Keycloak is down.
func (p *portal) provider(ctx context.Context) (*oidc.Provider, error) {
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	found, err := oidc.NewProvider(withIssuerClient(ctx), p.issuer)
	if err != nil {
		slog.Warn("cannot reach the portal's issuer", "error", err)
		return nil, refusal(http.StatusServiceUnavailable, "Keycloak does not answer, so nobody can sign in now. The server's log has the cause.")
	}
	p.discovered.Store(found)
	return found, nil
}

func (p *portal) oauth(provider *oidc.Provider) *oauth2.Config {
	endpoint := provider.Endpoint()
	endpoint.AuthStyle = oauth2.AuthStyleInHeader
	return &oauth2.Config{
		ClientID: p.clientID, ClientSecret: p.clientSecret, Endpoint: endpoint,
		RedirectURL: p.url + Root + "signed-in", Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}
}

// beginSignIn sends a stranger to Keycloak, and remembers the page that they wanted.
func (p *portal) beginSignIn(w http.ResponseWriter, r *http.Request) error {
	if mode := r.Header.Get("Sec-Fetch-Dest"); r.Method != http.MethodGet || mode != "" && mode != "document" || r.Header.Get(versionHeader) != "" {
		return refusal(http.StatusUnauthorized, "Your session has ended, and nothing was changed. Sign in again.")
	}
	provider, err := p.provider(r.Context())
	if err != nil {
		return err
	}
	state, begun := rand.Text(), attempt{Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Back: r.URL.RequestURI()}
	if err := keep(p.jar, w, attemptCookie+state, begun, attemptLifetime); err != nil {
		return refusal(http.StatusRequestURITooLong, "The address is too long.")
	}
	http.Redirect(w, r, p.oauth(provider).AuthCodeURL(state, oidc.Nonce(begun.Nonce), oauth2.S256ChallengeOption(begun.Verifier)), http.StatusSeeOther)
	return nil
}

func (p *portal) finishSignIn(w http.ResponseWriter, r *http.Request) error {
	name := attemptCookie + r.FormValue("state")
	begun, found := recall[attempt](p.jar, r, name)
	if !found {
		return refusal(http.StatusUnauthorized, "This sign-in has expired, or was begun in another browser or at another address than %s.", p.url)
	}
	p.jar.drop(w, name)
	token, raw, err := p.redeem(r, begun)
	if err != nil {
		slog.Warn("a sign-in to the portal failed", "error", err, "issuerSaid", r.FormValue("error"))
		return refusal(http.StatusUnauthorized, "Keycloak did not confirm the sign-in. The server's log has the cause.")
	}
	var claims map[string]any
	if err := token.Claims(&claims); err != nil {
		return err
	}
	who, err := p.identify(claims)
	if err != nil {
		return err
	}
	if err := keep(p.jar, w, sessionCookie, who, p.sessionLifetime); err != nil {
		return refusal(http.StatusForbidden, "Your %d groups do not fit into a cookie. Ask an administrator to put fewer into the claim %s.", len(who.Groups), p.groupsClaim)
	}
	// Proxies refuse answers with more than 4 KB of headers. Without the hint, Keycloak asks before it signs a person out.
	if len(raw)+len(strings.Join(who.Groups, "")) > maxCookieBytes/2 || keep(p.jar, w, hintCookie, raw, p.sessionLifetime) != nil {
		p.jar.drop(w, hintCookie)
	}
	http.Redirect(w, r, p.url+begun.Back, http.StatusSeeOther)
	return nil
}

// redeem trades the code for a checked ID token, and returns its text too.
func (p *portal) redeem(r *http.Request, begun attempt) (*oidc.IDToken, string, error) {
	ctx := withIssuerClient(r.Context())
	provider, err := p.provider(ctx)
	if err != nil {
		return nil, "", err
	}
	tokens, err := p.oauth(provider).Exchange(ctx, r.FormValue("code"), oauth2.VerifierOption(begun.Verifier))
	if err != nil {
		return nil, "", err
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: p.clientID}).Verify(ctx, raw)
	if err == nil && token.Nonce != begun.Nonce {
		err = errors.New("the ID token belongs to another sign-in")
	}
	return token, raw, err
}

// identify names a person as the Kubernetes API server would. No claim can make them one of its own users or groups.
func (s *Settings) identify(claims map[string]any) (person, error) {
	name, _ := claims[s.usernameClaim].(string)
	who := person{Name: s.usernamePrefix + name}
	switch verified, _ := claims["email_verified"].(bool); {
	case name == "":
		return who, refusal(http.StatusForbidden, "Your account has no %s, which is your name here.", s.usernameClaim)
	case s.usernameClaim == "email" && !verified:
		return who, refusal(http.StatusForbidden, "Keycloak has not verified the address %s, which is your name here.", name)
	case strings.HasPrefix(who.Name, reserved):
		return who, refusal(http.StatusForbidden, "The name %s is reserved for Kubernetes.", who.Name)
	}
	groups, isList := claims[s.groupsClaim].([]any)
	if !isList {
		groups = []any{claims[s.groupsClaim]}
	}
	for _, claimed := range groups {
		if group, _ := claimed.(string); group != "" && !strings.HasPrefix(s.groupsPrefix+group, reserved) {
			who.Groups = append(who.Groups, s.groupsPrefix+group)
		}
	}
	return who, nil
}

// signOut ends the session here, and then Keycloak's, which would sign the person straight in again.
func (p *portal) signOut(w http.ResponseWriter, r *http.Request) error {
	p.jar.drop(w, sessionCookie)
	p.jar.drop(w, hintCookie)
	next := p.url + Root + "signed-out"
	var endpoints struct {
		EndSession string `json:"end_session_endpoint"`
	}
	if provider, err := p.provider(r.Context()); err == nil && provider.Claims(&endpoints) == nil && endpoints.EndSession != "" {
		query := url.Values{"client_id": {p.clientID}, "post_logout_redirect_uri": {next}}
		if hint, found := recall[string](p.jar, r, hintCookie); found {
			query.Set("id_token_hint", hint)
		}
		next = endpoints.EndSession + "?" + query.Encode()
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}
