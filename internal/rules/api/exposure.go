package api

import (
	"cmp"
	"slices"
	"strings"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// routeName includes the team, so that grants on a path mean nothing to the path's next owner.
func routeName(api *apiv1.Api) string { return names.Join(api.Spec.Team, api.Name) }

// SplitRouteName returns the team and the API that a Route is named after.
func SplitRouteName(route string) (team, api string, ok bool) {
	parts := strings.Split(route, names.Separator)
	if len(parts) != 3 || !names.IsSlug(parts[0]) || !names.IsSlug(parts[1]) {
		return "", "", false
	}
	return names.Join(parts[:2]...), parts[2], true
}

func (p *roverPlanner) expose(exposure *roverv1.APIExposure) roverv1.EntryStatus {
	offer := p.Offers[names.API(exposure.BasePath)]
	route, verdict := p.route(exposure, offer)
	status := roverv1.EntryStatus{BasePath: exposure.BasePath, Reason: verdict.Reason, Message: verdict.Message}
	if !verdict.OK() {
		return status
	}

	trusted := []string{offer.API.Spec.Team}
	for _, team := range exposure.Approval.TrustedTeams {
		trusted = append(trusted, strings.ToLower(names.Join(team.Group, team.Team)))
	}
	routed := &apiv1.ApiExposure{
		ObjectMeta: p.record(p.Ref.Namespace, offer.API.Name),
		Spec: apiv1.ApiExposureSpec{
			APIBasePath: exposure.BasePath, Application: p.Ref.Name, Zone: p.Rover.Spec.Zone,
			Visibility: cmp.Or(exposure.Visibility, roverv1.VisibilityEnterprise),
			Approval:   apiv1.ExposureApproval{Strategy: cmp.Or(exposure.Approval.Strategy, approvalv1.StrategySimple), TrustedTeams: sortedSet(trusted)},
			Scopes:     sortedSet(exposure.Scopes()),
			Routed:     true,
		},
	}
	claim := routed.DeepCopy()
	claim.Spec.Routed = offer.Exposure != nil && offer.Exposure.Spec.Routed && offer.Exposure.Spec.Zone == routed.Spec.Zone

	p.plan.Claims = append(p.plan.Claims, claim)
	p.plan.Intent = append(p.plan.Intent, route)
	p.plan.Outcome = append(p.plan.Outcome, routed)
	status.URL = p.Site.Gateway.Spec.URL + exposure.BasePath
	return status
}

// route returns an exposure's Route, or why it can have none.
func (p *roverPlanner) route(exposure *roverv1.APIExposure, offer Offer) (*gatewayv1.Route, object.Verdict) {
	api := offer.API
	switch {
	case !p.footing.OK():
		return nil, p.footing
	case api == nil || !api.Spec.Active:
		return nil, object.Blocked("waiting for an ApiSpecification with this base path; apply one in namespace %s", p.Ref.Namespace)
	case api.Spec.Team != names.Team(p.Ref.Namespace):
		return nil, object.Blocked("the API belongs to team %s, and a team may expose only its own", api.Spec.Team)
	case api.Spec.BasePath != exposure.BasePath:
		return nil, object.Blocked("the API is registered as %s; write the base path in the same case", api.Spec.BasePath)
	case offer.Exposure != nil && !p.Ref.Owns(offer.Exposure):
		return nil, object.Blocked("Rover %s already exposes the API; remove it there first", offer.Exposure.Spec.Application)
	case undeclared(exposure.Scopes(), api) != "":
		return nil, object.Blocked("the API does not declare the scopes %s; add them to its ApiSpecification, or remove them here",
			undeclared(exposure.Scopes(), api))
	case len(exposure.Upstreams) != 1:
		return nil, object.Invalid("exactly one upstream is supported")
	}
	upstream := exposure.Upstreams[0].URL
	if err := CheckUpstream(upstream, p.Site.Zone, p.AllZones); err != nil {
		return nil, object.Invalid("upstream: %v", err)
	}
	paths, err := routePaths(exposure.BasePath, p.Site, p.AllZones)
	if err != nil {
		return nil, object.Invalid("%v", err)
	}
	return &gatewayv1.Route{
		ObjectMeta: p.record(ZoneNamespace(p.Site.Zone), routeName(api)),
		Spec:       gatewayv1.RouteSpec{Hostnames: p.Site.Gateway.Spec.Hostnames, Paths: paths, Upstream: upstream},
	}, object.Provisioned("")
}

// retireExposures tells subscribers at once of exposures that are ending. The claims stay until the
// routes are gone, so that another Rover cannot write a route that this one is still deleting.
func (p *roverPlanner) retireExposures() {
	for _, recorded := range p.Exposures {
		if !slices.ContainsFunc(p.plan.Claims, func(claim object.Object) bool {
			_, isExposure := claim.(*apiv1.ApiExposure)
			return isExposure && claim.GetName() == recorded.Name
		}) {
			retiring := recorded.DeepCopy()
			retiring.Spec.Routed = false
			p.plan.Claims = append(p.plan.Claims, retiring)
		}
	}
}
