package api

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	sigsyaml "sigs.k8s.io/yaml"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	eventlayout "github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const ownType, theirType = "own.thing.v1", "their.thing.v1"

func testStore(zone, broker string) *pubsubv1.EventStore {
	return &pubsubv1.EventStore{Spec: pubsubv1.EventStoreSpec{
		Environment: "dev", Zone: zone, Routed: true, FullMesh: true, Broker: pubsubv1.Broker{Zone: broker, Retention: metav1.Duration{Duration: 48 * time.Hour}},
	}}
}

// eventWorld has a Rover that exposes ownType and subscribes to another team's theirType, and has made one pass.
func eventWorld() World {
	w := testWorld()
	w.Site.Store = testStore("main", "main")
	east := w.Site
	east.Zone, east.Store = testZone("dev", "east", "/east"), testStore("east", "east")
	w.OtherSites = []Site{east}
	w.Rover.Spec.Exposures = []roverv1.Exposure{{Event: &roverv1.EventExposure{EventType: ownType}}}
	w.Rover.Spec.Subscriptions = []roverv1.Subscription{{Event: &roverv1.EventSubscription{
		EventType: theirType, Delivery: roverv1.EventDelivery{Callback: "https://app.example.com/events?key=1"},
	}}}
	claim := func(eventType, team string) *eventv1.EventType {
		return &eventv1.EventType{
			ObjectMeta: metav1.ObjectMeta{Name: eventType},
			Spec:       eventv1.EventTypeSpec{Type: eventType, Team: team, Specification: common.ObjectRef{Namespace: "dev--" + team}},
		}
	}
	own := EventOffer{Type: claim(ownType, "shop--web")}
	theirs := EventOffer{Type: claim(theirType, "shop--orders"), Provider: w.Offers["their-v1"].Provider, Exposure: &eventv1.EventExposure{
		ObjectMeta: metav1.ObjectMeta{Namespace: "dev--shop--orders"},
		Spec: eventv1.EventExposureSpec{
			Zone: "main", Active: true, Brokers: []string{"main"}, Visibility: roverv1.VisibilityEnterprise,
			Approval: apiv1.ExposureApproval{Strategy: approvalv1.StrategyAuto}, Scopes: []roverv1.EventScope{{Name: "default"}, {Name: "all"}},
		},
	}}
	w.Events.Offers = map[string]EventOffer{ownType: own, theirType: theirs}

	plan := PlanRover(w, nil)
	w.Events.Exposures, w.Approvals = only[*eventv1.EventExposure](plan.Outcome), only[*approvalv1.Approval](plan.Claims)
	w.Events.Publishers, w.Events.Subscribers = only[*pubsubv1.Publisher](plan.Intent), only[*pubsubv1.Subscriber](plan.Intent)
	own.Exposure, theirs.Case = w.Events.Exposures[0], w.Approvals
	w.Events.Offers[ownType], w.Events.Offers[theirType] = own, theirs
	return w
}

func only[P object.Object](objects []object.Object) (found []P) {
	for _, o := range objects {
		if typed, is := o.(P); is {
			found = append(found, typed)
		}
	}
	return found
}

func TestAnObstacleClosesEventsAndOnlyAnEndDeletesThem(t *testing.T) {
	const blocked, denied, fine = common.ReasonPreconditionNotMet, common.ReasonAccessDenied, common.ReasonProvisioned
	const everything, ownOnly, held = "publish@main read@main", "publish@main", "publish@main (read@main)"
	theirs := func(w *World) *eventv1.EventExposureSpec { return &w.Events.Offers[theirType].Exposure.Spec }
	edit := func(w *World, eventType string, change func(*EventOffer)) {
		offer := w.Events.Offers[eventType]
		change(&offer)
		w.Events.Offers[eventType] = offer
	}
	demand := func(w *World) {
		edit(w, ownType, func(o *EventOffer) {
			o.Demand = []*eventv1.EventSubscription{{Spec: eventv1.EventSubscriptionSpec{Zone: "east"}}}
		})
	}
	for name, c := range map[string]struct {
		change func(*World)
		reason common.Reason
		// intent has what is closed in brackets.
		intent string
	}{
		"nothing":                      {func(*World) {}, fine, everything},
		"the Rover is deleted":         {func(w *World) { w.Rover.DeletionTimestamp = &metav1.Time{} }, common.ReasonProvisioning, ""},
		"the Zone is deleted":          {func(w *World) { w.Site.Zone.DeletionTimestamp = &metav1.Time{} }, blocked, ""},
		"events are off":               {func(w *World) { w.Site.Store = nil }, blocked, ""},
		"the Team is missing":          {func(w *World) { w.Team = nil }, blocked, "(publish@main) (read@main)"},
		"our type is unregistered":     {func(w *World) { edit(w, ownType, func(o *EventOffer) { o.Type = nil }) }, blocked, "(publish@main) read@main"},
		"our type is theirs":           {func(w *World) { w.Events.Offers[ownType].Type.Spec.Team = "shop--orders" }, blocked, "read@main"},
		"they are held up":             {func(w *World) { theirs(w).Active = false }, blocked, held},
		"they have left":               {func(w *World) { edit(w, theirType, func(o *EventOffer) { o.Exposure = nil }) }, blocked, ownOnly},
		"they suspend us":              {func(w *World) { w.Approvals[0].Spec.State = approvalv1.StateSuspended }, denied, held},
		"the grant has expired":        {func(w *World) { w.Approvals[0].Spec.ExpiresAt = &metav1.Time{Time: time.Unix(1, 0)} }, denied, held},
		"they deny us":                 {func(w *World) { w.Approvals[0].Spec.State = approvalv1.StateRejected }, denied, ownOnly},
		"the zone faces the net":       {func(w *World) { w.Site.Zone.Spec.Visibility = adminv1.ZoneWorld }, denied, ownOnly},
		"we ask for an unknown scope":  {func(w *World) { w.Rover.Spec.Subscriptions[0].Event.Scopes = []string{"x"} }, blocked, everything},
		"the callback is internal":     {func(w *World) { w.Rover.Spec.Subscriptions[0].Event.Delivery.Callback = "http://app.svc" }, common.ReasonValidationFailed, held},
		"their mesh leaves us out":     {func(w *World) { theirs(w).Zone, w.OtherSites[0].Store.Spec.FullMesh = "east", false }, denied, ownOnly},
		"their copy is not here yet":   {func(w *World) { theirs(w).Zone, theirs(w).Brokers = "east", []string{"east"} }, common.ReasonSubResourceNotReady, ownOnly},
		"another zone asks":            {demand, fine, "publish@main copy@east read@main"},
		"a zone outside the mesh asks": {func(w *World) { demand(w); w.Site.Store.Spec.FullMesh = false }, fine, everything},
		"a proxy of this zone asks":    {func(w *World) { demand(w); w.OtherSites[0].Store = testStore("east", "main") }, fine, everything},
	} {
		t.Run(name, func(t *testing.T) {
			w := eventWorld()
			c.change(&w)
			plan := PlanRover(w, nil)
			var intent []string
			note := func(what, zone string, open bool) {
				if what += "@" + zone; !open {
					what = "(" + what + ")"
				}
				intent = append(intent, what)
				assert.True(t, slices.ContainsFunc(plan.Application.Spec.Zones, func(p applicationv1.Presence) bool { return p.Name == zone && p.Broker }), "the broker of %s is not visited", zone)
			}
			for _, publisher := range only[*pubsubv1.Publisher](plan.Intent) {
				if publisher.Spec.Source != nil {
					note("copy", publisher.Spec.Stream.Zone, true)
				} else {
					note("publish", publisher.Spec.Stream.Zone, publisher.Spec.Active)
				}
			}
			for _, subscriber := range only[*pubsubv1.Subscriber](plan.Intent) {
				note("read", subscriber.Spec.Stream.Zone, subscriber.Spec.Active)
			}
			assert.Equal(t, c.reason, plan.Verdict.Reason, plan.Verdict.Message)
			assert.Equal(t, c.intent, strings.Join(intent, " "))
		})
	}
}

func TestASubscriberHasTheScopesInForce(t *testing.T) {
	w := eventWorld()
	applied := func() []roverv1.EventScope {
		return only[*pubsubv1.Subscriber](PlanRover(w, nil).Intent)[0].Spec.AppliedScopes
	}
	assert.Equal(t, []roverv1.EventScope{{Name: "default"}}, applied())
	w.Rover.Spec.Subscriptions[0].Event.Scopes = []string{"all"}
	assert.Equal(t, []roverv1.EventScope{{Name: "all"}}, applied())
	w.Events.Offers[theirType].Exposure.Spec.Approval.Strategy = approvalv1.StrategySimple
	assert.Equal(t, []roverv1.EventScope{{Name: "default"}}, applied(), "the wider scope waits for its approval")
}

func TestARoverWithoutEventsVisitsNoBroker(t *testing.T) {
	w := testWorld()
	without := PlanRover(w, nil)
	w.Site.Store = testStore("main", "main")
	with := PlanRover(w, nil)
	assert.Equal(t, without.Intent, with.Intent)
	assert.Equal(t, []applicationv1.Presence{{Name: "main", Client: true}}, with.Application.Spec.Zones)

	_, _, err := listenAt(eventlayout.PublishPath, w.Site, w.AllZones)
	assert.ErrorContains(t, err, "for events")
}

func decoded[T any](t *testing.T, text string) *T {
	into := new(T)
	require.NoError(t, sigsyaml.UnmarshalStrict([]byte(text), into))
	return into
}

func says(t *testing.T, f object.Findings, saying, given string) {
	if saying == "" {
		assert.Empty(t, f.Errors, given)
	} else {
		assert.ErrorContains(t, f.Errors.ToAggregate(), saying, given)
	}
}

func TestEventEntriesAreChecked(t *testing.T) {
	zone := testZone("dev", "main", "/")
	subscribing := func(fields string) string { return "subscriptions: [{event: {eventType: a.v1, " + fields + "}}]" }
	const streamed = "delivery: {type: ServerSentEvent}, "
	for spec, saying := range map[string]string{
		subscribing("delivery: {callback: 'https://app.example.com/a?b=c', eventRetentionTime: 3d}"): "",
		subscribing("delivery: {callback: 'https://app.example.com/a?b=c d'}"):                       "has a space",
		subscribing("delivery: {}"):                                                                                 "give the URL",
		subscribing("delivery: {callback: 'http://app.shop.svc/'}"):                                                 "cluster-internal",
		subscribing("delivery: {callback: '" + zone.Spec.Gateway.Admin.URL + "'}"):                                  "the platform's own",
		subscribing("delivery: {type: ServerSentEvent, callback: 'https://app.example.com'}"):                       "remove the callback",
		subscribing("delivery: {type: ServerSentEvent, eventRetentionTime: soon}"):                                  "must be a time",
		subscribing(streamed + "trigger: {responseFilter: {}}"):                                                     "name at least one field",
		subscribing(streamed + "trigger: {selectionFilter: {expression: {like: {}}}}"):                              "is no operator",
		"exposures: [{event: {eventType: a.v1}}, {event: {eventType: a.v1}}]":                                       "is already at",
		"exposures: [{event: {eventType: A.v1}}]":                                                                   "lower-case",
		"exposures: [{event: {eventType: a.v1, additionalPublisherIds: [web]}}]":                                    "must be a client id",
		"exposures: [{event: {eventType: a.v1, scopes: [{name: a, trigger: {responseFilter: {paths: ['a.*']}}}]}}]": "names with dots",
	} {
		says(t, ValidateRover(decoded[roverv1.Rover](t, "{metadata: {name: app}, spec: {"+spec+"}}"), zone, []*adminv1.Zone{zone}), saying, spec)
	}
}

func TestAQuotedBoundIsFlagged(t *testing.T) {
	var f object.Findings
	checkExpression(&f, specPath, []byte(`{"or": [{"ge": {"field": "a", "value": "100"}}, {"ge": {"field": "a", "value": 200}},
		{"lt": {"field": "day", "value": "2030-01-01"}}, {"eq": {"field": "zip", "value": "50667"}}]}`))
	assert.Empty(t, f.Errors)
	require.Len(t, f.Warnings, 1)
	assert.Contains(t, f.Warnings[0], `"100" is text`)
}

func TestEventSpecificationsAreChecked(t *testing.T) {
	for spec, saying := range map[string]string{
		"type: a.b.v2, version: 2.1.0, specification: 'type: object'":                            "",
		"type: a.b.v1, version: 2.1.0":                                                           "must end in .v2",
		"type: a.v1, version: one":                                                               "must start with a digit",
		"type: a.v1, version: '1', specification: dev--shop--a":                                  "the JSON Schema itself",
		"type: a.v1, version: '1', specification: 'type: thing'":                                 "spec.specification",
		"type: a.v1, version: '1', specification: '$ref: other.json'":                            "spec.specification",
		"type: a.v1, version: '1', specification: " + strings.Repeat("a", MaxEventSchemaBytes+1): "the limit is 256 KiB",
	} {
		_, f := DescribeEvent(decoded[roverv1.EventSpecification](t, "spec: {"+spec+"}"))
		says(t, f, saying, object.Shorten(spec, 80))
	}
}

func TestASchemaInYAMLKeepsItsWords(t *testing.T) {
	document, err := readEventSchema(`
properties:
  x: &axis {type: number, maximum: 0xFF}
  y: {<<: *axis, maximum: 1.5}
  country: {enum: [DE, NO, 2030-01-02, true, .inf]}`)
	require.NoError(t, err)
	assert.JSONEq(t, `{"properties": {"x": {"type": "number", "maximum": 255}, "y": {"type": "number", "maximum": 1.5},
		"country": {"enum": ["DE", "NO", "2030-01-02", true, ".inf"]}}}`, document)

	_, err = readEventSchema("enum: [&a " + strings.Repeat("a", 100_000) + strings.Repeat(", *a", 200) + "]")
	assert.ErrorContains(t, err, "with its aliases written out")
	_, err = readEventSchema("# only a comment")
	assert.ErrorContains(t, err, "the JSON Schema itself")
}

func TestEventConfigsAreChecked(t *testing.T) {
	local := func(admin, service string) string {
		return "zone: {name: main}, local: {admin: {" + admin + "}, publishEventUrl: '" + service + "'}"
	}
	const broker, service = "url: 'nats://a:4222, tls://b'", "http://events"
	for spec, saying := range map[string]string{
		local(broker, service):                                                   "",
		local("url: 'a:4222'", service):                                          "must be nats://",
		local("url: 'nats://ann:pass@a'", service):                               "put them in client",
		local(broker+", client: {clientId: ann}", service):                       "give the NATS password",
		local(broker+", caCertificate: x", service):                              "no certificate",
		local(broker, service+"/v1/events"):                                      "without a path",
		"zone: {name: main}":                                                     "give either local",
		"zone: {name: east}, proxy: {targetZone: {name: main}}":                  "belongs in namespace dev--east",
		"zone: {name: main}, proxy: {targetZone: {name: main}}":                  "name another zone",
		"zone: {name: main}, proxy: {targetZone: {name: east, namespace: prod}}": "only Zones of environment dev",
	} {
		says(t, ValidateEventConfig(decoded[eventv1.EventConfig](t, "{metadata: {name: dev, namespace: dev--main}, spec: {"+spec+"}}"), nil), saying, spec)
	}
}

func TestAnEventConfigForHorizonIsFlaggedAndSwitchesNothingOn(t *testing.T) {
	const text = "{metadata: {name: dev, namespace: dev--main}, spec: {zone: {name: main}, local: {admin: {url: 'https://example.com'}, publishEventUrl: 'https://example.com/v1'}}}"
	config := decoded[eventv1.EventConfig](t, text)
	f := ValidateEventConfig(config, nil)
	assert.Empty(t, f.Errors)
	assert.Contains(t, strings.Join(f.Warnings, "\n"), "points at Horizon")

	record, verdict := PlanStore(config, "test", testWorld().Site, Site{}, nil)
	assert.Nil(t, record)
	assert.Equal(t, common.ReasonValidationFailed, verdict.Reason)

	working := config.DeepCopy()
	working.Spec.Local.Admin.URL = "nats://a"
	says(t, ValidateEventConfig(config, working), "must be nats://", "a zone with events cannot go back")
}
