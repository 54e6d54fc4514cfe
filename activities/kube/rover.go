package kube

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/protection"
	"github.com/windlass-dev/windlass/internal/store"
)

var (
	intentKinds  = []object.Object{&gatewayv1.ConsumeRoute{}, &gatewayv1.Route{}, &gatewayv1.Consumer{}, &identityv1.Client{}, &pubsubv1.Subscriber{}, &pubsubv1.Publisher{}}
	outcomeKinds = []object.Object{&apiv1.ApiSubscription{}, &apiv1.ApiExposure{}, &eventv1.EventSubscription{}, &eventv1.EventExposure{}, &applicationv1.Application{}}
)

// PlanRover records what Kong and Keycloak should hold for a Rover, and says which zones to visit.
func (a *API) PlanRover(ctx context.Context, request object.Request) (api.Itinerary, error) {
	return store.Compute(ctx, a.Store, request, func(view *store.View) (api.Itinerary, error) {
		world := surveyRover(view, request.Ref)
		plan := api.PlanRover(world, nil)
		if hold := view.Hold(request.Ref, ""); hold != nil {
			return planHeld(view, hold, world, plan)
		}
		if object.Present(world.Rover) && plan.Application != nil {
			if err := checkIn(view, world, plan.Application); err != nil {
				return api.Itinerary{}, err
			}
		}
		if err := view.Sync(request.Ref, plan.Claims); err != nil {
			return api.Itinerary{}, err
		}
		if err := errors.Join(view.Sync(request.Ref, plan.Intent, intentKinds...), ensureHopKey(view, world, plan)); err != nil {
			return api.Itinerary{}, err
		}

		itinerary := api.Itinerary{Request: object.Request{Ref: request.Ref, Seen: view.Marks()}, Generation: generation(world.Rover)}
		itinerary.Revoked = revoked(view, request.Ref) != nil
		itinerary.Timed = world.Rover != nil && world.Rover.Status.Secret.ExpiresAt != nil
		if plan.Application == nil {
			return itinerary, nil
		}
		for _, id := range plan.Application.Spec.Partners {
			itinerary.Partners = append(itinerary.Partners, api.PartnerTask{
				Organization: id, Wanted: slices.Contains(plan.Partners, id), BestEffort: world.Rover == nil || object.Abandoned(world.Rover),
			})
		}
		itinerary.SignsIn = plan.Application.Spec.SignsIn
		itinerary.Spread = len(plan.Status.APIExposures) > 0 && len(plan.Application.Spec.Zones) > 1
		for _, presence := range plan.Application.Spec.Zones {
			if zone := store.Get[adminv1.Zone](view, request.Environment(), presence.Name); zone != nil {
				// Without its records a deleted Rover looks everywhere, but waits only for its own zone.
				guessed := world.Rover == nil || world.Application == nil && object.Deleting(world.Rover) && zone.Name != world.Rover.Spec.Zone
				itinerary.Stops = append(itinerary.Stops, api.Stop{
					Zone: zone.Name, Keycloak: presence.Client, Broker: presence.Broker, Credentials: plan.WantsClient(zone.Name),
					BestEffort: guessed || object.Abandoned(world.Rover) || object.Abandoned(zone),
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
	for _, site := range world.Sites() {
		zone := site.Zone
		used := slices.ContainsFunc(application.Spec.Zones, func(presence applicationv1.Presence) bool { return presence.Name == zone.Name })
		if used && object.Present(zone) && !object.Present(store.Get[adminv1.Zone](view.Live(), zone.Namespace, zone.Name)) {
			return fmt.Errorf("the Zone %s is being deleted", zone.Name)
		}
	}
	return nil
}

// ensureHopKey makes the key behind the plan's hops, if it has any. The key belongs to the Rover's zone.
func ensureHopKey(view *store.View, world api.World, plan api.RoverPlan) error {
	for _, record := range plan.Intent {
		route, isRoute := record.(*gatewayv1.Route)
		if !isRoute || route.Spec.HopKey == nil {
			continue
		}
		if key := route.Spec.HopKey; store.Get[corev1.Secret](view, key.Namespace, key.Name) == nil {
			return view.Put(&corev1.Secret{
				ObjectMeta: object.RefTo("Zone", world.Site.Zone).Derive(key.Namespace, key.Name), Immutable: new(true),
				Data: map[string][]byte{api.HopKeyKey: []byte(rand.Text())},
			})
		}
		break
	}
	return nil
}

// AnnounceRoutes tells subscribers of the routes that are in place so far.
func (a *API) AnnounceRoutes(ctx context.Context, written api.Written) error {
	rover := written.Request.Ref
	return a.Store.With(ctx, written.Request, func(view *store.View) error {
		routes := store.Owned[gatewayv1.Route](view, rover)
		var announced []object.Object
		for _, exposure := range store.Owned[apiv1.ApiExposure](view, rover) {
			announced = append(announced, api.Announce(exposure, routes, written.Zones))
		}
		return view.Sync(rover, announced)
	})
}

// ReportRover records what now holds, and sets the status. It reports nothing, and asks for another
// pass, if the world has moved on so that the zones no longer hold what a plan would ask for.
func (a *API) ReportRover(ctx context.Context, outcome api.RoverOutcome) (again bool, err error) {
	ref := outcome.Request.Ref
	return store.Compute(ctx, a.Store, outcome.Request, func(view *store.View) (bool, error) {
		world := surveyRover(view, ref)
		world.FailedSignIns = outcome.FailedSignIns
		block := revoked(view, ref)
		rover, plan := world.Rover, api.PlanRover(world, cmp.Or(block, outcome.Obstacle))
		lifted := outcome.Revoked && block == nil
		if lifted || generation(rover) != outcome.Generation || !view.Diff(ref, plan.Claims).Empty() || !view.Diff(ref, plan.Intent, intentKinds...).Empty() {
			return true, nil
		}
		if object.Present(rover) {
			if err := view.Sync(ref, plan.Outcome, outcomeKinds...); err != nil {
				return false, err
			}
			return false, view.SetStatus(rover, func() {
				plan.Status.Status = rover.Status.Status
				if plan.Status.Credentials != "" {
					plan.Status.Secret = *cmp.Or(outcome.Secret, &rover.Status.Secret)
				}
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
		Approvals:     slices.DeleteFunc(store.Owned[approvalv1.Approval](view, ref), protection.Asks),
	}
	for _, zone := range world.AllZones {
		if zone.Namespace == environment && (world.Rover == nil || zone.Name != world.Rover.Spec.Zone) {
			world.OtherSites = append(world.OtherSites, records.Site(view, environment, zone.Name))
		}
	}
	if world.Events = records.Events(view, ref, world.Rover); world.Rover == nil {
		return world
	}
	world.Site = records.Site(view, environment, world.Rover.Spec.Zone)
	world.Partners = records.Partners(view, ref, api.Organizations(world.Rover)...)
	world.Categories = store.All[apiv1.ApiCategory](view)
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
		if len(world.OtherSites) > 0 && slices.Contains(exposed, basePath) {
			offer.Demand = store.List[apiv1.ApiSubscription](view, "", api.DemandLabel, names.Digest(name))
		}
		world.Offers[name] = offer
	}
	return world
}
