package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

// Traffic says whose routes get the calls to a Zone's own addresses.
type Traffic string

// The sides.
const (
	Old Traffic = "old"
	New Traffic = "new"
)

// switchTraffic changes the Zones' addresses and nothing else, so that going back weeks later revives no Rover.
func (v *move) switchTraffic() error {
	for _, m := range v.all("Zone") {
		subject, existing := about(m), stored[adminv1.Zone](&v.planner, v.Environment, m.Object.GetName())
		if existing == nil {
			v.change(subject, "it is not in Windlass, so its old routes keep their calls")
			continue
		}
		zone := addressesOf(m)
		switch address := v.Staging[zone.Name]; {
		case api.Listeners(zone).URL == "":
			return fmt.Errorf("%s has no default preset with an address, in spec.gateway.presets", printable(subject))
		case v.Traffic == New:
		case address == "":
			return fmt.Errorf("--traffic old needs --staging %s=URL, where Windlass's routes go instead", zone.Name)
		default:
			if err := stage(zone, address); err != nil {
				return err
			}
		}
		if sameAddresses(existing, zone) {
			v.step(Keep, untyped(existing), routesOf(existing))
			continue
		}
		v.patch(untyped(zone), routesOf(zone), "spec", "gateway", "presets")
		if v.Traffic == New {
			v.checkRovers(zone.Name)
		}
	}
	if len(v.Steps) == 0 {
		return fmt.Errorf("no Zone of %s is in Windlass; import it first, without --traffic", printable(v.Environment))
	}
	return nil
}

// addressesOf returns a Zone of the source with nothing but its presets, which takes none of its secrets.
func addressesOf(m convert.Manifest) *adminv1.Zone {
	spec, _ := m.Object.Object["spec"].(map[string]any)
	gateway, _ := spec["gateway"].(map[string]any)
	delete(gateway, "admin")
	m.Object.Object["spec"] = map[string]any{"gateway": gateway}
	return typed[adminv1.Zone](cmp.Or(convert.Convert(m).Object, m.Object))
}

// checkRovers names those of a zone's Rovers whose calls would fail once Windlass's routes get them.
func (v *move) checkRovers(zone string) {
	for _, m := range v.all("Rover") {
		if text(m.Object.Object, "spec", "zone") != zone {
			continue
		}
		if why := lack(stored[roverv1.Rover](&v.planner, m.Object.GetNamespace(), m.Object.GetName())); why != "" {
			v.lose(about(m), "it is not ready for the traffic: %s", why)
		}
	}
}

// Decided reports whether a reason is a provider's doing, or its turn. The source had that too, so it is no fault of the import.
func Decided(reason common.Reason) bool {
	return reason == common.ReasonApprovalPending || reason == common.ReasonAccessDenied
}

// lack says what a Rover, which may be nil, lacks apart from decisions.
func lack(rover *roverv1.Rover) string {
	if rover == nil {
		return "it is not in Windlass"
	}
	ready := meta.FindStatusCondition(rover.Status.Conditions, common.Ready)
	if ready == nil || ready.ObservedGeneration != rover.Generation {
		return "Windlass is still working on it"
	}
	// The condition tells only of the worst entry, and a denial counts as worse than most.
	for _, entry := range append(api.Entries(rover.Status), roverv1.EntryStatus{Reason: common.Reason(ready.Reason), Message: ready.Message}) {
		if entry.Reason != common.ReasonProvisioned && !Decided(entry.Reason) {
			return strings.TrimPrefix(entry.BasePath+": "+entry.Message, ": ")
		}
	}
	return ""
}

func routesOf(zone *adminv1.Zone) string { return "routes at " + api.Listeners(zone).URL }

func sameAddresses(a, b *adminv1.Zone) bool {
	ours, theirs := api.Listeners(a), api.Listeners(b)
	ours.AdminURL = theirs.AdminURL
	return equality.Semantic.DeepEqual(ours, theirs)
}

// stage gives a zone one address in the place of all its own.
func stage(zone *adminv1.Zone, address string) error {
	endpoint, err := api.ParseEndpoint(address)
	if err != nil {
		return fmt.Errorf("--staging %s: %w", zone.Name, err)
	}
	if own := api.Listeners(zone); slices.Contains(own.Hostnames, endpoint.Host) && slices.Contains(own.Prefixes, strings.TrimSuffix(endpoint.Path, "/")) {
		return fmt.Errorf("--staging %s: callers use that address now; choose another host or path than %s", zone.Name, printable(own.URL))
	}
	listener := adminv1.GatewayURL{Scheme: endpoint.Scheme, Hostname: endpoint.Host, BasePath: cmp.Or(endpoint.Path, "/")}
	if endpoint.Port != map[string]int{"http": 80, "https": 443}[endpoint.Scheme] {
		listener.Port = int32(endpoint.Port) //nolint:gosec // A port fits.
	}
	preset := adminv1.GatewayPreset{Name: "default", Default: true, URLs: []adminv1.GatewayURL{listener}}
	// Without the feature, Rovers with failover would be refused.
	failover := adminv1.Feature{Name: adminv1.ConsumerFailover, Enabled: true}
	for _, own := range zone.Spec.Gateway.Presets {
		if own.Default {
			preset.Name = own.Name
		}
		if slices.Contains(own.Features, failover) {
			preset.Features = []adminv1.Feature{failover}
		}
	}
	zone.Spec.Gateway.Presets = []adminv1.GatewayPreset{preset}
	return nil
}
