package api

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const subscribeAction = "subscribe"

// ApprovalName returns the name of the Approval in which a Rover asks for an API.
func ApprovalName(rover object.Ref, api string) string {
	return names.Join(names.ClientID(rover.Namespace, rover.Name), api)
}

func (p *roverPlanner) subscribe(subscription *roverv1.APISubscription) roverv1.EntryStatus {
	offer := p.Offers[names.API(subscription.BasePath)]
	status := roverv1.EntryStatus{BasePath: subscription.BasePath}
	verdict := p.reachable(subscription.BasePath, offer)
	if verdict.OK() {
		verdict = p.negotiate(subscription, offer, &status)
	}
	if !p.identity.OK() {
		status.URL = ""
		if verdict.OK() {
			verdict = p.identity
		}
	}
	status.Reason, status.Message = verdict.Reason, verdict.Message
	if p.footing.OK() {
		p.plan.Outcome = append(p.plan.Outcome, p.subscriptionRecord(subscription, status, verdict))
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
		return object.Blocked("waiting for team %s to expose the API in a Rover", api.Spec.Team)
	}
	sameZone := exposure.Spec.Zone == p.Rover.Spec.Zone
	switch visibility := exposure.Spec.Visibility; {
	case visibility == roverv1.VisibilityEnterprise && p.Site.Zone.Spec.Visibility != adminv1.ZoneEnterprise,
		visibility == roverv1.VisibilityZone && !sameZone:
		return object.Because(common.ReasonAccessDenied, "the API's visibility is %s, which leaves out Zone %s; ask team %s to widen it",
			visibility, p.Rover.Spec.Zone, api.Spec.Team)
	case !sameZone:
		return object.Blocked("the API is in Zone %s, and this version of Windlass has no calls across zones; set spec.zone to %s",
			exposure.Spec.Zone, exposure.Spec.Zone)
	}
	return object.Provisioned("")
}

// negotiate asks for the subscription's terms, and plans a grant on those in force, which may be older.
func (p *roverPlanner) negotiate(subscription *roverv1.APISubscription, offer Offer, status *roverv1.EntryStatus) object.Verdict {
	question := p.question(subscription, offer)
	standing := offer.Case.Find(question.Approval.Name)
	var verdict object.Verdict
	if missing := undeclared(question.Terms.Scopes, offer.API); missing != "" {
		verdict = object.Blocked("the API does not declare the scopes %s; remove them, or ask team %s to add them", missing, offer.API.Spec.Team)
	} else {
		standing = offer.Case.Ask(question)
		p.plan.Claims = append(p.plan.Claims, standing)
		verdict = offer.Case.Judge(standing)
	}
	if standing != nil {
		status.Approval = &question.Approval
	}

	terms := offer.Case.Permits(standing)
	if terms == nil || terms.Resource != subscription.BasePath || undeclared(terms.Scopes, offer.API) != "" {
		return verdict
	}
	scopes := terms.Scopes
	if len(scopes) == 0 {
		scopes = offer.Exposure.Spec.Scopes
	}
	grant := &gatewayv1.ConsumeRoute{
		ObjectMeta: p.record(p.Ref.Namespace, names.Join(p.Rover.Spec.Zone, p.Ref.Name, offer.API.Name)),
		Spec: gatewayv1.ConsumeRouteSpec{
			Route:        common.ObjectRef{Namespace: ZoneNamespace(p.Site.Zone), Name: routeName(offer.API)},
			ConsumerName: p.clientID(), Scopes: scopes, Approval: question.Approval,
		},
	}
	grant.Labels[approval.CaseLabel] = question.CaseID
	p.plan.Intent = append(p.plan.Intent, grant)
	status.URL = p.Site.Gateway.Spec.URL + subscription.BasePath
	return verdict
}

func (p *roverPlanner) question(subscription *roverv1.APISubscription, offer Offer) approval.Question {
	policy := offer.Exposure.Spec.Approval
	if slices.Contains(policy.TrustedTeams, p.Team.Name) {
		policy.Strategy = approvalv1.StrategyAuto
	}
	return approval.Question{
		Asker:    p.Ref,
		Approval: common.ObjectRef{Namespace: offer.Exposure.Namespace, Name: ApprovalName(p.Ref, offer.API.Name)},
		CaseID:   approval.CaseID(p.Team.Name, offer.API.Name),
		Action:   subscribeAction,
		Target: common.TypedObjectRef{
			APIVersion: roverv1.GroupVersion.String(), Kind: p.Ref.Kind,
			ObjectRef: common.ObjectRef{Namespace: p.Ref.Namespace, Name: p.Ref.Name},
		},
		Requester: approvalv1.Party{TeamName: p.Team.Name, TeamEmail: p.Team.Spec.Email, Application: p.Ref.Name},
		Decider:   approvalv1.Party{TeamName: offer.Provider.Name, TeamEmail: offer.Provider.Spec.Email, Application: offer.Exposure.Spec.Application},
		Strategy:  policy.Strategy,
		Terms:     approvalv1.Terms{Resource: subscription.BasePath, Scopes: sortedSet(subscription.Scopes())},
	}
}

func (p *roverPlanner) subscriptionRecord(subscription *roverv1.APISubscription, status roverv1.EntryStatus, verdict object.Verdict) *apiv1.ApiSubscription {
	record := &apiv1.ApiSubscription{
		ObjectMeta: p.record(p.Ref.Namespace, names.Join(p.Ref.Name, names.API(subscription.BasePath))),
		Spec: apiv1.ApiSubscriptionSpec{
			APIBasePath: subscription.BasePath, Application: p.Ref.Name, Zone: p.Rover.Spec.Zone, Scopes: sortedSet(subscription.Scopes()),
		},
		Status: apiv1.ApiSubscriptionStatus{Approval: status.Approval, GatewayURL: status.URL},
	}
	for _, earlier := range p.Subscriptions {
		if earlier.Name == record.Name {
			record.Status.Conditions = slices.Clone(earlier.Status.Conditions)
		}
	}
	meta.SetStatusCondition(&record.Status.Conditions, verdict.Ready(0))
	return record
}

// withdrawRequests takes the Approvals of ended subscriptions off their deciders' lists.
func (p *roverPlanner) withdrawRequests(subscribed []string) {
	for _, asked := range p.Approvals {
		name := names.API(asked.Spec.Requested.Terms.Resource)
		api := p.Offers[name].API
		stillAsked := slices.ContainsFunc(subscribed, func(basePath string) bool { return names.API(basePath) == name })
		changedHands := api != nil && api.Spec.Team != asked.Spec.Decider.TeamName
		if asked.Spec.Action == subscribeAction && !asked.Spec.Withdrawn && (!stillAsked || changedHands) {
			p.plan.Claims = append(p.plan.Claims, approval.Withdraw(asked))
		}
	}
}
