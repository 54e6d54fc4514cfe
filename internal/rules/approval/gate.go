package approval

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Gate is a question about one deed, such as a rollout's stage, rather than about lasting access.
type Gate struct {
	Asker object.Ref
	// APIVersion is the asker's.
	APIVersion string
	At         common.ObjectRef
	Action     string
	Strategy   approvalv1.Strategy
	Terms      approvalv1.Terms
}

// Ask returns the Approval as it must be once the question is asked. existing are the asker's.
func (g Gate) Ask(existing []*approvalv1.Approval) *approvalv1.Approval {
	party := func(namespace string) approvalv1.Party {
		if team := names.Team(namespace); team != "" {
			return approvalv1.Party{TeamName: team}
		}
		return approvalv1.Party{TeamName: namespace}
	}
	requester := party(g.Asker.Namespace)
	requester.Application = g.Asker.Name
	own := slices.DeleteFunc(slices.Clone(existing), func(a *approvalv1.Approval) bool { return a.Name != g.At.Name || a.Namespace != g.At.Namespace })
	return Case(own).Ask(Question{
		Asker: g.Asker, Approval: g.At, CaseID: names.Digest(g.Asker.String(), g.At.Name), Action: g.Action, Strategy: g.Strategy,
		Target: common.TypedObjectRef{
			APIVersion: g.APIVersion, Kind: g.Asker.Kind, ObjectRef: common.ObjectRef{Namespace: g.Asker.Namespace, Name: g.Asker.Name},
		},
		Requester: requester, Decider: party(g.At.Namespace), Terms: g.Terms,
	})
}

// JudgeGate says whether the terms last asked for are allowed. Earlier ones count for nothing here.
func JudgeGate(a *approvalv1.Approval) object.Verdict {
	switch terms := (Case{a}).Permits(a); {
	case terms != nil && equality.Semantic.DeepEqual(*terms, a.Spec.Requested.Terms):
		return object.Provisioned("")
	case a.Spec.State == suspended:
		return object.Because(common.ReasonApprovalPending, "waiting for somebody to run: %s", Command(a, resume))
	case Waiting(a):
		return object.Because(common.ReasonApprovalPending, "waiting for somebody to run: %s", Command(a, allow))
	}
	return object.Because(common.ReasonAccessDenied, "Approval %s was denied", a.Name)
}

// OnlyAsking returns the writes after which no Approval but asked, which may be nil, waits for anybody.
func OnlyAsking(asked *approvalv1.Approval, existing []*approvalv1.Approval) []*approvalv1.Approval {
	var writes []*approvalv1.Approval
	if asked != nil {
		writes = append(writes, asked)
	}
	for _, a := range existing {
		if Waiting(a) && (asked == nil || a.Name != asked.Name) {
			writes = append(writes, Withdraw(a))
		}
	}
	return writes
}
