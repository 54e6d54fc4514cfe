package operator

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var approvalDomain = domain{
	kinds: []kind{reconciled(habits[*approvalv1.Approval]{needsWorkflow: approval.NeedsWorkflow, unsettled: approval.Waiting})},
	watches: []watch{watching(func(before, after *approvalv1.Decision) []trigger {
		decision := either(before, after)
		return when(before == nil, urgent, topicOf(approval.Kind, decision.Namespace, decision.Spec.Approval))
	})},
	overdue: unappliedDecisions,
	gates:   []gate{admitting(checks[*approvalv1.Decision]{home: anyHome, stamp: stampDecision, validate: validateDecision})},
	searchAttributes: []string{
		approval.EnvironmentAttribute, approval.TeamAttribute, approval.RequesterAttribute, approval.StateAttribute,
	},
}

// unappliedDecisions matters most for an Auto Approval, which nothing else wakes before its first Decision.
func unappliedDecisions(ctx context.Context, cached client.Reader) ([]trigger, error) {
	var decisions approvalv1.DecisionList
	err := cached.List(ctx, &decisions, client.UnsafeDisableDeepCopy)
	var triggers []trigger
	for _, decision := range decisions.Items {
		var subject approvalv1.Approval
		key := client.ObjectKey{Namespace: decision.Namespace, Name: decision.Spec.Approval}
		if cached.Get(ctx, key, &subject, client.UnsafeDisableDeepCopy) == nil && !approval.HasSeen(&subject, decision.Name) {
			triggers = append(triggers, trigger{topicOf(approval.Kind, key.Namespace, key.Name), urgent})
		}
	}
	return triggers, err
}

// stampDecision writes down who decided, when, and on which terms. Only the worker may name somebody
// else, and what it stores is marked unverified.
func stampDecision(ctx context.Context, r review[*approvalv1.Decision]) (f object.Findings, _ error) {
	spec := &r.object.Spec
	setLabel(r.object, approval.ApprovalLabel, names.Digest(spec.Approval))
	if r.previous != nil || spec.Approval == "" {
		return f, nil
	}
	if spec.Unverified = r.user == r.workerUser; !spec.Unverified {
		if spec.By != "" && spec.By != r.user {
			f.Warn(field.NewPath("spec", "by"), "replaced with the authenticated user, %s", r.user)
		}
		spec.By = r.user
	}
	spec.At, spec.TermsDigest = metav1.NewMicroTime(time.Now()), ""
	var subject approvalv1.Approval
	err := r.live.Get(ctx, client.ObjectKey{Namespace: r.object.Namespace, Name: spec.Approval}, &subject)
	if err == nil {
		spec.TermsDigest = approval.TermsDigest(&subject)
		// Otherwise the requester could slip in new terms, and have a Deny of the grant fall on those.
		if spec.Action == approvalv1.ActionDeny && spec.Revision == 0 {
			spec.Revision = subject.Spec.Requested.Number
		}
	}
	return f, client.IgnoreNotFound(err)
}

// validateDecision rehearses the Decision on the live Approval, after those that are still on their way.
func validateDecision(ctx context.Context, r review[*approvalv1.Decision]) (f object.Findings, _ error) {
	decision, specPath := r.object, field.NewPath("spec")
	var subject approvalv1.Approval
	err := r.live.Get(ctx, client.ObjectKey{Namespace: decision.Namespace, Name: decision.Spec.Approval}, &subject)
	if apierrors.IsNotFound(err) {
		f.Refuse(specPath.Child("approval"), "there is no Approval %s in namespace %s; list them with: windlass approvals --all", decision.Spec.Approval, decision.Namespace)
		return f, nil
	}
	var earlier approvalv1.DecisionList
	if err == nil {
		err = r.live.List(ctx, &earlier, client.InNamespace(decision.Namespace), client.MatchingLabels{approval.ApprovalLabel: names.Digest(subject.Name)})
	}
	if err != nil {
		return f, err
	}
	if decision.Spec.Unverified {
		environment, name := &adminv1.Environment{}, names.Environment(decision.Namespace)
		if err := r.live.Get(ctx, client.ObjectKey{Namespace: name, Name: name}, environment); client.IgnoreNotFound(err) != nil {
			return f, err
		}
		f.Check(specPath.Child("unverified"), approval.CheckSignalPolicy(environment, &subject))
	}
	approval.CatchUp(&subject, pointers(earlier.Items))
	if approval.HasSeen(&subject, decision.Name) {
		f.Refuse(field.NewPath("metadata", "name"), "the Approval already has a Decision named %s; choose another name, or use generateName", decision.Name)
		return f, nil
	}
	f.Check(specPath.Child("action"), approval.Decide(&subject, decision))
	return f, nil
}
