package kong

import (
	"encoding/json"
	"regexp"
	"strings"

	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// An API has up to three ways in and out of one Kong:
//
//	callers ──▶ route ──▶ service ──▶ upstreams
//	              │          ▲
//	              ▼          │
//	            relay ──▶   hop  ◀── the relays of other zones
//
// The route leads to the service if that is all it takes, and otherwise to the relay, which passes the
// call on with the caller's token and a password. The service and the route keep their ids whatever the
// layout, so subscribers can hang their own plugins on them.
const (
	relaySuffix  = "~relay"
	hopSuffix    = "~hop"
	healthSuffix = "~health"

	hopHeader = "x-windlass-hop"
	// nowhere is the host of a service whose plugins answer, or choose the host.
	nowhere = "unused.invalid"
)

// route returns what a Route stands for.
func (d *draft) route(record *gatewayv1.Route) ([]entity, error) {
	spec, name, tags := record.Spec, d.name(record.Name), d.tags(record)
	var entities []entity
	entrance := name
	if spec.Backend != nil {
		backend, err := d.backend(name, tags, spec.Backend)
		if err != nil {
			return nil, err
		}
		entities = backend
	}
	if spec.HopHost != "" {
		entities = append(entities, d.hop(record)...)
	}
	if len(spec.Via) > 0 {
		relay, err := d.relay(record)
		if err != nil {
			return nil, err
		}
		entities, entrance = append(entities, relay...), name+relaySuffix
	}
	if len(spec.Paths) > 0 {
		entities = append(entities, d.listener(name, entrance, tags, spec.Hostnames, spec.Paths...))
	}
	if limits := spec.ConsumerLimits; limits != nil && limits.Default != nil {
		entities = append(entities, d.limit("consumer", limits.Default.Limits, roverv1.RateLimitOptions{}, tags, scope{route: d.routeKey(name)}))
	}
	return entities, nil
}

// listener returns a Kong route that matches whole segments: a bare prefix would let /a/v1 catch /a/v10.
func (b blueprint) listener(name, service string, tags, hosts []string, paths ...string) entity {
	route := entity{
		kind: routes, ID: b.routeKey(name).ID, Name: name, Tags: tags, Service: b.serviceKey(service),
		Protocols: []string{"http", "https"}, Hosts: hosts, StripPath: true,
	}
	for _, path := range paths {
		route.Paths = append(route.Paths, path+"/", "~"+regexp.QuoteMeta(path)+"$")
	}
	return route
}

func (b blueprint) service(name string, tags []string, to api.Endpoint) entity {
	if strings.Contains(to.Host, ":") {
		to.Host = "[" + to.Host + "]"
	}
	return entity{
		kind: services, ID: b.serviceKey(name).ID, Name: name, Tags: tags, Enabled: new(true),
		Protocol: to.Scheme, Host: to.Host, Port: to.Port, Path: to.Path,
	}
}

// guarded puts the plugins on the service, where they can be in place before a route and outlast it.
// The acl comes last: under a global guard it is what opens the route, and by then the rest must hold.
func (d *draft) guarded(service entity, group string, others ...entity) []entity {
	on := scope{service: &foreignKey{service.ID}}
	entities := append([]entity{service, d.plugin(jwtPlugin, verifyTokens(), service.Tags, on)}, others...)
	if d.site.Zone.Spec.Gateway.StrictHeaders && !d.site.Guarded() {
		entities = append(entities, d.plugin(beforePlugin, runScript(strictHeaders), service.Tags, on))
	}
	return append(entities, d.plugin(aclPlugin, allowGroups(group), service.Tags, on))
}

// open lets everybody use a service. It takes both plugins to lift the global guard.
func (b blueprint) open(service entity, anonymous *foreignKey) []entity {
	on := scope{service: &foreignKey{service.ID}}
	return []entity{
		b.plugin(jwtPlugin, admitAnyone(anonymous), service.Tags, on),
		b.plugin(aclPlugin, encode(aclSettings{Deny: []string{b.nobody()}, HideGroupsHeader: true}), service.Tags, on),
	}
}

func (b blueprint) anonymous(name string, tags []string) entity {
	return entity{kind: consumers, ID: b.consumerKey(b.zone, name).ID, Tags: tags, Username: names.Caller(b.environment, b.zone, name)}
}

// backend returns the service that calls an API's upstreams.
func (d *draft) backend(name string, tags []string, backend *gatewayv1.Backend) ([]entity, error) {
	var shares []share
	var endpoints []api.Endpoint
	for _, upstream := range backend.Upstreams {
		endpoint, err := api.ParseEndpoint(upstream.URL)
		if err != nil {
			return nil, object.Invalid("upstream: %v", err).Halt()
		}
		shares, endpoints = append(shares, share{endpoint, max(int(upstream.Weight), 1)}), append(endpoints, endpoint)
	}
	on, to := scope{service: d.serviceKey(name)}, endpoints[0]
	var extras []entity
	switch {
	case !api.Uniform(endpoints):
		to = api.Endpoint{Scheme: "http", Host: nowhere, Port: 80, Path: pickedPath}
		extras = append(extras, d.plugin(afterPlugin, runScript(pickByWeight(shares)), tags, on))
	case len(shares) > 1 || backend.CircuitBreaker:
		checks := noChecks()
		if backend.CircuitBreaker {
			checks = circuitBreaker(to)
		}
		extras = d.pool(name, tags, backend.Strategy, checks, shares)
		to.Host = extras[0].Name
	}
	if limit := backend.Limit; limit != nil {
		extras = append(extras, d.limit("service", limit.Limits, limit.Options, tags, on))
	}
	return d.guarded(d.service(name, tags, to), name, append(extras, d.rewrite(backend, gatewayv1.ConsumeRouteSpec{}, tags, on))...), nil
}

func (b blueprint) hopPath(route string) string {
	return api.HopPrefix + "/" + b.installation + "." + b.environment + "." + route
}

// hop returns the route by which relays reach the service. Callers from other zones are in a group of
// their own, which is no use at this zone's route, so they cannot go round their own zone's checks.
func (d *draft) hop(record *gatewayv1.Route) []entity {
	name, tags, hosts := d.name(record.Name), d.tags(record), []string{record.Spec.HopHost}
	route := d.listener(name+hopSuffix, name, tags, hosts, d.hopPath(record.Name))
	route.Headers, route.confidential = map[string][]string{hopHeader: {d.hopPassword(record)}}, true
	entities := []entity{
		route,
		// The caller's address was checked where it entered. Only this scope outranks the consumer's own.
		d.fence(roverv1.IPRestrictions{Allow: []string{"0.0.0.0/0", "::/0"}}, tags, scope{route: &foreignKey{route.ID}, service: route.Service}),
		d.plugin(aclPlugin, allowGroups(name, name+hopSuffix), tags, scope{route: &foreignKey{route.ID}}),
	}
	if !record.Spec.Probed {
		return entities
	}
	service, prober := d.service(name+healthSuffix, tags, api.Endpoint{Scheme: "http", Host: nowhere, Port: 80}), d.anonymous(record.Name+healthSuffix, tags)
	entities = append(entities, service, prober, d.plugin(answerPlugin, encode(answerSettings{200, "up"}), tags, scope{service: &foreignKey{service.ID}}))
	entities = append(entities, d.open(service, &foreignKey{prober.ID})...)
	return append(entities, d.listener(service.Name, service.Name, tags, hosts, d.hopPath(record.Name)+healthSuffix))
}

// relay returns the service that passes calls to a hop: of the first gateway that is up, if there are several.
func (d *draft) relay(record *gatewayv1.Route) ([]entity, error) {
	name, tags, via := d.name(record.Name)+relaySuffix, d.tags(record), record.Spec.Via
	var gateways []share
	for i, address := range via {
		endpoint, err := api.ParseEndpoint(address)
		if err != nil {
			return nil, object.Invalid("gateway: %v", err).Halt()
		}
		// A weight of 0 would never be used, and with least-connections a small one is used only in need.
		gateways = append(gateways, share{endpoint, len(via) - i})
	}
	gateways[0].weight = maxWeight
	to := gateways[0].Endpoint
	to.Path = d.hopPath(record.Name)
	var extras []entity
	retries := 0
	if len(gateways) > 1 {
		extras = d.pool(name, tags, roverv1.LeastConnections, zoneChecks(to.Scheme, to.Path+healthSuffix), gateways)
		to.Host, retries = extras[0].Name, len(gateways)
	}
	service := d.service(name, tags, to)
	service.Retries = &retries
	password := d.plugin(headersPlugin, setHeader(hopHeader, d.hopPassword(record)), tags, scope{service: &foreignKey{service.ID}})
	password.confidential = true
	return d.guarded(service, d.name(record.Name), append(extras, password)...), nil
}

func setHeader(name, value string) json.RawMessage {
	return encode(headersSettings{Remove: headerList{[]string{name}}, Add: headerList{[]string{name + ":" + value}}})
}
