package portal

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWrongSettingsAreRefusedByName(t *testing.T) {
	short := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(short, "session-key"), []byte("secret"), 0o600))
	for flag, saying := range map[string]string{
		"--portal-url=":                           "--portal-url must be",
		"--portal-url=windlass.example.com":       "--portal-url must be",
		"--portal-url=https://example.com/portal": "without a path",
		"--portal-issuer=":                        "--portal-issuer must be",
		"--portal-session-lifetime=48h":           "between 1m and 24h",
		"--portal-secret-dir=" + short:            "has 6 characters, and needs at least 32",
	} {
		_, err := New(settingsFor(t, flag), Sources{})
		assert.ErrorContains(t, err, saying, flag)
	}
}

func TestClaimsBecomeAKubernetesUser(t *testing.T) {
	byName := []string{"--portal-username-claim=name"}
	for _, c := range []struct {
		flags        []string
		claims, want string
	}{
		{nil, `{"email": "a@b.c", "email_verified": true, "groups": ["ops", "system:masters", 7]}`, "{a@b.c [ops]}"},
		{nil, `{"email": "a@b.c", "email_verified": true, "groups": "ops"}`, "{a@b.c [ops]}"},
		{nil, `{"email": "a@b.c", "email_verified": false}`, "has not verified"},
		{nil, `{"email": "a@b.c"}`, "has not verified"},
		{nil, `{"email_verified": true}`, "has no email"},
		{byName, `{"name": "system:serviceaccount:windlass-system:windlass-worker"}`, "reserved"},
		{append(byName, "--portal-username-prefix=oidc:", "--portal-groups-prefix=oidc:"), `{"name": "a", "groups": ["ops"]}`, "{oidc:a [oidc:ops]}"},
	} {
		var claims map[string]any
		require.NoError(t, json.Unmarshal([]byte(c.claims), &claims))
		if who, err := settingsFor(t, c.flags...).identify(claims); err != nil {
			assert.ErrorContains(t, err, c.want)
		} else {
			assert.Equal(t, c.want, fmt.Sprint(who))
		}
	}
}

func TestASessionHoldsAtAnotherReplicaUntilItExpires(t *testing.T) {
	first, second, answer := newWorld(t).portal.jar, newWorld(t).portal.jar, httptest.NewRecorder()
	require.NoError(t, keep(first, answer, sessionCookie, ann, time.Hour))
	assert.Regexp(t, `^__Host-windlass-session=.*HttpOnly; Secure; SameSite=Lax`, answer.Header().Get("Set-Cookie"))
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	addCookies(request, answer)
	holds := func(j jar, name string) bool {
		who, _ := recall[person](j, request, name)
		return who.Name == ann.Name
	}
	assert.True(t, holds(second, sessionCookie))

	request.AddCookie(second.cookie(hintCookie, request.Cookies()[0].Value, 1))
	assert.False(t, holds(second, hintCookie), "under another name")
	otherIssuer, err := newPortal(settingsFor(t, "--portal-issuer=https://other.example.com"), Sources{})
	require.NoError(t, err)
	assert.False(t, holds(otherIssuer.jar, sessionCookie))
	second.now = func() time.Time { return time.Now().Add(time.Hour) }
	assert.False(t, holds(second, sessionCookie), "expired")
}

func TestOnlyAGoodTokenSignsIn(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	keys, mux := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}}, http.NewServeMux()
	mux.Handle("/", keys)
	// The code is the token.
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		assert.NotEmpty(t, r.FormValue("code_verifier"))
		w.Header().Set("Content-Type", "application/json")
		assert.NoError(t, json.NewEncoder(w).Encode(map[string]string{"access_token": "unused", "id_token": r.FormValue("code")}))
	})
	issuer := httptest.NewServer(mux)
	defer issuer.Close()
	keys.SetIssuer(issuer.URL)
	w := newWorld(t)
	w.portal.issuer = issuer.URL

	var manyGroups []string
	for range 400 {
		manyGroups = append(manyGroups, rand.Text())
	}
	for name, c := range map[string]struct {
		claims jwt.MapClaims
		state  string
		status int
	}{
		"good":             {status: http.StatusSeeOther},
		"another's state":  {state: "other", status: http.StatusUnauthorized},
		"another nonce":    {claims: jwt.MapClaims{"nonce": "other"}, status: http.StatusUnauthorized},
		"another audience": {claims: jwt.MapClaims{"aud": "other"}, status: http.StatusUnauthorized},
		"expired":          {claims: jwt.MapClaims{"exp": 1}, status: http.StatusUnauthorized},
		"too many groups":  {claims: jwt.MapClaims{"groups": manyGroups}, status: http.StatusForbidden},
	} {
		begun := w.send(person{}, "fleet?env=dev", "")
		away, err := url.Parse(begun.Header().Get("Location"))
		require.NoError(t, err)
		claims := jwt.MapClaims{
			"iss": issuer.URL, "aud": "windlass-portal", "exp": time.Now().Add(time.Minute).Unix(),
			"nonce": away.Query().Get("nonce"), "email": ann.Name, "email_verified": true,
		}
		maps.Copy(claims, c.claims)
		token, err := jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key)
		require.NoError(t, err)
		back := url.Values{"state": {cmp.Or(c.state, away.Query().Get("state"))}, "code": {token}}
		request, answer := httptest.NewRequestWithContext(t.Context(), http.MethodGet, address+Root+"signed-in?"+back.Encode(), nil), httptest.NewRecorder()
		addCookies(request, begun)
		w.portal.handler().ServeHTTP(answer, request)
		assert.Equal(t, c.status, answer.Code, "%s: %s", name, answer.Body)

		addCookies(request, answer)
		_, signedIn := recall[person](w.portal.jar, request, sessionCookie)
		if assert.Equal(t, name == "good", signedIn, name); signedIn {
			assert.Equal(t, address+"/portal/fleet?env=dev", answer.Header().Get("Location"))
		}
	}
	assert.Equal(t, http.StatusUnauthorized, w.send(person{}, "fleet", "", versionHeader, "1").Code, "a script is not sent to Keycloak")
}
