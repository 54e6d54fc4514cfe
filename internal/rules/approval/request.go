package approval

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// Kind is the kind of an Approval, and the type of its workflow.
	Kind = "Approval"
	// CaseLabel groups the Approvals in which one team asks for one resource.
	CaseLabel = "windlass.dev/case"
	// Subscribe is the action of the Approvals that give standing access. Only those expire or time out.
	Subscribe = "subscribe"
	// ApprovalLabel on a Decision holds a digest of its Approval's name.
	ApprovalLabel = "windlass.dev/approval"
)

// CaseID is the value of CaseLabel.
func CaseID(requesterTeam, resourceName string) string {
	return names.Digest(requesterTeam, resourceName)
}

// Case is all the Approvals in which one team asks one decider for one resource. They are judged
// together, so that a team gains nothing by asking again under another name.
type Case []*approvalv1.Approval

// Question is what a requester asks now.
type Question struct {
	Asker     object.Ref
	Approval  common.ObjectRef
	CaseID    string
	Action    string
	Target    common.TypedObjectRef
	Requester approvalv1.Party
	Decider   approvalv1.Party
	Strategy  approvalv1.Strategy
	Terms     approvalv1.Terms
}

// Find returns the named Approval, or nil.
func (c Case) Find(name string) *approvalv1.Approval {
	if i := slices.IndexFunc(c, func(a *approvalv1.Approval) bool { return a.Name == name }); i >= 0 {
		return c[i]
	}
	return nil
}

// Ask returns the Approval as it must be once the question is asked.
func (c Case) Ask(q Question) *approvalv1.Approval {
	a := c.Find(q.Approval.Name).DeepCopy()
	if a == nil {
		a = &approvalv1.Approval{ObjectMeta: q.Asker.Derive(q.Approval.Namespace, q.Approval.Name)}
		a.Labels[CaseLabel] = q.CaseID
	}
	spec := &a.Spec
	strategy := q.Strategy
	if strategy == approvalv1.StrategyAuto && slices.ContainsFunc(c, lastAnswerWasNo) {
		strategy = approvalv1.StrategySimple
	}
	// A grant that nobody gave does not wait around for a provider who has since begun to ask for approval.
	void := spec.Withdrawn && spec.InForce != nil && len(spec.Decisions) == 0 && strategy != approvalv1.StrategyAuto
	if void {
		spec.InForce, spec.ExpiresAt = nil, nil
	}
	askedAgain := spec.Withdrawn && asksAnew(spec) && spec.TimedOut
	spec.Action, spec.Target, spec.Requester, spec.Decider, spec.Withdrawn = q.Action, q.Target, q.Requester, q.Decider, false

	if void || askedAgain || !equality.Semantic.DeepEqual(spec.Requested.Terms, q.Terms) {
		revise(spec, q.Terms)
	}
	if spec.Requested.State == pending {
		spec.Strategy = strategy
		if strategy == approvalv1.StrategyAuto {
			answer(spec, granted)
		}
	}
	return a
}

func revise(spec *approvalv1.ApprovalSpec, terms approvalv1.Terms) {
	spec.Requested = approvalv1.Request{Revision: approvalv1.Revision{Number: spec.Requested.Number + 1, Terms: terms}, State: pending}
	spec.AnswerBy, spec.TimedOut = nil, false
	switch {
	case spec.InForce == nil:
		spec.State = pending
	case equality.Semantic.DeepEqual(spec.InForce.Terms, terms):
		// Going back to the terms in force asks for nothing.
		spec.Requested.State, spec.InForce.Number = granted, spec.Requested.Number
	}
	if spec.State == semigranted {
		// The first pair of eyes saw other terms.
		spec.State = rejected
	}
}

// lastAnswerWasNo reports whether a person's Deny still stands. Renewing older terms does not take it back.
func lastAnswerWasNo(a *approvalv1.Approval) bool {
	var allowed int64
	for _, decision := range slices.Backward(a.Spec.Decisions) {
		if decision.Action == deny {
			return decision.Revision > allowed
		}
		if decision.Action == allow && a.Spec.State == granted && a.Spec.Requested.State != semigranted {
			allowed = max(allowed, decision.Revision)
		}
	}
	return false
}

// Withdraw returns a as it must be once nobody asks any more.
func Withdraw(a *approvalv1.Approval) *approvalv1.Approval {
	withdrawn := a.DeepCopy()
	withdrawn.Spec.Withdrawn, withdrawn.Spec.AnswerBy = true, nil
	return withdrawn
}

// suspension returns the Approval whose suspension covers the whole case, or nil.
func (c Case) suspension() *approvalv1.Approval {
	if i := slices.IndexFunc(c, func(a *approvalv1.Approval) bool { return a.Spec.State == suspended }); i >= 0 {
		return c[i]
	}
	return nil
}

// Permits returns the terms on which a gives access now, or nil if it gives none. It reads the clock, so
// that an expiry holds before the Approval's workflow has recorded it.
func (c Case) Permits(a *approvalv1.Approval) *approvalv1.Terms {
	if a == nil || a.Spec.State != granted || a.Spec.InForce == nil || a.Spec.Withdrawn || passed(a.Spec.ExpiresAt, time.Now()) || c.suspension() != nil {
		return nil
	}
	return &a.Spec.InForce.Terms
}

// Forbids reports whether the case says that the named Approval gives no access. An Approval that is
// merely missing says nothing.
func (c Case) Forbids(name string) bool {
	a := c.Find(name)
	return c.suspension() != nil || a != nil && c.Permits(a) == nil
}

// Judge tells the requester how a stands, and who can change that.
func (c Case) Judge(a *approvalv1.Approval) object.Verdict {
	spec, decider := a.Spec, a.Spec.Decider.TeamName
	if suspension := c.suspension(); suspension != nil {
		return object.Because(common.ReasonAccessDenied, "team %s has suspended your team's access; they can lift that with: %s",
			decider, Command(suspension, resume))
	}
	meanwhile := ""
	if terms := c.Permits(a); terms != nil {
		if !asksAnew(&spec) {
			return object.Provisioned("granted")
		}
		meanwhile = " (access to " + DescribeTerms(*terms) + " stays)"
	}
	switch {
	case spec.TimedOut:
		return object.Because(common.ReasonAccessDenied, "team %s did not answer in time%s; remove the subscription and add it again, or they can still run: %s",
			decider, meanwhile, Command(a, allow))
	case !asksAnew(&spec) && passed(spec.ExpiresAt, time.Now()):
		return object.Because(common.ReasonAccessDenied, "the grant expired at %s; team %s can renew it with: %s",
			formatTime(spec.ExpiresAt), decider, Command(a, allow))
	case !Waiting(a):
		return object.Because(common.ReasonAccessDenied, "team %s has denied the request%s; they can change that with: %s",
			decider, meanwhile, Command(a, allow))
	case spec.State == semigranted || spec.Requested.State == semigranted:
		return object.Because(common.ReasonApprovalPending, "waiting for a second person of team %s%s to run: %s",
			decider, meanwhile, Command(a, allow))
	default:
		return object.Because(common.ReasonApprovalPending, "waiting for team %s%s to run: %s", decider, meanwhile, Command(a, allow))
	}
}

// Waiting reports whether a requester is waiting for an answer.
func Waiting(a *approvalv1.Approval) bool {
	return !a.Spec.Withdrawn && (a.Spec.Requested.State == pending || a.Spec.Requested.State == semigranted || a.Spec.State == semigranted)
}

// NeedsWorkflow reports whether people are, or have been, involved in a.
func NeedsWorkflow(a *approvalv1.Approval) bool {
	return a.Spec.Strategy != approvalv1.StrategyAuto || len(a.Spec.Decisions) > 0
}

// Moved reports whether a person or the clock has changed an Approval, rather than its requester.
func Moved(before, after *approvalv1.Approval) bool {
	return len(after.Spec.Decisions) != len(before.Spec.Decisions) ||
		after.Spec.State == expired && before.Spec.State != expired || after.Spec.TimedOut && !before.Spec.TimedOut
}
