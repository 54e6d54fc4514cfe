package kube

import (
	"errors"
	"slices"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
	"github.com/windlass-dev/windlass/internal/store"
)

// planHeld takes ended grants out of a held Rover's records, leaves the rest, and visits its gateways to do the same.
func planHeld(view *store.View, hold *object.Hold, world api.World, plan api.RoverPlan) (api.Itinerary, error) {
	// A team may pause its own Rover, so that pause keeps no grant that the plan has lost, whatever the cause.
	lost := func(grant object.Object) bool {
		return hold.On == world.Ref && !slices.ContainsFunc(plan.Intent, func(wanted object.Object) bool {
			return wanted.GetName() == grant.GetName() && api.StillGrants(wanted, grant)
		})
	}
	var failure error
	for _, grant := range store.Owned[gatewayv1.ConsumeRoute](view, world.Ref) {
		if lost(grant) {
			failure = errors.Join(failure, view.Delete(grant))
		}
	}
	for _, subscriber := range store.Owned[pubsubv1.Subscriber](view, world.Ref) {
		basis := subscriber.Spec.Approval
		siblings := approval.Case(store.List[approvalv1.Approval](view, basis.Namespace, approval.CaseLabel, subscriber.Labels[approval.CaseLabel]))
		if subscriber.Spec.Active && (lost(subscriber) || siblings.Forbids(basis.Name)) {
			subscriber.Spec.Active = false
			failure = errors.Join(failure, view.Put(subscriber))
		}
	}
	itinerary := api.Itinerary{Request: object.Request{Ref: world.Ref, Seen: view.Marks()}, Generation: generation(world.Rover)}
	if world.Application != nil {
		for _, presence := range world.Application.Spec.Zones {
			itinerary.Stops = append(itinerary.Stops, api.Stop{Zone: presence.Name})
		}
	}
	return itinerary, failure
}

// revoked returns why a Rover's tokens are refused, or nil.
func revoked(view *store.View, rover object.Ref) *object.Verdict {
	if order := view.Revocations(rover).InForce(); order != nil {
		return new(revocation.Verdict(order))
	}
	return nil
}
