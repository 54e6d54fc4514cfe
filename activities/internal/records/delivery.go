package records

import (
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// Grants returns the rules for references across namespaces. Delivery reads everywhere, as its
// namespaces need not be in an environment, and these rules decide what counts.
func Grants(view *store.View) delivery.Grants {
	grants := delivery.Grants{All: store.All[deliveryv1.ReferenceGrant](view)}
	for _, environment := range store.All[adminv1.Environment](view) {
		grants.Environments = append(grants.Environments, environment.Name)
	}
	return grants
}

// Version returns a Release's ComponentVersion, or nil.
func Version(view *store.View, release *deliveryv1.Release) *deliveryv1.ComponentVersion {
	if release == nil {
		return nil
	}
	ref := delivery.Absolute(release.Spec.ComponentVersionRef, release.Namespace)
	return store.Get[deliveryv1.ComponentVersion](view, ref.Namespace, ref.Name)
}

// TargetWorld reads everything that a Target's plan depends on.
func TargetWorld(view *store.View, ref object.Ref, obstacles []delivery.Obstacle) delivery.TargetWorld {
	world := delivery.TargetWorld{
		Target:    store.Get[deliveryv1.Target](view, ref.Namespace, ref.Name),
		Record:    store.Get[deliveryv1.RenderTask](view, ref.Namespace, delivery.BootstrapRecordName(ref.Name)),
		Obstacles: obstacles,
	}
	if world.Record != nil && (world.Record.Spec.Tag != "" || world.Record.Spec.Pushing == nil) {
		world.Published = world.Record
	}
	if !object.Present(world.Target) {
		return world
	}
	registry := delivery.Absolute(world.Target.Spec.RenderRegistryRef, ref.Namespace)
	world.Registry, world.Grants = store.Get[deliveryv1.Registry](view, registry.Namespace, registry.Name), Grants(view)
	if world.Published == nil {
		world.Profiles = store.All[deliveryv1.Profile](view)
	}
	refers := delivery.RefValue(ref.Namespace, ref.Name)
	for _, binding := range store.List[deliveryv1.RegistryBinding](view, "", delivery.TargetLabel, refers) {
		world.Pulls = append(world.Pulls, delivery.Pull{Binding: binding, Registry: store.Get[deliveryv1.Registry](view, binding.Namespace, binding.Spec.RegistryRef.Name)})
	}
	for _, binding := range store.List[deliveryv1.ReleaseBinding](view, "", delivery.TargetLabel, refers) {
		bound := delivery.Bound{Binding: binding, Release: store.Get[deliveryv1.Release](view, binding.Namespace, binding.Spec.ReleaseRef.Name)}
		bound.Version = Version(view, bound.Release)
		if owner, owned := object.OwnerOf(binding); owned && owner.Kind == "Profile" && owner.Namespace == binding.Namespace {
			// Without its Profile, nothing says that the binding may skip the stages.
			profile := store.Get[deliveryv1.Profile](view, owner.Namespace, owner.Name)
			if bound.Staged = profile == nil || profile.Spec.Rollout != nil; bound.Staged {
				bound.Rollout = store.Get[deliveryv1.Rollout](view, owner.Namespace, owner.Name)
			}
		}
		world.Bound = append(world.Bound, bound)
	}
	return world
}

// Unrendered returns the names of the records that a plan's release charts lack.
func Unrendered(view *store.View, plan delivery.TargetPlan) []string {
	var missing []string
	for _, chart := range plan.Charts {
		if stored := store.Get[deliveryv1.RenderTask](view, chart.Record.Namespace, chart.Record.Name); stored == nil || stored.Spec.Retiring {
			missing = append(missing, chart.Record.Name)
		}
	}
	return missing
}
