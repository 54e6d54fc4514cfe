package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Site is a Zone with the records that say what it has set up. Any of them may be nil.
// The records live in the zone's namespace and have the zone's name.
type Site struct {
	Zone     *adminv1.Zone
	Gateway  *gatewayv1.Gateway
	Provider *identityv1.IdentityProvider
	Realm    *identityv1.Realm
}

// ZoneNamespace returns the name of the namespace with a zone's records.
func ZoneNamespace(zone *adminv1.Zone) string { return names.Join(zone.Namespace, zone.Name) }

// KongURL returns the Admin API that holds the zone's objects.
func (s Site) KongURL() string {
	if s.Gateway != nil {
		return s.Gateway.Spec.AdminURL
	}
	return s.Zone.Spec.Gateway.Admin.URL
}

// Guarded reports whether routes may come and go without waiting for their plugins.
func (s Site) Guarded() bool {
	return s.Gateway != nil && s.Gateway.Spec.Guarded && s.Zone.Spec.Gateway.Dedicated
}

// KeycloakURL returns where Windlass looks for a zone's Keycloak.
func KeycloakURL(zone *adminv1.Zone) string {
	provider := zone.Spec.IdentityProvider
	return strings.TrimSuffix(strings.TrimRight(cmp.Or(provider.Admin.URL, provider.URL), "/"), "/admin/realms")
}

// Listeners says where a zone's routes listen.
func Listeners(zone *adminv1.Zone) gatewayv1.GatewaySpec {
	gateway := gatewayv1.GatewaySpec{AdminURL: zone.Spec.Gateway.Admin.URL}
	for _, preset := range zone.Spec.Gateway.Presets {
		if !preset.Default {
			continue
		}
		for _, address := range preset.URLs {
			prefix := strings.TrimSuffix(address.BasePath, "/")
			gateway.Hostnames = append(gateway.Hostnames, address.Hostname)
			gateway.Prefixes = append(gateway.Prefixes, prefix)
			if gateway.URL != "" || address.Hidden {
				continue
			}
			port := ""
			if address.Port != 0 {
				port = fmt.Sprintf(":%d", address.Port)
			}
			gateway.URL = cmp.Or(address.Scheme, "https") + "://" + address.Hostname + port + prefix
		}
	}
	gateway.Hostnames, gateway.Prefixes = sortedSet(gateway.Hostnames), sortedSet(gateway.Prefixes)
	return gateway
}

// sharedPrefixes returns other's prefixes if its routes compete with zone's, on one host of one Kong.
func sharedPrefixes(zone, other *adminv1.Zone) []string {
	ours, theirs := Listeners(zone), Listeners(other)
	sharesHost := slices.ContainsFunc(ours.Hostnames, func(host string) bool { return slices.Contains(theirs.Hostnames, host) })
	if !sharesHost || !SameServer(ours.AdminURL, theirs.AdminURL) {
		return nil
	}
	return theirs.Prefixes
}

// routePaths returns the paths of basePath's route. It refuses those under a longer prefix, where they
// would catch calls meant for another environment or another API.
func routePaths(basePath string, site Site, allZones []*adminv1.Zone) ([]string, error) {
	var paths []string
	for _, prefix := range site.Gateway.Spec.Prefixes {
		paths = append(paths, prefix+basePath)
		for _, other := range allZones {
			for _, reserved := range sharedPrefixes(site.Zone, other) {
				if len(reserved) > len(prefix) && within(prefix+basePath, reserved) {
					return nil, fmt.Errorf("the gateway keeps everything under %s for other routes; choose another base path", reserved)
				}
			}
		}
	}
	return paths, nil
}

// ValidateZone checks a Zone against all in the cluster. previous is nil for a new one.
func ValidateZone(zone, previous *adminv1.Zone, all []*adminv1.Zone) (f object.Findings) {
	spec := zone.Spec
	f.Slug(namePath, zone.Name)
	f.Namespace(namePath, ZoneNamespace(zone))
	f.Unsupported(specPath, map[string]bool{
		"redis": spec.Redis != nil, "managedRoutes": spec.ManagedRoutes != nil, "externalIdPolicies": spec.ExternalIDPolicies != nil,
		"permissions": spec.Permissions != nil, "aiGateway": spec.AIGateway != nil,
	})
	for i, entry := range spec.AllowedUpstreams {
		f.Check(specPath.Child("allowedUpstreams").Index(i), checkAllowedUpstream(entry))
	}
	validateIdentityProvider(&f, specPath.Child("identityProvider"), spec.IdentityProvider)
	validateGateway(&f, specPath.Child("gateway"), spec.Gateway)

	for _, other := range all {
		if other.Namespace == zone.Namespace && other.Name == zone.Name {
			continue
		}
		if slices.ContainsFunc(sharedPrefixes(zone, other), func(prefix string) bool { return slices.Contains(Listeners(zone).Prefixes, prefix) }) {
			f.Refuse(specPath.Child("gateway", "presets"), "Zone %s/%s uses the same host and basePath on this Kong; choose another hostname or basePath",
				other.Namespace, other.Name)
		}
	}
	if previous != nil && previous.Spec.Gateway.Admin.URL != spec.Gateway.Admin.URL {
		f.Warn(specPath.Child("gateway", "admin", "url"), "if this is another Kong, the old one keeps its routes and grants; take it out of service")
	}
	if previous != nil && KeycloakURL(previous) != KeycloakURL(zone) {
		f.Warn(specPath.Child("identityProvider"), "if this is another Keycloak, the old one keeps its realm and clients; remove them")
	}
	return f
}

func validateIdentityProvider(f *object.Findings, path *field.Path, provider adminv1.IdentityProvider) {
	checkURL(f, path.Child("url"), provider.URL)
	if provider.Admin.URL != "" {
		checkURL(f, path.Child("admin", "url"), provider.Admin.URL)
	}
	if provider.Admin.Password == "" {
		f.Refuse(path.Child("admin", "password"), "give the password as secret/<name>/<key>")
	}
	f.Secret(path.Child("admin", "password"), provider.Admin.Password)
	f.Unsupported(path, map[string]bool{"secretRotation": provider.SecretRotation != nil})
}

func validateGateway(f *object.Findings, path *field.Path, gateway adminv1.Gateway) {
	checkURL(f, path.Child("admin", "url"), gateway.Admin.URL)
	f.Unsupported(path.Child("admin"), map[string]bool{"clientId": gateway.Admin.ClientID != "", "clientSecret": gateway.Admin.ClientSecret != ""})
	defaults := 0
	for i, preset := range gateway.Presets {
		presetPath := path.Child("presets").Index(i)
		f.Unsupported(presetPath, map[string]bool{"features": preset.Features != nil})
		if preset.Default {
			defaults++
		} else {
			f.Warn(presetPath, "routes listen only on the default preset, so this one has no effect")
		}
		if !slices.ContainsFunc(preset.URLs, func(address adminv1.GatewayURL) bool { return !address.Hidden }) {
			f.Refuse(presetPath.Child("urls"), "every URL is hidden; leave one to show to users")
		}
		for j, address := range preset.URLs {
			addressPath := presetPath.Child("urls").Index(j)
			if !hostName.MatchString(address.Hostname) {
				f.Refuse(addressPath.Child("hostname"), "%q must be a lower-case host name or IPv4 address, without a scheme or port", address.Hostname)
			}
			if address.BasePath != "/" {
				f.Check(addressPath.Child("basePath"), CheckPath(strings.TrimSuffix(address.BasePath, "/")))
			}
		}
	}
	if defaults != 1 {
		f.Refuse(path.Child("presets"), "%d presets have default: true; mark exactly one", defaults)
	}
}

func checkURL(f *object.Findings, path *field.Path, text string) {
	_, err := ParseEndpoint(text)
	f.Check(path, err)
}
