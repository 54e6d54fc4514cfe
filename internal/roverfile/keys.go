// Package roverfile is the mapping between the flat Rover file and the Rover resource. Its one table reads
// files and REST bodies, writes them, and gives their JSON Schema.
package roverfile

import (
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// APIVersion marks a flat file.
const APIVersion = "tcp.ei.telekom.de/v1"

const orReference = ", or secret/<name>/<key>. A literal is moved into a Secret."

var file = key{keys: []key{
	{name: "apiVersion", required: true, choices: []choice{{APIVersion, APIVersion}}},
	{name: "kind", required: true, choices: []choice{{"Rover", "Rover"}}},
	{name: "metadata", to: "metadata", required: true, keys: []key{
		{name: "name", to: "name", required: true, doc: "The application's name: lower-case letters, digits and single dashes."},
		{name: "namespace", to: "namespace", doc: "The team's namespace. A team token or -n supplies it otherwise."},
	}},
	spec,
}}

var spec = key{name: "spec", to: "spec", required: true, keys: []key{
	{name: "zone", to: "zone", required: true, doc: "The Zone that the application runs in."},
	{name: "clientSecret", to: "clientSecret", doc: "The application's own secret" + orReference + " Without it, one is generated."},
	{name: "exposures", to: "exposures", list: true, variants: entries(exposure, eventExposure), doc: "What the application offers."},
	{name: "subscriptions", to: "subscriptions", list: true, variants: entries(subscription, eventSubscription), doc: "What the application uses."},
	{name: "failoverEnabled", kind: flag, lens: everySubscription, doc: "Turns failover on for every subscription that does not say otherwise."},
	{name: "externalIds", to: "externalIds", list: true, hides: hasOwnKey, doc: "The application's ids in other systems.", keys: []key{
		{name: "scheme", to: "scheme", required: true},
		{name: "id", to: "id", required: true},
	}},
	{name: "icto", pattern: `^icto-[0-9]+$`, example: "icto-123", lens: externalID("icto"), doc: "The external id of scheme icto."},
	{name: "psiid", pattern: `^PSI-[0-9]{6}$`, example: "PSI-123456", lens: externalID("psi"), doc: "The external id of scheme psi."},
	{name: "ipRestrictions", to: "ipRestrictions", doc: "The addresses and CIDR ranges that the application may call from.", keys: []key{
		{name: "allow", to: "allow", list: true},
		{name: "deny", to: "deny", list: true},
	}},
	{name: "authentication", to: "authentication.m2m", wrappers: []string{"m2m"}, keys: []key{
		{name: "clientAuthMethod", to: "tokenRequest", doc: "How the application sends its secret. Keycloak takes both ways.", choices: []choice{
			{"BASIC", string(roverv1.ClientSecretBasic)}, {"POST", string(roverv1.ClientSecretPost)}, {"body", string(roverv1.ClientSecretPost)}, {"NONE", ""},
		}},
		{name: "publicClient", idle: noPeople},
		{name: "redirectUrls", idle: noPeople},
		{name: "postLogoutRedirectUrls", idle: noPeople},
		{name: "applicationScope", idle: noPeople},
	}},
	{name: "authorization", refused: "roles and permissions are for an outside authorization service, which Windlass does not feed"},
}}

const noPeople = "an application is a confidential client, and no person logs in through it"

// entries lists the types of an exposure or subscription.
func entries(api, event []key) []key {
	return []key{
		{name: "api", to: "api", marker: "basePath", keys: api},
		{name: "event", to: "event", marker: "eventType", keys: event},
		{name: "ai", refused: "MCP servers and agents need an AI gateway, which Windlass does not manage"},
	}
}

var exposure = []key{
	{name: "basePath", to: "basePath", required: true, doc: "The base path of one of the team's OpenAPI documents."},
	{name: "upstream", required: true, unless: "loadBalancing", lens: soleUpstream, doc: "The URL that the gateway sends calls to."},
	{name: "loadBalancing", yieldsTo: "upstream", doc: "Several upstreams, in place of upstream.", keys: []key{
		{name: "servers", to: "upstreams", required: true, list: true, keys: []key{
			{name: "upstream", to: "url", required: true},
			{name: "weight", to: "weight", kind: number, doc: "From 1 to 100, on all servers or on none."},
		}},
		{name: "strategy", to: "traffic.loadBalancing.strategy", choices: []choice{
			{"ROUND_ROBIN", string(roverv1.RoundRobin)}, {"LEAST_CONNECTIONS", string(roverv1.LeastConnections)},
		}},
		{name: "health", idle: "the gateway does not probe upstreams; circuitBreaker watches the real calls"},
	}},
	visibility,
	strategy,
	trustedTeams,
	security("What the gateway shows to the upstream, and the default scopes.",
		key{name: "tokenEndpoint", to: "externalIDP.tokenEndpoint", doc: "An OAuth2 server whose tokens the upstream wants."},
		key{name: "grantType", to: "externalIDP.grantType", needs: "tokenEndpoint", choices: []choice{
			{"CLIENT_CREDENTIALS", string(roverv1.GrantClientCredentials)}, {"PASSWORD", string(roverv1.GrantPassword)}, {"REFRESH_TOKEN", string(roverv1.GrantRefreshToken)},
		}},
		key{name: "tokenRequest", to: "externalIDP.tokenRequest", needs: "tokenEndpoint", doc: "Where the client's secret is sent.", choices: []choice{
			{"header", string(roverv1.ClientSecretBasic)}, {"body", string(roverv1.ClientSecretPost)},
		}},
		key{name: "clientId", to: "externalIDP.client.clientId", needs: "tokenEndpoint"},
		key{name: "clientSecret", to: "externalIDP.client.clientSecret", needs: "tokenEndpoint", doc: "The client's secret" + orReference},
		key{name: "clientKey", to: "externalIDP.client.clientKey", needs: "tokenEndpoint", doc: "A PEM private key" + orReference},
		key{name: "refreshToken", to: "externalIDP.client.refreshToken", needs: "tokenEndpoint", doc: "The token" + orReference},
		key{name: "username", to: "externalIDP.basic.username", needs: "tokenEndpoint", otherwise: "basic.username"},
		key{name: "password", to: "externalIDP.basic.password", needs: "tokenEndpoint", otherwise: "basic.password", doc: "The password" + orReference},
		key{name: "claims", refused: "stock Kong signs no token for the upstream that could hold them"},
	),
	{name: "rateLimit", to: "traffic.rateLimit", keys: []key{
		{name: "provider", to: "provider", doc: "One budget for all subscribers together.", keys: limits(
			key{name: "faultTolerant", to: "options.faultTolerant", kind: flag, doc: "Lets calls pass while the counters cannot be reached."},
			key{name: "hideClientHeaders", to: "options.hideClientHeaders", kind: flag},
		)},
		{name: "consumerDefault", to: "consumers.default", doc: "The budget of each subscriber.", keys: consumerLimits()},
		{name: "consumers", to: "consumers.overrides", list: true, doc: "Budgets of single subscribers.", keys: consumerLimits(
			key{name: "id", to: "consumer", required: true, doc: "<group>--<team>--<application>"},
		)},
	}},
	{name: "failover", to: "traffic.failover", doc: "Zones that stand in while this one is down.", keys: []key{{name: "zones", to: "zones", list: true}}},
	{name: "circuitBreaker", to: "traffic.circuitBreaker", keys: []key{{name: "enabled", to: "enabled", kind: flag}}},
	removeHeaders,
	addHeaders,
}

var (
	visibility = key{name: "visibility", to: "visibility", doc: "Who may subscribe. The default is ENTERPRISE.", choices: []choice{
		{"ENTERPRISE", string(roverv1.VisibilityEnterprise)}, {"WORLD", string(roverv1.VisibilityWorld)}, {"ZONE", string(roverv1.VisibilityZone)},
	}}
	strategy = key{name: "approval", to: "approval.strategy", doc: "Who must agree to a subscription: one person (the default), nobody, or two people.", choices: []choice{
		{"SIMPLE", string(approvalv1.StrategySimple)}, {"AUTO", string(approvalv1.StrategyAuto)}, {"FOUREYES", string(approvalv1.StrategyFourEyes)},
	}}
	trustedTeams = key{name: "trustedTeams", to: "approval.trustedTeams", list: true, doc: "Teams that need no approval.", keys: []key{
		{name: "team", required: true, pattern: `^.+--.+$`, example: "shop--web", lens: groupAndTeam, doc: "<group>--<team>"},
	}}
	removeHeaders = key{name: "removeHeaders", to: "transformation.request.headers.remove", list: true, doc: "Request headers that the upstream does not get."}
	addHeaders    = key{name: "addHeaders", to: "transformation.request.headers.add", list: true, doc: "Request headers for the upstream, as name:value."}
)

var subscription = []key{
	{name: "basePath", to: "basePath", required: true, doc: "The base path of the API."},
	{name: "organization", to: "organization", doc: "The RemoteOrganization that offers the API, if it is not this one."},
	security("The scopes asked for, and credentials that replace the provider's default.",
		key{name: "clientId", to: "client.clientId"},
		key{name: "clientSecret", to: "client.clientSecret", doc: "The client's secret" + orReference},
		key{name: "clientKey", to: "client.clientKey", doc: "A PEM private key" + orReference},
		key{name: "refreshToken", to: "client.refreshToken", doc: "The token" + orReference},
		key{name: "username", to: "basic.username"},
		key{name: "password", to: "basic.password", doc: "The password" + orReference},
		key{name: "tokenEndpoint", idle: providersChoice},
		key{name: "grantType", idle: providersChoice},
		key{name: "tokenRequest", idle: providersChoice},
		key{name: "claims", idle: providersChoice},
	),
	{name: "failover", to: "traffic.failover", keys: []key{
		{name: "enabled", to: "enabled", kind: flag, doc: "Grants the API in every zone with consumer failover too."},
		{name: "zones", idle: "failover covers every zone that offers it; write enabled: true"},
	}},
	removeHeaders,
	addHeaders,
}

const providersChoice = "the provider's exposure sets it"

func security(doc string, keys ...key) key {
	return key{name: "security", to: "security.m2m", doc: doc, wrappers: []string{"oauth2", "basicAuth"}, keys: append([]key{
		{name: "type", lens: securityType, choices: []choice{{"oauth2", "oauth2"}, {"basicAuth", "basicAuth"}}, doc: "Optional, as the other keys tell."},
		{name: "scopes", to: "scopes", list: true, doc: "Scopes that the OpenAPI document declares."},
	}, keys...)}
}

func limits(more ...key) []key {
	return append([]key{
		{name: "second", to: "limits.second", kind: number},
		{name: "minute", to: "limits.minute", kind: number},
		{name: "hour", to: "limits.hour", kind: number},
	}, more...)
}

func consumerLimits(more ...key) []key {
	const why = "only the provider's limit has this option"
	return limits(append(more, key{name: "faultTolerant", idle: why}, key{name: "hideClientHeaders", idle: why})...)
}
