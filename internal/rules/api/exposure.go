package api

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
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
	status := roverv1.EntryStatus{BasePath: exposure.BasePath}
	if verdict := p.exposable(exposure, offer); !verdict.OK() {
		status.Reason, status.Message = verdict.Reason, verdict.Message
		return status
	}
	layout := p.layOut(exposure, offer)

	routed := &apiv1.ApiExposure{
		ObjectMeta: p.record(p.Ref.Namespace, offer.API.Name),
		Spec: apiv1.ApiExposureSpec{
			APIBasePath: exposure.BasePath, Application: p.Ref.Name, Zone: p.Rover.Spec.Zone, Visibility: visibilityOf(exposure),
			Approval: approvalFor(exposure.Approval, offer.API.Spec.Team),
			Scopes:   sortedSet(exposure.Scopes()),
			Routed:   true, ProxyZones: zoneNames(layout.proxies), FailoverZones: zoneNames(layout.standIns),
		},
	}
	if idp := exposure.M2M().ExternalIDP; idp != nil {
		routed.Spec.ExternalIDP = &roverv1.ExternalIDP{TokenEndpoint: idp.TokenEndpoint, GrantType: idp.GrantType, TokenRequest: idp.TokenRequest}
		routed.Spec.OwnCredentials = idp.Client == nil && idp.Basic == nil
	}
	p.plan.Claims = append(p.plan.Claims, claimFor(routed, offer.Exposure))
	p.plan.Outcome = append(p.plan.Outcome, routed)
	for _, route := range p.routes(layout) {
		p.plan.Intent = append(p.plan.Intent, route)
	}

	verdict := p.unlessSignInFailed(layout.verdict, exposureSignIn(p.Ref, offer.API.Name))
	status.Reason, status.Message, status.URL = verdict.Reason, verdict.Message, p.Site.Gateway.Spec.URL+exposure.BasePath
	return status
}

func visibilityOf(exposure *roverv1.APIExposure) roverv1.Visibility {
	return cmp.Or(exposure.Visibility, roverv1.VisibilityEnterprise)
}

// claimFor returns an exposure as it may be shown before Kong is written: with only those routes that
// are there already, and are to stay.
func claimFor(routed, recorded *apiv1.ApiExposure) *apiv1.ApiExposure {
	var standing apiv1.ApiExposureSpec
	if recorded != nil && recorded.Spec.Routed && recorded.Spec.Zone == routed.Spec.Zone {
		standing = recorded.Spec
	}
	claim := routed.DeepCopy()
	claim.Spec.Routed = standing.Routed
	claim.Spec.ProxyZones = shared(routed.Spec.ProxyZones, standing.ProxyZones)
	claim.Spec.FailoverZones = shared(routed.Spec.FailoverZones, standing.FailoverZones)
	return claim
}

// shared returns those of a that are in b too.
func shared(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(item string) bool { return !slices.Contains(b, item) })
}

// exposable says whether an exposure can have a route in the Rover's own zone.
func (p *roverPlanner) exposable(exposure *roverv1.APIExposure, offer Offer) object.Verdict {
	api := offer.API
	switch {
	case !p.footing.OK():
		return p.footing
	case api == nil || !api.Spec.Active:
		return object.Blocked("waiting for an ApiSpecification with this base path; apply one in namespace %s", p.Ref.Namespace)
	case api.Spec.Team != names.Team(p.Ref.Namespace):
		return object.Blocked("the API belongs to team %s, and a team may expose only its own", api.Spec.Team)
	case api.Spec.BasePath != exposure.BasePath:
		return object.Blocked("the API is registered as %s; write the base path in the same case", api.Spec.BasePath)
	case !p.Categories.MayOffer(p.Team, api).OK():
		return p.Categories.MayOffer(p.Team, api)
	case offer.Exposure != nil && !p.Ref.Owns(offer.Exposure):
		return object.Blocked("Rover %s already exposes the API; remove it there first", offer.Exposure.Spec.Application)
	case exposure.M2M().ExternalIDP == nil && undeclared(exposure.Scopes(), api) != "":
		return object.Blocked("the API does not declare the scopes %s; add them to its ApiSpecification, or remove them here",
			undeclared(exposure.Scopes(), api))
	}
	// Admission has checked this, but Zones change, and none of it may reach Kong unchecked.
	var f object.Findings
	if validateExposure(&f, field.NewPath("api"), exposure, p.Site.Zone, p.AllZones); len(f.Errors) > 0 {
		return object.Invalid("%s: %s", strings.TrimPrefix(f.Errors[0].Field, "api."), f.Errors[0].Detail)
	}
	if _, _, err := listenAt(exposure.BasePath, p.Site, p.AllZones); err != nil {
		return object.Invalid("%v", err)
	}
	return object.Provisioned("")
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
