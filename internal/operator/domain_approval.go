package operator

import (
	"context"
	"errors"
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
	overdue: func(ctx context.Context, cached client.Reader) ([]trigger, error) {
		unapplied, decisionsErr := unappliedDecisions(ctx, cached)
		due, approvalsErr := dueApprovals(ctx, cached)
		return append(unapplied, due...), errors.Join(decisionsErr, approvalsErr)
	},
	gates: []gate{admitting(checks[*approvalv1.Decision]{home: anyHome, stamp: stampDecision, validate: validateDecision})},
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

// dueApprovals is the timer of Auto Approvals, which have no open workflow, and brings an Environment's
// new settings to all.
func dueApprovals(ctx context.Context, cached client.Reader) ([]trigger, error) {
	var (
		approvals    approvalv1.ApprovalList
		environments adminv1.EnvironmentList
	)
	if err := errors.Join(cached.List(ctx, &approvals, client.UnsafeDisableDeepCopy), cached.List(ctx, &environments)); err != nil {
		return nil, err
	}
	byName := map[string]*adminv1.Environment{}
	for _, environment := range pointers(environments.Items) {
		byName[environment.Name] = environment
	}
	var triggers []trigger
	for _, a := range pointers(approvals.Items) {
		due := approval.ClockOf(byName[names.Environment(a.Namespace)], time.Now()).Due(a)
		triggers = append(triggers, when(due, normal, topicOf(approval.Kind, a.Namespace, a.Name))...)
	}
	return triggers, nil
}

// stampDecision writes down who decided, when, and on which terms. The server may name the person whom it has
// signed in. The worker may name anybody, and what it stores is marked unverified.
func stampDecision(ctx context.Context, r review[*approvalv1.Decision]) (f object.Findings, _ error) {
	spec := &r.object.Spec
	setLabel(r.object, approval.ApprovalLabel, names.Digest(spec.Approval))
	if r.previous != nil || spec.Approval == "" {
		return f, nil
	}
	if carried, err := carriedDecision(ctx, r); carried || err != nil {
		return f, err
	}
	forPerson := r.user == r.serverUser && spec.By != ""
	if spec.Unverified = r.user == r.workerUser; !spec.Unverified && !forPerson {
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

// carriedDecision reports whether a Decision was made elsewhere. One that does not say by whom and when is a new one.
func carriedDecision(ctx context.Context, r review[*approvalv1.Decision]) (bool, error) {
	if r.object.Spec.By == "" || r.object.Spec.At.IsZero() {
		return false, nil
	}
	return r.carriedOver(ctx)
}

// validateDecision rehearses the Decision on the live Approval, after those that are still on their way.
func validateDecision(ctx context.Context, r review[*approvalv1.Decision]) (f object.Findings, _ error) {
	// Its Approval may come later, or list it already. If not, the Approval's workflow applies or refuses it.
	if carried, err := carriedDecision(ctx, r); carried || err != nil {
		return f, err
	}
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
