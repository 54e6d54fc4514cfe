package kube

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/windlass-dev/windlass/activities/internal/records"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// PlanTarget says what a Target's registry lacks.
func (d *Delivery) PlanTarget(ctx context.Context, task delivery.TargetTask) (delivery.TargetWork, error) {
	return store.Compute(ctx, d.Store, task.Request, func(view *store.View) (delivery.TargetWork, error) {
		view = view.Everywhere()
		world := records.TargetWorld(view, task.Request.Ref, task.Obstacles)
		if !object.Present(world.Target) {
			return delivery.TargetWork{Retire: world.Record != nil, BestEffort: world.Target == nil || object.Abandoned(world.Target)}, nil
		}
		plan, current := delivery.PlanTarget(world), world.Current()
		work := delivery.TargetWork{Unrendered: records.Unrendered(view, plan), Publish: plan.Outdated(current) || world.Pushing() != nil}
		if plan.Bootstrap != nil && !work.Publish {
			// The chart may be the same while its record is not: a binding has been renamed, or old charts are due.
			work.Publish = current.Spec.Uncollected != "" || delivery.KeepsTooMany(current.Spec, world.Registry.Spec) || current.Spec.Registry != plan.Bootstrap.Spec.Registry ||
				!equality.Semantic.DeepEqual(current.Spec.Releases, plan.Bootstrap.Spec.Releases)
		}
		return work, nil
	})
}

// ReportTarget sets a Target's status or lets it go, unless the world has moved on and another pass is due.
func (d *Delivery) ReportTarget(ctx context.Context, task delivery.TargetTask) (again bool, err error) {
	ref := task.Request.Ref
	return store.Compute(ctx, d.Store, task.Request, func(view *store.View) (bool, error) {
		view = view.Everywhere()
		world := records.TargetWorld(view, ref, task.Obstacles)
		target := world.Target
		if !object.Present(target) {
			if world.Record != nil && !task.Retired {
				return true, nil
			}
			if err := view.Sync(ref, nil, &deliveryv1.RenderTask{}, &deliveryv1.DeploymentReport{}); err != nil || target == nil {
				return false, err
			}
			return false, view.Release(target)
		}
		plan := delivery.PlanTarget(world)
		if plan.Outdated(world.Current()) {
			return true, nil
		}
		if lost := lostRelease(view, world.Current()); lost != "" && plan.Verdict.OK() {
			plan.Verdict = object.Blocked("the registry has lost the chart of %s, whose revision is held back and cannot be rendered again; let it move on", lost)
		}
		report := store.Get[deliveryv1.DeploymentReport](view, ref.Namespace, ref.Name)
		return false, view.SetStatus(target, func() { delivery.Describe(target, plan, world.Current(), report) })
	})
}

// lostRelease returns the unique name of a published Release whose chart has no record any more, or nothing.
func lostRelease(view *store.View, bootstrap *deliveryv1.RenderTask) string {
	if bootstrap == nil {
		return ""
	}
	for _, release := range bootstrap.Spec.Releases {
		name := delivery.ReleaseRecordName(bootstrap.Spec.Hostname, release.Repository, release.Tag)
		if store.Get[deliveryv1.RenderTask](view, bootstrap.Namespace, name) == nil {
			return release.UniqueName
		}
	}
	return ""
}
