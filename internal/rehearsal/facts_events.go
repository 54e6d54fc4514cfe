package rehearsal

import (
	"encoding/json"
	"strings"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Delivers reports whether a Subscriber, as the rehearsal has it now, exists and has a grant in force.
func (r *Rehearsal) Delivers(subscriber *pubsubv1.Subscriber) bool {
	now := find[pubsubv1.Subscriber](r, subscriber.Namespace, subscriber.Name)
	return now != nil && now.Spec.Active && !r.forbidden(now.Spec.Approval)
}

// noteEvents counts only active subscriptions, as it counts only grants that are in force.
func (r *Rehearsal) noteEvents(p picture, revoked refSet) {
	for _, record := range All[pubsubv1.EventStore](r) {
		if spec := record.Spec; spec.Routed && !spec.Closing {
			for path, origin := range map[string]string{
				layout.PublishPath: spec.Service.PublishURL, layout.StreamPath: spec.Service.StreamURL, layout.SubscriptionsPath: spec.Service.RedeliveryURL,
			} {
				p.note(planv1.Effect{Type: planv1.Route, Name: path, Zone: spec.Zone}, map[string]json.RawMessage{"upstreams": []byte(origin)}, ownerOf(record))
			}
		}
	}
	for _, publisher := range All[pubsubv1.Publisher](r) {
		stream := publisher.Spec.Stream
		p.note(planv1.Effect{Type: planv1.EventStream, Name: stream.EventType, Zone: stream.Zone}, fieldsOf(publisher.Spec, nil), ownerOf(publisher))
	}
	for _, subscriber := range All[pubsubv1.Subscriber](r) {
		spec, owner := subscriber.Spec, ownerOf(subscriber)
		if !r.Delivers(subscriber) {
			continue
		}
		var scopes []string
		for _, scope := range spec.AppliedScopes {
			scopes = append(scopes, scope.Name)
		}
		basis := object.Ref{Kind: approval.Kind, Namespace: spec.Approval.Namespace, Name: spec.Approval.Name}
		p.note(planv1.Effect{Type: planv1.EventSubscription, Name: spec.Stream.EventType, Zone: spec.Stream.Zone, To: strings.Join(scopes, " ")}, fieldsOf(spec, nil), owner, basis)
		if !revoked[owner] {
			p.access[planv1.Loss{Subscriber: owner.String(), Resource: spec.Stream.EventType}] = []object.Ref{owner, basis}
		}
	}
}
