package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

func (w *world) getsNoToken(credentials *corev1.Secret) {
	w.Helper()
	_, err := requestToken(w.Context(), credentials)
	assert.ErrorContains(w, err, "_client", "Keycloak refuses the client")
}

// revokeWithoutTemporal is for a test that has stopped Temporal. It returns the check for when that is back.
func (w *world) revokeWithoutTemporal(consumer *roverv1.Rover) func() {
	token := w.token(consumer)
	require.Equal(w, http.StatusOK, w.call(ordersPath, token).Status)
	assert.Regexp(w, `main +refused +stopped`, w.succeeds("windlass", "revoke", consumer.Name, "-n", consumer.Namespace, "--timeout", patience.String()))
	w.answers(http.StatusUnauthorized, ordersPath, token)
	w.getsNoToken(w.credentials(consumer))
	return func() {
		w.reports(consumer, common.ReasonAccessDenied, "revoked by")
		assert.Equal(w, http.StatusUnauthorized, w.call(ordersPath, token).Status)
	}
}

// The steps follow one leak from its discovery to the lift, so they run one after another.
func TestStoppingALeak(t *testing.T) {
	t.Parallel()
	mainKong, eastKong := newPrivateKong(t), newPrivateKong(t)
	w := newWorld(t, mainKong.serving(true, 0))
	east := w.addZone("east", eastKong.serving(true, 0))
	specification, provider := w.provider(approvalv1.StrategyAuto)
	leaky, bystander := east.consumer("storefront"), w.consumer("bystander")
	w.create(specification, provider, leaky, bystander)
	w.ready(leaky, bystander, provider)
	leakedSecret, leakedToken, othersToken := w.credentials(leaky), w.token(leaky), w.token(bystander)
	east.answers(http.StatusOK, ordersPath, leakedToken)
	book := w.runbook("stop-a-leak.md")
	revoke := func(more ...string) []string {
		return append([]string{"revoke", leaky.Name, "-n", w.web, "--timeout", patience.String()}, more...)
	}
	keys := func(w *world) int { return len(w.inKong("jwts")) }

	w.step("only its team and administrators revoke, and only what exists", func(w *world) {
		w.refuses("only team shop--web and administrators", "windlass", revoke("--as", ann)...)
		w.refuses("there is no Rover storefrnt", "windlass", "revoke", "storefrnt", "-n", w.web)
		w.refuses("is not revoked", "windlass", revoke("--lift")...)
	})

	w.step("a zone that is down holds up no other, and is named", func(w *world) {
		mainKong.down.Store(true)
		defer mainKong.down.Store(false)
		w.refuses("not confirmed everywhere", "windlass", revoke("--as", cleo, "--timeout", "100ms")...)
		w.eventually(func(c *assert.CollectT) {
			output, _ := w.shell("", "windlass", revoke("--timeout", "100ms")...)
			assert.Regexp(c, `east +refused +stopped *\nmain +NOT CONFIRMED +stopped +no answer from Kong`, output)
		})
		assert.Equal(w, http.StatusUnauthorized, east.call(ordersPath, leakedToken).Status)
	})

	w.step("every zone refuses it, and nobody else", func(w *world) {
		assert.Regexp(w, `revoked by `+cleo+`(?s).*east +refused +stopped *\nmain +refused +stopped`, book.in(w).run("Revoke"))
		assert.Equal(w, []int{1, 0}, []int{keys(w), keys(east)}, "only the bystander has a key")
		w.getsNoToken(leakedSecret)
		assert.Equal(w, http.StatusOK, w.call(ordersPath, othersToken).Status)
		w.reports(leaky, common.ReasonAccessDenied, "revoked by "+cleo)
	})

	w.step("nothing but a lift undoes it", func(w *world) {
		var orders roverv1.RevocationList
		require.NoError(w, kube.List(w.Context(), &orders, client.InNamespace(w.name)))
		require.Len(w, orders.Items, 1)
		order := &orders.Items[0]
		assert.ErrorContains(w, kube.Delete(w.Context(), order), "stays as long as its Environment")
		w.edit(order, func() { order.Spec.By, order.Labels = "somebody else", nil })
		assert.Equal(w, cleo, order.Spec.By)
		w.refuses("only an administrator may lift", "windlass", revoke("--lift", "--as", cleo)...)

		w.remove(leaky)
		w.gone(leaky)
		leaky = east.consumer(leaky.Name)
		w.create(leaky)
		w.eventually(func(c *assert.CollectT) { assert.Len(c, east.inKong("acls"), 1) })
		w.reports(leaky, common.ReasonAccessDenied, "revoked by "+cleo)
		w.replan(leaky)
		assert.Equal(w, http.StatusUnauthorized, east.call(ordersPath, leakedToken).Status)
		leakedSecret = w.credentials(leaky)
		w.getsNoToken(leakedSecret)
	})

	w.step("a lift revives neither the secret nor a token", func(w *world) {
		assert.Contains(w, book.in(w).run("Lift"), "its new secret is in the Secret storefront-credentials")
		w.ready(leaky)
		east.answers(http.StatusOK, ordersPath, w.token(leaky))
		assert.Equal(w, http.StatusUnauthorized, east.call(ordersPath, leakedToken).Status)
		w.getsNoToken(leakedSecret)
	})

	w.step("a paused Zone takes no write, except to revoke", func(w *world) {
		assert.Contains(w, book.in(w).run("Pause"), "zone main is paused")
		w.reports(w.zone, common.ReasonPaused, "Kong upgrade")
		writes, late := mainKong.writes.Load(), w.consumer("late")
		w.edit(provider, func() { provider.Spec.Exposures[0].API.Upstreams[0].URL = stack.URL("echo") + "/moved" })
		w.create(late)
		w.reports(provider, common.ReasonPaused, "Zone main is paused")
		w.reports(late, common.ReasonPaused, "Zone main is paused")
		assert.Equal(w, writes, mainKong.writes.Load())
		assert.Len(w, w.clients(), 2)

		w.decide("suspend", ann, bystander)
		w.answers(http.StatusForbidden, ordersPath, othersToken)
		w.succeeds("windlass", "revoke", bystander.Name, "-n", w.web, "--timeout", patience.String())
		w.answers(http.StatusUnauthorized, ordersPath, othersToken)
		w.decide("resume", ann, bystander)

		book.in(w).run("Go on")
		w.ready(w.zone, provider, late)
		w.answers(http.StatusOK, ordersPath, w.token(late))
	})

	w.step("a paused Rover gains nothing, and can still lose access", func(w *world) {
		w.ready(leaky)
		token := w.token(leaky)
		east.answers(http.StatusOK, ordersPath, token)
		w.succeeds("windlass", "pause", "rover", leaky.Name, "-n", w.web, "--as", cleo)
		w.edit(leaky, func() { leaky.Spec.IPRestrictions = &roverv1.IPRestrictions{Allow: []string{"192.0.2.1"}} })
		w.reports(leaky, common.ReasonPaused, "windlass unpause rover storefront")
		assert.Equal(w, http.StatusOK, east.call(ordersPath, token).Status)
		w.edit(provider, func() { provider.Spec.Exposures[0].API.Visibility = roverv1.VisibilityZone })
		w.eventually(func(c *assert.CollectT) { assert.Empty(c, east.inKong("acls")) })
		w.succeeds("windlass", "unpause", "rover/"+leaky.Name, "-n", w.web, "--as", cleo)
		w.reports(leaky, common.ReasonAccessDenied, "visibility")
	})

	w.step("a revoked application neither publishes nor receives events", (*world).guardEvents)

	w.step("a paused Environment holds every kind in it", func(w *world) {
		w.succeeds("windlass", "pause", "environment", w.name, "-n", w.name)
		team := fixture.Team(w.name, "new", ann)
		w.create(team)
		w.reports(team, common.ReasonPaused, "Environment "+w.name+" is paused")
		w.reports(specification, common.ReasonPaused, "Environment "+w.name+" is paused")
		w.gone(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace("new")}})
		w.succeeds("windlass", "unpause", "environment", w.name, "-n", w.name)
		w.ready(team, specification, provider, w.environment)
	})
}
