package kube

import (
	"context"
	"fmt"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

var (
	driftedObjects = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "windlass_drifted_objects_total", Help: "Objects that a drift sweep woke.",
	}, []string{"environment", "zone"})
	heldOrphans = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "windlass_held_orphans", Help: "Vanished Rovers that the last sweep left alone because they were too many.",
	}, []string{"environment", "zone"})
)

// ListZones returns the Zones to sweep.
func (a *API) ListZones(ctx context.Context) ([]object.Request, error) {
	return store.Compute(ctx, a.Store, object.Request{}, func(view *store.View) ([]object.Request, error) {
		var requests []object.Request
		for _, zone := range store.All[adminv1.Zone](view.Everywhere()) {
			if object.Present(zone) {
				// A sweep only picks whom to wake, so any cache that has this Zone will do.
				seen := object.Marks{"Zone": store.Version(zone.ResourceVersion)}
				requests = append(requests, object.Request{Ref: object.RefTo("Zone", zone), Seen: seen})
			}
		}
		return requests, nil
	})
}

// TriageDrift returns the objects to wake. Those that no longer exist are woken to clean up after
// themselves, unless there are so many that something else must be wrong.
func (a *API) TriageDrift(ctx context.Context, drift api.Drift) ([]object.Ref, error) {
	return store.Compute(ctx, a.Store, drift.Zone, func(view *store.View) ([]object.Ref, error) {
		zone := store.Get[adminv1.Zone](view, drift.Zone.Namespace, drift.Zone.Name)
		if zone == nil {
			return nil, nil
		}
		vanished := func(ref object.Ref) bool {
			return ref.Kind == "Rover" && store.Get[roverv1.Rover](view, ref.Namespace, ref.Name) == nil &&
				store.Get[roverv1.Rover](view.Live(), ref.Namespace, ref.Name) == nil
		}
		var living, orphans []object.Ref
		sort := func(ref object.Ref, drifted bool) {
			switch {
			case ref.Environment() != zone.Namespace || slices.Contains(living, ref) || slices.Contains(orphans, ref):
			case vanished(ref):
				orphans = append(orphans, ref)
			case drifted:
				living = append(living, ref)
			}
		}
		for _, ref := range drift.Owners {
			sort(ref, true)
		}
		for _, application := range store.All[applicationv1.Application](view) {
			if slices.ContainsFunc(application.Spec.Zones, func(presence applicationv1.Presence) bool { return presence.Name == zone.Name }) {
				sort(object.RefTo("Rover", application), false)
			}
		}

		var err error
		held := 0
		if limit := zone.Spec.MaxOrphanRemovals; limit != nil && len(orphans) > int(*limit) {
			message := fmt.Sprintf("%d Rovers, such as %s/%s, are gone but still have objects in Kong or Keycloak. Nothing is removed: restore them, or raise spec.maxOrphanRemovals from %d",
				len(orphans), orphans[0].Namespace, orphans[0].Name, *limit)
			held, orphans, err = len(orphans), nil, warn(view, zone, message, "TooManyOrphans", message)
		}
		woken := slices.Concat(living, orphans)
		woken = woken[:min(len(woken), 2*api.MaxDriftOwners)]
		heldOrphans.WithLabelValues(zone.Namespace, zone.Name).Set(float64(held))
		driftedObjects.WithLabelValues(zone.Namespace, zone.Name).Add(float64(len(woken)))
		return woken, err
	})
}
