package rest

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// bench is the handler with an issuer whose tokens may say anything. tests/e2e has it with Keycloak and Kubernetes.
type bench struct {
	*testing.T
	handler  http.Handler
	key      *rsa.PrivateKey
	keycloak *httptest.Server
}

// Each of these has a Rover named app, whose secrets are "secret of" its namespace. Their names start alike on purpose.
var teams = []string{"dev--shop--web", "dev--shop--web2", "dev--shop2--web", "dev2--shop--web"}

func newBench(t *testing.T, perSecond int) bench {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	keycloak := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"keys": [{"kty": "RSA", "e": "AQAB", "n": %q}]}`, base64.RawURLEncoding.EncodeToString(key.N.Bytes()))
	}))
	t.Cleanup(keycloak.Close)
	named := func(namespace, name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{common.EnvironmentLabel: names.Environment(namespace)}}
	}
	var objects []client.Object
	for _, env := range []string{"dev", "dev2"} {
		objects = append(objects,
			&adminv1.Environment{ObjectMeta: named(env, env), Spec: adminv1.EnvironmentSpec{TeamTokens: &adminv1.TeamTokens{Zone: "main"}}},
			&identityv1.Realm{ObjectMeta: named(env+"--main", "main"), Spec: identityv1.RealmSpec{Name: env, IssuerURL: "https://login.example.com/" + env}},
			&identityv1.IdentityProvider{ObjectMeta: named(env+"--main", "main"), Spec: identityv1.IdentityProviderSpec{AdminURL: keycloak.URL}})
	}
	for _, namespace := range teams {
		secret := "secret of " + namespace
		objects = append(objects,
			&organizationv1.Team{ObjectMeta: named(names.Environment(namespace), names.Team(namespace))},
			&corev1.Secret{ObjectMeta: named(namespace, "app-credentials"), Data: map[string][]byte{"client-secret": []byte(secret)}},
			&roverv1.Rover{
				ObjectMeta: named(namespace, "app"), Spec: roverv1.RoverSpec{Zone: "main", ClientSecret: common.SecretValue(secret)},
				Status: roverv1.RoverStatus{Credentials: "app-credentials"},
			})
	}
	kube := fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(objects...).Build()
	return bench{t, New(kube, kube, perSecond), key, keycloak}
}

// token returns one of dev--shop--web, but for the changes.
func (b bench) token(changes jwt.MapClaims) string {
	said := jwt.MapClaims{"iss": "https://login.example.com/dev", "aud": "windlass", "env": "dev", "clientId": "shop--web--team-user", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(said, changes)
	token, err := jwt.NewWithClaims(jwt.SigningMethodRS256, said).SignedString(b.key)
	require.NoError(b, err)
	return token
}

func (b bench) send(token, method, path, body string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequestWithContext(b.Context(), method, roverapi.Root+path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+token)
	b.handler.ServeHTTP(response, request)
	return response
}

func TestOnlyTheIssuersTeamTokensCount(t *testing.T) {
	b := newBench(t, 1000)
	good := strings.Split(b.token(nil), ".")
	other := strings.Split(b.token(jwt.MapClaims{"clientId": "shop--web2--team-user"}), ".")
	assert.Equal(t, http.StatusOK, b.send(strings.Join(good, "."), "GET", "/rovers", "").Code)
	for name, token := range map[string]string{
		"none":                  "",
		"no JWT":                "words",
		"edited":                other[0] + "." + other[1] + "." + good[2],
		"unsigned":              base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + good[1] + ".",
		"like an outage":        base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"RS256","kid":["fetching keys"]}`)) + "." + good[1] + "." + good[2],
		"another issuer's":      b.token(jwt.MapClaims{"iss": "fetching keys"}),
		"expired":               b.token(jwt.MapClaims{"exp": time.Now().Add(-time.Minute).Unix()}),
		"an application's":      b.token(jwt.MapClaims{"aud": "account"}),
		"another environment's": b.token(jwt.MapClaims{"env": "dev2"}),
		"no environment's":      b.token(jwt.MapClaims{"env": "gone"}),
	} {
		assert.Equal(t, http.StatusUnauthorized, b.send(token, "GET", "/rovers", "").Code, name)
	}
	for _, changes := range []jwt.MapClaims{{"clientId": "shop--gone--team-user"}, {"clientId": "shop"}, {"scope": "tardis:team:write"}} {
		assert.Equal(t, http.StatusForbidden, b.send(b.token(changes), "GET", "/rovers", "").Code, changes)
	}
}

func TestAnOutageOfKeycloakIsNoRefusal(t *testing.T) {
	b := newBench(t, 1000)
	b.keycloak.Close()
	assert.Equal(t, http.StatusServiceUnavailable, b.send(b.token(nil), "GET", "/rovers", "").Code)
}

func TestEveryRouteKeepsToTheScope(t *testing.T) {
	b := newBench(t, 1000)
	for scope, covered := range map[string]int{"": 1, "profile tardis:team:all": 1, "tardis:team:read": 1, "tardis:hub:read": 2, "tardis:group:obfuscated": 2, "tardis:admin:read": 3} {
		token, mayWrite := b.token(jwt.MapClaims{"scope": scope}), scope == "" || strings.HasSuffix(scope, ":all")
		for i, namespace := range teams[:3] {
			for _, r := range routes() {
				if r.method != http.MethodGet && mayWrite && i < covered {
					continue
				}
				path := aimAt(r, namespace)
				response := b.send(token, r.method, path, `{"zone": "other"}`)
				assert.Equal(t, i >= covered || r.method != http.MethodGet, response.Code == http.StatusForbidden, "%s: %s %s: %s", scope, r.method, path, response.Body)
				if strings.HasSuffix(scope, "obfuscated") {
					assert.NotContains(t, response.Body.String(), "secret of")
				}
			}
		}
		assert.Equal(t, covered, strings.Count(b.send(token, "GET", "/rovers", "").Body.String(), `"zone":"main"`), scope)
		assert.Equal(t, http.StatusForbidden, b.send(token, "GET", "/rovers?prefix=dev2--", "").Code)
	}
	assert.Contains(t, b.send(b.token(nil), "GET", "/rovers/info", "").Body.String(), `"irisClientSecret":"secret of dev--shop--web"`)
}

// aimAt returns the path with which a route is asked about a team.
func aimAt(r route, namespace string) string {
	group, team, _ := strings.Cut(names.Team(namespace), "--")
	switch {
	case strings.Contains(r.path, "{id}"):
		return strings.Replace(r.path, "{id}", roverapi.ID(namespace, "app"), 1)
	case r.kind != "":
		return r.path + "?prefix=" + namespace + "--"
	}
	return r.path + "?group=" + group + "&team=" + team
}

func TestPagesLeadToEveryItemOnce(t *testing.T) {
	b := newBench(t, 1000)
	token, seen := b.token(jwt.MapClaims{"scope": "tardis:admin:all"}), []string{}
	for path := "/rovers?limit=2"; path != ""; {
		var page roverapi.Page[roverapi.Head]
		require.NoError(t, json.NewDecoder(b.send(token, "GET", path, "").Body).Decode(&page))
		for _, item := range page.Items {
			seen = append(seen, item.ID)
		}
		require.LessOrEqual(t, len(page.Items), 2)
		path = strings.TrimPrefix(page.Links.Next, roverapi.Root)
	}
	assert.Equal(t, []string{"shop--web--app", "shop--web2--app", "shop2--web--app"}, seen)
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	b := newBench(t, 1000)
	const app = "/rovers/shop--web--app"
	for _, c := range []struct {
		method, path, body string
		status             int
		saying             string
	}{
		{"GET", "/rovers/app", "", 400, `"field":"id"`},
		{"GET", "/rovers/shop--web--..%2Fweb2", "", 400, `"field":"id"`},
		{"GET", "/rovers/info?names=../a", "", 400, `"field":"names"`},
		{"GET", "/rovers/shop--web--none", "", 404, `"type":"NotFound"`},
		{"GET", "/rovers?limit=21", "", 400, "from 1 to 20"},
		{"GET", "/rovers?cursor=x", "", 400, `"field":"cursor"`},
		{"PUT", app + "?dryrun=true", "{}", 400, "did you mean dryRun?"},
		{"PUT", app, "zone: main", 400, "not JSON: line 1"},
		{"PUT", app, "[]", 400, "one JSON object"},
		{"PUT", app, `{"zone": "a", "zone": "b"}`, 400, "repeats the key"},
		{"PUT", app, `{"exposures": [{"eventType": "a"}]}`, 400, `"field":"exposures[0].eventType"`},
		{"PUT", app, `{"zone": "main", "clientSecret": "**********"}`, 400, "mask of a secret"},
		{"PUT", app, strings.Repeat(" ", maxBodyBytes+1), 413, "limit of 2 MiB"},
		{"PUT", app, `{"a":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}", 400, "200 levels"},
		{"PUT", "/apispecifications/shop--web--a", `{"openapi": "3.0.0"}`, 400, "the OpenAPI document"},
		{"POST", "/rovers", "{}", 501, "PUT"},
		{"PATCH", app, "{}", 405, "GET, PUT, DELETE"},
		{"PUT", "/eventspecifications/shop--web--a", `{"type": "a.v1"}`, 400, `"field":"version"`},
		{"GET", "/nothing", "", 404, "openapi.json"},
	} {
		response := b.send(b.token(nil), c.method, c.path, c.body)
		assert.Equal(t, c.status, response.Code, c.path)
		assert.Equal(t, "application/problem+json", response.Header().Get("Content-Type"))
		assert.Contains(t, response.Body.String(), c.saying)
	}
}

func TestOneCallersRateLimitSparesTheOthers(t *testing.T) {
	b := newBench(t, 1)
	token, served := b.token(nil), 0
	response := b.send(token, "GET", "/rovers", "")
	for ; response.Code == http.StatusOK && served < 1000; served++ {
		response = b.send(token, "GET", "/rovers", "")
	}
	assert.GreaterOrEqual(t, served, burstSeconds)
	assert.Equal(t, http.StatusTooManyRequests, response.Code)
	assert.Equal(t, "1", response.Header().Get("Retry-After"))
	assert.Equal(t, http.StatusOK, b.send(b.token(jwt.MapClaims{"clientId": "shop--web2--team-user"}), "GET", "/rovers", "").Code)
}
