package api

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// ApprovalName returns the name of the Approval in which a Rover asks for an API, or for a type of event.
func ApprovalName(rover object.Ref, api string) string {
	return names.Join(names.ClientID(rover.Namespace, rover.Name), api)
}

func (p *roverPlanner) subscribe(subscription *roverv1.APISubscription) roverv1.EntryStatus {
	offer := p.Offers[names.API(subscription.BasePath)]
	status := roverv1.EntryStatus{BasePath: subscription.BasePath}
	var proxyZones []string
	verdict := p.reachable(subscription.BasePath, offer)
	if verdict.OK() {
		var terms *approvalv1.Terms
		if terms, status.Approval, verdict = p.negotiate(offer.petition(subscription)); terms != nil {
			access := p.grant(subscription, offer, *terms)
			if status.URL, proxyZones = access.url, access.proxyZones; verdict.OK() {
				verdict = access.verdict
			}
		}
	}
	if !p.identity.OK() {
		status.URL = ""
		if verdict.OK() {
			verdict = p.identity
		}
	}
	status.Reason, status.Message = verdict.Reason, verdict.Message
	if p.footing.OK() {
		p.plan.Outcome = append(p.plan.Outcome, p.subscriptionRecord(subscription, status, proxyZones))
	}
	return status
}

// reachable holds the gates that come before any approval.
func (p *roverPlanner) reachable(basePath string, offer Offer) object.Verdict {
	api, exposure := offer.API, offer.Exposure
	switch {
	case !p.footing.OK():
		return p.footing
	case api == nil || !api.Spec.Active:
		return object.Blocked("waiting for a team to register this API; list the registered ones with: kubectl get apis -n %s", p.Ref.Environment())
	case api.Spec.BasePath != basePath:
		return object.Blocked("the API is registered as %s; write the base path in the same case", api.Spec.BasePath)
	case exposure == nil || !exposure.Spec.Routed || !object.Present(offer.Provider):
		if slices.ContainsFunc(p.plan.Status.APIExposures, func(own roverv1.EntryStatus) bool {
			return own.BasePath == basePath && own.Reason == common.ReasonProvisioned
		}) {
			// Its record starts the next pass. Nobody must act, and a client that sees Blocked stops waiting.
			return object.Because(common.ReasonProvisioning, "subscribing to the application's own exposure")
		}
		return object.Blocked("waiting for team %s to expose the API in a Rover", api.Spec.Team)
	case !p.Categories.MayUse(p.Team, api).OK():
		return p.Categories.MayUse(p.Team, api)
	}
	if !visibleIn(p.Site.Zone, exposure.Spec.Visibility, exposure.Spec.Zone) {
		return object.Because(common.ReasonAccessDenied, "the API's visibility is %s, which leaves out Zone %s; ask team %s to widen it",
			exposure.Spec.Visibility, p.Rover.Spec.Zone, api.Spec.Team)
	}
	return object.Provisioned("")
}

// visibleIn reports whether an API that is exposed in the zone named home may be called at a zone's gateway.
func visibleIn(zone *adminv1.Zone, visibility roverv1.Visibility, home string) bool {
	switch visibility {
	case roverv1.VisibilityWorld:
		return true
	case roverv1.VisibilityZone:
		return zone.Name == home
	default:
		return zone.Spec.Visibility == adminv1.ZoneEnterprise
	}
}

// unknownScopes is undeclared, except that an external identity provider has scopes of its own.
func (o Offer) unknownScopes(scopes []string) string {
	if o.Exposure.Spec.ExternalIDP != nil {
		return ""
	}
	return undeclared(scopes, o.API)
}

func (o Offer) petition(subscription *roverv1.APISubscription) petition {
	return petition{
		noun: "API", name: o.API.Name, resource: subscription.BasePath, scopes: subscription.Scopes(), unknown: o.unknownScopes, standing: o.Case,
		provider: o.Provider, namespace: o.Exposure.Namespace, application: o.Exposure.Spec.Application, policy: o.Exposure.Spec.Approval,
	}
}

func (p *roverPlanner) subscriptionRecord(subscription *roverv1.APISubscription, status roverv1.EntryStatus, proxyZones []string) *apiv1.ApiSubscription {
	record := &apiv1.ApiSubscription{
		ObjectMeta: p.record(p.Ref.Namespace, names.Join(p.Ref.Name, names.API(subscription.BasePath))),
		Spec: apiv1.ApiSubscriptionSpec{
			APIBasePath: subscription.BasePath, Application: p.Ref.Name, Zone: p.Rover.Spec.Zone, Scopes: sortedSet(subscription.Scopes()),
			ProxyZones: proxyZones,
		},
		Status: apiv1.ApiSubscriptionStatus{Approval: status.Approval, GatewayURL: status.URL},
	}
	if len(proxyZones) > 0 {
		record.Labels[DemandLabel] = names.Digest(names.API(subscription.BasePath))
	}
	claim, demanded := record.DeepCopy(), []string(nil)
	claim.Status = apiv1.ApiSubscriptionStatus{}
	for _, earlier := range p.Subscriptions {
		if earlier.Name == record.Name {
			record.Status.Conditions, claim.Status, demanded = slices.Clone(earlier.Status.Conditions), earlier.Status, earlier.Spec.ProxyZones
		}
	}
	// The provider hears of the demand at once, however long this Rover's other zones take.
	if !slices.Equal(demanded, proxyZones) {
		p.plan.Claims = append(p.plan.Claims, claim)
	}
	meta.SetStatusCondition(&record.Status.Conditions, object.Verdict{Reason: status.Reason, Message: status.Message}.Ready(0))
	return record
}

// withdrawRequests takes the Approvals of ended subscriptions off their deciders' lists.
func (p *roverPlanner) withdrawRequests(subscribed []string) {
	for _, asked := range p.Approvals {
		name := names.API(asked.Spec.Requested.Terms.Resource)
		api := p.Offers[name].API
		stillAsked := slices.ContainsFunc(subscribed, func(basePath string) bool { return names.API(basePath) == name })
		changedHands := api != nil && api.Spec.Team != asked.Spec.Decider.TeamName
		p.withdrawIf(asked, IsBasePath(asked.Spec.Requested.Terms.Resource) && (!stillAsked || changedHands))
	}
}
