package kube

import (
	"context"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	"github.com/windlass-dev/windlass/api/common"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// API holds the Kubernetes activities for Zones, ApiSpecifications and Rovers.
type API struct{ Store *store.Store }

// SettleSpecification claims an ApiSpecification's base path, or gives it up.
func (a *API) SettleSpecification(ctx context.Context, request object.Request) error {
	return a.Store.With(ctx, request, func(view *store.View) error {
		specification := store.Get[roverv1.ApiSpecification](view, request.Namespace, request.Name)
		if !object.Present(specification) {
			if err := view.Sync(request.Ref, nil, &apiv1.Api{}); err != nil || specification == nil {
				return err
			}
			return view.Release(specification)
		}
		claim, findings := api.Describe(specification)
		if claim == nil {
			return object.Invalid("%v", findings.Errors.ToAggregate()).Halt()
		}
		verdict, err := stakeIfAllowed(view, request.Ref, claim)
		if err != nil {
			return err
		}
		return view.SetStatus(specification, func() {
			specification.Status.BasePath, specification.Status.Version = claim.Spec.BasePath, claim.Spec.Version
			verdict.Apply(specification)
		})
	})
}

// stakeIfAllowed keeps an API that its category forbids from taking a path. One that holds its path keeps
// it, so that no other team can step in while the rules are being put right.
func stakeIfAllowed(view *store.View, owner object.Ref, claim *apiv1.Api) (object.Verdict, error) {
	allowed := object.Provisioned("")
	if team := store.Get[organizationv1.Team](view, claim.Namespace, claim.Spec.Team); team != nil {
		allowed = api.Categories(store.All[apiv1.ApiCategory](view)).MayOffer(team, claim)
	}
	if allowed.OK() {
		return stake(view, owner, claim)
	}
	var kept []object.Object
	if held := store.Get[apiv1.Api](view, claim.Namespace, claim.Name); held != nil && owner.Owns(held) && held.Spec.Active {
		claim.Spec.Active, kept = true, []object.Object{claim}
	}
	return allowed, view.Sync(owner, kept, &apiv1.Api{})
}

// stake takes a path in two steps. Creating the Api settles a race for the same path. Looking for nested
// paths afterwards, live, settles a race for those: at least one of two racers sees the other.
func stake(view *store.View, owner object.Ref, claim *apiv1.Api) (object.Verdict, error) {
	keep := func(claims ...object.Object) error { return view.Sync(owner, claims, &apiv1.Api{}) }
	rivalIn := func(view *store.View) *apiv1.Api {
		return api.Rival(claim, store.List[apiv1.Api](view, claim.Namespace, api.PathRootLabel, claim.Labels[api.PathRootLabel]))
	}

	held := store.Get[apiv1.Api](view, claim.Namespace, claim.Name)
	if held == nil || !owner.Owns(held) || !held.Spec.Active {
		rival := rivalIn(view)
		if rival == nil || !api.YieldsTo(claim, rival) {
			if err := keep(claim); err != nil {
				return object.Verdict{}, err
			}
			rival = rivalIn(view.Live())
		}
		switch {
		case rival == nil:
		case api.YieldsTo(claim, rival):
			return api.Outclaimed(claim, rival), keep()
		default:
			return object.Because(common.ReasonProvisioning, "team %s is claiming the nested path %s at the same time", rival.Spec.Team, rival.Spec.BasePath), nil
		}
	}
	claim.Spec.Active = true
	return object.Provisioned("%s belongs to team %s", claim.Spec.BasePath, claim.Spec.Team), keep(claim)
}
