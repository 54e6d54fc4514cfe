package e2e

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/wake"
)

// olderKeycloak answers under /auth, and says that it lacks the rotation feature. It also plays the realm
// rover, whose client signs in to Kong.
func olderKeycloak(w http.ResponseWriter, r *http.Request, keycloak http.Handler) {
	w.Header().Set("Content-Type", "application/json")
	switch r.URL.Path {
	case "/auth/admin/serverinfo":
		_, _ = io.WriteString(w, `{"features": [{"name": "CLIENT_SECRET_ROTATION", "enabled": false}]}`)
	case "/auth/realms/rover/protocol/openid-connect/token":
		if id, secret, _ := r.BasicAuth(); id != "rover" || secret != "right" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, `{"access_token": "admin-token", "expires_in": 300}`)
	default:
		w.Header().Del("Content-Type")
		http.StripPrefix("/auth", keycloak).ServeHTTP(w, r)
	}
}

// lockedAdmin returns the address of a Kong's Admin API that asks for a token and a key.
func lockedAdmin(t *testing.T, kong *privateKong) string {
	target, err := url.Parse(kong.admin.URL)
	require.NoError(t, err)
	open := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer admin-token" || r.Header.Get("apikey") != "right" {
			http.Error(w, `{"message": "Unauthorized"}`, http.StatusUnauthorized)
			return
		}
		open.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAZoneBehindLogins(t *testing.T) {
	t.Parallel()
	kong := newPrivateKong(t)
	admin, keycloak := lockedAdmin(t, kong), keycloakFront(t, olderKeycloak)
	w := sketchWorld(t)
	kong.serving(true, 0)(w)
	rotating(w)
	w.zone.Spec.IdentityProvider.URL = keycloak
	w.zone.Spec.Gateway.Admin = adminv1.GatewayAdmin{
		URL: admin, ClientID: "rover", ClientSecret: "secret/kong/client", Header: &adminv1.SecretHeader{Name: "apikey", Value: "secret/kong/key"},
	}
	logins := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.name, Name: "kong"}, StringData: map[string]string{"client": "wrong", "key": "wrong"}}
	w.create(logins, w.environment, w.zone)
	w.addTeams()
	w.reports(w.zone, common.ReasonError, "gives client rover no token")
	w.edit(logins, func() { logins.Data["client"] = []byte("right") })
	w.reports(w.zone, common.ReasonError, "does not let Windlass in")
	w.edit(logins, func() { logins.Data["key"] = []byte("right\n") })
	w.reports(w.zone, common.ReasonPreconditionNotMet, "lacks the feature client-secret-rotation")

	_, app := w.pair(approvalv1.StrategyAuto)
	login, first := w.credentials(app), w.keyring(app).Current
	assert.True(t, strings.HasPrefix(string(login.Data[api.TokenURLKey]), keycloak+"/auth/realms/"))
	w.accepts(login, first)

	t.Log("a grace period that cannot be given is not skipped")
	w.rotate(app, false)
	w.reports(app, common.ReasonPreconditionNotMet, "can give the old one no grace period")
	w.eventually(func(c *assert.CollectT) {
		output, _ := w.shell("", "windlass", "get-secret", app.Name, "-n", w.web, "--timeout", "500ms")
		assert.Contains(c, output, "can give the old one no grace period")
	})
	w.accepts(login, first)
	w.succeeds("windlass", "rotate-secret", app.Name, "-n", w.web, "--now", "--as", cleo, "--timeout", patience.String())
	assert.Zero(t, w.callWith(login, first))
	w.accepts(login, w.keyring(app).Current)

	w.edit(w.zone, func() { w.zone.Spec.IdentityProvider.SecretRotation = nil })
	w.ready(w.zone)
	w.zone.Spec.Gateway.Admin.URL = kong.admin.URL // Only the test's copy, which is how it looks into Kong.
	w.changesSigningKeys(app)

	t.Log("the Secret stays until the Zone has cleaned up")
	w.remove(logins, w.zone)
	w.gone(w.zone.DeepCopy(), logins)
	assert.Empty(t, w.kongCounts())
}

func (w *world) changesSigningKeys(app *roverv1.Rover) {
	ids := map[string]string{"RS256": uuid.NewString(), "RS512": uuid.NewString()}
	setKey := func(method, path, algorithm string, priority int) {
		w.inKeycloak(method, "/components"+path, fmt.Sprintf(`{"id": %q, "name": %q, "providerId": "rsa-generated", "providerType": "org.keycloak.keys.KeyProvider",
			"config": {"algorithm": [%[2]q], "priority": ["%d"]}}`, ids[algorithm], algorithm, priority))
	}
	first := w.token(app)

	w.Log("a new key takes over at once, and tokens from before keep working")
	setKey(http.MethodPost, "", "RS256", 200)
	var second string
	w.eventually(func(c *assert.CollectT) {
		assert.Equal(w, http.StatusOK, w.call(ordersPath, first).Status)
		second = w.token(app)
		assert.Equal(c, http.StatusOK, w.call(ordersPath, second).Status)
	})

	w.Log("with a key of another algorithm that is announced first, no call fails")
	setKey(http.MethodPost, "", "RS512", 0)
	w.nudgeZone()
	w.eventually(func(c *assert.CollectT) { assert.Len(c, w.inKong("jwts"), 3) })
	setKey(http.MethodPut, "/"+ids["RS512"], "RS512", 300)
	w.nudgeZone()
	w.eventually(func(c *assert.CollectT) {
		token := w.token(app)
		assert.Equal(w, http.StatusOK, w.call(ordersPath, token).Status)
		header, _ := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[0])
		assert.Contains(c, string(header), "RS512")
	})

	w.Log("a deleted key stops counting")
	w.inKeycloak(http.MethodDelete, "/components/"+ids["RS256"], "")
	w.nudgeZone()
	w.answers(http.StatusUnauthorized, ordersPath, second)
	assert.Equal(w, http.StatusOK, w.call(ordersPath, first).Status)
}

// nudgeZone spares the wait for a sweep.
func (w *world) nudgeZone() {
	_, err := wake.Signal(w.Context(), temporal, wake.TaskQueue("api"), object.RefTo("Zone", w.zone), object.Change{})
	require.NoError(w, err)
}
