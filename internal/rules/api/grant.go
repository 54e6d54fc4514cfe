package api

import (
	"slices"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// access is what comes of an approved subscription.
type access struct {
	// url is empty until there is a grant in the application's own zone.
	url string
	// proxyZones are where the provider is asked for a route.
	proxyZones []string
	verdict    object.Verdict
}

// grant plans a ConsumeRoute wherever the application's calls enter, and wherever they are passed to.
// Each of those gateways checks the caller, so a revocation in either ends the access.
func (p *roverPlanner) grant(subscription *roverv1.APISubscription, offer Offer, terms approvalv1.Terms) access {
	exposure := offer.Exposure.Spec
	template, verdict := p.grantTemplate(subscription, offer, terms)
	if !verdict.OK() {
		return access{verdict: verdict}
	}
	if _, _, err := listenAt(subscription.BasePath, p.Site, p.AllZones); err != nil {
		return access{verdict: object.Blocked("the API can have no route in Zone %s: %v", p.Rover.Spec.Zone, err)}
	}

	result := access{verdict: object.Provisioned("granted")}
	if subscription.FailsOver() && failoverPreset(p.Site.Zone) == nil {
		result.verdict = object.Blocked("the API works, but without failover: %s", noFailoverPreset(p.Site.Zone))
	}
	var entries, hops []string
	for _, site := range p.entrances(subscription, offer) {
		name := site.Zone.Name
		if name != exposure.Zone {
			result.proxyZones = append(result.proxyZones, name)
		}
		switch {
		case name == exposure.Zone:
			entries = append(entries, name)
		case slices.Contains(exposure.ProxyZones, name):
			entries, hops = append(entries, name), append([]string{exposure.Zone}, exposure.FailoverZones...)
		default:
			result.verdict = object.Because(common.ReasonSubResourceNotReady, "waiting for Rover %s of team %s to add a route in Zone %s",
				exposure.Application, offer.API.Spec.Team, name)
		}
	}

	question := p.question(offer.petition(subscription))
	for _, name := range sortedSet(slices.Concat(entries, hops)) {
		site, found := p.siteNamed(name)
		if !found || !site.Ready() {
			continue // The provider's plan takes the zone out of the exposure too.
		}
		grant := &gatewayv1.ConsumeRoute{
			ObjectMeta: p.recordIn(site, p.Ref.Namespace, names.Join(name, p.Ref.Name, offer.API.Name)), Spec: *template.DeepCopy(),
		}
		grant.Labels[approval.CaseLabel] = question.CaseID
		grant.Spec.Route = common.ObjectRef{Namespace: ZoneNamespace(site.Zone), Name: routeName(offer.API)}
		grant.Spec.Approval, grant.Spec.Entry, grant.Spec.Hop = question.Approval, slices.Contains(entries, name), slices.Contains(hops, name)
		p.plan.Intent, p.callsAt = append(p.plan.Intent, grant), append(p.callsAt, site)
	}
	if slices.Contains(entries, p.Rover.Spec.Zone) {
		result.url = p.Site.Gateway.Spec.URL + subscription.BasePath
		if preset := failoverPreset(p.Site.Zone); preset != nil && subscription.FailsOver() {
			result.url = shownURL(*preset) + subscription.BasePath
		}
	}
	result.verdict = p.unlessSignInFailed(result.verdict, subscriptionSignIn(p.Ref, offer.API.Name))
	return result
}

// entrances returns the zones at whose gateways the application may call an API, its own first.
func (p *roverPlanner) entrances(subscription *roverv1.APISubscription, offer Offer) []Site {
	sites := []Site{p.Site}
	if !subscription.FailsOver() {
		return sites
	}
	for _, site := range p.failoverSites() {
		_, _, err := listenAt(subscription.BasePath, site, p.AllZones)
		if err == nil && visibleIn(site.Zone, offer.Exposure.Spec.Visibility, offer.Exposure.Spec.Zone) {
			sites = append(sites, site)
		}
	}
	return sites
}

// failoverSites returns the other zones to which the addresses of the Rover's own can be switched.
func (p *roverPlanner) failoverSites() []Site {
	return slices.DeleteFunc(slices.Clone(p.OtherSites), func(site Site) bool {
		return !site.Ready() || failoverPreset(site.Zone) == nil || failoverPreset(p.Site.Zone) == nil
	})
}

// grantTemplate returns what a subscription's grants have in common, or why its credentials do not suit the API.
func (p *roverPlanner) grantTemplate(subscription *roverv1.APISubscription, offer Offer, terms approvalv1.Terms) (*gatewayv1.ConsumeRouteSpec, object.Verdict) {
	exposure, own := offer.Exposure.Spec, subscription.M2M()
	grant := &gatewayv1.ConsumeRouteSpec{
		ConsumerName: p.clientID(), HomeZone: p.Rover.Spec.Zone, Scopes: terms.Scopes, Headers: subscription.Transformation.Headers(),
	}
	if len(grant.Scopes) == 0 {
		grant.Scopes = exposure.Scopes
	}
	idp, grantType := exposure.ExternalIDP, grantFor(own.Client, own.Basic)
	switch {
	case grantType == "" && exposure.OwnCredentials:
		return nil, object.Blocked("the API needs your own credentials for %s; put them in security.m2m.client or security.m2m.basic", idp.TokenEndpoint)
	case grantType == "":
		return grant, object.Provisioned("")
	case idp == nil && own.Client != nil:
		return nil, object.Blocked("the API has no externalIDP at which to use security.m2m.client; remove the field")
	case idp != nil && idp.GrantType != "" && idp.GrantType != grantType:
		return nil, object.Blocked("the API's externalIDP takes the %s grant, and the credentials in security.m2m are for the %s grant", idp.GrantType, grantType)
	}
	grant.Authorization, grant.ExternalIDP = p.signIn(subscriptionSignIn(p.Ref, offer.API.Name)), idp
	return grant, object.Provisioned("")
}
