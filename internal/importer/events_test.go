package importer

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/scheme"
)

const placed = "shop.orders.placed.v1"

func TestEventsMoveIn(t *testing.T) {
	plan := planMove(t)
	want := eventv1.EventConfigSpec{
		Zone: eventv1.ZoneRef{Name: "main", Namespace: "prod"}, Mesh: &eventv1.Mesh{FullMesh: new(false), ZoneNames: []string{"edge"}},
		Local: &eventv1.LocalBroker{Admin: eventv1.BrokerAdmin{URL: usual.Brokers["main"], Credentials: "hush-nats"}, PublishEventURL: usual.EventService},
	}
	assert.Equal(t, want, planned[eventv1.EventConfig](t, plan, "EventConfig", "prod").Spec)
	assert.Len(t, scheme.SecretFields(plan.Steps[find(plan, "EventConfig", "prod")].object), 1, "the login goes into a Secret when it is written")
	older := planMove(t, "  local:\n    admin", "  admin", "    publishEventUrl", "  publishEventUrl", "    serverSendEventUrl", "  serverSendEventUrl")
	assert.Equal(t, want, planned[eventv1.EventConfig](t, older, "EventConfig", "prod").Spec)

	assert.Empty(t, planned[roverv1.EventSpecification](t, plan, "EventSpecification", "shop-orders-placed-v1").Spec.Specification)
	assert.Contains(t, fmt.Sprint(plan.Changes), "any data passes")
	assert.Equal(t, "hush-orders", credentials.Read(planned[corev1.Secret](t, plan, "Secret", "orders-credentials")).Current, "a publisher keeps its secret")
	assert.Equal(t, placed, planned[roverv1.Rover](t, plan, "Rover", "storefront").Spec.Subscriptions[1].Event.EventType)

	scoped := planMove(t, "v1, visibility: Enterprise,", "v1, scopes: [{name: default, trigger: {}}],")
	assert.Contains(t, fmt.Sprint(scoped.Changes), "get the scope default")

	storefront := planned[approvalv1.Approval](t, plan, "Approval", "shop--web--storefront--"+placed)
	assert.Equal(t, &approvalv1.Terms{Resource: placed}, approval.Case{storefront}.Permits(storefront))
	assert.Equal(t, "2090-05-01", day(storefront.Spec.ExpiresAt.Time))
	assert.Equal(t, suspended, planned[approvalv1.Approval](t, plan, "Approval", "shop--ads--banner--"+placed).Spec.State)
}

func TestAnEventTypeKeepsItsProviderAndGetsItsSchema(t *testing.T) {
	plan := planMove(t, "spec: {}", `spec: {}
---
{apiVersion: rover.cp.ei.telekom.de/v1, kind: Rover, metadata: {namespace: prod--shop--ads, name: copy},
  spec: {zone: main, exposures: [{event: {eventType: shop.orders.placed.v1}}]}}
---
{apiVersion: rover.cp.ei.telekom.de/v1, kind: EventSpecification, metadata: {namespace: prod--shop--ads, name: copy}, spec: {type: shop.orders.placed.v1, version: 1.0.0}}
---
{apiVersion: event.cp.ei.telekom.de/v1, kind: EventExposure, metadata: {namespace: prod--shop--orders, name: orders--shop-orders-placed-v1},
  spec: {eventType: shop.orders.placed.v1}, status: {active: true}}
---
{apiVersion: tcp.ei.telekom.de/v1, kind: EventSpecification, metadata: {name: shop-orders-placed-v1},
  spec: {type: shop.orders.placed.v1, version: 1.0.0, description: Placed, specification: {required: [order]}}}`)
	assert.Empty(t, plan.Losses)
	assert.Empty(t, planned[roverv1.Rover](t, plan, "Rover", "copy").Spec.Exposures)
	assert.Equal(t, -1, find(plan, "EventSpecification", "copy"))
	assert.JSONEq(t, `{"required": ["order"]}`, planned[roverv1.EventSpecification](t, plan, "EventSpecification", "shop-orders-placed-v1").Spec.Specification)
}

func TestEventsNeedABroker(t *testing.T) {
	dump, options := sample(t, "controlplane.yaml"), usual
	for broker, saying := range map[string]string{
		"": "give --broker main=", "https://horizon.example.com": "give --broker main=", "nats://ann:hush@nats.example.com": "holds a user name or password",
	} {
		options.Brokers = map[string]string{"main": broker}
		plan, err := tryMove(t, dump, options)
		require.NoError(t, err)
		assert.Contains(t, fmt.Sprint(plan.Losses), saying)
		assert.NotContains(t, fmt.Sprint(plan.Losses), "hush")
		assert.Equal(t, -1, find(plan, "EventConfig", "prod"))
	}

	plan, err := tryMove(t, dump, usual, zoneAt(t, "api.example.com"))
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(plan.Losses), "would take events before their subscribers are set up")

	proxied := sample(t, "controlplane.yaml", "  local:\n", "  proxy: {targetZone: {name: edge}}\n  local:\n")
	_, err = tryMove(t, proxied, usual)
	require.ErrorContains(t, err, "--broker main: the source has no EventConfig that gives")
	options.Brokers = nil
	plan, err = tryMove(t, proxied, options)
	require.NoError(t, err)
	assert.Equal(t, "edge", planned[eventv1.EventConfig](t, plan, "EventConfig", "prod").Spec.Proxy.TargetZone.Name)
}
