package api

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

func overlay[T any](t *testing.T, onto *T, settings string) {
	require.NoError(t, yaml.UnmarshalStrict([]byte("{"+settings+"}"), onto))
}

// addSite adds a zone with a host of its own, on the named Kong and Keycloak.
func (w *World) addSite(name, kong, keycloak string) Site {
	zone := testZone("dev", name, "/")
	zone.Spec.Gateway.Admin.URL, zone.Spec.Gateway.Presets[0].URLs[0].Hostname = "http://"+kong, name+".example.com"
	site := Site{zone, &gatewayv1.Gateway{Spec: Listeners(zone)}, &identityv1.IdentityProvider{}, &identityv1.Realm{}, nil}
	site.Provider.Spec.AdminURL = "http://" + keycloak
	w.OtherSites, w.AllZones = append(w.OtherSites, site), append(w.AllZones, zone)
	return site
}

func offerFailover(sites ...Site) {
	for _, site := range sites {
		site.Zone.Spec.Gateway.Presets[0].Features = []adminv1.Feature{{Name: adminv1.ConsumerFailover, Enabled: true}}
	}
}

func describeIntent(plan RoverPlan) string {
	var lines []string
	for _, record := range plan.Intent {
		var what string
		switch record := record.(type) {
		case *gatewayv1.Route:
			what = string(record.Spec.Type) + strings.Repeat("+hop", min(len(record.Spec.HopHost), 1)) + strings.Repeat(">", len(record.Spec.Via))
		case *gatewayv1.ConsumeRoute:
			what = map[bool]string{true: "entry"}[record.Spec.Entry] + map[bool]string{true: "hop"}[record.Spec.Hop]
		case *gatewayv1.Consumer:
			what = fmt.Sprint("consumer", len(record.Spec.Issuers))
		case *identityv1.Client:
			what = "client"
		}
		lines = append(lines, record.GetLabels()[common.ZoneLabel]+":"+what)
	}
	return strings.Join(lines, " ")
}

func TestWhereAnAPIIsRouted(t *testing.T) {
	const bothLimits = "traffic: {rateLimit: {provider: {limits: {hour: 2}}, consumers: {default: {limits: {hour: 1}}}}}"
	for name, c := range map[string]struct {
		settings string
		demand   []string
		intent   string
		saying   string
	}{
		"plain":                       {"", nil, "main:primary", ""},
		"one limit needs no hop":      {"traffic: {rateLimit: {provider: {limits: {hour: 2}}}}", nil, "main:primary", ""},
		"two limits":                  {bothLimits, nil, "main:primary+hop>", ""},
		"a subscriber elsewhere":      {"", []string{"east", "gone"}, "main:primary+hop east:proxy>", ""},
		"visibility comes first":      {"visibility: Zone", []string{"east"}, "main:primary", ""},
		"an internet-facing zone":     {"", []string{"net"}, "main:primary", ""},
		"failover":                    {"traffic: {failover: {zones: [west]}}", []string{"east"}, "main:primary+hop east:proxy>> west:secondary+hop", ""},
		"subscribers in the stand-in": {"traffic: {failover: {zones: [west]}}", []string{"west"}, "main:primary+hop west:secondary+hop>>", ""},
		"a missing stand-in":          {"traffic: {failover: {zones: [gone]}}", nil, "main:primary", "without its failover Zone gone"},
		"a stand-in without TLS":      {"traffic: {failover: {zones: [net]}}", nil, "main:primary", "the same scheme"},
	} {
		t.Run(name, func(t *testing.T) {
			world := testWorld()
			world.Rover.Spec.Subscriptions = nil
			world.addSite("east", "east", "login")
			net := world.addSite("net", "net", "login").Zone
			net.Spec.Visibility, net.Spec.Gateway.HopURL = adminv1.ZoneWorld, "http://net.example.com"
			world.addSite("west", "west", "login")
			overlay(t, world.Rover.Spec.Exposures[0].API, c.settings)
			own := world.Offers["own-v1"]
			own.Demand = []*apiv1.ApiSubscription{{Spec: apiv1.ApiSubscriptionSpec{ProxyZones: c.demand}}}
			world.Offers["own-v1"] = own

			plan := PlanRover(world, nil)
			assert.Equal(t, c.intent, describeIntent(plan))
			assert.Equal(t, c.saying == "", plan.Verdict.OK())
			assert.Contains(t, plan.Verdict.Message, c.saying)
			assert.Empty(t, plan.Claims[0].(*apiv1.ApiExposure).Spec.ProxyZones, "subscribers may hear of a route only once Kong has it")
		})
	}
}

func TestWhereASubscriptionIsGranted(t *testing.T) {
	const failover, idp = "traffic: {failover: {enabled: true}}", "externalIDP: {tokenEndpoint: 'https://idp.example.com', grantType: password}"
	for name, c := range map[string]struct{ subscription, exposure, intent, saying string }{
		"across zones": {"", "zone: east, proxyZones: [main]", "east:hop main:entry main:client main:consumer1 east:consumer1", ""},
		"with a stand-in": {
			"", "zone: east, proxyZones: [main], failoverZones: [west]", "east:hop main:entry west:hop main:client main:consumer1 east:consumer1 west:consumer1", "",
		},
		"the first zone of a Kong keeps the consumer": {"", "zone: west2, proxyZones: [main]", "main:entry west2:hop main:client main:consumer1 west:consumer1", ""},
		"failover to another Keycloak":                {failover, "proxyZones: [east]", "east:entry main:entryhop main:client east:client main:consumer2 east:consumer2", ""},
		"failover before its route":                   {failover, "", "main:entry main:client east:client main:consumer2", "to add a route in Zone east"},
		"own credentials are needed":                  {"", idp + ", ownCredentials: true", "main:client main:consumer1", "needs your own credentials"},
		"credentials for another grant":               {"security: {m2m: {client: {clientId: a}}}", idp, "main:client main:consumer1", "takes the password grant"},
		"a client without an identity provider":       {"security: {m2m: {client: {clientId: a}}}", "", "main:client main:consumer1", "has no externalIDP"},
	} {
		t.Run(name, func(t *testing.T) {
			world := testWorld()
			world.Rover.Spec.Exposures = nil
			offerFailover(world.Site, world.addSite("east", "east", "other-login"))
			world.addSite("west", "west", "login")
			world.addSite("west2", "west", "login")
			overlay(t, world.Rover.Spec.Subscriptions[0].API, c.subscription)
			overlay(t, &world.Offers["their-v1"].Exposure.Spec, c.exposure)

			plan := PlanRover(world, nil)
			assert.Equal(t, c.intent, describeIntent(plan))
			assert.Equal(t, c.saying == "", plan.Verdict.OK())
			assert.Contains(t, plan.Verdict.Message, c.saying)
		})
	}
}

func TestTrafficSettingsAreChecked(t *testing.T) {
	add := func(header string) string {
		return fmt.Sprintf("transformation: {request: {headers: {add: [%q]}}}", header)
	}
	limits := func(limits string) string { return "traffic: {rateLimit: {provider: {limits: {" + limits + "}}}}" }
	idp := func(settings string) string {
		return "security: {m2m: {externalIDP: {tokenEndpoint: 'https://idp.example.com/token?p=1', " + settings + "}}}"
	}
	const twoPaths = "upstreams: [{url: 'https://a.example.com/a'}, {url: 'https://a.example.com/b'}]"
	for settings, refusal := range map[string]string{
		add("X-A: b:c, ${d} $5"):       "",
		add("x-a:$(1+1)"):              "run as a program",
		add("x-a::b"):                  "starts with a colon",
		add("x-a: "):                   "is empty",
		add("x-a"):                     "name:value",
		add("x-a:b\nc"):                "printable ASCII",
		add("x-a:ÿ"):                   "printable ASCII",
		add("$(a):b"):                  "must be a header name",
		add("X_Consumer_Username:a"):   "sets X_Consumer_Username itself",
		add("x-windlass-hop:a"):        "itself",
		add("Authorization:Bearer a"):  "belong in a Secret",
		limits("second: 1, hour: 2"):   "",
		limits(""):                     "at least one",
		limits("second: 5, hour: 5"):   "higher limit",
		limits("minute: 5, second: 6"): "higher limit",
		twoPaths:                       "",

		"transformation: {request: {headers: {remove: [Authorization]}}}":                    "",
		"transformation: {request: {headers: {remove: [x-consumer-username]}}}":              "itself",
		"traffic: {rateLimit: {consumers: {overrides: [{consumer: a, limits: {hour: 1}}]}}}": "must be a client id",
		"traffic: {failover: {zones: [main]}}":                                               "serves the API already",
		twoPaths + ", traffic: {circuitBreaker: {enabled: true}}":                            "same scheme and path",
		"upstreams: [{url: 'https://a.example.com', weight: 1}, {url: 'https://b.example'}]": "all upstreams or on none",
		"upstreams: [{url: 'https://a.windlass.invalid'}]":                                   "keeps that domain",
		"security: {m2m: {claims: {aud: {value: a}}}}":                                       "stock Kong signs no token",
		"security: {m2m: {scopes: [a], basic: {username: a, password: secret/a/b}}}":         "excludes scopes",
		"security: {m2m: {externalIDP: {tokenEndpoint: 'http://orders.shop.svc/token'}}}":    "allowedUpstreams",

		idp(""):                              "",
		idp("grantType: authorization_code"): "a person at a browser",
		idp("client: {clientId: a}"):         "give clientSecret or clientKey",
		idp("grantType: password, client: {clientId: a, clientSecret: secret/a/b}"): "for the client_credentials grant",
	} {
		world := testWorld()
		world.Rover.Name = "app"
		overlay(t, world.Rover.Spec.Exposures[0].API, settings)
		findings := ValidateRover(world.Rover, world.Site.Zone, world.AllZones)
		if refusal == "" {
			assert.Empty(t, findings.Errors, settings)
		} else {
			assert.ErrorContains(t, findings.Errors.ToAggregate(), refusal, settings)
		}
	}
}

func TestZoneFeaturesAreChecked(t *testing.T) {
	route := func(path, url string) string {
		return fmt.Sprintf("managedRoutes: {routes: [{name: a, type: Proxy, path: %q, url: %q}]}", path, url)
	}
	for settings, refusal := range map[string]string{
		route("/login", "https://login.example.com"):      "",
		route("/kong", "http://kong-admin.kong.svc:8001"): "Kong Admin API",
		route("/_hop/a", "https://a.example.com"):         "keeps everything under /_hop",
		"redis: {host: 'redis:6379'}":                     "without a scheme or port",
		"externalIdPolicies: [{scheme: a, pattern: '('}]": "missing closing",
		"gateway: {hopUrl: 'http://kong/a'}":              "only a scheme",
		"aiGateway: {}":                                   "stock Kong",
	} {
		zone := testZone("dev", "main", "/")
		overlay(t, &zone.Spec, settings)
		findings := ValidateZone(zone, nil, nil)
		if refusal == "" {
			assert.Empty(t, findings.Errors, settings)
		} else {
			assert.ErrorContains(t, findings.Errors.ToAggregate(), refusal, settings)
		}
	}
}

func TestExternalIDsFollowTheZonesPolicy(t *testing.T) {
	world := testWorld()
	world.Site.Zone.Spec.ExternalIDPolicies = []adminv1.ExternalIDPolicy{{Scheme: "icto", Pattern: `^icto-\d+$`, Required: true}}
	plan := PlanRover(world, nil)
	assert.Contains(t, plan.Verdict.Message, "requires an id of the scheme icto")
	assert.Contains(t, describeIntent(plan), "main:entry", "a new policy takes no access away")

	world.Rover.Spec.ExternalIDs = []roverv1.ExternalID{{Scheme: "icto", ID: "icto-1"}}
	plan = PlanRover(world, nil)
	assert.True(t, plan.Verdict.OK())
	assert.Equal(t, world.Rover.Spec.ExternalIDs, plan.Application.Spec.ExternalIDs)
}
