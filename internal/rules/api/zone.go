package api

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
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
	Store    *pubsubv1.EventStore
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

// ValidateZone checks a Zone against all in the cluster. previous is nil for a new one.
func ValidateZone(zone, previous *adminv1.Zone, all []*adminv1.Zone) (f object.Findings) {
	spec := zone.Spec
	f.Slug(namePath, zone.Name)
	f.Namespace(namePath, ZoneNamespace(zone))
	validateZoneFeatures(&f, zone, all)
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
	credentials.ValidatePolicy(f, path.Child("secretRotation"), provider.SecretRotation)
}

func validateGateway(f *object.Findings, path *field.Path, gateway adminv1.Gateway) {
	checkURL(f, path.Child("admin", "url"), gateway.Admin.URL)
	validateAdminLogin(f, path.Child("admin"), gateway.Admin)
	defaults := 0
	for i, preset := range gateway.Presets {
		presetPath := path.Child("presets").Index(i)
		validatePresetFeatures(f, presetPath, preset, gateway.Presets[:i])
		if preset.Default {
			defaults++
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
			if within(address.BasePath, HopPrefix) {
				f.Refuse(addressPath.Child("basePath"), "gateways call each other under %s; choose another basePath", HopPrefix)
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
