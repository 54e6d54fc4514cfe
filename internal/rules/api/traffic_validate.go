package api

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Uniform reports whether upstreams differ in nothing but host and port, as the targets of a Kong balancer must.
func Uniform(upstreams []Endpoint) bool {
	return !slices.ContainsFunc(upstreams, func(other Endpoint) bool {
		return other.Scheme != upstreams[0].Scheme || strings.TrimSuffix(other.Path, "/") != strings.TrimSuffix(upstreams[0].Path, "/")
	})
}

func checkUpstreams(f *object.Findings, path *field.Path, exposure *roverv1.APIExposure, zone *adminv1.Zone, allZones []*adminv1.Zone) {
	if len(exposure.Upstreams) == 0 {
		f.Refuse(path.Child("upstreams"), "give at least one upstream")
	}
	var endpoints []Endpoint
	for i, upstream := range exposure.Upstreams {
		at := path.Child("upstreams").Index(i)
		f.Check(at.Child("url"), CheckUpstream(upstream.URL, zone, allZones))
		if (upstream.Weight == 0) != (exposure.Upstreams[0].Weight == 0) {
			f.Refuse(at.Child("weight"), "set a weight on all upstreams or on none")
		}
		if endpoint, err := ParseEndpoint(upstream.URL); err == nil {
			endpoints = append(endpoints, endpoint)
		}
	}
	traffic := exposure.Traffic
	if traffic == nil || Uniform(endpoints) {
		return
	}
	const reason = "Kong's balancer watches only upstreams that have the same scheme and path; make them the same, or remove this"
	if traffic.CircuitBreaker.On() {
		f.Refuse(path.Child("traffic", "circuitBreaker"), reason)
	}
	if traffic.LoadBalancing != nil && traffic.LoadBalancing.Strategy == roverv1.LeastConnections {
		f.Refuse(path.Child("traffic", "loadBalancing", "strategy"), reason)
	}
}

func checkFailover(f *object.Findings, path *field.Path, exposure *roverv1.APIExposure, zone *adminv1.Zone) {
	path, zones := path.Child("traffic", "failover", "zones"), failoverZones(exposure)
	for i, name := range zones {
		f.Slug(path.Index(i), name)
		if zone != nil && name == zone.Name || slices.Contains(zones[:i], name) {
			f.Refuse(path.Index(i), "Zone %s serves the API already; name another, or remove it", name)
		}
	}
	if len(zones) > 0 && exposure.Visibility == roverv1.VisibilityZone {
		f.Warn(path, "failover serves callers from other zones, and visibility Zone admits none")
	}
}

func checkRateLimit(f *object.Findings, path *field.Path, traffic *roverv1.Traffic) {
	if traffic == nil || traffic.RateLimit == nil {
		return
	}
	path = path.Child("traffic", "rateLimit")
	if provider := traffic.RateLimit.Provider; provider != nil {
		checkLimits(f, path.Child("provider", "limits"), provider.Limits)
	}
	consumers := traffic.RateLimit.Consumers
	if consumers == nil {
		return
	}
	if consumers.Default != nil {
		checkLimits(f, path.Child("consumers", "default", "limits"), consumers.Default.Limits)
	}
	for i, override := range consumers.Overrides {
		at, parts := path.Child("consumers", "overrides").Index(i), strings.Split(override.Consumer, names.Separator)
		checkLimits(f, at.Child("limits"), override.Limits)
		if len(parts) != 3 || slices.ContainsFunc(parts, func(part string) bool { return !names.IsSlug(part) }) {
			f.Refuse(at.Child("consumer"), "%q must be a client id, <group>--<team>--<application>", override.Consumer)
		}
		if slices.ContainsFunc(consumers.Overrides[:i], func(earlier roverv1.ConsumerOverride) bool { return earlier.Consumer == override.Consumer }) {
			f.Refuse(at.Child("consumer"), "%s has an override already; remove one of them", override.Consumer)
		}
	}
}

func checkLimits(f *object.Findings, path *field.Path, limits roverv1.Limits) {
	set := slices.DeleteFunc([]int32{limits.Second, limits.Minute, limits.Hour}, func(limit int32) bool { return limit == 0 })
	switch {
	case len(set) == 0 || slices.Min(set) < 0:
		f.Refuse(path, "set at least one of second, minute and hour, above 0")
	case !slices.IsSorted(set) || len(slices.Compact(slices.Clone(set))) < len(set):
		f.Refuse(path, "a longer window needs a higher limit: second < minute < hour")
	}
}

func checkExposureSecurity(f *object.Findings, path *field.Path, m2m roverv1.ExposureM2M, zone *adminv1.Zone, allZones []*adminv1.Zone) {
	checkScopes(f, path.Child("scopes"), m2m.Scopes)
	checkCredentials(f, path, nil, m2m.Basic)
	if m2m.Basic != nil && (m2m.ExternalIDP != nil || len(m2m.Scopes) > 0) {
		f.Refuse(path.Child("basic"), "basic auth excludes scopes and externalIDP; remove it or them")
	}
	if m2m.Claims != nil {
		f.Refuse(path.Child("claims"), "stock Kong signs no token for the upstream, so there are no claims to set; remove the field, "+
			"and read the caller from the header X-Consumer-Username")
	}
	idp := m2m.ExternalIDP
	if idp == nil {
		return
	}
	path = path.Child("externalIDP")
	withoutQuery, _, _ := strings.Cut(idp.TokenEndpoint, "?")
	f.Check(path.Child("tokenEndpoint"), CheckUpstream(withoutQuery, zone, allZones))
	checkCredentials(f, path, idp.Client, idp.Basic)
	switch suited := grantFor(idp.Client, idp.Basic); {
	case idp.GrantType == roverv1.GrantAuthorizationCode:
		f.Refuse(path.Child("grantType"), "authorization_code needs a person at a browser; use refresh_token with the token from such a sign-in")
	case idp.GrantType != "" && suited != "" && idp.GrantType != suited:
		f.Refuse(path.Child("grantType"), "the credentials are for the %s grant; password needs basic, refresh_token needs client.refreshToken, and client_credentials neither", suited)
	}
}

func checkCredentials(f *object.Findings, path *field.Path, client *roverv1.OAuth2Client, basic *roverv1.BasicCredentials) {
	if basic != nil {
		if basic.Username == "" || strings.Contains(basic.Username, ":") {
			f.Refuse(path.Child("basic", "username"), "give a user name without a colon")
		}
		if basic.Password == "" {
			f.Refuse(path.Child("basic", "password"), "give the password as secret/<name>/<key>")
		}
		credentials.ValidateSecret(f, path.Child("basic", "password"), basic.Password)
	}
	if client == nil {
		return
	}
	path = path.Child("client")
	credentials.ValidateSecret(f, path.Child("clientSecret"), client.ClientSecret)
	credentials.ValidateSecret(f, path.Child("clientKey"), client.ClientKey)
	credentials.ValidateSecret(f, path.Child("refreshToken"), client.RefreshToken)
	switch {
	case client.ClientID == "":
		f.Refuse(path.Child("clientId"), "give the client's id")
	case client.ClientSecret != "" && client.ClientKey != "":
		f.Refuse(path, "give clientSecret or clientKey, not both")
	case client.ClientSecret == "" && client.ClientKey == "" && grantFor(client, basic) == roverv1.GrantClientCredentials:
		f.Refuse(path, "give clientSecret or clientKey, as secret/<name>/<key>")
	case client.RefreshToken != "" && basic != nil:
		f.Refuse(path.Child("refreshToken"), "give basic or a refresh token, not both")
	}
}

func checkIPRestrictions(f *object.Findings, spec roverv1.RoverSpec) {
	if spec.IPRestrictions == nil {
		return
	}
	path := specPath.Child("ipRestrictions")
	check := func(path *field.Path, entries []string) {
		for i, entry := range entries {
			_, rangeErr := netip.ParsePrefix(entry)
			if address, err := netip.ParseAddr(entry); rangeErr != nil && (err != nil || address.Zone() != "") {
				f.Refuse(path.Index(i), "%q must be an address or a CIDR range, such as 192.0.2.0/24", entry)
			}
		}
	}
	check(path.Child("allow"), spec.IPRestrictions.Allow)
	check(path.Child("deny"), spec.IPRestrictions.Deny)
	if !credentials.NeedsClient(spec) {
		f.Warn(path, "they limit where this application may call from, and have no effect until it subscribes to something or exposes an event")
	}
}

func checkExternalIDs(f *object.Findings, ids []roverv1.ExternalID, zone *adminv1.Zone) {
	if zone == nil {
		return
	}
	path := specPath.Child("externalIds")
	for _, policy := range zone.Spec.ExternalIDPolicies {
		i := slices.IndexFunc(ids, func(id roverv1.ExternalID) bool { return id.Scheme == policy.Scheme })
		if i < 0 {
			if policy.Required {
				f.Refuse(path, "Zone %s requires an id of the scheme %s that matches %s", zone.Name, policy.Scheme, policy.Pattern)
			}
		} else if matches, _ := regexp.MatchString(policy.Pattern, ids[i].ID); !matches {
			f.Refuse(path.Index(i).Child("id"), "%q must match %s in Zone %s", ids[i].ID, policy.Pattern, zone.Name)
		}
	}
}
