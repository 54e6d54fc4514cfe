package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

func TestAnyOrderEndsInTheSameState(t *testing.T) {
	t.Parallel()
	orders := []struct{ apply, remove string }{
		{"zone api provider consumer", "consumer provider api zone"},
		{"consumer provider api zone", "zone api provider consumer"},
		{"provider zone consumer api", "api orders-team web-team zone"},
		{"api consumer zone provider", "password environment"},
		{"consumer zone api provider", "namespace"},
	}
	for _, order := range orders {
		t.Run(order.apply+" then "+order.remove, func(t *testing.T) {
			t.Parallel()
			w := sketchWorld(t)
			w.create(w.environment)
			w.addTeams()
			specification, provider := w.provider(approvalv1.StrategyAuto)
			consumer := w.consumer("storefront", "read")
			namespace, password, _ := stack.Environment(w.name)
			objects := map[string]client.Object{
				"zone": w.zone, "api": specification, "provider": provider, "consumer": consumer,
				"orders-team": fixture.Team(w.name, "orders"), "web-team": fixture.Team(w.name, "web"),
				"password": password, "environment": w.environment, "namespace": namespace,
			}
			for name := range strings.FieldsSeq(order.apply) {
				w.create(objects[name])
				w.settles(objects[name].(object.Reconciled))
			}
			w.ready(provider, consumer)
			w.hasScopes(w.token(consumer), "read")
			assert.Equal(t, map[string]int{"services": 1, "routes": 1, "plugins": 4, "consumers": 1, "jwts": 1, "acls": 1}, w.kongCounts())
			assert.Len(t, w.clients(), 1)

			for name := range strings.FieldsSeq(order.remove) {
				if w.remove(objects[name]); name != "password" {
					w.gone(objects[name])
				}
			}
			w.gone(w.zone, specification, provider, consumer)
			assert.Empty(t, w.kongCounts())
			realm, err := stack.KeycloakAdmin(t.Context(), http.MethodGet, "/"+w.name, "")
			require.NoError(t, err)
			assert.Equal(t, http.StatusNotFound, realm.Status)
			assert.Empty(t, w.succeeds("kubectl", "get", "apis,applications,apiexposures,apisubscriptions,routes,consumers,consumeroutes,clients,realms,gateways,secrets",
				"-A", "-o", "name", "-l", common.EnvironmentLabel+"="+w.name))
		})
	}
}

func (w *world) settles(o object.Reconciled) {
	w.Helper()
	w.eventually(func(c *assert.CollectT) {
		require.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(o), o))
		assert.True(c, object.Settled(o), "%v", o.CommonStatus())
	})
}

func TestARoverSaysWhatItWaitsFor(t *testing.T) {
	t.Parallel()
	w := sketchWorld(t)
	team := fixture.Team(w.name, "early", ann)
	w.create(team)
	w.reports(team, common.ReasonPreconditionNotMet, "waiting for Environment "+w.name)
	w.create(w.environment)
	w.reports(team, common.ReasonPreconditionNotMet, "waiting for Group shop")
	w.addTeams()
	w.ready(team)

	specification, provider := w.provider(approvalv1.StrategyAuto)
	consumer := w.consumer("storefront")
	w.create(consumer)
	w.reports(consumer, common.ReasonPreconditionNotMet, "waiting for Zone main")
	w.create(w.zone)
	w.reports(consumer, common.ReasonPreconditionNotMet, "waiting for a team to register this API")
	w.create(provider)
	w.reports(provider, common.ReasonPreconditionNotMet, "waiting for an ApiSpecification")
	w.create(specification)
	w.ready(consumer)

	w.remove(provider)
	w.reports(consumer, common.ReasonPreconditionNotMet, "waiting for team shop--orders to expose the API")
	w.remove(consumer)
	w.gone(provider, consumer)
	assert.Empty(t, w.kongCounts())
	assert.Empty(t, w.clients())
}

func TestAccessExistsAtTheFirstInstantOfReady(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	specification, provider := w.provider(approvalv1.StrategyAuto)
	changes, err := kube.Watch(t.Context(), &roverv1.RoverList{}, client.InNamespace(w.web))
	require.NoError(t, err)
	defer changes.Stop()
	consumers := []string{"one", "two", "three", "four", "five"}
	for _, name := range consumers {
		w.create(w.consumer(name))
	}
	w.create(provider, specification)

	ready := map[string]bool{}
	for len(ready) < len(consumers) {
		change, open := <-changes.ResultChan()
		require.True(t, open && change.Type != watch.Error, "the watch ended")
		rover := change.Object.(*roverv1.Rover)
		if conditions := rover.Status.Conditions; len(conditions) == 0 || conditions[0].Status != "True" {
			continue
		}
		ready[rover.Name] = true
		acls, err := fixture.Decode[struct{ Data []fixture.KongEntity }](fixture.Send(t.Context(), http.MethodGet,
			stack.KongAdminURL()+"/consumers/"+w.name+":main:"+rover.Status.ClientID+"/acls", "", ""))
		require.NoError(t, err)
		assert.Len(t, acls.Data, 1)
		assert.Len(t, w.inKong("routes"), 1)
		assert.NotEmpty(t, w.token(rover))
	}
}

func TestARoverMovesToAnotherZone(t *testing.T) {
	t.Parallel()
	kong := newPrivateKong(t)
	w := newWorld(t, kong.serving(true, 0))
	provider, consumer := w.pair(approvalv1.StrategyAuto)
	before, old, second := w.credentials(consumer), w.zone, w.newZone("second")
	second.Spec.Gateway = *old.Spec.Gateway.DeepCopy()
	second.Spec.Gateway.Presets[0].URLs[0].BasePath = "/second"
	w.create(second)
	for _, rover := range []*roverv1.Rover{consumer, provider} {
		w.edit(rover, func() { rover.Spec.Zone = second.Name })
	}
	w.ready(provider, consumer)
	assert.Empty(t, w.kongCounts())

	// The two zones share a realm, which must outlive the first.
	w.remove(old)
	w.gone(old)
	w.zone = second
	w.answers(http.StatusOK, ordersPath, w.token(consumer))
	assert.Equal(t, before.Data["client-secret"], w.credentials(consumer).Data["client-secret"])

	// Zones that go together take the global guard with them.
	third := w.newZone("third")
	third.Spec.Gateway = old.Spec.Gateway
	w.create(third)
	w.ready(third)
	w.dismantle()
	plugins, err := fixture.Decode[struct{ Data []fixture.KongEntity }](fixture.Send(t.Context(), http.MethodGet, kong.admin.URL+"/plugins", "", ""))
	require.NoError(t, err)
	assert.Empty(t, plugins.Data)
}

func TestWindlassTakesOverNothingOfOthers(t *testing.T) {
	t.Parallel()
	kong := newPrivateKong(t)
	w := sketchWorld(t)
	kong.serving(true, 0)(w)
	w.create(w.environment)
	w.addTeams()

	squatted := &corev1.Namespace{}
	squatted.Name = w.namespace("late")
	team := fixture.Team(w.name, "late", ann)
	w.create(squatted, team)
	w.reports(team, common.ReasonPreconditionNotMet, "Windlass did not make it")
	w.remove(team)
	w.gone(team)
	w.reload(squatted)
	assert.False(t, object.Deleting(squatted))

	w.kongAdmin(http.MethodPut, "/routes/legacy", `{"paths":["/legacy"]}`)
	_, err := stack.KeycloakAdmin(t.Context(), http.MethodPost, "", `{"realm":"`+w.name+`"}`)
	require.NoError(t, err)
	w.create(w.zone)
	w.reports(w.zone, common.ReasonPreconditionNotMet, "Kong holds routes of others, such as legacy")
	w.edit(w.zone, func() { w.zone.Spec.Gateway.Dedicated = false })
	w.reports(w.zone, common.ReasonPreconditionNotMet, "that this Windlass did not make")

	w.remove(w.zone)
	w.gone(&adminv1.Zone{ObjectMeta: w.zone.ObjectMeta})
	w.kongAdmin(http.MethodGet, "/routes/legacy", "")
	realm, err := stack.KeycloakAdmin(t.Context(), http.MethodDelete, "/"+w.name, "")
	require.NoError(t, err)
	assert.Equal(t, http.StatusNoContent, realm.Status, "the realm was still there")
}
