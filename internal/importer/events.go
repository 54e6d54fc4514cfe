package importer

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

// eventConfigs plans the EventConfigs. Their meshes and proxies stay, and NATS takes the place of Horizon.
func (v *move) eventConfigs() error {
	local := map[string]bool{}
	for _, m := range v.all("EventConfig") {
		zone := text(m.Object.Object, "spec", "zone", "name")
		local[zone] = text(m.Object.Object, "spec", "proxy", "targetZone", "name") == ""
		v.eventConfig(m, zone, local[zone])
	}
	for _, zone := range v.zones {
		if v.Brokers[zone.Name] != "" && !local[zone.Name] {
			return fmt.Errorf("--broker %s: the source has no EventConfig that gives this Zone a broker of its own", zone.Name)
		}
	}
	return nil
}

func (v *move) eventConfig(m convert.Manifest, zone string, local bool) {
	subject, at := about(m), api.EventConfigOf(v.Environment, zone)
	switch existing := stored[eventv1.EventConfig](&v.planner, at.Namespace, at.Name); {
	case !slices.ContainsFunc(v.zones, func(moving *adminv1.Zone) bool { return moving.Name == zone }):
		v.lose(subject, "its Zone %s does not move", zone)
		return
	case existing != nil:
		v.step(Keep, untyped(existing), "")
		return
	case local && !strings.HasPrefix(v.Brokers[zone], "nats://") && !strings.HasPrefix(v.Brokers[zone], "tls://"):
		v.lose(subject, "Windlass keeps events in NATS; give --broker %s=nats://HOST:PORT. Without one, Horizon goes on, and the Rovers' event entries wait", zone)
		return
	case v.live[zone]:
		v.lose(subject, "Windlass's routes have the traffic, and would take events before their subscribers are set up; go back with --traffic old first")
		return
	}
	m.Object.SetNamespace(at.Namespace)
	m.Object.SetName(at.Name)
	spec, _ := m.Object.Object["spec"].(map[string]any)
	// All these are Horizon's. The older form has the fields of local in the spec itself.
	for _, name := range []string{"local", "admin", "publishEventUrl", "serverSendEventUrl", "voyagerApiUrl"} {
		delete(spec, name)
	}
	unstructured.RemoveNestedField(spec, "mesh", "client")
	detail := "uses the broker of Zone " + text(spec, "proxy", "targetZone", "name")
	if local {
		admin := map[string]any{"url": v.Brokers[zone]}
		if v.BrokerCredentials != "" {
			admin["credentials"] = v.BrokerCredentials
		}
		spec["local"], detail = map[string]any{"admin": admin, "publishEventUrl": v.EventService}, "events in "+v.Brokers[zone]
	}
	if o := v.carry(m); o != nil {
		v.add(o, detail)
		v.change("Events", "those that Horizon holds stay there, and it goes on delivering them; Windlass gets the ones that are published after the switch")
	}
}

// noteDefaultScopes warns of the one name that means more here than there.
func (v *move) noteDefaultScopes(subject string, rover *roverv1.Rover) {
	for _, entry := range rover.Spec.Exposures {
		if entry.Event != nil && slices.ContainsFunc(entry.Event.Scopes, func(scope roverv1.EventScope) bool { return scope.Name == "default" }) {
			v.change(subject, "subscribers to %s that name no scope got everything, and get the scope default from now on", entry.Event.EventType)
		}
	}
}
