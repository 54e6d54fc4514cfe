package api

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/validation/field"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	eventlayout "github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// defaultScope applies to subscribers that ask for none.
const defaultScope = "default"

func (p *roverPlanner) subscribeToEvent(subscription *roverv1.EventSubscription) roverv1.EventStatus {
	offer := p.Events.Offers[subscription.EventType]
	status := roverv1.EventStatus{EventType: subscription.EventType}
	var subscriber *pubsubv1.Subscriber
	var terms *approvalv1.Terms
	verdict := p.eventReachable(subscription, offer)
	barred := verdict.Reason == common.ReasonAccessDenied
	if verdict.OK() {
		terms, status.Approval, verdict = p.negotiate(offer.petition(subscription))
	}
	switch {
	case terms == nil && !barred:
		subscriber = p.heldPlace(subscription.EventType, offer)
	case terms == nil:
	case slices.Contains(offer.Exposure.Spec.Brokers, p.Site.Store.Spec.Broker.Zone):
		subscriber = p.subscriber(subscription, offer, *terms, *status.Approval)
		status.SubscriptionID, status.RedeliveryURL = subscriber.Spec.SubscriptionID, p.Site.Gateway.Spec.URL+eventlayout.SubscriptionsPath+"/"+subscription.EventType
		if subscription.Delivery.Type == roverv1.DeliveryServerSentEvent {
			status.URL = p.Site.Gateway.Spec.URL + eventlayout.StreamPath + "/" + subscription.EventType + "/" + status.SubscriptionID
		}
	default:
		verdict = object.Because(common.ReasonSubResourceNotReady, "waiting for Rover %s of team %s to bring the events to Zone %s",
			offer.Exposure.Spec.Application, offer.Type.Spec.Team, p.Rover.Spec.Zone)
	}
	if subscriber != nil {
		p.plan.Intent = append(p.plan.Intent, subscriber)
	}
	if verdict.OK() && !p.identity.OK() {
		verdict = p.identity
	}
	status.Reason, status.Message = verdict.Reason, verdict.Message
	if p.footing.OK() || subscriber != nil {
		needsCopy := (terms != nil || subscriber != nil) && offer.Exposure != nil && !p.sharesBroker(offer.Exposure.Spec.Zone)
		p.recordEventSubscription(subscription, status, needsCopy)
	}
	return status
}

func (p *roverPlanner) sharesBroker(zone string) bool {
	other, _ := p.siteNamed(zone)
	return other.Store != nil && other.Store.Spec.Broker.Zone == p.Site.Store.Spec.Broker.Zone
}

// eventReachable holds the gates that come before any approval.
func (p *roverPlanner) eventReachable(subscription *roverv1.EventSubscription, offer EventOffer) object.Verdict {
	switch footing := p.eventFooting(); {
	case !footing.OK():
		return footing
	case offer.Type == nil:
		return object.Blocked("waiting for a team to register this event type; list the registered ones with: kubectl get eventtypes -n %s", p.Ref.Environment())
	case offer.Exposure == nil || !offer.Exposure.Spec.Active || !object.Present(offer.Provider):
		if slices.ContainsFunc(p.plan.Status.EventExposures, func(own roverv1.EventStatus) bool {
			return own.EventType == subscription.EventType && own.Reason == common.ReasonProvisioned
		}) {
			return object.Because(common.ReasonProvisioning, "subscribing to the application's own exposure")
		}
		return object.Blocked("waiting for team %s to expose the event type in a Rover", offer.Type.Spec.Team)
	}
	exposure, zone := offer.Exposure.Spec, p.Rover.Spec.Zone
	switch home, _ := p.siteNamed(exposure.Zone); {
	case !visibleIn(p.Site.Zone, exposure.Visibility, exposure.Zone):
		return object.Because(common.ReasonAccessDenied, "the event type's visibility is %s, which leaves out Zone %s; ask team %s to widen it",
			exposure.Visibility, zone, offer.Type.Spec.Team)
	case !home.HasEvents():
		return object.Blocked("waiting for events to be switched on in Zone %s, where the type is exposed", exposure.Zone)
	case !home.meshesWith(zone):
		return object.Because(common.ReasonAccessDenied, "the mesh of Zone %s, where the type is exposed, leaves out Zone %s; ask an administrator to add it in the EventConfig",
			exposure.Zone, zone)
	}
	// Admission has checked the callback, but Zones change.
	var f object.Findings
	if validateEventSubscription(&f, field.NewPath("event"), subscription, p.Site.Zone, p.AllZones); len(f.Errors) > 0 {
		return object.Invalid("%s: %s", strings.TrimPrefix(f.Errors[0].Field, "event."), f.Errors[0].Detail)
	}
	return object.Provisioned("")
}

func (o EventOffer) petition(subscription *roverv1.EventSubscription) petition {
	return petition{
		noun: "exposure", name: o.Type.Name, resource: subscription.EventType, scopes: subscription.Scopes, standing: o.Case,
		provider: o.Provider, namespace: o.Exposure.Namespace, application: o.Exposure.Spec.Application, policy: o.Exposure.Spec.Approval,
		unknown: func(scopes []string) string {
			return strings.Join(slices.DeleteFunc(slices.Clone(scopes), func(name string) bool { return len(o.scopes(name)) > 0 }), ", ")
		},
	}
}

// scopes returns the exposure's scopes of some names, in its own order.
func (o EventOffer) scopes(wanted ...string) []roverv1.EventScope {
	return slices.DeleteFunc(slices.Clone(o.Exposure.Spec.Scopes), func(scope roverv1.EventScope) bool { return !slices.Contains(wanted, scope.Name) })
}

func (p *roverPlanner) subscriber(subscription *roverv1.EventSubscription, offer EventOffer, terms approvalv1.Terms, basis common.ObjectRef) *pubsubv1.Subscriber {
	stream, publisher := streamIn(p.Site.Store, offer.Type)
	record := &pubsubv1.Subscriber{
		ObjectMeta: p.record(p.Ref.Namespace, names.Join(p.Ref.Name, offer.Type.Name)),
		Spec: pubsubv1.SubscriberSpec{
			SubscriptionID: eventlayout.SubscriptionID(stream.Environment, stream.EventType, p.clientID()), SubscriberID: p.clientID(),
			EventStore: storeOf(stream.Environment, p.Rover.Spec.Zone), Stream: stream, Publisher: publisher, Active: true, Approval: basis,
			Delivery: subscription.Delivery, Retention: p.Site.Store.Spec.Broker.Retention, AppliedScopes: offer.scopes(terms.Scopes...), Trigger: subscription.Trigger,
		},
	}
	record.Labels[common.ZoneLabel], record.Labels[approval.CaseLabel] = stream.Zone, approval.CaseID(p.Team.Name, offer.Type.Name)
	if len(terms.Scopes) == 0 {
		record.Spec.AppliedScopes = offer.scopes(defaultScope)
	}
	if own, err := eventlayout.Retention(subscription.Delivery.EventRetentionTime); err == nil && subscription.Delivery.EventRetentionTime != "" {
		record.Spec.Retention.Duration = min(record.Spec.Retention.Duration, own)
	}
	if recorded := offer.Case.Find(basis.Name); recorded != nil {
		record.Spec.ExpiresAt = recorded.Spec.ExpiresAt
	}
	return record
}

// heldPlace returns the Subscriber of a subscription that is interrupted, closed but with its place in
// the stream, or nil if there is none to come back to.
func (p *roverPlanner) heldPlace(eventType string, offer EventOffer) *pubsubv1.Subscriber {
	i := slices.IndexFunc(p.Events.Subscribers, func(recorded *pubsubv1.Subscriber) bool { return recorded.Spec.Stream.EventType == eventType })
	if i < 0 || offer.Exposure == nil {
		return nil
	}
	recorded := p.Events.Subscribers[i]
	spec, basis := recorded.Spec, offer.Case.Find(recorded.Spec.Approval.Name)
	if !p.lasts(spec.Stream.Zone) || offer.Exposure.Namespace != spec.Publisher.Namespace || !slices.Contains(offer.Exposure.Spec.Brokers, spec.Stream.Zone) ||
		basis != nil && basis.Spec.State == approvalv1.StateRejected {
		return nil
	}
	spec.Active = false
	return &pubsubv1.Subscriber{ObjectMeta: afresh(recorded.ObjectMeta), Spec: spec}
}

func (p *roverPlanner) recordEventSubscription(subscription *roverv1.EventSubscription, status roverv1.EventStatus, needsCopy bool) {
	name := names.Event(subscription.EventType)
	record := &eventv1.EventSubscription{
		ObjectMeta: p.record(p.Ref.Namespace, names.Join(p.Ref.Name, name)),
		Spec: eventv1.EventSubscriptionSpec{
			EventType: subscription.EventType, Application: p.Ref.Name, Zone: p.Rover.Spec.Zone, Scopes: sortedSet(subscription.Scopes),
			DeliveryType: cmp.Or(subscription.Delivery.Type, roverv1.DeliveryCallback), NeedsCopy: needsCopy,
		},
	}
	if needsCopy {
		record.Labels[DemandLabel] = names.Digest(name)
	}
	earlier := &eventv1.EventSubscription{}
	if i := slices.IndexFunc(p.Events.Subscriptions, func(recorded *eventv1.EventSubscription) bool { return recorded.Name == record.Name }); i >= 0 {
		earlier = p.Events.Subscriptions[i]
	}
	// The provider hears of the demand at once.
	if needsCopy != earlier.Spec.NeedsCopy {
		claim := record.DeepCopy()
		claim.Status = earlier.Status
		p.plan.Claims = append(p.plan.Claims, claim)
	}
	record.Status = eventv1.EventSubscriptionStatus{
		Conditions: slices.Clone(earlier.Status.Conditions), Approval: status.Approval, SubscriptionID: status.SubscriptionID, URL: status.URL,
	}
	meta.SetStatusCondition(&record.Status.Conditions, object.Verdict{Reason: status.Reason, Message: status.Message}.Ready(0))
	p.plan.Outcome = append(p.plan.Outcome, record)
}
