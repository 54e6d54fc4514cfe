package records

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// BrokerLogin returns the content of the Secret beside a zone's EventStore, or nil.
func BrokerLogin(view *store.View, environment, zone string) map[string][]byte {
	if secret := store.Get[corev1.Secret](view, names.Join(environment, zone), layout.StoreSecret); secret != nil {
		return secret.Data
	}
	return nil
}

// Events reads what the event entries of a Rover, which may be nil, depend on.
func Events(view *store.View, ref object.Ref, rover *roverv1.Rover) api.Events {
	events := api.Events{
		Offers:        map[string]api.EventOffer{},
		Exposures:     store.Owned[eventv1.EventExposure](view, ref),
		Subscriptions: store.Owned[eventv1.EventSubscription](view, ref),
		Publishers:    store.Owned[pubsubv1.Publisher](view, ref),
		Subscribers:   store.Owned[pubsubv1.Subscriber](view, ref),
	}
	if rover == nil {
		return events
	}
	exposed, subscribed := api.EventTypes(rover)
	for _, eventType := range slices.Concat(exposed, subscribed) {
		name := names.Event(eventType)
		offer := api.EventOffer{Type: store.Get[eventv1.EventType](view, ref.Environment(), name)}
		// Writing an active Subscriber is the grant, so before that its Approval is read from the source.
		namespace, decisions := "", view.Live()
		for _, recorded := range events.Subscribers {
			if recorded.Spec.Stream.EventType == eventType {
				if namespace = recorded.Spec.Publisher.Namespace; recorded.Spec.Active {
					decisions = view
				}
			}
		}
		if offer.Type != nil {
			namespace = offer.Type.Spec.Specification.Namespace
			offer.Provider = store.Get[organizationv1.Team](view, ref.Environment(), offer.Type.Spec.Team)
		}
		if namespace != "" {
			offer.Exposure = store.Get[eventv1.EventExposure](view, namespace, name)
		}
		if namespace != "" && slices.Contains(subscribed, eventType) {
			offer.Case = store.List[approvalv1.Approval](decisions, namespace, approval.CaseLabel, approval.CaseID(names.Team(ref.Namespace), name))
		}
		if slices.Contains(exposed, eventType) {
			offer.Demand = slices.DeleteFunc(store.List[eventv1.EventSubscription](view, "", api.DemandLabel, names.Digest(name)),
				func(subscription *eventv1.EventSubscription) bool { return !subscription.Spec.NeedsCopy })
		}
		events.Offers[eventType] = offer
	}
	return events
}
