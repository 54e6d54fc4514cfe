package e2e

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func basicHeader(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

func sendsBasicAuth(w *world) {
	marker := "marker" + rand.Text()
	provider := w.offering("basic", `security: {m2m: {basic: {username: shop, password: secret/backend/password}}}`)
	w.create(provider)
	w.reports(provider, common.ReasonPreconditionNotMet, "waiting for the key password of Secret backend")
	password := &corev1.Secret{StringData: document{"password": marker + "$(1)"}}
	password.Namespace, password.Name = w.orders, "backend"
	w.create(password)
	w.ready(provider)

	own := w.using(provider, "own", `security: {m2m: {basic: {username: web, password: %s}}}`, marker)
	callers := w.start(w.using(provider, "plain", ""), w.using(provider, "scoped", "security: {m2m: {scopes: [read]}}"), own)
	assert.Equal(w, basicHeader("shop", marker+"$(1)"), callers[0].headersSeen(nil)["authorization"])
	assert.Equal(w, basicHeader("web", marker), callers[2].headersSeen(nil)["authorization"])

	w.edit(password, func() { password.Data["password"] = []byte(marker + "new") })
	for _, c := range callers[:2] {
		c.arrivesWith("authorization", basicHeader("shop", marker+"new"))
	}

	// The provider's credentials must not stand in for a subscriber's that are missing.
	w.edit(own, func() { own.Spec.Subscriptions[0].API.Security.M2M.Basic.Password = "secret/absent/password" })
	w.reports(own, common.ReasonPreconditionNotMet, "Secret absent")
	assert.NotContains(w, callers[2].headersSeen(nil), "authorization")
	w.keepsSecret([]string{marker, basicHeader("web", marker), basicHeader("shop", marker+"new")}, provider, own)
}

func keepsTokensFresh(w *world) {
	marker := "marker" + rand.Text()
	var issued atomic.Int32
	var broken atomic.Bool
	idp := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
		answer.Header().Set("Content-Type", "application/json")
		id, secret, _ := r.BasicAuth()
		if broken.Load() || secret != marker {
			answer.WriteHeader(http.StatusUnauthorized)
			_, _ = fmt.Fprintf(answer, `{"error":"invalid_client","error_description":"not %s"}`, secret)
			return
		}
		_, _ = fmt.Fprintf(answer, `{"access_token":"%s.%s.%s.%d","expires_in":10}`, marker, id, r.FormValue("scope"), issued.Add(1))
	}))
	defer idp.Close()

	provider := w.offering("idp", `security: {m2m: {scopes: [theirs], externalIDP: {tokenEndpoint: %q, client: {clientId: shop, clientSecret: %s}}}}`, idp.URL, marker)
	own := w.using(provider, "own", `security: {m2m: {scopes: [mine], client: {clientId: web, clientSecret: %s}}}`, marker)
	callers := w.start(provider, w.using(provider, "plain", ""), own)
	for i, prefix := range []string{".shop.theirs.", ".web.mine."} {
		first := callers[i].headersSeen(nil)["authorization"]
		require.Contains(w, first, "Bearer "+marker+prefix)
		w.eventually(func(t *assert.CollectT) {
			later := callers[i].headersSeen(nil)["authorization"]
			assert.NotEqual(t, first, later)
			assert.Contains(t, later, prefix)
		})
	}

	broken.Store(true)
	w.reports(provider, common.ReasonError, "invalid_client")
	assert.Contains(w, callers[0].headersSeen(nil)["authorization"], ".shop.", "the last token stays while the provider is down")
	w.keepsSecret([]string{marker}, provider, own)

	w.remove(provider, own)
	w.gone(provider, own)
	for _, rover := range []*roverv1.Rover{provider, own} {
		var left corev1.SecretList
		require.NoError(w, kube.List(w.Context(), &left, client.MatchingLabels{common.OwnerLabel: object.RefTo("Rover", rover).Digest()}))
		assert.Empty(w, left.Items)
	}
}

// keepsSecret looks for secrets in all that Windlass has written about some Rovers.
func (w *world) keepsSecret(secrets []string, rovers ...*roverv1.Rover) {
	log, err := os.ReadFile(stack.LogFile("worker"))
	require.NoError(w, err)
	records := w.succeeds("kubectl", "get", "applications,routes,consumers,consumeroutes,apiexposures,apisubscriptions,approvals", "-A", "-o", "json", "-l", common.EnvironmentLabel+"="+w.name)
	places := document{"the log": string(log), "records": records}
	for _, rover := range rovers {
		runs, err := histories(w.Context(), `WorkflowId="`+object.RefTo("Rover", rover).WorkflowID()+`"`)
		require.NoError(w, err)
		for _, run := range runs {
			encoded, err := proto.Marshal(run)
			require.NoError(w, err)
			places["histories"] += string(encoded)
		}
		places["statuses"] += fmt.Sprint(rover.Status)
	}
	require.Positive(w, strings.Count(places["histories"], `"signsIn":true`), "the search must see into payloads")
	for place, text := range places {
		for _, secret := range secrets {
			assert.Zero(w, strings.Count(text, secret), "a secret is in %s", place)
		}
	}
}
