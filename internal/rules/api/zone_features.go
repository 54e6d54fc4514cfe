package api

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// ManagedRoutes returns a zone's own routes.
func ManagedRoutes(zone *adminv1.Zone) []adminv1.ManagedRoute {
	if zone.Spec.ManagedRoutes == nil {
		return nil
	}
	return zone.Spec.ManagedRoutes.Routes
}

// TakesTeamTokens is false if a zone has TeamAPI routes that no team could call.
func TakesTeamTokens(zone *adminv1.Zone, environment *adminv1.Environment) bool {
	issues := environment != nil && environment.Spec.TeamTokens != nil && environment.Spec.TeamTokens.Zone == zone.Name
	return issues || !slices.ContainsFunc(ManagedRoutes(zone), func(route adminv1.ManagedRoute) bool { return route.Type == adminv1.RouteTeamAPI })
}

// RedisSecret returns the name of the Secret with Redis's password, or nothing.
func RedisSecret(zone *adminv1.Zone) string {
	if zone.Spec.Redis == nil {
		return ""
	}
	name, _, _ := object.SecretReference(zone.Spec.Redis.Password)
	return name
}

func validateZoneFeatures(f *object.Findings, zone *adminv1.Zone, all []*adminv1.Zone) {
	spec := zone.Spec
	if spec.Permissions != nil {
		f.Refuse(specPath.Child("permissions"), noPermissions)
	}
	if spec.AIGateway != nil {
		f.Refuse(specPath.Child("aiGateway"), noAgents)
	}
	if redis := spec.Redis; redis != nil {
		if _, err := netip.ParseAddr(redis.Host); err != nil && !hostName.MatchString(strings.ToLower(redis.Host)) {
			f.Refuse(specPath.Child("redis", "host"), "%q must be a host name or an address, without a scheme or port", redis.Host)
		}
		f.Secret(specPath.Child("redis", "password"), redis.Password)
	}
	for i, policy := range spec.ExternalIDPolicies {
		_, err := regexp.Compile(policy.Pattern)
		f.Check(specPath.Child("externalIdPolicies").Index(i).Child("pattern"), err)
	}
	if hop := spec.Gateway.HopURL; hop != "" {
		endpoint, err := ParseEndpoint(hop)
		if f.Check(specPath.Child("gateway", "hopUrl"), err); strings.Trim(endpoint.Path, "/") != "" || strings.Contains(endpoint.Host, ":") {
			f.Refuse(specPath.Child("gateway", "hopUrl"), "give only a scheme, a host name or IPv4 address, and a port")
		}
	}
	validateManagedRoutes(f, zone, all)
}

func validateManagedRoutes(f *object.Findings, zone *adminv1.Zone, all []*adminv1.Zone) {
	routes := ManagedRoutes(zone)
	for i, route := range routes {
		path := specPath.Child("managedRoutes", "routes").Index(i)
		f.Slug(path.Child("name"), route.Name)
		f.Check(path.Child("path"), CheckPath(route.Path))
		_, err := PathsUnder(Listeners(zone).Prefixes, route.Path, zone, all)
		f.Check(path.Child("path"), err)
		if slices.ContainsFunc(routes[:i], func(earlier adminv1.ManagedRoute) bool { return earlier.Path == route.Path }) {
			f.Refuse(path.Child("path"), "another managed route has the path %s; remove one of them", route.Path)
		}
		target, err := ParseEndpoint(route.URL)
		f.Check(path.Child("url"), err)
		if slices.ContainsFunc(append([]*adminv1.Zone{zone}, all...), func(other *adminv1.Zone) bool {
			admin, err := ParseEndpoint(other.Spec.Gateway.Admin.URL)
			return err == nil && admin.server() == target.server()
		}) {
			f.Refuse(path.Child("url"), "the URL leads to a Kong Admin API, which the route would open to callers")
		}
	}
}

func validatePresetFeatures(f *object.Findings, path *field.Path, preset adminv1.GatewayPreset, earlier []adminv1.GatewayPreset) {
	for i, feature := range preset.Features {
		if feature.Name != adminv1.ConsumerFailover {
			f.Refuse(path.Child("features").Index(i).Child("name"), "%q is not a feature of presets; the only one is %s", feature.Name, adminv1.ConsumerFailover)
		}
	}
	switch {
	case failsOver(preset) && slices.ContainsFunc(earlier, failsOver):
		f.Refuse(path.Child("features"), "another preset has %s already; put all failover addresses in one", adminv1.ConsumerFailover)
	case !failsOver(preset) && !preset.Default:
		f.Warn(path, "routes listen only on the default preset and on the one with %s, so this one has no effect", adminv1.ConsumerFailover)
	}
}
