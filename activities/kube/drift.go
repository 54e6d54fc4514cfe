package kube

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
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
		if zone == nil || view.Hold(drift.Zone.Ref, "") != nil {
			return nil, nil
		}
		living, orphans := triage(view, zone, drift)
		if err := recordStrayClients(view, zone.Name, living); err != nil {
			return nil, err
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

// triage leaves out objects that are being worked on, or just were: they differ for now, and a signal would only make
// a slow step start over, or add to a burst. It adds Rovers that have vanished from under their records.
func triage(view *store.View, zone *adminv1.Zone, drift api.Drift) (living, orphans []object.Ref) {
	suspects := map[object.Ref]bool{}
	for _, application := range tenantsOf(view, zone) {
		suspects[object.RefTo("Rover", application)] = false
	}
	for _, ref := range drift.Owners {
		suspects[ref] = true
	}
	for _, ref := range slices.SortedFunc(maps.Keys(suspects), func(a, b object.Ref) int { return strings.Compare(a.String(), b.String()) }) {
		if ref.Environment() != zone.Namespace {
			continue
		}
		var owner object.Reconciled = zone
		if ref.Kind == "Team" || ref.Kind == "EventConfig" {
			if found, exists := view.Find(ref).(object.Reconciled); exists {
				owner = found
			}
		}
		if ref.Kind == "Rover" {
			rover := store.Get[roverv1.Rover](view, ref.Namespace, ref.Name)
			if rover == nil {
				if store.Get[roverv1.Rover](view.Live(), ref.Namespace, ref.Name) == nil {
					orphans = append(orphans, ref)
				}
				continue
			}
			owner = rover
		}
		if suspects[ref] && !object.Working(owner) && !drift.Predates(owner) {
			living = append(living, ref)
		}
	}
	return living, orphans
}
