package kube

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/windlass-dev/windlass/activities/internal/records"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// SettleProfile keeps a Profile's bindings and its Rollout, or removes them.
func (d *Delivery) SettleProfile(ctx context.Context, request object.Request) error {
	ref := request.Ref
	return d.Store.With(ctx, request, func(view *store.View) error {
		view = view.Everywhere()
		profile := store.Get[deliveryv1.Profile](view, ref.Namespace, ref.Name)
		approvals := store.Owned[approvalv1.Approval](view, ref)
		// Anybody can put the owner's label on a binding, so only those in the Profile's namespace count.
		bindings := slices.DeleteFunc(store.Owned[deliveryv1.ReleaseBinding](view, ref), func(b *deliveryv1.ReleaseBinding) bool { return b.Namespace != ref.Namespace })
		if !object.Present(profile) {
			if err := view.Sync(ref, object.Objects(approval.OnlyAsking(nil, approvals)), &deliveryv1.ReleaseBinding{}); err != nil {
				return err
			}
			if err := view.Sync(ref, nil, &deliveryv1.Rollout{}); err != nil || profile == nil {
				return err
			}
			return view.Release(profile)
		}

		grants := records.Grants(view)
		if err := keepRollout(view, profile, grants, bindings); err != nil {
			return err
		}
		plan := delivery.PlanProfile(delivery.ProfileWorld{
			Profile: profile, Grants: grants, Targets: reachableTargets(view, profile, grants), Bindings: bindings, Approvals: approvals,
		})
		if err := view.Sync(ref, append(object.Objects(plan.Approvals), object.Objects(plan.Bindings)...), &deliveryv1.ReleaseBinding{}); err != nil {
			return err
		}
		if _, verdict := latestRevision(view, profile, grants); plan.Verdict.OK() && !verdict.OK() {
			plan.Verdict = verdict
		}
		return view.SetStatus(profile, func() {
			profile.Status.MatchedTargets = plan.Matched
			plan.Verdict.Apply(profile)
		})
	})
}

// keepRollout starts a new Rollout from the Release's revision if the Targets have that already.
func keepRollout(view *store.View, profile *deliveryv1.Profile, grants delivery.Grants, bindings []*deliveryv1.ReleaseBinding) error {
	if profile.Spec.Rollout == nil {
		return view.Sync(object.RefTo("Profile", profile), nil, &deliveryv1.Rollout{})
	}
	if store.Get[deliveryv1.Rollout](view, profile.Namespace, profile.Name) != nil {
		return nil
	}
	running, _ := latestRevision(view, profile, grants)
	if running != nil && !publishedEverywhere(view, running, bindings) {
		running = nil
	}
	return view.Put(delivery.NewRollout(profile, running, time.Now()))
}

// publishedEverywhere reports whether bindings have published a revision and no other. Pinned and frozen Targets do not count.
func publishedEverywhere(view *store.View, revision *deliveryv1.Revision, bindings []*deliveryv1.ReleaseBinding) bool {
	somewhere := false
	for _, binding := range bindings {
		ref := delivery.Absolute(binding.Spec.TargetRef, binding.Namespace)
		target := store.Get[deliveryv1.Target](view, ref.Namespace, ref.Name)
		record := store.Get[deliveryv1.RenderTask](view, ref.Namespace, delivery.BootstrapRecordName(ref.Name))
		if target == nil || target.Spec.Frozen || slices.Contains(target.Spec.Pinned, revision.UniqueName) ||
			slices.Contains(target.Status.Outranked, delivery.Key(binding.Namespace, binding.Name)) {
			continue
		}
		if record == nil || !slices.ContainsFunc(record.Spec.Releases, func(entry deliveryv1.PublishedRelease) bool { return entry.Revision == revision.ID }) {
			return false
		}
		somewhere = true
	}
	return somewhere
}

func latestRevision(view *store.View, profile *deliveryv1.Profile, grants delivery.Grants) (*deliveryv1.Revision, object.Verdict) {
	release := store.Get[deliveryv1.Release](view, profile.Namespace, profile.Spec.ReleaseRef.Name)
	if release == nil {
		return nil, object.Blocked("waiting for Release %s", profile.Spec.ReleaseRef.Name)
	}
	return delivery.Resolve(release, records.Version(view, release), grants)
}

func reachableTargets(view *store.View, profile *deliveryv1.Profile, grants delivery.Grants) []*deliveryv1.Target {
	var targets []*deliveryv1.Target
	for _, namespace := range grants.TargetNamespaces(profile.Namespace) {
		targets = append(targets, store.List[deliveryv1.Target](view, namespace, "", "")...)
	}
	return targets
}

// AdvanceRollout takes a Rollout as far as it can go now, in one write.
func (d *Delivery) AdvanceRollout(ctx context.Context, request object.Request) (delivery.RolloutState, error) {
	ref := request.Ref
	return store.Compute(ctx, d.Store, request, func(view *store.View) (delivery.RolloutState, error) {
		view = view.Everywhere()
		world := delivery.RolloutWorld{
			Rollout: store.Get[deliveryv1.Rollout](view, ref.Namespace, ref.Name), Profile: store.Get[deliveryv1.Profile](view, ref.Namespace, ref.Name),
			// Stored times have whole seconds.
			Approvals: store.Owned[approvalv1.Approval](view, ref), Now: time.Now().Truncate(time.Second),
		}
		if world.Rollout == nil || !object.Present(world.Profile) || world.Profile.Spec.Rollout == nil {
			return delivery.RolloutState{}, view.Sync(ref, object.Objects(approval.OnlyAsking(nil, world.Approvals)))
		}
		grants := records.Grants(view)
		latest, verdict := latestRevision(view, world.Profile, grants)
		world.Latest, world.Unresolved = latest, verdict.Message
		world.Targets = delivery.Selected(world.Profile, reachableTargets(view, world.Profile, grants), grants)

		move := delivery.Advance(world)
		if err := view.Sync(ref, object.Objects(approval.OnlyAsking(move.Gate, world.Approvals))); err != nil {
			return move.State, err
		}
		if equality.Semantic.DeepEqual(world.Rollout.Spec, move.Rollout.Spec) {
			return move.State, nil
		}
		return move.State, view.Put(move.Rollout)
	})
}
