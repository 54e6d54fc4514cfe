package delivery

import (
	"fmt"
	"slices"
	"strconv"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// ProfileWorld is everything that a Profile's plan depends on.
type ProfileWorld struct {
	Profile *deliveryv1.Profile
	Grants  Grants
	// Targets are all that the Profile can reach.
	Targets   []*deliveryv1.Target
	Bindings  []*deliveryv1.ReleaseBinding
	Approvals []*approvalv1.Approval
}

// ProfilePlan is what should exist for a Profile.
type ProfilePlan struct {
	Bindings  []*deliveryv1.ReleaseBinding
	Approvals []*approvalv1.Approval
	Matched   int32
	Verdict   object.Verdict
}

// BindingName returns the name of a Profile's binding to a Target.
func BindingName(profile string, target *deliveryv1.Target) string {
	return profile + "-" + target.Name + "-" + names.Digest(profile, target.Namespace, target.Name)[:8]
}

// PlanProfile binds the selected Targets. Those that stop matching keep their bindings if they are too
// many, until somebody approves.
func PlanProfile(w ProfileWorld) ProfilePlan {
	var plan ProfilePlan
	profile, owner, bound := w.Profile, object.RefTo("Profile", w.Profile), map[string]bool{}
	for _, binding := range w.Bindings {
		bound[binding.Name] = true
	}
	var leaving []*deliveryv1.ReleaseBinding
	for _, target := range w.Targets {
		binding := &deliveryv1.ReleaseBinding{
			ObjectMeta: owner.Derive(profile.Namespace, BindingName(profile.Name, target)),
			Spec:       deliveryv1.ReleaseBindingSpec{TargetRef: deliveryv1.Ref{Name: target.Name}, ReleaseRef: profile.Spec.ReleaseRef},
		}
		if target.Namespace != profile.Namespace {
			binding.Spec.TargetRef.Namespace = target.Namespace
		}
		binding.Labels[TargetLabel], binding.Labels[ReleaseLabel] = RefValue(target.Namespace, target.Name), RefValue(profile.Namespace, profile.Spec.ReleaseRef.Name)
		switch {
		case object.Deleting(target):
		case selects(&profile.Spec.TargetSelector, target.Labels):
			plan.Bindings = append(plan.Bindings, binding)
			plan.Matched++
		case bound[binding.Name]:
			leaving = append(leaving, binding)
		}
	}

	plan.Verdict = object.Provisioned("%d Targets are bound", plan.Matched)
	var asked *approvalv1.Approval
	if limit := profile.Spec.MaxUnbind; limit != nil && len(leaving) > int(*limit) {
		asked = w.askToUnbind(leaving)
		if answer := approval.JudgeGate(asked); !answer.OK() {
			plan.Bindings = append(plan.Bindings, leaving...)
			plan.Verdict = object.Because(answer.Reason, "%d Targets no longer match, more than spec.maxUnbind, and stay bound: %s", len(leaving), answer.Message)
		}
	}
	plan.Approvals = approval.OnlyAsking(asked, w.Approvals)
	return plan
}

func (w ProfileWorld) askToUnbind(leaving []*deliveryv1.ReleaseBinding) *approvalv1.Approval {
	profile := w.Profile
	// The generation keeps an old answer from covering the same edit when it is made again.
	occasion := []string{strconv.FormatInt(profile.Generation, 10)}
	for _, binding := range leaving {
		occasion = append(occasion, binding.Name)
	}
	at := common.ObjectRef{Namespace: profile.Namespace, Name: names.Join("unbind", profile.Name)}
	if environment := w.Grants.EnvironmentOf(profile.Namespace); environment != "" {
		at = common.ObjectRef{Namespace: environment, Name: names.Join("unbind", profile.Name, names.Digest(profile.Namespace)[:8])}
	}
	return ask(object.RefTo("Profile", profile), at, "unbind", approvalv1.StrategySimple, w.Approvals,
		fmt.Sprintf("Release %s from %d Targets, such as %s (set %s)", profile.Spec.ReleaseRef.Name, len(leaving), leaving[0].Spec.TargetRef.Name, names.Digest(occasion...)[:12]))
}

// ask returns an Approval of a Profile or Rollout, as it must be once resource is asked for.
func ask(asker object.Ref, at common.ObjectRef, action string, strategy approvalv1.Strategy, existing []*approvalv1.Approval, resource string) *approvalv1.Approval {
	return approval.Gate{
		Asker: asker, APIVersion: deliveryv1.GroupVersion.String(), At: at, Action: action, Strategy: strategy, Terms: approvalv1.Terms{Resource: resource},
	}.Ask(existing)
}

// Selected returns the Targets that a Profile picks, and that honour its bindings.
func Selected(profile *deliveryv1.Profile, reachable []*deliveryv1.Target, grants Grants) []*deliveryv1.Target {
	return slices.DeleteFunc(reachable, func(target *deliveryv1.Target) bool {
		return object.Deleting(target) || !selects(&profile.Spec.TargetSelector, target.Labels) ||
			!grants.Allow("ReleaseBinding", profile.Namespace, "Target", target.Namespace)
	})
}
