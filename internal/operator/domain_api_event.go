package operator

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// withEvents adds the event kinds to the API domain, whose Rovers hold the event entries.
func withEvents(d domain) domain {
	d.kinds = append(d.kinds,
		reconciled(habits[*eventv1.EventConfig]{dependsOn: eventConfigTopics}),
		reconciled(habits[*roverv1.EventSpecification]{dependsOn: eventSpecificationTopics}),
	)
	d.watches = append(d.watches,
		watchingMetadata(&pubsubv1.EventStore{}, storeTriggers),
		watchingMetadata(&eventv1.EventType{}, eventTypeTriggers),
		watching(eventExposureTriggers),
		watching(eventDemandTriggers),
		watching(expiryTriggers),
		record(&pubsubv1.Publisher{}),
		record(&pubsubv1.Subscriber{}),
	)
	d.gates = append(d.gates,
		admitting(checks[*eventv1.EventConfig]{home: anyHome, validate: func(_ context.Context, r review[*eventv1.EventConfig]) (object.Findings, error) {
			return api.ValidateEventConfig(r.object, r.previous), nil
		}}),
		admitting(checks[*roverv1.EventSpecification]{home: teamHome, validate: func(_ context.Context, r review[*roverv1.EventSpecification]) (object.Findings, error) {
			_, findings := api.DescribeEvent(r.object)
			return findings, nil
		}}),
	)
	return d
}

const (
	storeTopic     = "store"     // A zone's EventStore.
	unclaimedTopic = "unclaimed" // An EventType is gone.
)

func eventConfigTopics(config *eventv1.EventConfig) []topic {
	environment := names.Environment(config.Namespace)
	topics := []topic{topicOf(siteTopic, environment, config.Spec.Zone.Name), zonesTopic, topicOf(secretTopic, config.Namespace, layout.StoreSecret)}
	if proxy := config.Spec.Proxy; proxy != nil {
		target := proxy.TargetZone.Name
		topics = append(topics, topicOf(storeTopic, environment, target), topicOf(secretTopic, names.Join(environment, target), layout.StoreSecret))
	}
	for _, value := range api.BrokerLogin(config) {
		if secret, _, isReference := object.SecretReference(value); isReference {
			topics = append(topics, topicOf(secretTopic, config.Namespace, secret))
		}
	}
	return topics
}

func eventSpecificationTopics(specification *roverv1.EventSpecification) []topic {
	return []topic{topicOf(unclaimedTopic, names.Environment(specification.Namespace), names.Event(specification.Spec.Type))}
}

// storesTopic is all the EventStores of an environment. Only Rovers with events depend on it.
func storesTopic(environment string) topic { return topicOf("stores", environment, "") }

// roverEventTopics uses the topics of APIs, whose names are never those of events.
func roverEventTopics(rover *roverv1.Rover) (topics []topic) {
	environment := names.Environment(rover.Namespace)
	exposed, subscribed := api.EventTypes(rover)
	for _, eventType := range exposed {
		name := names.Event(eventType)
		topics = append(topics, topicOf(claimTopic, environment, name), topicOf(vacancyTopic, environment, name), topicOf(demandTopic, environment, name))
	}
	for _, eventType := range subscribed {
		name := names.Event(eventType)
		topics = append(topics, topicOf(claimTopic, environment, name), topicOf(offerTopic, environment, name),
			topicOf(decisionsTopic, environment, approval.CaseID(names.Team(rover.Namespace), name)))
	}
	if len(topics) > 0 {
		topics = append(topics, storesTopic(environment))
	}
	return topics
}

func storeTriggers(before, after *metav1.PartialObjectMetadata) []trigger {
	record := either(before, after)
	environment := names.Environment(record.Namespace)
	triggers := []trigger{{storesTopic(environment), early}, {topicOf(storeTopic, environment, record.Name), early}}
	if after == nil {
		return append(triggers, ownerOf(before)...)
	}
	// An API on one of the paths that events need must give way.
	return append(triggers, when(before == nil, background, sitesTopic(environment))...)
}

func eventTypeTriggers(before, after *metav1.PartialObjectMetadata) []trigger {
	claim := either(before, after)
	return append(when(after == nil, early, topicOf(unclaimedTopic, claim.Namespace, claim.Name)), trigger{topicOf(claimTopic, claim.Namespace, claim.Name), early})
}

// eventExposureTriggers tells subscribers of an inactive exposure too, as they may be keeping a place in its stream.
func eventExposureTriggers(before, after *eventv1.EventExposure) []trigger {
	exposure, l := either(before, after), normal
	if before != nil && before.Spec.Active {
		l = broad
	}
	environment := names.Environment(exposure.Namespace)
	return append(when(before != nil || after.Spec.Active, l, topicOf(offerTopic, environment, exposure.Name)),
		when(after == nil, early, topicOf(vacancyTopic, environment, exposure.Name))...)
}

// eventDemandTriggers tells a provider when a subscriber needs a copy of its stream, or no longer does.
func eventDemandTriggers(before, after *eventv1.EventSubscription) (triggers []trigger) {
	demandIn := func(subscription *eventv1.EventSubscription) string {
		if subscription == nil || !subscription.Spec.NeedsCopy {
			return ""
		}
		return subscription.Spec.Zone
	}
	if after == nil {
		triggers = ownerOf(before)
	}
	subscription := either(before, after)
	demand := topicOf(demandTopic, names.Environment(subscription.Namespace), names.Event(subscription.Spec.EventType))
	return append(triggers, when(demandIn(before) != demandIn(after), early, demand)...)
}

// expiryTriggers keeps the expiry in a Subscriber the same as in its Approval.
func expiryTriggers(before, after *approvalv1.Approval) []trigger {
	if before == nil || after == nil || api.IsBasePath(after.Spec.Requested.Terms.Resource) {
		return nil
	}
	return when(!before.Spec.ExpiresAt.Equal(after.Spec.ExpiresAt), early, topicOf(decisionsTopic, names.Environment(after.Namespace), after.Labels[approval.CaseLabel]))
}

// leavesEvent reports whether a Rover's edit ends a subscription to events.
func leavesEvent(before, after *roverv1.Rover) bool {
	_, was := api.EventTypes(before)
	_, is := api.EventTypes(after)
	return slices.ContainsFunc(was, func(eventType string) bool { return !slices.Contains(is, eventType) })
}
