package upstream

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// exchange fetches a token from a server that gives one answer, and returns what the server was sent.
func exchange(t *testing.T, s *session, status int, answer string) (sent *http.Request) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, r.ParseForm())
		sent = r
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = fmt.Fprint(w, answer)
	}))
	defer server.Close()
	client := server.Client()
	client.Transport.(*http.Transport).Proxy = http.ProxyURL(must(url.Parse(server.URL))) // The endpoint stays the same from call to call.
	s.login.endpoint, s.failure = "http://idp.invalid/token", nil
	s.fetch(t.Context(), client)
	return sent
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEachGrantSendsItsCredentials(t *testing.T) {
	for form, l := range map[string]login{
		"grant_type=client_credentials&scope=a+b | app:s": {grant: roverv1.GrantClientCredentials, clientID: "app", clientSecret: "s", scope: "a b"},
		"client_id=app&client_secret=s&grant_type=client_credentials | :": {
			grant: roverv1.GrantClientCredentials, clientID: "app", clientSecret: "s", tokenRequest: roverv1.ClientSecretPost,
		},
		"grant_type=password&password=p%26q&username=u | :":          {grant: roverv1.GrantPassword, username: "u", password: "p&q"},
		"client_id=app&grant_type=refresh_token&refresh_token=r | :": {grant: roverv1.GrantRefreshToken, clientID: "app", refreshToken: "r"},
	} {
		s := &session{login: l}
		sent := exchange(t, s, http.StatusOK, `{"access_token":"t","expires_in":600}`)
		user, password, _ := sent.BasicAuth()
		assert.Equal(t, form, sent.PostForm.Encode()+" | "+user+":"+password)
		assert.Equal(t, "Bearer t", string(s.data[api.AuthorizationKey]))
		assert.WithinDuration(t, time.Now().Add(5*time.Minute), s.refreshAt(), time.Minute)
	}
}

func TestAKeySignsAnAssertion(t *testing.T) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	s := &session{login: login{grant: roverv1.GrantClientCredentials, clientID: "app"}}
	s.login.clientKey = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}))
	sent := exchange(t, s, http.StatusOK, `{"access_token":"t"}`)
	_, err := jwt.Parse(sent.PostForm.Get("client_assertion"), func(*jwt.Token) (any, error) { return key.Public(), nil },
		jwt.WithAudience(s.login.endpoint), jwt.WithSubject("app"), jwt.WithExpirationRequired())
	require.NoError(t, err)

	s.login.clientKey = "no key"
	assert.Nil(t, exchange(t, s, http.StatusOK, ""))
	assert.Contains(t, s.failure.Message, "PEM")
}

func TestTheLatestRefreshTokenIsUsed(t *testing.T) {
	s := &session{login: login{grant: roverv1.GrantRefreshToken, clientID: "app", refreshToken: "first"}}
	exchange(t, s, http.StatusOK, `{"access_token":"t","refresh_token":"second"}`)
	assert.Equal(t, "second", exchange(t, s, http.StatusBadGateway, "").PostForm.Get("refresh_token"))
	assert.Equal(t, "Bearer t", string(s.data[api.AuthorizationKey]), "a failure keeps the token")

	s.login.scope, s.login.clientSecret = "wider", "rotated"
	for range 2 {
		assert.Equal(t, "second", exchange(t, s, http.StatusBadGateway, "").PostForm.Get("refresh_token"), "the first is used up")
		assert.NotContains(t, s.data, api.AuthorizationKey)
	}

	s.login.refreshToken = "edited"
	assert.Equal(t, "edited", exchange(t, s, http.StatusBadGateway, "").PostForm.Get("refresh_token"))
	assert.Nil(t, s.data, "a token from other credentials must go")
}

func TestAFailureRepeatsNothingOfTheAnswer(t *testing.T) {
	for _, c := range []struct {
		status         int
		answer, saying string
	}{
		{http.StatusUnauthorized, `{"error":"invalid_client","error_description":"hunter2"}`, "invalid_client"},
		{http.StatusBadRequest, `{"error":"hunter2"}`, "status 400"},
		{http.StatusOK, `hunter2`, "no access token"},
		{http.StatusOK, `{"access_token":"hunter2$(1)"}`, "would not pass on"},
	} {
		s := &session{login: login{grant: roverv1.GrantClientCredentials, clientID: "app", clientSecret: "hunter2"}}
		exchange(t, s, c.status, c.answer)
		assert.Contains(t, s.failure.Message, c.saying)
		assert.NotContains(t, s.failure.Message, "hunter2")
		assert.Nil(t, s.data)
	}
}

func TestTheLargestOutcomeFitsIntoAPayload(t *testing.T) {
	outcome := api.SignInOutcome{Failed: map[string]object.Verdict{}}
	for i := range 300 {
		// A failed lookup repeats the host, which may take up all of a tokenEndpoint.
		s := &session{due: true, failure: new(object.Blocked("lookup %s", strings.Repeat("a", 1024)))}
		s.Secret.Name = fmt.Sprintf("subscription-%032d", i)
		s.tell(&outcome, true)
	}
	assert.True(t, outcome.Retry)
	assert.Len(t, outcome.Failed, 300)
	assert.Less(t, len(must(json.Marshal(outcome))), 250<<10)
}
