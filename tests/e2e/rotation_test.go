package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
)

const lifetime = 2 * time.Hour

// rotating gives a world's secrets periods that no test outlasts. A test shortens the one it waits for.
func rotating(w *world) {
	w.zone.Spec.IdentityProvider.SecretRotation = &adminv1.SecretRotation{
		Enabled: true, GracePeriod: metav1.Duration{Duration: time.Hour}, ExpirationPeriod: metav1.Duration{Duration: lifetime},
	}
}

func (w *world) editPolicy(change func(*adminv1.SecretRotation)) {
	w.Helper()
	w.edit(w.zone, func() {
		rotating(w)
		change(w.zone.Spec.IdentityProvider.SecretRotation)
	})
}

// inKeycloak changes the world's realm by hand.
func (w *world) inKeycloak(method, path, body string) {
	w.Helper()
	response, err := stack.KeycloakAdmin(w.Context(), method, "/"+w.name+path, body)
	require.NoError(w, err)
	require.Less(w, response.Status, http.StatusMultipleChoices, "%s", response.Body)
}

func (w *world) keyring(rover *roverv1.Rover) credentials.Keyring {
	return credentials.Read(w.credentials(rover))
}

func (w *world) rotate(rover *roverv1.Rover, noGrace bool) {
	w.Helper()
	w.edit(rover, func() { require.NoError(w, credentials.RequestRotation(rover, noGrace)) })
}

// callWith returns the status of a call through the gateway with a new token, or 0 if Keycloak refuses the secret.
func (w *world) callWith(login *corev1.Secret, secret string) int {
	login = login.DeepCopy()
	login.Data[api.ClientSecretKey] = []byte(secret)
	token, err := requestToken(w.Context(), login)
	if err != nil {
		assert.Regexp(w, "status 40[01].*_client", err.Error())
		return 0
	}
	return w.call(ordersPath, token).Status
}

func (w *world) accepts(login *corev1.Secret, secrets ...string) {
	w.Helper()
	for i, secret := range secrets {
		assert.Equal(w, http.StatusOK, w.callWith(login, secret), "secret %d of %s", i, login.Name)
	}
}

func (w *world) comesToRefuse(login *corev1.Secret, secret string) {
	w.Helper()
	w.eventually(func(c *assert.CollectT) { assert.Zero(c, w.callWith(login, secret)) })
}

func TestASecretsLife(t *testing.T) {
	t.Parallel()
	w := newWorld(t, withMail)
	_, app := w.pair(approvalv1.StrategyAuto)
	login, first := w.credentials(app), w.keyring(app).Current
	w.answers(http.StatusOK, ordersPath, w.token(app))
	assert.Zero(t, app.Status.Secret)
	w.succeeds("kubectl", "patch", "zone", "main", "-n", w.name, "--type=merge", "--patch-file=../../examples/secrets/rotation-patch.yaml")
	w.ready(w.zone)
	w.eventually(func(c *assert.CollectT) {
		assert.WithinDuration(c, time.Now().Add(90*24*time.Hour), w.keyring(app).ExpiresAt, patience)
	})

	t.Log("both secrets work during the grace period, even if the realm's policy was removed by hand")
	w.editPolicy(func(*adminv1.SecretRotation) {})
	w.ready(w.zone)
	w.inKeycloak(http.MethodPut, "/client-policies/policies", `{"policies": []}`)
	w.rotate(app, false)
	w.ready(app)
	second := w.keyring(app)
	assert.False(t, credentials.Rotating(app))
	assert.Equal(t, first, second.Previous)
	assert.NotEqual(t, first, second.Current)
	assert.WithinDuration(t, time.Now().Add(time.Hour), app.Status.Secret.PreviousExpiresAt.Time, patience)
	w.accepts(login, first, second.Current)
	assert.NotContains(t, fmt.Sprint(w.mailTo(cleo, "new client secret")), second.Current)

	t.Log("an older file rotates nothing, and the word rotate does so once")
	w.edit(app, func() { app.Spec.SecretRotation = roverv1.SecretRotation{} })
	assert.EqualValues(t, 1, app.Spec.SecretRotation.Revision)
	w.edit(app, func() { app.Spec.ClientSecret = "Rotate" })
	w.ready(app)
	third := w.keyring(app)
	assert.Equal(t, second.Current, third.Previous)
	w.edit(app, func() { app.Spec.ClientSecret = "rotate" })
	w.ready(app)
	assert.Equal(t, third, w.keyring(app))
	assert.Zero(t, w.callWith(login, first))
	w.accepts(login, third.Previous, third.Current)

	t.Log("only the new one works after it, and the team is reminded")
	w.editPolicy(func(policy *adminv1.SecretRotation) {
		policy.GracePeriod.Duration = 2 * time.Second
		policy.NotificationThresholds = []adminv1.NotificationThreshold{{Before: metav1.Duration{Duration: lifetime - 2*time.Second}}}
	})
	w.comesToRefuse(login, third.Previous)
	w.accepts(login, third.Current)
	w.eventually(func(c *assert.CollectT) { assert.Empty(c, w.keyring(app).Previous) })
	w.mailTo(cleo, "expires")

	t.Log("it is rotated unasked")
	w.editPolicy(func(policy *adminv1.SecretRotation) {
		policy.GracePeriod.Duration, policy.AutoRotateBefore = time.Second, &metav1.Duration{Duration: lifetime - 3*time.Second}
	})
	w.comesToRefuse(login, third.Current)

	t.Log("it expires, and rotating mends that")
	w.editPolicy(func(policy *adminv1.SecretRotation) {
		policy.GracePeriod.Duration, policy.ExpirationPeriod.Duration = time.Second, 2*time.Second
	})
	w.reports(app, common.ReasonPreconditionNotMet, "the client secret expired")
	expired := w.keyring(app).Current
	assert.Zero(t, w.callWith(login, expired))
	w.editPolicy(func(*adminv1.SecretRotation) {})
	w.ready(w.zone)
	w.rotate(app, false)
	w.ready(app)
	renewed := w.keyring(app).Current
	w.accepts(login, renewed)
	assert.Zero(t, w.callWith(login, expired))

	t.Log("without grace")
	w.rotate(app, true)
	w.ready(app)
	assert.Zero(t, w.callWith(login, renewed))
	w.accepts(login, w.keyring(app).Current)

	t.Log("a supplied secret follows its Secret, and ends with it or with the field")
	mine := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.web, Name: "mine"}, StringData: map[string]string{"value": "supplied-1"}}
	w.create(mine.DeepCopy())
	w.edit(app, func() { app.Spec.ClientSecret = "secret/mine/value" })
	w.ready(app)
	w.succeeds("kubectl", "patch", "secret", "mine", "-n", w.web, "-p", `{"stringData":{"value":"supplied-2"}}`)
	w.eventually(func(c *assert.CollectT) { assert.Equal(c, "supplied-2", w.keyring(app).Current) })
	w.accepts(login, "supplied-1", "supplied-2")
	w.remove(mine)
	w.reports(app, common.ReasonPreconditionNotMet, "waiting for the key value of Secret mine")
	assert.Zero(t, w.callWith(login, "supplied-1")+w.callWith(login, "supplied-2"))
	w.create(mine)
	w.ready(app)
	w.accepts(login, "supplied-1")
	w.edit(app, func() { app.Spec.ClientSecret = "" })
	w.ready(app)
	assert.Zero(t, w.callWith(login, "supplied-1"))
	w.accepts(login, w.keyring(app).Current)

	runs, err := histories(t.Context(), `WorkflowId STARTS_WITH "rover/`+w.name+`" OR WorkflowId STARTS_WITH "clientsecret/`+w.name+`"`)
	require.NoError(t, err)
	require.Contains(t, fmt.Sprint(runs), "previousExpiresAt", "the search must see into payloads")
	assert.NotRegexp(t, strings.Join([]string{first, second.Current, third.Current, renewed, "supplied-"}, "|"), fmt.Sprint(runs))
}

// keycloakFront passes requests on to the stack's Keycloak, through a test's own handler.
func keycloakFront(t *testing.T, serve func(w http.ResponseWriter, r *http.Request, keycloak http.Handler)) string {
	target, err := url.Parse(stack.KeycloakURL())
	require.NoError(t, err)
	keycloak := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serve(w, r, keycloak) }))
	t.Cleanup(server.Close)
	return server.URL
}

// tripwire stops each client's rotation at the point that its name gives, such as before-1 or after-2, by the
// count of writes to it. Nothing about that client is answered from then on.
type tripwire struct {
	mu      sync.Mutex
	writes  map[string]int
	tripped map[string]bool
}

func (tw *tripwire) serve(w http.ResponseWriter, r *http.Request, keycloak http.Handler) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	var client keycloakClient
	tw.mu.Lock()
	if r.Method == http.MethodPut && tw.writes != nil && !tw.tripped[r.URL.Path] && json.Unmarshal(body, &client) == nil {
		tw.writes[client.ClientID]++
		if strings.HasSuffix(client.ClientID, fmt.Sprint("-", tw.writes[client.ClientID])) {
			if tw.tripped[r.URL.Path] = true; strings.Contains(client.ClientID, "--after-") {
				keycloak.ServeHTTP(httptest.NewRecorder(), r.WithContext(context.WithoutCancel(r.Context())))
			}
		}
	}
	tripped := tw.tripped[r.URL.Path]
	tw.mu.Unlock()
	if tripped {
		panic(http.ErrAbortHandler)
	}
	keycloak.ServeHTTP(w, r)
}

func (tw *tripwire) reset(writes map[string]int) {
	tw.mu.Lock()
	defer tw.mu.Unlock()
	tw.writes, tw.tripped = writes, map[string]bool{}
}

// This disturbs the shared stack, so it is not parallel.
func TestACrashAtAnyStepOfARotationLosesNoSecret(t *testing.T) {
	wire := &tripwire{}
	front := keycloakFront(t, wire.serve)
	w := newWorld(t, rotating, func(w *world) { w.zone.Spec.IdentityProvider.Admin.URL = front })
	specification, provider := w.provider(approvalv1.StrategyAuto)
	w.create(specification, provider)
	w.ready(provider)
	apps := []*roverv1.Rover{w.consumer("before-1"), w.consumer("after-1"), w.consumer("before-2"), w.consumer("after-2")}
	for _, app := range apps {
		w.create(app)
	}
	old, fresh := map[string]string{}, map[string]string{}
	for _, app := range apps {
		w.ready(app)
		w.answers(http.StatusOK, ordersPath, w.token(app))
		old[app.Name] = w.keyring(app).Current
	}
	wire.reset(map[string]int{})
	for _, app := range apps {
		w.rotate(app, false)
	}
	for _, app := range apps {
		w.reports(app, common.ReasonError, "no answer from Keycloak")
	}

	require.NoError(t, stack.Stop(t.Context(), "worker", true))
	for _, app := range apps {
		keys := w.keyring(app)
		fresh[app.Name] = keys.Newest()
		assert.NotEqual(t, old[app.Name], keys.Newest())
		assert.Equal(t, strings.HasSuffix(app.Name, "-1"), keys.Current == old[app.Name], "what %s hands out", app.Name)
		w.accepts(w.credentials(app), old[app.Name], keys.Current)
	}
	wire.reset(nil)
	require.NoError(t, stack.Start(t.Context(), "worker"))

	for _, app := range apps {
		w.ready(app)
		keys := w.keyring(app)
		assert.Equal(t, []string{old[app.Name], fresh[app.Name], ""}, []string{keys.Previous, keys.Current, keys.Next})
		w.accepts(w.credentials(app), keys.Previous, keys.Current)
	}
}
