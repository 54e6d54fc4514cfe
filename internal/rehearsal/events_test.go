package rehearsal

import (
	"testing"

	"github.com/stretchr/testify/assert"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
)

func TestEventsArePlannedAcrossZones(t *testing.T) {
	const placed = "shop.placed.v1"
	b := newBench(t)
	config := func(zone string) string {
		return manifest("EventConfig", "dev--"+zone, "dev", "zone: {name: "+zone+`}, local: {admin: {url: "nats://`+zone+`.example.com", domain: `+zone+`}, publishEventUrl: "https://events.example.com"}`)
	}
	assert.Equal(t, []string{
		"add route /horizon/events/v1 dev east", "add route /horizon/sse/v1 dev east", "add route /horizon/subscriptions/v1 dev east",
	}, told(b.plan(applying, config("east"))))
	b.apply(applying, config("east"), config("west"))

	publisher := rover("orders", "orders", "east", "exposures: [{event: {eventType: "+placed+", approval: {strategy: Auto}}}]")
	all := []string{
		manifest("EventSpecification", "dev--shop--orders", "shop-placed-v1", "type: "+placed+", version: 1.0.0"), publisher,
		rover("web", "front", "west", "subscriptions: [{event: {eventType: "+placed+", delivery: {type: ServerSentEvent}}}]"),
	}
	assert.Subset(t, told(b.plan(applying, all...)), []string{
		"add eventStream " + placed + " orders east", "add eventStream " + placed + " orders west", "add eventSubscription " + placed + " front west",
	})
	b.apply(applying, all...)

	deleting, loss := planv1.PlanReviewSpec{Delete: true}, []planv1.Loss{{Subscriber: "Rover/dev--shop--web/front", Resource: placed}}
	assert.Equal(t, loss, b.plan(deleting, publisher).LosingAccess)
	assert.Equal(t, loss, b.plan(deleting, config("east")).LosingAccess)
	assert.Equal(t, loss, b.plan(applying, revoking).LosingAccess)

	// The event service goes by the records, which no pause of a Zone holds.
	b.apply(applying, paused(zone("east")), paused(zone("west")))
	plan := b.plan(deleting, publisher)
	assert.Equal(t, loss, plan.LosingAccess)
	assert.Equal(t, []string{"change eventStream " + placed + " orders east", "remove eventSubscription " + placed + " front west"}, told(plan))
}

func TestASubscribersPauseKeepsNoViewThatTheProviderHasNarrowed(t *testing.T) {
	const placed = "shop.placed.v1"
	b := newBench(t)
	hiding := func(paths string) string {
		return rover("orders", "orders", "east", "exposures: [{event: {eventType: "+placed+", approval: {strategy: Auto}, "+
			"scopes: [{name: default, trigger: {responseFilter: {mode: Exclude, paths: ["+paths+"]}}}]}}]")
	}
	subscriber := rover("web", "front", "east", "subscriptions: [{event: {eventType: "+placed+", delivery: {type: ServerSentEvent}}}]")
	recorded := func() pubsubv1.SubscriberSpec { return All[pubsubv1.Subscriber](b.cluster)[0].Spec }
	b.apply(applying,
		manifest("EventConfig", "dev--east", "dev", `zone: {name: east}, local: {admin: {url: "nats://east.example.com"}, publishEventUrl: "https://events.example.com"}`),
		manifest("EventSpecification", "dev--shop--orders", "shop-placed-v1", "type: "+placed+", version: 1.0.0"), hiding("card"), subscriber, paused(subscriber))
	assert.True(t, recorded().Active)

	b.apply(applying, hiding("card, customer"))
	assert.False(t, recorded().Active)

	b.apply(applying, subscriber)
	assert.True(t, recorded().Active)
	assert.Equal(t, []string{"card", "customer"}, recorded().AppliedScopes[0].Trigger.ResponseFilter.Paths)
}
