package rehearsal

import (
	"context"
	"slices"

	"github.com/windlass-dev/windlass/activities/kube"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// underWay is a Rollout as it stood before it was taken to its end.
type underWay struct {
	rollout *deliveryv1.Rollout
	stages  []deliveryv1.Stage
}

// finishRollouts lets each Rollout choose its candidate, and then has that pass every stage, unless the
// Rollout is paused. It returns those that had a candidate, by their Profiles.
func (r *Rehearsal) finishRollouts(ctx context.Context) (map[object.Ref]underWay, error) {
	advance := func(ctx context.Context, request object.Request) error {
		_, err := (&kube.Delivery{Store: r.Store}).AdvanceRollout(ctx, request)
		return err
	}
	finished := map[object.Ref]underWay{}
	for _, rollout := range All[deliveryv1.Rollout](r) {
		ref := refOf(rollout)
		if err := r.run(ctx, ref, r.unlessHeld(advance)); err != nil {
			return nil, err
		}
		rollout = clone(r.memory.objects[ref]).(*deliveryv1.Rollout)
		owner, _ := object.OwnerOf(rollout)
		profile, _ := r.memory.objects[owner].(*deliveryv1.Profile)
		progress := &rollout.Spec.Progress
		i := slices.IndexFunc(progress.Revisions, func(revision deliveryv1.RolloutRevision) bool { return revision.ID == progress.Candidate })
		if i < 0 || rollout.Spec.Paused || r.hold(ctx, ref, "") != nil || profile == nil || profile.Spec.Rollout == nil {
			continue
		}
		finished[owner] = underWay{rollout.DeepCopy(), profile.Spec.Rollout.Stages}
		progress.Revisions[i].Complete, progress.Candidate, progress.Assigned = true, "", nil
		r.memory.write(rollout)
	}
	return finished, r.Settle(ctx)
}

// stageOf returns the stage in which a Target would get a revision, and whether that is still to come.
func (u underWay) stageOf(target *deliveryv1.Target, revision string) (deliveryv1.Stage, bool) {
	if u.rollout == nil || u.rollout.Spec.Progress.Candidate != revision {
		return deliveryv1.Stage{}, false
	}
	stage := u.stages[delivery.StageOf(u.stages, target)]
	return stage, !slices.Contains(u.rollout.Spec.Progress.Passed, stage.Name)
}
