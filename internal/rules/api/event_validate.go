package api

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/event/filter"
	eventlayout "github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// eventTypes remembers where each type of a list first stood.
type eventTypes map[string]*field.Path

func (seen eventTypes) add(f *object.Findings, path *field.Path, eventType string) {
	f.Check(path, checkEventType(eventType))
	if first, repeated := seen[eventType]; repeated {
		f.Refuse(path, "%s is already at %s; remove one of them", eventType, first)
		return
	}
	seen[eventType] = path
}

func validateEventEntries(f *object.Findings, spec roverv1.RoverSpec, zone *adminv1.Zone, allZones []*adminv1.Zone) {
	exposed, subscribed := eventTypes{}, eventTypes{}
	for i, entry := range spec.Exposures {
		if path := specPath.Child("exposures").Index(i).Child("event"); entry.Event != nil {
			exposed.add(f, path.Child("eventType"), entry.Event.EventType)
			validateEventExposure(f, path, entry.Event)
		}
	}
	for i, entry := range spec.Subscriptions {
		if path := specPath.Child("subscriptions").Index(i).Child("event"); entry.Event != nil {
			subscribed.add(f, path.Child("eventType"), entry.Event.EventType)
			validateEventSubscription(f, path, entry.Event, zone, allZones)
		}
	}
}

func validateEventExposure(f *object.Findings, path *field.Path, exposure *roverv1.EventExposure) {
	checkTrustedTeams(f, path, exposure.Approval)
	for i, scope := range exposure.Scopes {
		scopePath := path.Child("scopes").Index(i)
		checkScope(f, scopePath.Child("name"), scope.Name)
		checkTrigger(f, scopePath.Child("trigger"), scope.Trigger)
	}
	for i, id := range exposure.AdditionalPublisherIDs {
		if parts := strings.Split(id, names.Separator); len(parts) != 3 || slices.ContainsFunc(parts, func(part string) bool { return !names.IsSlug(part) }) {
			f.Refuse(path.Child("additionalPublisherIds").Index(i), "%q must be a client id: <group>--<team>--<application>, in lower case", id)
		}
	}
}

func validateEventSubscription(f *object.Findings, path *field.Path, subscription *roverv1.EventSubscription, zone *adminv1.Zone, allZones []*adminv1.Zone) {
	checkScopes(f, path.Child("scopes"), subscription.Scopes)
	checkTrigger(f, path.Child("trigger"), subscription.Trigger)

	delivery, path := subscription.Delivery, path.Child("delivery")
	_, err := eventlayout.Retention(delivery.EventRetentionTime)
	f.Check(path.Child("eventRetentionTime"), err)
	switch {
	case delivery.Type == roverv1.DeliveryServerSentEvent && delivery.Callback != "":
		f.Refuse(path.Child("callback"), "server-sent events are fetched by the subscriber; remove the callback, or choose the delivery type Callback")
	case delivery.Type == roverv1.DeliveryServerSentEvent:
		if delivery.CircuitBreakerOptOut || delivery.EnforceGetHTTPRequestMethodForHealthCheck || delivery.RedeliveriesPerSecond > 0 || len(delivery.RetryableStatusCodes) > 0 {
			f.Warn(path, "the settings for retries and the circuit breaker are for callbacks, and have no effect on server-sent events")
		}
	case delivery.Callback == "":
		f.Refuse(path.Child("callback"), "give the URL to post events to, or choose the delivery type ServerSentEvent")
	default:
		address, query, _ := strings.Cut(delivery.Callback, "?") // Unlike an upstream, it may have a query.
		err := CheckUpstream(address, zone, allZones)
		if _, malformed := url.ParseRequestURI(delivery.Callback); err == nil && (malformed != nil || strings.Contains(query, " ")) {
			err = errors.New("the URL's query has a space or a control character; escape it, as in %20")
		}
		f.Check(path.Child("callback"), err)
	}
}

func checkTrigger(f *object.Findings, path *field.Path, trigger roverv1.EventTrigger) {
	if response, path := trigger.ResponseFilter, path.Child("responseFilter", "paths"); response != nil {
		if len(response.Paths) == 0 {
			f.Refuse(path, "name at least one field, or remove the response filter")
		}
		for i, dotted := range response.Paths {
			f.Check(path.Index(i), filter.CheckPath(dotted))
		}
	}
	if selection, path := trigger.SelectionFilter, path.Child("selectionFilter"); selection != nil {
		for _, name := range slices.Sorted(maps.Keys(selection.Attributes)) {
			f.Check(path.Child("attributes"), filter.CheckAttribute(name))
		}
		if selection.Expression != nil {
			checkExpression(f, path.Child("expression"), selection.Expression.Raw)
		}
	}
}

func checkExpression(f *object.Findings, path *field.Path, expression []byte) {
	if err := filter.CheckExpression(expression); err != nil {
		f.Check(path, err)
		return
	}
	for _, bound := range filter.QuotedBounds(expression) {
		f.Warn(path, "%q is text, so it selects no event whose field is a number; remove the quotes to compare numbers", object.Shorten(bound, 80))
	}
}

// ReachOfStore returns where the event service may send the callbacks of a zone's subscribers.
func ReachOfStore(record *pubsubv1.EventStore) Reach {
	var reach Reach
	reach.anyZone.Name, reach.anyZone.Spec.AllowedUpstreams = record.Spec.Zone, record.Spec.AllowedCallbacks
	for _, reserved := range record.Spec.ReservedURLs {
		reach.allZones = append(reach.allZones, &adminv1.Zone{Spec: adminv1.ZoneSpec{IdentityProvider: adminv1.IdentityProvider{URL: reserved}}})
	}
	return reach
}
