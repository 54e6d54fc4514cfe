package kube

import (
	"context"

	"github.com/windlass-dev/windlass/activities/internal/records"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// RecordAsPublished records a Target's charts as if its registry had taken them. It is no activity: s must
// be a rehearsal's copy of the cluster.
func RecordAsPublished(ctx context.Context, s *store.Store, target object.Request) error {
	return s.With(ctx, target, func(view *store.View) error {
		view = view.Everywhere()
		world := records.TargetWorld(view, target.Ref, nil)
		if !object.Present(world.Target) {
			return nil
		}
		plan := delivery.PlanTarget(world)
		for _, chart := range plan.Charts {
			if store.Get[deliveryv1.RenderTask](view, chart.Record.Namespace, chart.Record.Name) != nil {
				continue
			}
			if err := view.Put(chart.Record); err != nil {
				return err
			}
		}
		if plan.Bootstrap == nil {
			return nil
		}
		return view.Sync(target.Ref, []object.Object{plan.Bootstrap})
	})
}
