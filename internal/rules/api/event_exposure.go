package api

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	eventlayout "github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Events is the part of a World that concerns events.
type Events struct {
	// Offers holds, by its type, each event that the Rover exposes or subscribes to.
	Offers map[string]EventOffer

	// What earlier passes recorded for this Rover.
	Exposures     []*eventv1.EventExposure
	Subscriptions []*eventv1.EventSubscription
	Publishers    []*pubsubv1.Publisher
	Subscribers   []*pubsubv1.Subscriber
}

// EventOffer is a type of event as its owner offers it, and what the Rover's team has asked of it.
type EventOffer struct {
	Type     *eventv1.EventType
	Exposure *eventv1.EventExposure
	Provider *organizationv1.Team
	Case     approval.Case
	// Demand holds the subscriptions that need a copy of the stream.
	Demand []*eventv1.EventSubscription
}

// EventTypes returns the types of event that a Rover names.
func EventTypes(rover *roverv1.Rover) (exposed, subscribed []string) {
	for _, entry := range rover.Spec.Exposures {
		if entry.Event != nil {
			exposed = append(exposed, entry.Event.EventType)
		}
	}
	for _, entry := range rover.Spec.Subscriptions {
		if entry.Event != nil {
			subscribed = append(subscribed, entry.Event.EventType)
		}
	}
	return exposed, subscribed
}

func usesEvents(rover *roverv1.Rover) bool { return len(slices.Concat(EventTypes(rover))) > 0 }

// Entries returns how all of a Rover's entries stand. An event's has its type for a base path.
func Entries(status roverv1.RoverStatus) []roverv1.EntryStatus {
	entries := slices.Concat(status.APIExposures, status.APISubscriptions)
	for _, event := range slices.Concat(status.EventExposures, status.EventSubscriptions) {
		entries = append(entries, roverv1.EntryStatus{BasePath: event.EventType, Reason: event.Reason, Message: event.Message, URL: event.URL, Approval: event.Approval})
	}
	return entries
}

// planEvents plans the event entries, and ends what the Rover no longer names.
func (p *roverPlanner) planEvents() {
	var subscribed []string
	if status := &p.plan.Status; object.Present(p.Rover) {
		_, subscribed = EventTypes(p.Rover)
		for _, entry := range p.Rover.Spec.Exposures {
			if entry.Event != nil {
				status.EventExposures = append(status.EventExposures, p.exposeEvent(entry.Event))
			}
		}
		for _, entry := range p.Rover.Spec.Subscriptions {
			if entry.Event != nil {
				status.EventSubscriptions = append(status.EventSubscriptions, p.subscribeToEvent(entry.Event))
			}
		}
	}
	// As with an API, subscribers hear at once, and the claim stays until the streams are gone.
	for _, recorded := range p.Events.Exposures {
		if !slices.ContainsFunc(p.plan.Claims, func(claim object.Object) bool {
			_, isExposure := claim.(*eventv1.EventExposure)
			return isExposure && claim.GetName() == recorded.Name
		}) {
			retiring := recorded.DeepCopy()
			retiring.Spec.Active, retiring.Spec.Brokers = false, nil
			p.plan.Claims = append(p.plan.Claims, retiring)
		}
	}
	for _, asked := range p.Approvals {
		if resource := asked.Spec.Requested.Terms.Resource; !IsBasePath(resource) {
			claim := p.Events.Offers[resource].Type
			p.withdrawIf(asked, !slices.Contains(subscribed, resource) || claim != nil && claim.Spec.Team != asked.Spec.Decider.TeamName)
		}
	}
}

// IsBasePath tells the resource of an API's Approval from that of an event's.
func IsBasePath(resource string) bool { return strings.HasPrefix(resource, "/") }

// eventFooting says whether the Rover can have any event entry provisioned.
func (p *roverPlanner) eventFooting() object.Verdict {
	if p.footing.OK() && !p.Site.HasEvents() {
		config := EventConfigOf(p.Ref.Environment(), p.Rover.Spec.Zone)
		return object.Blocked("waiting for events to be switched on in Zone %s; an administrator sees to that with an EventConfig in namespace %s", p.Rover.Spec.Zone, config.Namespace)
	}
	return p.footing
}

func (p *roverPlanner) exposeEvent(exposure *roverv1.EventExposure) roverv1.EventStatus {
	offer := p.Events.Offers[exposure.EventType]
	verdict := p.eventExposable(offer)
	status := roverv1.EventStatus{EventType: exposure.EventType, Reason: verdict.Reason, Message: verdict.Message}
	if !verdict.OK() {
		p.shelve(exposure.EventType, offer)
		return status
	}

	origin := p.publisher(offer.Type, p.Site)
	origin.Spec.Active, origin.Spec.JSONSchema = true, offer.Type.Spec.JSONSchema
	origin.Spec.PublisherID, origin.Spec.AdditionalPublisherIDs = p.clientID(), sortedSet(exposure.AdditionalPublisherIDs)
	p.plan.Intent = append(p.plan.Intent, origin)
	active := &eventv1.EventExposure{
		ObjectMeta: p.record(p.Ref.Namespace, offer.Type.Name),
		Spec: eventv1.EventExposureSpec{
			EventType: exposure.EventType, Application: p.Ref.Name, Zone: p.Rover.Spec.Zone, Visibility: cmp.Or(exposure.Visibility, roverv1.VisibilityEnterprise),
			Approval: approvalFor(exposure.Approval, offer.Type.Spec.Team), Scopes: exposure.Scopes, Active: true, Brokers: []string{origin.Spec.Stream.Zone},
		},
	}
	for _, site := range p.OtherSites {
		demands := slices.ContainsFunc(offer.Demand, func(asking *eventv1.EventSubscription) bool { return asking.Spec.Zone == site.Zone.Name })
		if demands && site.Store != nil && p.lasts(site.Store.Spec.Broker.Zone) && !slices.Contains(active.Spec.Brokers, site.Store.Spec.Broker.Zone) &&
			visibleIn(site.Zone, active.Spec.Visibility, active.Spec.Zone) && p.Site.meshesWith(site.Zone.Name) {
			replica := p.publisher(offer.Type, site)
			replica.Spec.Source = &origin.Spec.Stream
			p.plan.Intent, active.Spec.Brokers = append(p.plan.Intent, replica), append(active.Spec.Brokers, replica.Spec.Stream.Zone)
		}
	}

	// Until the brokers are written, subscribers are shown only the streams that are there already.
	claim, standing := active.DeepCopy(), cmp.Or(offer.Exposure, &eventv1.EventExposure{}).Spec
	claim.Spec.Active, claim.Spec.Brokers = standing.Active, shared(active.Spec.Brokers, standing.Brokers)
	p.plan.Claims, p.plan.Outcome = append(p.plan.Claims, claim), append(p.plan.Outcome, active)
	if p.identity.OK() {
		status.URL = p.Site.Gateway.Spec.URL + eventlayout.PublishPath
	}
	return status
}

func (p *roverPlanner) eventExposable(offer EventOffer) object.Verdict {
	switch footing := p.eventFooting(); {
	case !footing.OK():
		return footing
	case offer.Type == nil:
		return object.Blocked("waiting for an EventSpecification of this type; apply one in namespace %s", p.Ref.Namespace)
	case offer.Type.Spec.Team != names.Team(p.Ref.Namespace):
		return object.Blocked("the event type belongs to team %s, and a team may expose only its own", offer.Type.Spec.Team)
	case offer.Exposure != nil && !p.Ref.Owns(offer.Exposure):
		return object.Blocked("Rover %s already exposes the event type; remove it there first", offer.Exposure.Spec.Application)
	}
	return object.Provisioned("")
}

// shelve closes the streams of an exposure that is held up. Unlike a route they cannot be made again, as
// they hold events that were acknowledged, so they stay for as long as the Rover names the type.
func (p *roverPlanner) shelve(eventType string, offer EventOffer) {
	i := slices.IndexFunc(p.Events.Exposures, func(recorded *eventv1.EventExposure) bool { return recorded.Spec.EventType == eventType })
	if i < 0 || offer.Type != nil && offer.Type.Spec.Team != names.Team(p.Ref.Namespace) {
		return
	}
	shelved := p.Events.Exposures[i].DeepCopy()
	shelved.ObjectMeta = afresh(shelved.ObjectMeta)
	shelved.Spec.Active, shelved.Spec.Brokers = false, slices.DeleteFunc(shelved.Spec.Brokers, func(zone string) bool { return !p.lasts(zone) })
	if len(shelved.Spec.Brokers) == 0 {
		return
	}
	p.plan.Claims, p.plan.Outcome = append(p.plan.Claims, shelved), append(p.plan.Outcome, shelved)
	for _, recorded := range p.Events.Publishers {
		if stream := recorded.Spec.Stream; stream.EventType == eventType && slices.Contains(shelved.Spec.Brokers, stream.Zone) {
			closed := &pubsubv1.Publisher{ObjectMeta: afresh(recorded.ObjectMeta), Spec: recorded.Spec}
			closed.Spec.Active = false
			p.plan.Intent = append(p.plan.Intent, closed)
		}
	}
}

// afresh returns a record's metadata as a plan would have derived it.
func afresh(stored metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: stored.Namespace, Name: stored.Name, Labels: stored.Labels, Annotations: stored.Annotations}
}

// lasts reports whether the Rover can keep something in a zone's broker.
func (p *roverPlanner) lasts(zone string) bool {
	site, _ := p.siteNamed(zone)
	return object.Present(site.Zone) && site.HasBroker() && object.Present(p.Site.Zone) && p.Site.Store != nil
}

// publisher returns the record of a type's stream in the broker that a zone uses.
func (p *roverPlanner) publisher(claim *eventv1.EventType, user Site) *pubsubv1.Publisher {
	stream, at := streamIn(user.Store, claim)
	record := &pubsubv1.Publisher{
		ObjectMeta: p.record(at.Namespace, at.Name),
		Spec:       pubsubv1.PublisherSpec{Stream: stream, EventStore: storeOf(stream.Environment, stream.Zone)},
	}
	record.Labels[common.ZoneLabel] = stream.Zone
	return record
}

// streamIn returns a type's stream in an EventStore's broker, and where that stream's Publisher is.
func streamIn(user *pubsubv1.EventStore, claim *eventv1.EventType) (pubsubv1.Stream, common.ObjectRef) {
	stream := pubsubv1.Stream{Environment: user.Spec.Environment, Zone: user.Spec.Broker.Zone, Team: claim.Spec.Team, EventType: claim.Spec.Type}
	stream.Name = string(eventlayout.StreamOf(user.Spec.Installation, stream.Environment, stream.Zone, stream.EventType, stream.Team))
	return stream, common.ObjectRef{Namespace: claim.Spec.Specification.Namespace, Name: names.Join(stream.Zone, claim.Name)}
}

func storeOf(environment, zone string) common.ObjectRef {
	return common.ObjectRef{Namespace: names.Join(environment, zone), Name: zone}
}

// withBrokers adds to the zones that a Rover is wanted in those in whose brokers it has something.
func (p *roverPlanner) withBrokers(zones []applicationv1.Presence) []applicationv1.Presence {
	for _, record := range p.plan.Intent {
		switch record.(type) {
		case *pubsubv1.Publisher, *pubsubv1.Subscriber:
			zones = WithPresence(zones, applicationv1.Presence{Name: record.GetLabels()[common.ZoneLabel], Broker: true})
		}
	}
	return zones
}
