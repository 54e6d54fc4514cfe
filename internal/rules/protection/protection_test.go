package protection

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestWhatAChangeCosts(t *testing.T) {
	const placed = "shop.order.placed.v1"
	named := func(namespace, name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: namespace, Name: name}
	}
	record := func(kind, namespace, name, zone string) metav1.ObjectMeta {
		metadata := object.Ref{Kind: kind, Namespace: namespace, Name: name}.Derive(namespace, name)
		metadata.Labels[common.ZoneLabel] = zone
		return metadata
	}
	subscriber := func(namespace, name string, active bool) pubsubv1.Subscriber {
		return pubsubv1.Subscriber{ObjectMeta: record("Rover", namespace, name, "hub"), Spec: pubsubv1.SubscriberSpec{
			Active: active, EventStore: common.ObjectRef{Name: "east"}, Stream: pubsubv1.Stream{EventType: placed},
		}}
	}
	var stock Stock
	stock.Teams.Items = []organizationv1.Team{{ObjectMeta: named("prod", "shop--orders")}, {ObjectMeta: named("prod", "shop--idle")}}
	stock.Applications.Items = []applicationv1.Application{{ObjectMeta: named("prod--shop--orders", "orders"), Spec: applicationv1.ApplicationSpec{Zones: []applicationv1.Presence{{Name: "main"}}}}}
	stock.EventStores.Items = []pubsubv1.EventStore{{ObjectMeta: record("EventConfig", "prod--east", "prod", "east")}}
	stock.EventStores.Items[0].Spec.Broker.Zone = "hub"
	stock.EventTypes.Items = []eventv1.EventType{{ObjectMeta: record("EventSpecification", "prod--shop--orders", "placed", ""), Spec: eventv1.EventTypeSpec{Type: placed}}}
	stock.EventExposures.Items = []eventv1.EventExposure{{ObjectMeta: record("Rover", "prod--shop--orders", "orders", "main"), Spec: eventv1.EventExposureSpec{EventType: placed}}}
	stock.Subscribers.Items = []pubsubv1.Subscriber{subscriber("prod--shop--web", "storefront", true), subscriber("prod--shop--web", "suspended", false)}
	exposing := func(name string) *roverv1.Rover {
		return &roverv1.Rover{ObjectMeta: named("prod--shop--orders", name), Spec: roverv1.RoverSpec{Exposures: []roverv1.Exposure{{Event: &roverv1.EventExposure{EventType: placed}}}}}
	}
	stock.ConsumeRoutes.Items = []gatewayv1.ConsumeRoute{{ObjectMeta: record("Rover", "prod--shop--web", "shelf", "edge"), Spec: gatewayv1.ConsumeRouteSpec{Organization: "acme"}}}
	partner := func(id string) *adminv1.RemoteOrganization {
		return &adminv1.RemoteOrganization{Spec: adminv1.RemoteOrganizationSpec{ID: id}}
	}
	remote := Loss{[]string{"the APIs of organization acme"}, []string{"shop--web/shelf to the APIs of organization acme"}}
	victim := []string{"shop--web/storefront to " + placed}

	for name, c := range map[string]struct {
		before, after object.Object
		want          Loss
	}{
		"the exposing Rover":                    {before: exposing("orders"), want: Loss{[]string{placed}, victim}},
		"an edit that drops the exposure":       {exposing("orders"), &roverv1.Rover{}, Loss{[]string{placed}, victim}},
		"an edit that keeps it":                 {before: exposing("orders"), after: exposing("orders")},
		"a Rover that names it in vain":         {before: exposing("second")},
		"its specification":                     {before: &roverv1.EventSpecification{ObjectMeta: named("prod--shop--orders", "placed")}, want: Loss{[]string{placed}, victim}},
		"the provider's Zone":                   {before: &adminv1.Zone{ObjectMeta: named("prod", "main")}, want: Loss{[]string{"Rover shop--orders/orders from Zone main"}, victim}},
		"the broker that its Zone borrows":      {before: &eventv1.EventConfig{ObjectMeta: named("prod--hub", "prod")}, want: Loss{[]string{placed}, victim}},
		"the subscriber's own EventConfig":      {before: &eventv1.EventConfig{ObjectMeta: named("prod--east", "prod")}, want: Loss{[]string{placed}, victim}},
		"an organization in use":                {before: partner("acme"), want: remote},
		"an edit of its id":                     {partner("acme"), partner("other"), remote},
		"another edit of it":                    {before: partner("acme"), after: partner("acme")},
		"an organization that nobody calls":     {before: partner("other")},
		"a broker that nobody uses":             {before: &eventv1.EventConfig{ObjectMeta: named("prod--spare", "prod")}},
		"a Team that nobody depends on":         {before: &stock.Teams.Items[1], want: Loss{Takes: []string{"everything of team shop--idle"}}},
		"a namespace that only looks like ours": {before: &corev1.Namespace{ObjectMeta: named("", "prod--shop--orders")}},
	} {
		var got Loss
		if Threatens(c.before, c.after) {
			got = stock.Cost(c.before, c.after)
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestAConsentIsSpentWithTheVersionOfTheObject(t *testing.T) {
	request := Request{Ref: object.Ref{Kind: "Rover", Name: "orders"}, Stored: &roverv1.Rover{}, Loss: Loss{Takes: []string{"/orders/v1"}}}
	for i := range 25 {
		request.CutsOff = append(request.CutsOff, fmt.Sprint("app", i))
	}
	assert.Contains(t, request.Refusal(), "app9 and 15 more.")
	request.Stored.SetAnnotations(map[string]string{ConfirmAnnotation: request.Token()})
	assert.True(t, request.Confirmed())
	request.Stored.SetGeneration(2)
	assert.False(t, request.Confirmed())
}
