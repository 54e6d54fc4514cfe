package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/wake"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// meshFiles are the provider's, in the short form. Subscribers that ask for no scope never see the customer.
const meshFiles = `
apiVersion: tcp.ei.telekom.de/v1
kind: EventSpecification
metadata: {name: shop-order-shipped-v1}
spec:
  type: shop.order.shipped.v1
  version: 1.0.0
  specification: {type: object, required: [order]}
---
apiVersion: tcp.ei.telekom.de/v1
kind: Rover
metadata: {name: orders}
spec:
  zone: main
  exposures:
    - eventType: shop.order.shipped.v1
      approval: SIMPLE
      scopes:
        - {name: default, trigger: {responseFilter: [customer], responseFilterMode: exclude}}
        - {name: everything}
`

func TestTheLocalZoneHasEventsOn(t *testing.T) {
	t.Parallel()
	w, config := &world{T: t}, stack.EventConfig("dev", "local")
	w.ready(config)
	response, err := fixture.Send(t.Context(), http.MethodPost, config.Status.PublishURL, "", "{}")
	require.NoError(t, err)
	assert.Equal(t, http.StatusUnauthorized, response.Status)
}

// The steps share four zones, and each builds on the one before.
func TestEventControl(t *testing.T) {
	t.Parallel()
	m := newEventMesh(t)
	for _, step := range []struct {
		name string
		run  func()
	}{
		{"Rovers wait until events are switched on", m.switchesOn},
		{"a type has one owner", m.keepsClaims},
		{"a subscription needs its approval", m.asksForApproval},
		{"events go where the mesh allows", m.crossesZones},
		{"no change, no write", m.writesNothingTwice},
		{"an interruption keeps the events", m.interrupts},
		{"the sweep mends the brokers and the routes", m.mendsDrift},
		{"a narrower mesh or visibility takes the copies away", m.narrows},
		{"deleting finishes, and leaves nothing", m.deletes},
	} {
		t.Log(step.name)
		step.run()
	}
}

func (m *eventMesh) switchesOn() {
	m.applyProvider()
	m.create(m.near)
	m.reports(m.provider, common.ReasonPreconditionNotMet, "waiting for events to be switched on in Zone main")
	m.create(m.configs["edge"], m.configs["east"])
	m.reports(m.configs["edge"], common.ReasonPreconditionNotMet, "waiting for Zone main")

	west := m.configs["west"]
	west.Spec.Local.Admin.URL = stack.URL("echo")
	m.create(m.configs["main"], west)
	m.reports(west, common.ReasonValidationFailed, "points at Horizon")
	m.edit(west, func() { west.Spec.Local.Admin.URL = stack.NATSURL() })
	m.ready(m.configs["main"], m.configs["east"], m.configs["edge"], west, m.provider)
	assert.Equal(m, m.configs["main"].Status.PublishURL, m.provider.Status.EventExposures[0].URL)
	for _, path := range api.EventPaths {
		m.answers(http.StatusUnauthorized, path, "")
	}
}

func (m *eventMesh) keepsClaims() {
	rival, squatter := fixture.EventSpecification(m.web, shipped, ""), fixture.Rover(m.web, "squatter", "main")
	squatter.Spec.Exposures = m.provider.Spec.Exposures
	m.create(rival, squatter)
	m.reports(rival, common.ReasonPreconditionNotMet, "belongs to EventSpecification shop-order-shipped-v1 of team shop--orders")
	m.reports(squatter, common.ReasonPreconditionNotMet, "a team may expose only its own")
	m.remove(rival, squatter)
	m.gone(rival)
}

func (m *eventMesh) asksForApproval() {
	m.reports(m.near, common.ReasonApprovalPending, "windlass approve")
	m.holds(map[string]int{"main": 0})
	m.publish("unapproved")
	m.decideOnNear("approve")
	m.ready(m.near)
	m.publish("approved")
	m.hasHad(m.near, "approved")

	ask := func(scope string) {
		m.edit(m.near, func() { m.near.Spec.Subscriptions[0].Event.Scopes = []string{scope} })
	}
	ask("secrets")
	m.reports(m.near, common.ReasonPreconditionNotMet, "does not declare the scopes secrets")
	ask("everything")
	m.reports(m.near, common.ReasonApprovalPending, "--revision 2")
	m.publish("pending")
	m.hasHad(m.near, "approved", "pending")
}

func (m *eventMesh) crossesZones() {
	m.create(m.far, m.proxied, m.outsider)
	m.ready(m.far, m.proxied)
	m.reports(m.outsider, common.ReasonAccessDenied, "the mesh of Zone main, where the type is exposed, leaves out Zone west")
	m.holds(map[string]int{"main": 2, "east": 1})
	m.publish("meshed")
	m.hasHad(m.near, "approved", "pending", "meshed")
	m.hasHad(m.far, "meshed for ann")
	assert.Equal(m, "meshed", m.firstStreamed(m.proxied))
	m.isShutOut(m.outsider)
}

func (m *eventMesh) writesNothingTwice() {
	replan := func() {
		m.replan(m.provider, m.near, m.far, m.proxied, m.outsider)
		for _, config := range m.configs {
			run, err := wake.Signal(m.Context(), temporal, wake.TaskQueue("api"), object.RefTo("EventConfig", config), object.Change{})
			require.NoError(m, err)
			require.NoError(m, run.Get(m.Context(), nil))
		}
	}
	// A step that is slow says so in the conditions, which leaves out the kinds that have a workflow.
	versions := func() string {
		return m.succeeds("kubectl", "get", "applications,approvals,secrets,"+eventRecords, "-A", "-l", common.EnvironmentLabel+"="+m.name,
			"-o", `jsonpath={range .items[*]}{.kind}/{.metadata.name}={.metadata.resourceVersion}{"\n"}{end}`)
	}
	m.gone(fixture.Rover(m.web, "squatter", ""))
	m.replan(m.provider)
	inKubernetes, inKong := versions(), m.kong.writes.Load()
	brokerWrites := m.watchBroker()
	replan()
	assert.Equal(m, inKubernetes, versions())
	assert.Equal(m, inKong, m.kong.writes.Load())
	assert.Empty(m, brokerWrites())
}

func (m *eventMesh) interrupts() {
	m.decideOnNear("suspend")
	m.reports(m.near, common.ReasonAccessDenied, "suspended")
	m.isShutOut(m.near)
	m.publish("suspended")
	m.hasHad(m.far, "meshed for ann", "suspended for ann")
	m.hasHad(m.near, "approved", "pending", "meshed")

	m.remove(m.specification)
	m.gone(m.specification)
	m.reports(m.provider, common.ReasonPreconditionNotMet, "waiting for an EventSpecification")
	m.reports(m.far, common.ReasonPreconditionNotMet, "waiting for a team to register")
	m.isShutOut(m.far)
	m.applyProvider()
	m.ready(m.provider, m.far, m.proxied)
	m.decideOnNear("resume")
	m.hasHad(m.near, "approved", "pending", "meshed", "suspended")
}

func (m *eventMesh) mendsDrift() {
	whole := m.kongCounts()
	// The Secret and the record are held for as long as their EventConfig needs them.
	m.succeeds("kubectl", "delete", "-n", m.zone.Status.Namespace, "--wait=false", "eventstore/main", "secret/"+layout.StoreSecret)
	origin, replica := m.subscriberOf(m.near).Spec, m.subscriberOf(m.far).Spec
	require.NoError(m, m.js.DeleteConsumer(m.Context(), origin.Stream.Name, origin.SubscriptionID))
	require.NoError(m, m.js.DeleteStream(m.Context(), replica.Stream.Name))
	for _, route := range m.inKong("routes") {
		m.kongAdmin(http.MethodDelete, "/routes/"+route.ID, "")
	}
	m.holds(map[string]int{"main": 2, "east": 1})
	m.eventually(func(c *assert.CollectT) { assert.Equal(c, whole, m.kongCounts()) })
	m.publish("mended")
	m.hasHad(m.near, "approved", "pending", "meshed", "suspended", "mended")
	m.hasHad(m.far, "meshed for ann", "suspended for ann", "mended for ann")
}

func (m *eventMesh) narrows() {
	config := m.configs["main"]
	m.edit(config, func() { config.Spec.Mesh.ZoneNames = []string{"west", "edge"} })
	m.reports(m.far, common.ReasonAccessDenied, "leaves out Zone east")
	m.isShutOut(m.far)
	m.ready(m.outsider)
	m.holds(map[string]int{"main": 2, "west": 1})
	m.publish("moved")
	m.hasHad(m.outsider, "moved")

	show := func(visibility roverv1.Visibility) {
		m.edit(m.provider, func() { m.provider.Spec.Exposures[0].Event.Visibility = visibility })
	}
	show(roverv1.VisibilityZone)
	m.reports(m.proxied, common.ReasonAccessDenied, "visibility is Zone")
	m.holds(map[string]int{"main": 1})
	m.edit(config, func() { config.Spec.Mesh = &eventv1.Mesh{FullMesh: new(true)} })
	show(roverv1.VisibilityEnterprise)
	m.holds(map[string]int{"main": 2, "east": 1, "west": 1})
}

func (m *eventMesh) deletes() {
	m.Log("the provider before its subscribers")
	m.remove(m.provider)
	m.gone(m.provider)
	m.holds(map[string]int{})
	m.reports(m.far, common.ReasonPreconditionNotMet, "to expose the event type")
	m.applyProvider()
	m.holds(map[string]int{"main": 2, "east": 1, "west": 1})

	m.Log("a subscriber, a Zone and a zone's namespace before the provider")
	m.remove(m.near, m.zones["west"].zone, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: m.configs["east"].Namespace}})
	m.gone(m.near, m.zones["west"].zone, m.configs["west"], m.configs["east"])
	m.holds(map[string]int{"main": 1})

	m.Log("an EventConfig before the Rovers and the proxy that use it")
	m.remove(m.configs["main"])
	m.gone(m.configs["main"])
	m.holds(map[string]int{})
	m.reports(m.proxied, common.ReasonPreconditionNotMet, "waiting for events to be switched on in Zone edge")
	for _, zone := range []string{"main", "edge", "west"} {
		m.eventually(func(c *assert.CollectT) { assert.Empty(c, m.zones[zone].inKong("routes"), zone) })
	}

	m.Log("the Environment before all else")
	m.create(stack.EventConfig(m.name, "main"))
	m.holds(map[string]int{"main": 1})
	m.dismantle()
	m.holds(map[string]int{})
	for _, zone := range m.zones {
		zone.isEmpty()
	}
	m.eventually(func(c *assert.CollectT) {
		left, _ := m.shell("", "kubectl", "get", "eventspecifications,eventconfigs,secrets,"+eventRecords, "-A", "-o", "name", "-l", common.EnvironmentLabel+"="+m.name)
		assert.Empty(c, left)
	})
}
