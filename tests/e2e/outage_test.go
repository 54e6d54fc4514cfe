package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

func TestKongDown(t *testing.T) {
	t.Parallel()
	kong := newPrivateKong(t)
	w := newWorld(t, kong.serving(true, 0))
	provider, consumer := w.pair(approvalv1.StrategyAuto)
	late := w.consumer("late")

	kong.down.Store(true)
	for _, version := range []string{"/second", "/third"} {
		w.edit(provider, func() { provider.Spec.Exposures[0].API.Upstreams[0].URL = stack.URL("echo") + version })
		w.reports(provider, common.ReasonError, "writing to Kong in Zone main: no answer from Kong's Admin API")
	}
	w.reports(w.zone, common.ReasonError, "no answer from Kong's Admin API")
	w.create(late)
	w.reports(late, common.ReasonError, "no answer from Kong's Admin API")
	w.eventually(func(c *assert.CollectT) {
		run, err := temporal.DescribeWorkflow(t.Context(), object.RefTo("Rover", late).WorkflowID(), "")
		require.NoError(c, err)
		require.Len(c, run.RawResponse.GetPendingActivities(), 1)
		assert.Contains(c, run.RawResponse.GetPendingActivities()[0].GetLastFailure().GetMessage(), "no answer from Kong", "as the Temporal UI shows it")
	})
	kong.down.Store(false)
	w.ready(provider, late, w.zone)
	w.upstreamSees(ordersPath, w.token(consumer), func(c *assert.CollectT, seen devstack.Echo) { assert.Equal(c, "/third", seen.Path) })
	w.answers(http.StatusOK, ordersPath, w.token(late))
}

func TestALateGrantDoesNotUndoARevocation(t *testing.T) {
	t.Parallel()
	kong := newPrivateKong(t)
	w := newWorld(t, kong.serving(true, 0))
	_, consumer := w.pair(approvalv1.StrategySimple)
	calls := w.probe(w.token(consumer))

	kong.down.Store(true)
	w.decide("approve", ann, consumer)
	w.reports(consumer, common.ReasonError, "Kong")
	w.decide("suspend", ann, consumer)
	kong.down.Store(false)
	w.reports(consumer, common.ReasonAccessDenied, "suspended")
	statuses := calls()
	assert.Zero(t, statuses[http.StatusOK])
	assert.Positive(t, statuses[http.StatusForbidden])
}

func TestRevokingDoesNotNeedKeycloak(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategyAuto)
	token := w.token(consumer)
	admin := &w.zone.Spec.IdentityProvider.Admin
	w.edit(w.zone, func() { admin.UserName = "nobody" })
	w.reports(w.zone, common.ReasonError, "login was refused")

	w.decide("suspend", ann, consumer)
	w.answers(http.StatusForbidden, ordersPath, token)
	w.edit(w.zone, func() { admin.UserName = stack.KeycloakUser })
	w.reports(consumer, common.ReasonAccessDenied, "suspended")
}

func TestRevokingDoesNotNeedTheRequester(t *testing.T) {
	t.Parallel()
	kong := newPrivateKong(t)
	w := newWorld(t, kong.serving(true, 0), func(w *world) { w.zone.Spec.MaxOrphanRemovals = new(int32(0)) })
	_, consumer := w.pair(approvalv1.StrategyAuto)
	token := w.token(consumer)
	kong.down.Store(true)
	w.edit(consumer, func() { consumer.Annotations = map[string]string{common.OrphanAnnotation: "true"} })
	w.remove(consumer)
	w.gone(consumer)
	w.eventually(func(c *assert.CollectT) {
		run, err := temporal.DescribeWorkflow(t.Context(), object.RefTo("Rover", consumer).WorkflowID(), "")
		require.NoError(c, err)
		assert.NotNil(c, run.RawResponse.GetWorkflowExecutionInfo().GetCloseTime())
	})
	assert.Equal(t, http.StatusOK, w.call(ordersPath, token).Status)
	kong.down.Store(false)
	w.eventually(func(c *assert.CollectT) { assert.Empty(c, w.inKong("acls")) })
}

func TestTheOrphanAnnotationLetsGo(t *testing.T) {
	t.Parallel()
	kong := newPrivateKong(t)
	w := newWorld(t, kong.serving(true, 0))
	_, consumer := w.pair(approvalv1.StrategyAuto)

	kong.down.Store(true)
	w.remove(consumer)
	w.reports(consumer, common.ReasonError, "Kong")
	w.edit(consumer, func() { consumer.Annotations = map[string]string{common.OrphanAnnotation: "true"} })
	w.gone(consumer)
	w.remove(w.zone)
	w.reports(w.zone, common.ReasonSubResourceNotReady, common.OrphanAnnotation)
	w.edit(w.zone, func() { w.zone.Annotations = map[string]string{common.OrphanAnnotation: "true"} })
	w.gone(w.zone)
}

func TestDriftIsRepaired(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategyAuto)
	stranger := fixture.Rover(w.web, "stranger", w.zone.Name)
	stranger.Spec.Subscriptions = []roverv1.Subscription{fixture.Subscription("/elsewhere/v1")}
	w.create(stranger)
	w.settles(stranger)
	token, strangersToken, whole := w.token(consumer), w.token(stranger), w.kongCounts()
	grant, route := w.inKong("acls")[0], w.inKong("routes")[0]

	w.kongAdmin(http.MethodDelete, "/consumers/"+grant.Consumer.ID+"/acls/"+grant.ID, "")
	w.kongAdmin(http.MethodDelete, "/routes/"+route.ID, "")
	for _, client := range w.clients() {
		response, err := stack.KeycloakAdmin(t.Context(), http.MethodDelete, "/"+w.name+"/clients/"+client.ID, "")
		require.NoError(t, err)
		require.Equal(t, http.StatusNoContent, response.Status)
	}
	w.eventually(func(c *assert.CollectT) {
		assert.Equal(c, whole, w.kongCounts())
		_, err := requestToken(t.Context(), w.credentials(consumer))
		assert.NoError(c, err)
	})
	w.answers(http.StatusOK, ordersPath, token)

	strangersGroups := "/consumers/" + w.name + ":main:shop--web--stranger/acls"
	w.kongAdmin(http.MethodPost, strangersGroups, `{"group":"somebody-elses"}`)
	w.kongAdmin(http.MethodPost, strangersGroups, `{"group":"`+grant.Group+`"}`)
	w.kongAdmin(http.MethodPost, "/routes/"+route.ID+"/plugins", `{"name":"acl","config":{"deny":["nobody"]}}`)
	_, err := stack.KeycloakAdmin(t.Context(), http.MethodPost, "/"+w.name+"/clients/"+w.clients()[0].ID+"/client-secret", "")
	require.NoError(t, err)
	w.kongAdmin(http.MethodPatch, "/services/"+route.Name, `{"path":"/tampered"}`)
	w.upstreamSees(ordersPath, token, func(c *assert.CollectT, seen devstack.Echo) {
		assert.Equal(c, "/orders", seen.Path)
		assert.Equal(c, http.StatusForbidden, w.call(ordersPath, strangersToken).Status)
	})
	w.kongAdmin(http.MethodGet, strangersGroups+"/somebody-elses", "")
	w.eventually(func(c *assert.CollectT) {
		_, err := requestToken(t.Context(), w.credentials(consumer))
		assert.NoError(c, err, "the secret that was regenerated by hand is put back")
	})

	w.succeeds("kubectl", "delete", "routes,gateways,consumeroutes,applications,rolebindings", "-A", "-l", common.EnvironmentLabel+"="+w.name, "--wait=false")
	w.remove(w.credentials(consumer))
	w.eventually(func(c *assert.CollectT) {
		listed, code := w.shell("", "kubectl", "get", "consumeroute/main--storefront--shop-orders-v1", "secret/storefront-credentials", "-n", w.web, "--as", cleo)
		require.Zero(c, code, listed)
		fresh, err := requestToken(t.Context(), w.credentials(consumer))
		require.NoError(c, err)
		assert.Equal(c, http.StatusOK, w.call(ordersPath, fresh).Status)
	})
}

func TestTheSweepStopsAtTooManyOrphans(t *testing.T) {
	t.Parallel()
	w := newWorld(t, func(w *world) { w.zone.Spec.MaxOrphanRemovals = new(int32(0)) })
	for _, name := range []string{"lost", "forgotten"} {
		w.kongAdmin(http.MethodPost, "/consumers", `{"username":"`+w.name+name+`","tags":["windlass-zone:default:`+w.name+`:main","windlass-rover:`+w.web+`:`+name+`"]}`)
	}
	w.eventually(func(c *assert.CollectT) {
		assert.Contains(c, w.succeeds("kubectl", "get", "events", "-n", w.name), "2 Rovers, such as "+w.web)
	})
	assert.Len(t, w.inKong("consumers"), 2)
	w.edit(w.zone, func() { w.zone.Spec.MaxOrphanRemovals = new(int32(2)) })
	w.eventually(func(c *assert.CollectT) { assert.Empty(c, w.inKong("consumers")) })
}

func TestALostRealmIsRebuilt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategyAuto)
	credentials, old := w.credentials(consumer), w.token(consumer)
	_, err := stack.KeycloakAdmin(t.Context(), http.MethodDelete, "/"+w.name, "")
	require.NoError(t, err)
	w.answers(http.StatusUnauthorized, ordersPath, old)
	w.eventually(func(c *assert.CollectT) {
		token, err := requestToken(t.Context(), credentials)
		require.NoError(c, err)
		assert.Equal(c, http.StatusOK, w.call(ordersPath, token).Status)
	})
	assert.Equal(t, credentials.Data[api.ClientSecretKey], w.credentials(consumer).Data[api.ClientSecretKey])
}
