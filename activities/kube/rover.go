package kube

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

var (
	intentKinds  = []object.Object{&gatewayv1.ConsumeRoute{}, &gatewayv1.Route{}, &gatewayv1.Consumer{}, &identityv1.Client{}}
	outcomeKinds = []object.Object{&apiv1.ApiSubscription{}, &apiv1.ApiExposure{}, &applicationv1.Application{}}
)

// PlanRover records what Kong and Keycloak should hold for a Rover, and says which zones to visit.
func (a *API) PlanRover(ctx context.Context, request object.Request) (api.Itinerary, error) {
	return store.Compute(ctx, a.Store, request, func(view *store.View) (api.Itinerary, error) {
		world := surveyRover(view, request.Ref)
		plan := api.PlanRover(world, nil)
		if object.Present(world.Rover) && plan.Application != nil {
			if err := checkIn(view, world, plan.Application); err != nil {
				return api.Itinerary{}, err
			}
		}
		if err := view.Sync(request.Ref, plan.Claims); err != nil {
			return api.Itinerary{}, err
		}
		if err := view.Sync(request.Ref, plan.Intent, intentKinds...); err != nil {
			return api.Itinerary{}, err
		}

		itinerary := api.Itinerary{Request: object.Request{Ref: request.Ref, Seen: view.Marks()}, Generation: generation(world.Rover)}
		if plan.Application == nil {
			return itinerary, nil
		}
		for _, presence := range plan.Application.Spec.Zones {
			if zone := store.Get[adminv1.Zone](view, request.Environment(), presence.Name); zone != nil {
				itinerary.Stops = append(itinerary.Stops, api.Stop{
					Zone: zone.Name, Keycloak: presence.Client,
					Credentials: plan.Status.Credentials != "" && zone.Name == world.Rover.Spec.Zone,
					BestEffort:  world.Rover == nil || object.Abandoned(world.Rover) || object.Abandoned(zone),
				})
			}
		}
		return itinerary, nil
	})
}

// checkIn records the Rover's zones before anything is put there. A Zone that is being deleted reads
// these records live, and this reads the Zone live, so one of the two always sees the other.
func checkIn(view *store.View, world api.World, application *applicationv1.Application) error {
	wanted := []object.Object{application}
	if view.Diff(world.Ref, wanted).Empty() {
		return nil
	}
	if err := view.Sync(world.Ref, wanted); err != nil {
		return err
	}
	if zone := world.Site.Zone; object.Present(zone) && !object.Present(store.Get[adminv1.Zone](view.Live(), zone.Namespace, zone.Name)) {
		return errors.New("the Zone is being deleted")
	}
	return nil
}

// ReportRover records what now holds, and sets the status. It reports nothing, and asks for another
// pass, if the world has moved on so that the zones no longer hold what a plan would ask for.
func (a *API) ReportRover(ctx context.Context, outcome api.RoverOutcome) (again bool, err error) {
	ref := outcome.Request.Ref
	return store.Compute(ctx, a.Store, outcome.Request, func(view *store.View) (bool, error) {
		world := surveyRover(view, ref)
		rover, plan := world.Rover, api.PlanRover(world, outcome.Obstacle)
		if generation(rover) != outcome.Generation || !view.Diff(ref, plan.Claims).Empty() || !view.Diff(ref, plan.Intent, intentKinds...).Empty() {
			return true, nil
		}
		if object.Present(rover) {
			if err := view.Sync(ref, plan.Outcome, outcomeKinds...); err != nil {
				return false, err
			}
			return false, view.SetStatus(rover, func() {
				plan.Status.Status = rover.Status.Status
				rover.Status = plan.Status
				plan.Verdict.Apply(rover)
			})
		}
		if outcome.Obstacle != nil {
			return false, outcome.Obstacle.Halt()
		}
		if secret := store.Get[corev1.Secret](view, ref.Namespace, names.Credentials(ref.Name)); secret != nil && ref.Owns(secret) {
			if err := view.Delete(secret); err != nil {
				return false, err
			}
		}
		if err := view.Sync(ref, nil, outcomeKinds...); err != nil || rover == nil {
			return false, err
		}
		return false, view.Release(rover)
	})
}

func generation(rover *roverv1.Rover) int64 {
	if rover == nil {
		return 0
	}
	return rover.Generation
}

// surveyRover reads everything that a Rover's plan depends on.
func surveyRover(view *store.View, ref object.Ref) api.World {
	environment, team := ref.Environment(), names.Team(ref.Namespace)
	world := api.World{
		Ref:           ref,
		Rover:         store.Get[roverv1.Rover](view, ref.Namespace, ref.Name),
		Team:          store.Get[organizationv1.Team](view, environment, team),
		AllZones:      store.All[adminv1.Zone](view.Everywhere()),
		Offers:        map[string]api.Offer{},
		Application:   store.Get[applicationv1.Application](view, ref.Namespace, ref.Name),
		Exposures:     store.Owned[apiv1.ApiExposure](view, ref),
		Subscriptions: store.Owned[apiv1.ApiSubscription](view, ref),
		Approvals:     store.Owned[approvalv1.Approval](view, ref),
	}
	if world.Rover == nil {
		return world
	}
	world.Site = records.Site(view, environment, world.Rover.Spec.Zone)
	exposed, subscribed := api.BasePaths(world.Rover)
	for _, basePath := range append(exposed, subscribed...) {
		name := names.API(basePath)
		offer := api.Offer{API: store.Get[apiv1.Api](view, environment, name)}
		if offer.API != nil {
			namespace := offer.API.Spec.Specification.Namespace
			offer.Exposure = store.Get[apiv1.ApiExposure](view, namespace, name)
			offer.Provider = store.Get[organizationv1.Team](view, environment, offer.API.Spec.Team)
			offer.Case = store.List[approvalv1.Approval](view, namespace, approval.CaseLabel, approval.CaseID(team, name))
		}
		world.Offers[name] = offer
	}
	return world
}
