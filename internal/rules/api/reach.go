package api

import (
	"net/netip"
	"slices"
	"strings"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
)

// Reach says where Windlass itself may connect for the tenants of one environment: wherever one of the
// environment's Zones would let an upstream be.
type Reach struct {
	// anyZone admits what any of the environment's Zones does.
	anyZone  adminv1.Zone
	allZones []*adminv1.Zone
}

// ReachOf returns an environment's Reach.
func ReachOf(environment string, allZones []*adminv1.Zone) Reach {
	reach := Reach{allZones: allZones}
	var own []string
	for _, zone := range allZones {
		if zone.Namespace == environment {
			own = append(own, zone.Name)
			reach.anyZone.Spec.AllowedUpstreams = append(reach.anyZone.Spec.AllowedUpstreams, zone.Spec.AllowedUpstreams...)
		}
	}
	if reach.anyZone.Name = strings.Join(own, " or "); len(own) == 0 {
		reach.anyZone.Name = "of environment " + environment
	}
	return reach
}

// CheckURL refuses a URL by what it says. Unlike an upstream's, it may have a query.
func (r Reach) CheckURL(text string) error {
	text, _, _ = strings.Cut(text, "?")
	return CheckUpstream(text, &r.anyZone, r.allZones)
}

// CheckPeer refuses the address that host has turned out to stand for. A host that is admitted by name may be anywhere.
func (r Reach) CheckPeer(host string, peer netip.AddrPort) error {
	address := "http://" + netip.AddrPortFrom(peer.Addr().Unmap(), peer.Port()).String()
	if named := (Endpoint{Host: strings.TrimSuffix(strings.ToLower(host), ".")}); slices.ContainsFunc(r.anyZone.Spec.AllowedUpstreams, named.admittedBy) {
		return CheckUpstream(address, nil, r.allZones)
	}
	return CheckUpstream(address, &r.anyZone, r.allZones)
}
