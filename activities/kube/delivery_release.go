package kube

import (
	"context"

	"github.com/windlass-dev/windlass/activities/internal/records"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

// Delivery holds the Kubernetes activities for Releases, Targets, Profiles and Rollouts.
type Delivery struct{ Store *store.Store }

// SettleRelease says what a Release installs, or lets it go.
func (d *Delivery) SettleRelease(ctx context.Context, request object.Request) error {
	return d.Store.With(ctx, request, func(view *store.View) error {
		view = view.Everywhere()
		release := store.Get[deliveryv1.Release](view, request.Namespace, request.Name)
		if !object.Present(release) {
			return releaseUnused(view, request.Ref)
		}
		revision, verdict := delivery.Resolve(release, records.Version(view, release), records.Grants(view))
		return view.SetStatus(release, func() {
			release.Status.EffectiveUniqueName, release.Status.Revision = release.Spec.UniqueName, ""
			if revision != nil {
				release.Status.EffectiveUniqueName, release.Status.Revision = revision.UniqueName, revision.ID
			}
			verdict.Apply(release)
		})
	})
}

// ReleaseUnused lets the deletion of a Component, ComponentVersion, Release or Registry finish, and halts
// while something refers to it.
func (d *Delivery) ReleaseUnused(ctx context.Context, request object.Request) error {
	return d.Store.With(ctx, request, func(view *store.View) error { return releaseUnused(view.Everywhere(), request.Ref) })
}

// releaseUnused looks at who refers to an object now, so one that has been pointed elsewhere holds nothing.
// A referrer without a grant holds nothing either.
func releaseUnused(view *store.View, ref object.Ref) error {
	subject := view.Find(ref)
	if subject == nil || !object.Deleting(subject) {
		return nil
	}
	grants := records.Grants(view)
	for _, referrer := range referrers(view.Live(), ref) {
		kind := scheme.Kind(referrer)
		if kind != "RenderTask" && !grants.Allow(kind, referrer.GetNamespace(), ref.Kind, ref.Namespace) {
			continue
		}
		verdict := object.Because(common.ReasonSubResourceNotReady, "the deletion waits for %s, which refers to this", object.RefTo(kind, referrer))
		if _, hasConditions := subject.(object.Reconciled); !hasConditions {
			return warn(view, subject, verdict.Message, "InUse", verdict.Message)
		}
		return verdict.Halt()
	}
	return view.Release(subject)
}

func referrers(view *store.View, ref object.Ref) []object.Object {
	value := delivery.RefValue(ref.Namespace, ref.Name)
	switch ref.Kind {
	case "Component":
		return object.Objects(store.List[deliveryv1.ComponentVersion](view, ref.Namespace, delivery.ComponentLabel, value))
	case "ComponentVersion":
		return object.Objects(store.List[deliveryv1.Release](view, "", delivery.VersionLabel, value))
	case "Release":
		return append(object.Objects(store.List[deliveryv1.Profile](view, ref.Namespace, delivery.ReleaseLabel, value)),
			object.Objects(store.List[deliveryv1.ReleaseBinding](view, ref.Namespace, delivery.ReleaseLabel, value))...)
	default:
		all := object.Objects(store.List[deliveryv1.Target](view, "", delivery.RegistryLabel, value))
		all = append(all, object.Objects(store.List[deliveryv1.RegistryBinding](view, ref.Namespace, delivery.RegistryLabel, value))...)
		return append(all, object.Objects(store.List[deliveryv1.RenderTask](view, "", delivery.RegistryLabel, value))...)
	}
}
