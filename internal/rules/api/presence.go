package api

import (
	"slices"

	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Sites returns the zones of the environment that exist, the Rover's own first.
func (w World) Sites() []Site {
	return slices.DeleteFunc(append([]Site{w.Site}, w.OtherSites...), func(site Site) bool { return site.Zone == nil })
}

func (w World) siteNamed(name string) (Site, bool) {
	for _, site := range w.Sites() {
		if site.Zone.Name == name {
			return site, true
		}
	}
	return Site{}, false
}

// Issuer returns how a gateway verifies the tokens from a zone's Keycloak.
func (s Site) Issuer() gatewayv1.Issuer {
	return gatewayv1.Issuer{Zone: s.Zone.Name, Keys: s.Realm.Spec.Keys}
}

// identify makes the application known to Keycloak and Kong. That alone gives it no access.
func (p *roverPlanner) identify() {
	consumer := gatewayv1.ConsumerSpec{Name: p.clientID(), HomeZone: p.Rover.Spec.Zone}
	if restrictions := p.Rover.Spec.IPRestrictions; restrictions != nil {
		consumer.IPRestrictions = *restrictions
	}
	for _, site := range p.issuers() {
		consumer.Issuers = append(consumer.Issuers, site.Issuer())
		p.plan.Intent = append(p.plan.Intent, &identityv1.Client{
			ObjectMeta: p.recordIn(site, p.Ref.Namespace, names.Join(p.clientID(), site.Zone.Name)),
			Spec:       identityv1.ClientSpec{ClientID: p.clientID(), SecretName: names.Credentials(p.Ref.Name)},
		})
	}
	// A Kong has one consumer of a name, however many zones it serves. The first of them keeps it, in
	// use or not, so that it does not change hands as subscriptions come and go.
	var kongs []Site
	for _, site := range p.Sites() {
		needed := site.Zone == p.Site.Zone || slices.ContainsFunc(p.callsAt, site.sharesKong)
		if site.Ready() && needed && !slices.ContainsFunc(kongs, site.sharesKong) {
			kongs = append(kongs, site)
			p.plan.Intent = append(p.plan.Intent, &gatewayv1.Consumer{
				ObjectMeta: p.recordIn(site, p.Ref.Namespace, names.Join(p.clientID(), site.Zone.Name)), Spec: *consumer.DeepCopy(),
			})
		}
	}
	p.plan.Status.ClientID, p.plan.Status.Credentials = p.clientID(), names.Credentials(p.Ref.Name)
}

// issuers returns the zones that need a client: the Rover's own, and with failover one for each other Keycloak.
func (p *roverPlanner) issuers() []Site {
	sites := []Site{p.Site}
	if !slices.ContainsFunc(p.Rover.Spec.Subscriptions, func(entry roverv1.Subscription) bool { return entry.API != nil && entry.API.FailsOver() }) {
		return sites
	}
	for _, site := range p.failoverSites() {
		if !slices.ContainsFunc(sites, func(other Site) bool { return SameServer(other.Provider.Spec.AdminURL, site.Provider.Spec.AdminURL) }) {
			sites = append(sites, site)
		}
	}
	return sites
}

// WantsClient reports whether the plan has a client in a zone's Keycloak.
func (plan RoverPlan) WantsClient(zone string) bool {
	return slices.ContainsFunc(plan.Intent, func(record object.Object) bool {
		_, isClient := record.(*identityv1.Client)
		return isClient && record.GetLabels()[common.ZoneLabel] == zone
	})
}

// place works out the zones to visit: those where something is wanted, and those where something may be left.
func (p *roverPlanner) place() {
	wanted := applicationv1.ApplicationSpec{Team: names.Team(p.Ref.Namespace), ClientID: p.clientID(), SignsIn: p.signsIn, Partners: p.plan.Partners}
	if p.footing.OK() {
		wanted.ExternalIDs = p.Rover.Spec.ExternalIDs
		for _, site := range p.Sites() {
			zone := site.Zone.Name
			if site.Zone == p.Site.Zone || slices.ContainsFunc(p.plan.Intent, func(record object.Object) bool { return record.GetLabels()[common.ZoneLabel] == zone }) {
				wanted.Zones = append(wanted.Zones, applicationv1.Presence{Name: zone, Client: p.plan.WantsClient(zone)})
			}
		}
	}
	wanted.Zones = p.withBrokers(wanted.Zones)
	visited := wanted
	visited.Zones, visited.SignsIn = p.traces()
	visited.SignsIn = visited.SignsIn || wanted.SignsIn
	if p.Application != nil {
		visited.Partners = sortedSet(slices.Concat(wanted.Partners, p.Application.Spec.Partners))
	} else if !object.Present(p.Rover) {
		visited.Partners = Organizations(p.Rover)
	}
	for _, presence := range wanted.Zones {
		visited.Zones = WithPresence(visited.Zones, presence)
	}
	if !p.identity.OK() {
		wanted = visited
	}
	p.plan.Application = p.application(visited)
	if settled := p.application(wanted); settled != nil {
		p.plan.Outcome = append(p.plan.Outcome, settled)
	}
}

// WithPresence notes one more place among an application's zones.
func WithPresence(zones []applicationv1.Presence, place applicationv1.Presence) []applicationv1.Presence {
	i := slices.IndexFunc(zones, func(known applicationv1.Presence) bool { return known.Name == place.Name })
	if i < 0 {
		return append(zones, place)
	}
	zones[i].Client, zones[i].Broker = zones[i].Client || place.Client, zones[i].Broker || place.Broker
	return zones
}

// traces returns what earlier passes may have left behind.
func (p *roverPlanner) traces() (zones []applicationv1.Presence, signedIn bool) {
	if p.Application != nil {
		return slices.Clone(p.Application.Spec.Zones), p.Application.Spec.SignsIn
	}
	if object.Present(p.Rover) {
		return nil, false
	}
	// No record says where the Rover was: deleting a namespace takes the records first, or somebody removed the finalizer.
	for _, site := range p.Sites() {
		if site.Gateway != nil {
			zones = append(zones, applicationv1.Presence{Name: site.Zone.Name, Client: true, Broker: site.HasBroker() && (p.Rover == nil || usesEvents(p.Rover))})
		}
	}
	return zones, true
}

func (p *roverPlanner) application(spec applicationv1.ApplicationSpec) *applicationv1.Application {
	if len(spec.Zones) == 0 {
		return nil
	}
	return &applicationv1.Application{ObjectMeta: p.Ref.Derive(p.Ref.Namespace, p.Ref.Name), Spec: spec}
}
