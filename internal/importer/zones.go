package importer

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// maxTakenClients is the limit of a Zone's list.
const maxTakenClients = 5000

// placeZones plans the Zones without their take-overs, which need the Rovers.
func (v *move) placeZones() error {
	for _, m := range v.all("Zone") {
		subject := about(m)
		if err := v.adjustZone(m); err != nil {
			return fmt.Errorf("%s: %w", printable(subject), err)
		}
		if o := v.carry(m); o != nil && v.mayMake(subject, o) {
			if err := v.placeZone(subject, typed[adminv1.Zone](o)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *move) adjustZone(m convert.Manifest) error {
	fields := m.Object.Object
	v.drop(m, fields, "Windlass connects to no authorization service", "spec", "permissions")
	v.drop(m, fields, noAgents, "spec", "aiGateway")
	const teamAPIs = "team tokens do not move"
	v.drop(m, fields, teamAPIs, "spec", "teamApis")
	keepEntries(fields, func(route map[string]any) bool {
		forTeams := route["type"] == string(adminv1.RouteTeamAPI)
		if forTeams {
			v.change(about(m), "the TeamAPI route %s is dropped: %s", route["name"], teamAPIs)
		}
		return !forTeams
	}, "spec", "managedRoutes", "routes")
	if len(v.AllowedUpstreams) > 0 {
		if err := unstructured.SetNestedStringSlice(fields, v.AllowedUpstreams, "spec", "allowedUpstreams"); err != nil {
			return err
		}
	}
	admin := []string{"spec", "gateway", "admin"}
	if other := v.Kongs[m.Object.GetName()]; other != "" {
		return unstructured.SetNestedField(fields, map[string]any{"url": other}, admin...)
	}
	// The Control Plane signs in to the Admin API as this client, unless it is told another.
	if text(fields, append(admin, "clientSecret")...) != "" && text(fields, append(admin, "clientId")...) == "" {
		return unstructured.SetNestedField(fields, "rover", append(admin, "clientId")...)
	}
	return nil
}

func (v *move) placeZone(subject string, zone *adminv1.Zone) error {
	existing := stored[adminv1.Zone](&v.planner, zone.Namespace, zone.Name)
	switch address := v.Staging[zone.Name]; {
	case existing != nil:
		if v.Kongs[zone.Name] != "" && !api.SameServer(existing.Spec.Gateway.Admin.URL, zone.Spec.Gateway.Admin.URL) {
			v.lose(subject, "it exists with another Kong than --kong names, and an import replaces nothing; leave the flag out, or delete the Zone first")
		}
		v.live[zone.Name] = !v.Unstaged && sameAddresses(existing, zone)
	case address != "":
		if err := stage(zone, address); err != nil {
			return err
		}
		if v.Kongs[zone.Name] != "" {
			// The Zone's own addresses lead to the other Kong until DNS follows.
			endpoint, _ := api.ParseEndpoint(address)
			zone.Spec.Gateway.HopURL = endpoint.Origin()
		}
	case !v.Unstaged:
		v.lose(subject, "Windlass's routes would get its calls before the callers' tokens work there; give --staging %s=URL, or --unstaged if nobody calls", zone.Name)
		return nil
	}
	v.add(untyped(zone), routesOf(zone))
	v.zones, v.homes[names.Join(v.Environment, zone.Name)] = append(v.zones, cmp.Or(existing, zone)), true
	return nil
}

// patch plans to give the stored object one field of o.
func (v *move) patch(o *unstructured.Unstructured, detail string, path ...string) {
	patch := &unstructured.Unstructured{}
	patch.SetGroupVersionKind(o.GroupVersionKind())
	patch.SetNamespace(o.GetNamespace())
	patch.SetName(o.GetName())
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, path...)
	_ = unstructured.SetNestedField(patch.Object, value, path...) // Nothing is in the way in a new object.
	v.step(Update, patch, detail)
}

// tellZones adds the realm and the clients to what each Zone takes over.
func (v *move) tellZones() error {
	for _, zone := range v.zones {
		subject, held := "Zone "+zone.Namespace+"/"+zone.Name, cmp.Or(zone.Spec.IdentityProvider.TakeOver, &adminv1.TakeOver{})
		added := slices.DeleteFunc(slices.Clone(v.clients[zone.Name]), func(id string) bool { return slices.Contains(held.Clients, id) })
		switch {
		case held.Realm == v.realm && len(added) == 0:
		case !v.TakeOver:
			v.change(subject, "without --take-over, Windlass leaves the realm %s and its clients alone, and waits if they exist", v.realm)
		case len(held.Clients)+len(added) > maxTakenClients:
			return fmt.Errorf("%s has %d clients to take over; the limit is %d", subject, len(held.Clients)+len(added), maxTakenClients)
		default:
			told := zone.DeepCopy()
			told.Spec.IdentityProvider.TakeOver = &adminv1.TakeOver{Realm: v.realm, Clients: slices.Sorted(slices.Values(slices.Concat(held.Clients, added)))}
			v.patch(untyped(told), fmt.Sprintf("take over the realm %s, and clients: %d", v.realm, len(added)), "spec", "identityProvider", "takeOver")
		}
	}
	return nil
}
