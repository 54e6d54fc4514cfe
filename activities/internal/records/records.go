// Package records reads what several kinds of activity need to know.
package records

import (
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// Site returns a Zone and its records.
func Site(view *store.View, environment, zone string) api.Site {
	namespace := names.Join(environment, zone)
	return api.Site{
		Zone:     store.Get[adminv1.Zone](view, environment, zone),
		Gateway:  store.Get[gatewayv1.Gateway](view, namespace, zone),
		Provider: store.Get[identityv1.IdentityProvider](view, namespace, zone),
		Realm:    store.Get[identityv1.Realm](view, namespace, zone),
		Store:    store.Get[pubsubv1.EventStore](view, namespace, zone),
	}
}

// InZone returns the records of one kind in a zone: all of them if owner is the Zone, else owner's.
func InZone[T any, P object.Pointer[T]](view *store.View, owner object.Ref, zone string) []P {
	if owner.Kind == "Zone" {
		return store.List[T, P](view, "", common.ZoneLabel, zone)
	}
	var inZone []P
	for _, record := range store.Owned[T, P](view, owner) {
		if record.GetLabels()[common.ZoneLabel] == zone {
			inZone = append(inZone, record)
		}
	}
	return inZone
}
