package api

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// HopPrefix is where gateways call each other. It is the same in every zone, whatever the presets say.
const HopPrefix = "/_hop"

// Ready reports whether a zone can take routes and clients.
func (s Site) Ready() bool {
	return object.Present(s.Zone) && s.Gateway != nil && s.Realm != nil && s.Provider != nil
}

func (s Site) sharesKong(other Site) bool { return SameServer(s.KongURL(), other.KongURL()) }

// hop returns where other gateways reach a ready zone's.
func (s Site) hop() Endpoint {
	endpoint, _ := ParseEndpoint(cmp.Or(s.Zone.Spec.Gateway.HopURL, s.Gateway.Spec.URL)) // Admission has checked both.
	return endpoint
}

// Address returns the host and port.
func (e Endpoint) Address() string { return net.JoinHostPort(e.Host, strconv.Itoa(e.Port)) }

// Origin returns the URL without its path.
func (e Endpoint) Origin() string { return e.Scheme + "://" + e.Address() }

func defaultPreset(zone *adminv1.Zone) *adminv1.GatewayPreset {
	return findPreset(zone, func(preset adminv1.GatewayPreset) bool { return preset.Default })
}

func failoverPreset(zone *adminv1.Zone) *adminv1.GatewayPreset { return findPreset(zone, failsOver) }

func failsOver(preset adminv1.GatewayPreset) bool {
	return slices.Contains(preset.Features, adminv1.Feature{Name: adminv1.ConsumerFailover, Enabled: true})
}

func noFailoverPreset(zone *adminv1.Zone) string {
	return fmt.Sprintf("Zone %s has no preset with the feature %s; ask an administrator for one, or turn traffic.failover off", zone.Name, adminv1.ConsumerFailover)
}

func findPreset(zone *adminv1.Zone, matches func(adminv1.GatewayPreset) bool) *adminv1.GatewayPreset {
	if i := slices.IndexFunc(zone.Spec.Gateway.Presets, matches); i >= 0 {
		return &zone.Spec.Gateway.Presets[i]
	}
	return nil
}

func shownURL(preset adminv1.GatewayPreset) string {
	for _, address := range preset.URLs {
		if address.Hidden {
			continue
		}
		port := ""
		if address.Port != 0 {
			port = fmt.Sprintf(":%d", address.Port)
		}
		return cmp.Or(address.Scheme, "https") + "://" + address.Hostname + port + strings.TrimSuffix(address.BasePath, "/")
	}
	return ""
}

// Listeners says where a zone's routes listen: on its default preset, and on the one for failover.
func Listeners(zone *adminv1.Zone) gatewayv1.GatewaySpec {
	gateway := gatewayv1.GatewaySpec{AdminURL: zone.Spec.Gateway.Admin.URL}
	if preset := defaultPreset(zone); preset != nil {
		gateway.URL = shownURL(*preset)
		listenOn(&gateway, preset)
	}
	listenOn(&gateway, failoverPreset(zone))
	return gateway
}

func listenOn(gateway *gatewayv1.GatewaySpec, preset *adminv1.GatewayPreset) {
	if preset == nil {
		return
	}
	for _, address := range preset.URLs {
		gateway.Hostnames = sortedSet(append(gateway.Hostnames, address.Hostname))
		gateway.Prefixes = sortedSet(append(gateway.Prefixes, strings.TrimSuffix(address.BasePath, "/")))
	}
}

// sharedPrefixes returns the prefixes that other uses on the hosts it shares with zone.
func sharedPrefixes(zone, other *adminv1.Zone) []string {
	ours, theirs := Listeners(zone), Listeners(other)
	if len(shared(ours.Hostnames, theirs.Hostnames)) == 0 || !SameServer(ours.AdminURL, theirs.AdminURL) {
		return nil
	}
	return theirs.Prefixes
}

// listenAt returns the hosts and paths of an API's route in a ready zone. It refuses a base path that
// would catch calls meant for the gateway's other routes.
func listenAt(basePath string, site Site, allZones []*adminv1.Zone) (hosts, paths []string, err error) {
	if within(basePath, remotePrefix) {
		return nil, nil, fmt.Errorf("the gateway keeps %s for calls to other installations; choose another base path", remotePrefix)
	}
	if site.Store != nil && takesEventPath(basePath) {
		return nil, nil, fmt.Errorf("the gateway keeps %s for events; choose another base path", strings.Join(EventPaths, ", "))
	}
	for _, managed := range ManagedRoutes(site.Zone) {
		if within(basePath, managed.Path) || within(managed.Path, basePath) {
			return nil, nil, fmt.Errorf("the gateway keeps %s for its own route %s; choose another base path", managed.Path, managed.Name)
		}
	}
	gateway := site.Gateway.Spec.DeepCopy()
	for _, other := range allZones {
		// Another zone's failover addresses may be switched to this one. On the same Kong there is nothing to switch.
		if failoverPreset(site.Zone) != nil && other.Namespace == site.Zone.Namespace && !SameServer(other.Spec.Gateway.Admin.URL, site.KongURL()) {
			listenOn(gateway, failoverPreset(other))
		}
	}
	paths, err = PathsUnder(gateway.Prefixes, basePath, site.Zone, allZones)
	return gateway.Hostnames, paths, err
}

// PathsUnder puts each of a zone's prefixes in front of a path. It refuses a result that lies under a longer prefix.
func PathsUnder(prefixes []string, path string, zone *adminv1.Zone, allZones []*adminv1.Zone) ([]string, error) {
	kept := append([]string{HopPrefix}, prefixes...)
	for _, other := range allZones {
		kept = append(kept, sharedPrefixes(zone, other)...)
	}
	var paths []string
	for _, prefix := range prefixes {
		for _, reserved := range kept {
			if len(reserved) > len(prefix) && within(prefix+path, reserved) {
				return nil, fmt.Errorf("the gateway keeps everything under %s for other routes; choose another base path", reserved)
			}
		}
		paths = append(paths, prefix+path)
	}
	return paths, nil
}
