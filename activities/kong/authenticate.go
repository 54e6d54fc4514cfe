package kong

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/store"
)

// authenticator signs each call to an Admin API in.
type authenticator struct {
	plain *http.Client
	// missing is why a secret could not be read. It is told on use, like any other reason for which Kong
	// cannot be reached, so that it does not keep a Zone that never worked from being deleted.
	missing                 error
	headerName, headerValue string
	oauth                   *clientcredentials.Config
	tokens                  *sync.Map
}

// client returns the HTTP client for a zone's Admin API.
func (a *Activities) client(view *store.View, site api.Site) *http.Client {
	settings := site.Zone.Spec.Gateway.Admin
	if settings.Header == nil && settings.ClientID == "" {
		return a.HTTP
	}
	signer := &authenticator{plain: a.HTTP, tokens: &a.tokens}
	if header := settings.Header; header != nil {
		signer.headerName = header.Name
		signer.headerValue, signer.missing = view.Reveal(site.Zone.Namespace, header.Value)
	}
	if settings.ClientID != "" && signer.missing == nil {
		signer.oauth = &clientcredentials.Config{ClientID: settings.ClientID, TokenURL: site.AdminTokenURL()}
		signer.oauth.ClientSecret, signer.missing = view.Reveal(site.Zone.Namespace, settings.ClientSecret)
	}
	// A redirect would take the secrets to wherever it points.
	stay := func(*http.Request, []*http.Request) error {
		return errors.New("it redirects; give its final address in spec.gateway.admin.url")
	}
	return &http.Client{Transport: signer, Timeout: a.HTTP.Timeout, CheckRedirect: stay}
}

func (s *authenticator) RoundTrip(request *http.Request) (*http.Response, error) {
	if s.missing != nil {
		// As plain text it is retried: no watch would wake a Rover for its Zone's Secret.
		return nil, errors.New("the Zone is " + s.missing.Error())
	}
	request = request.Clone(request.Context())
	if s.headerName != "" {
		request.Header.Set(s.headerName, s.headerValue)
	}
	if s.oauth == nil {
		return s.plain.Transport.RoundTrip(request)
	}
	key := names.Digest(s.oauth.TokenURL, s.oauth.ClientID, s.oauth.ClientSecret)
	token, err := s.token(request.Context(), key)
	if err != nil {
		return nil, err
	}
	token.SetAuthHeader(request)
	response, err := s.plain.Transport.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusUnauthorized {
		s.tokens.Delete(key)
	}
	return response, err
}

func (s *authenticator) token(ctx context.Context, key string) (*oauth2.Token, error) {
	if kept, ok := s.tokens.Load(key); ok && kept.(*oauth2.Token).Valid() {
		return kept.(*oauth2.Token), nil
	}
	token, err := s.oauth.Token(context.WithValue(ctx, oauth2.HTTPClient, s.plain))
	if refusal, refused := errors.AsType[*oauth2.RetrieveError](err); refused {
		// The answer's body is left out, as it may repeat the secret.
		return nil, fmt.Errorf("%s gives client %s no token (%s); check spec.gateway.admin of the Zone", s.oauth.TokenURL, s.oauth.ClientID, refusal.Response.Status)
	}
	if err != nil {
		return nil, fmt.Errorf("asking for a token: %w", err)
	}
	s.tokens.Store(key, token)
	return token, nil
}
