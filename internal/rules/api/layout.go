package api

import (
	"slices"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// DemandLabel holds a digest of an API's name, and finds the ApiSubscriptions that have asked for a proxy route to it.
	DemandLabel = "windlass.dev/demand"
	// hopKeySecret, in a zone's namespace, holds the key behind the hops of the APIs that are exposed there.
	hopKeySecret = "hop-key"
	// HopKeyKey is the key of that Secret's value.
	HopKeyKey = "key"
)

// layout says which zones, beside the Rover's own, take part in serving an API.
type layout struct {
	exposure *roverv1.APIExposure
	offer    Offer
	// standIns can call the upstreams too, and proxies have subscribers. A zone may be both.
	standIns, proxies []Site
	// verdict says why a failover zone is left out. The API is served all the same.
	verdict object.Verdict
}

func (p *roverPlanner) layOut(exposure *roverv1.APIExposure, offer Offer) layout {
	l := layout{exposure: exposure, offer: offer, verdict: object.Provisioned("")}
	for _, name := range failoverZones(exposure) {
		site, _ := p.siteNamed(name)
		if verdict := p.canStandIn(name, site, l); verdict.OK() {
			l.standIns = append(l.standIns, site)
		} else if l.verdict.OK() {
			l.verdict = verdict
		}
	}
	var demanded []string
	for _, subscription := range offer.Demand {
		demanded = append(demanded, subscription.Spec.ProxyZones...)
	}
	for _, site := range p.OtherSites {
		if !site.Ready() || !slices.Contains(demanded, site.Zone.Name) || !visibleIn(site.Zone, visibilityOf(exposure), p.Rover.Spec.Zone) {
			continue
		}
		// If the path is taken there, the subscribers find that out and say so.
		if _, _, err := listenAt(exposure.BasePath, site, p.AllZones); err == nil {
			l.proxies = append(l.proxies, site)
		}
	}
	return l
}

func failoverZones(exposure *roverv1.APIExposure) []string {
	if exposure.Traffic == nil || exposure.Traffic.Failover == nil {
		return nil
	}
	return exposure.Traffic.Failover.Zones
}

// canStandIn holds the conditions of one Kong balancer over the zones' gateways.
func (p *roverPlanner) canStandIn(name string, site Site, l layout) object.Verdict {
	if !site.Ready() {
		return object.Blocked("the API is served, but without its failover Zone %s, which is missing or not set up", name)
	}
	for _, upstream := range l.exposure.Upstreams {
		if err := CheckUpstream(upstream.URL, site.Zone, p.AllZones); err != nil {
			return object.Blocked("the API is served, but not in its failover Zone %s: %v", name, err)
		}
	}
	theirs := site.hop()
	for _, other := range append([]Site{p.Site}, l.standIns...) {
		ours := other.hop()
		if ours.Scheme != theirs.Scheme || ours.Host == theirs.Host && (ours.Port == theirs.Port || site.sharesKong(other)) {
			return object.Blocked("the API is served, but not in its failover Zone %s: that gateway and the one of Zone %s need the same scheme and different hosts; "+
				"an administrator sets spec.gateway.hopUrl of the Zones", name, other.Zone.Name)
		}
	}
	return object.Provisioned("")
}

// routes returns a Route for each zone of a layout.
func (p *roverPlanner) routes(l layout) []*gatewayv1.Route {
	backend, consumerLimits := p.backend(l)
	serving := append([]Site{p.Site}, l.standIns...)
	// Of each plugin Kong runs one instance for a call, so the second limit needs a second pass through it.
	twoLimits := backend.Limit != nil && consumerLimits != nil
	var gateways []string
	for _, site := range serving {
		gateways = append(gateways, site.hop().Origin())
	}

	var routes []*gatewayv1.Route
	for _, site := range append([]Site{p.Site}, p.OtherSites...) {
		home, spec := site.Zone == p.Site.Zone, gatewayv1.RouteSpec{Type: gatewayv1.RouteProxy}
		if home || slices.Contains(l.proxies, site) {
			spec.Hostnames, spec.Paths, _ = listenAt(l.exposure.BasePath, site, p.AllZones) // It was checked when the zone was chosen.
			spec.ConsumerLimits, spec.Via = consumerLimits, gateways
		}
		switch {
		case home:
			spec.Type, spec.Backend, spec.Via = gatewayv1.RoutePrimary, backend, nil
			if twoLimits {
				spec.Via = gateways[:1]
			}
		case slices.Contains(l.standIns, site):
			spec.Type, spec.Backend = gatewayv1.RouteSecondary, backend
		case spec.Paths == nil:
			continue
		}
		if twoLimits || len(l.proxies)+len(l.standIns) > 0 {
			spec.HopKey = &common.ObjectRef{Namespace: ZoneNamespace(p.Site.Zone), Name: hopKeySecret}
			if spec.Backend != nil {
				spec.HopHost, spec.Probed = site.hop().Host, len(l.standIns) > 0
			}
		}
		routes = append(routes, &gatewayv1.Route{ObjectMeta: p.recordIn(site, ZoneNamespace(site.Zone), routeName(l.offer.API)), Spec: spec})
	}
	return routes
}

// backend leaves out the settings that ask for nothing, so that they cost nothing.
func (p *roverPlanner) backend(l layout) (backend *gatewayv1.Backend, consumerLimits *roverv1.ConsumerRateLimits) {
	backend = &gatewayv1.Backend{Upstreams: l.exposure.Upstreams, Headers: l.exposure.Transformation.Headers()}
	if exposureCredentials(l.exposure) != nil {
		backend.Authorization = p.signIn(exposureSignIn(p.Ref, l.offer.API.Name))
	}
	traffic := l.exposure.Traffic
	if traffic == nil {
		return backend, nil
	}
	backend.CircuitBreaker = traffic.CircuitBreaker.On()
	if traffic.LoadBalancing != nil {
		backend.Strategy = traffic.LoadBalancing.Strategy
	}
	if limits := traffic.RateLimit; limits != nil {
		backend.Limit = limits.Provider
		if each := limits.Consumers; each != nil && (each.Default != nil || len(each.Overrides) > 0) {
			consumerLimits = each
		}
	}
	return backend, consumerLimits
}

func zoneNames(sites []Site) []string {
	var zones []string
	for _, site := range sites {
		zones = append(zones, site.Zone.Name)
	}
	return sortedSet(zones)
}

// Announce adds to an exposure the Routes in the zones whose Kong has been written. The others pass their
// calls to the primary, so they count only once that is there.
func Announce(exposure *apiv1.ApiExposure, routes []*gatewayv1.Route, written []string) *apiv1.ApiExposure {
	announced := exposure.DeepCopy()
	spec := &announced.Spec
	for _, route := range routes {
		zone := route.Labels[common.ZoneLabel]
		if _, api, _ := SplitRouteName(route.Name); api != exposure.Name || !slices.Contains(written, zone) || !slices.Contains(written, spec.Zone) {
			continue
		}
		switch route.Spec.Type {
		case gatewayv1.RoutePrimary:
			spec.Routed = true
			continue
		case gatewayv1.RouteSecondary:
			spec.FailoverZones = sortedSet(append(spec.FailoverZones, zone))
		}
		if len(route.Spec.Paths) > 0 {
			spec.ProxyZones = sortedSet(append(spec.ProxyZones, zone))
		}
	}
	return announced
}
