package upstream

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

const (
	requestTimeout = 8 * time.Second
	// A token is replaced after half its life, within these bounds.
	soonestRefresh, latestRefresh = 5 * time.Second, time.Hour
	assumedLife                   = 5 * time.Minute
	maxTokenLength                = 8192
)

// login is a SignIn with its secrets revealed.
type login struct {
	endpoint, scope                                 string
	grant                                           roverv1.GrantType
	tokenRequest                                    roverv1.TokenRequest
	clientID, clientSecret, clientKey, refreshToken string
	username, password                              string
}

func reveal(view *store.View, namespace string, signIn api.SignIn) (login, error) {
	l := login{endpoint: signIn.TokenEndpoint, scope: strings.Join(signIn.Scopes, " "), grant: signIn.Grant(), tokenRequest: signIn.TokenRequest}
	var failure error
	read := func(value common.SecretValue) string {
		text, err := view.Reveal(namespace, value)
		failure = cmp.Or(failure, err)
		return text
	}
	if client := signIn.Client; client != nil {
		l.clientID, l.clientSecret, l.clientKey, l.refreshToken = client.ClientID, read(client.ClientSecret), read(client.ClientKey), read(client.RefreshToken)
	}
	if basic := signIn.Basic; basic != nil {
		l.username, l.password = basic.Username, read(basic.Password)
	}
	return l, failure
}

func (l login) digest() string { return names.Digest(fmt.Sprintf("%q", l)) }

// lineage is the same for as long as the server's refresh tokens descend from the one that was given.
func (l login) lineage() string { return names.Digest(l.endpoint, l.clientID, l.refreshToken) }

// refreshTokenOnly cuts a Secret's data down to what cannot be asked for again, which may be nothing.
func refreshTokenOnly(data map[string][]byte) map[string][]byte {
	if len(data[refreshTokenKey]) == 0 {
		return nil
	}
	return map[string][]byte{refreshTokenKey: data[refreshTokenKey], lineageKey: data[lineageKey]}
}

func (l login) basicHeader() string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(l.username+":"+l.password))
}

// fetch replaces the token. If that fails the old one stays, unless it was got with other credentials.
func (s *session) fetch(ctx context.Context, client *http.Client) {
	if !s.sameBasis() {
		if s.data = refreshTokenOnly(s.data); string(s.data[lineageKey]) != s.login.lineage() {
			s.data = nil
		}
	}
	refreshToken := cmp.Or(string(s.data[refreshTokenKey]), s.login.refreshToken)
	token, err := s.login.ask(ctx, client, refreshToken)
	if err != nil {
		s.failure = new(verdictOn(err))
		return
	}
	life := assumedLife
	if !token.Expiry.IsZero() {
		life = time.Until(token.Expiry)
	}
	refreshAt := time.Now().Add(min(max(life/2, soonestRefresh), latestRefresh))
	s.data = map[string][]byte{
		api.AuthorizationKey: []byte("Bearer " + token.AccessToken),
		api.RefreshAtKey:     []byte(refreshAt.UTC().Format(time.RFC3339)),
		basisKey:             []byte(s.login.digest()),
	}
	if s.login.grant == roverv1.GrantRefreshToken {
		s.data[refreshTokenKey], s.data[lineageKey] = []byte(cmp.Or(token.RefreshToken, refreshToken)), []byte(s.login.lineage())
	}
}

func (l login) ask(ctx context.Context, client *http.Client, refreshToken string) (*oauth2.Token, error) {
	form := url.Values{"grant_type": {string(l.grant)}}
	config := clientcredentials.Config{
		TokenURL: l.endpoint, ClientID: l.clientID, ClientSecret: l.clientSecret, Scopes: strings.Fields(l.scope),
		EndpointParams: form, AuthStyle: oauth2.AuthStyleInParams,
	}
	if l.clientSecret != "" && l.tokenRequest != roverv1.ClientSecretPost {
		config.AuthStyle = oauth2.AuthStyleInHeader
	}
	switch l.grant {
	case roverv1.GrantPassword:
		form["username"], form["password"] = []string{l.username}, []string{l.password}
	case roverv1.GrantRefreshToken:
		form.Set("refresh_token", refreshToken)
	}
	if l.clientKey != "" {
		assertion, err := l.assertion()
		if err != nil {
			return nil, object.Blocked("clientKey must be an RSA or P-256 private key in PEM form, without a passphrase").Halt()
		}
		form["client_assertion"], form["client_assertion_type"] = []string{assertion}, []string{"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"}
	}

	ctx, cancel := context.WithTimeout(context.WithValue(ctx, oauth2.HTTPClient, client), requestTimeout)
	defer cancel()
	token, err := config.Token(ctx)
	if err != nil {
		return nil, explain(err)
	}
	if len(token.AccessToken) > maxTokenLength || api.CheckHeaderValue(token.AccessToken) != nil {
		return nil, errors.New("the identity provider's token is too long for a header, or has characters that Kong would not pass on")
	}
	return token, nil
}

// assertion proves that the client has its key, as in RFC 7523.
func (l login) assertion() (string, error) {
	now := time.Now()
	claims := jwt.MapClaims{
		"iss": l.clientID, "sub": l.clientID, "aud": l.endpoint, "jti": rand.Text(), "iat": now.Unix(), "exp": now.Add(time.Minute).Unix(),
	}
	if key, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(l.clientKey)); err == nil {
		return jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key)
	}
	key, err := jwt.ParseECPrivateKeyFromPEM([]byte(l.clientKey))
	if err != nil {
		return "", err
	}
	return jwt.NewWithClaims(jwt.SigningMethodES256, claims).SignedString(key)
}

// errorCodes are those of RFC 6749.
var errorCodes = []string{"invalid_request", "invalid_client", "invalid_grant", "unauthorized_client", "unsupported_grant_type", "invalid_scope"}

// explain passes on nothing that the server wrote, as it may repeat what it was sent.
func explain(err error) error {
	if halt, halted := errors.AsType[*object.HaltError](err); halted {
		return object.Blocked("tokenEndpoint: %s", halt.Message).Halt()
	}
	if refusal, refused := errors.AsType[*oauth2.RetrieveError](err); refused {
		if slices.Contains(errorCodes, refusal.ErrorCode) {
			return fmt.Errorf("the identity provider answers %s; check the credentials and scopes", refusal.ErrorCode)
		}
		return fmt.Errorf("the identity provider answers with status %d; check tokenEndpoint and the credentials", refusal.Response.StatusCode)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("the identity provider cannot be reached: %w", failure.Err)
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return errors.New("the identity provider's certificate is not trusted, or is for another host")
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the identity provider has not answered within %s", requestTimeout)
	}
	return errors.New("the answer holds no access token; check tokenEndpoint")
}
