package insight

import (
	"regexp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/organization"
)

// decisionAtEnd matches the command with which a verdict on an Approval ends. It admits nothing that a shell would read.
var decisionAtEnd = regexp.MustCompile(
	`(?: to run| with|, or they can still run): (windlass (?:approve|resume) ([a-z0-9][-.a-z0-9]*) -n ([a-z0-9][-a-z0-9]*)(?: --revision \d+)?)$`)

func approvalAt(at common.ObjectRef) object.Ref {
	return object.Ref{Kind: approval.Kind, Namespace: at.Namespace, Name: at.Name}
}

// awaitApproval adds the Approval that n waits for. A requester may not read it, but n's message says how it stands.
func (s *survey) awaitApproval(n *Node, at common.ObjectRef) {
	cause := s.explain(approvalAt(at))
	if cause != nil && cause.State == Hidden && decisionAtEnd.MatchString(n.Message) {
		cause.State, cause.Message, cause.Fixes = n.State, n.Message, nil
		s.askDeciders(cause)
	}
	n.add(cause)
}

// awaitGates adds the Approvals that an object has asked for, and waits for.
func (s *survey) awaitGates(n *Node) {
	if n.State == Ready {
		return
	}
	if named := decisionAtEnd.FindStringSubmatch(n.Message); named != nil && n.State != Failing &&
		(named[3] == n.Object.Namespace || named[3] == n.Object.Environment()) {
		// A message may end in a tenant's words, which must not have an administrator allow somebody else's request.
		at := common.ObjectRef{Namespace: named[3], Name: named[2]}
		if a, err := s.read(approvalAt(at)); apierrors.IsForbidden(err) || err == nil && n.Object.Owns(a) {
			s.awaitApproval(n, at)
		}
		return
	}
	if !strings.Contains(n.Message, "Approval ") {
		return
	}
	for _, a := range search[approvalv1.Approval](s, n.Object.Namespace, client.MatchingLabels{common.OwnerLabel: n.Object.Digest()}) {
		s.blame(n, refOf(a))
	}
}

func (s *survey) approval(n *Node, a *approvalv1.Approval) {
	verdict := approval.JudgeGate(a)
	if a.Spec.Action == approval.Subscribe {
		siblings, _ := list[approvalv1.Approval](s, a.Namespace, client.MatchingLabels{approval.CaseLabel: a.Labels[approval.CaseLabel]})
		verdict = approval.Case(siblings).Judge(a)
	}
	n.State, n.Message, n.Since = StateOf(verdict.Reason), verdict.Message, a.CreationTimestamp.UTC()
	summary := approval.Summarize(a)
	n.detail("%s.", summary.Request())
	if last := summary.LastDecision; last != nil {
		n.Since = last.At.UTC()
		n.detail("The last decision: %s.", describeDecision(*last, s.commentOn(a.Namespace, last.Name)))
	}
	switch {
	case a.Spec.Withdrawn:
		n.State, n.Message = Withdrawn, "nobody asks any more, so it permits nothing"
		return
	case verdict.OK():
		return
	case summary.AnswerBy != "":
		n.detail("Without an answer it is rejected at %s.", summary.AnswerBy)
	}
	decisions, _ := list[approvalv1.Decision](s, a.Namespace, client.MatchingLabels{approval.ApprovalLabel: names.Digest(a.Name)})
	for _, decision := range decisions {
		if !approval.HasSeen(a, decision.Name) {
			s.need(n, refOf(decision))
		}
	}
	if len(n.Causes) == 0 {
		s.askDeciders(n)
	}
	if len(n.Causes)+len(n.Fixes) == 0 && slices.Contains(approval.Possible(a), approvalv1.ActionAllow) {
		n.fix(approval.Command(a, approvalv1.ActionAllow), "Somebody who may decide in namespace %s allows it after all", a.Namespace)
	}
}

func (s *survey) commentOn(namespace, decision string) string {
	if d, err := get[approvalv1.Decision](s, namespace, decision); err == nil {
		return d.Spec.Comment
	}
	return ""
}

func describeDecision(d approvalv1.AcceptedDecision, comment string) string {
	text := string(d.Action) + " by " + d.By
	if d.Unverified {
		text += " (unverified)"
	}
	if comment != "" {
		text += ", saying “" + comment + "”"
	}
	return text
}

// askDeciders says who may move an Approval, and how.
func (s *survey) askDeciders(n *Node) {
	if name := names.Team(n.Object.Namespace); name == "" {
		n.detail("Whoever may create Decisions in namespace %s may decide.", n.Object.Namespace)
	} else if team, err := get[organizationv1.Team](s, n.Object.Environment(), name); err == nil {
		n.detail("Who may decide: %s. The team's address is %s.", strings.Join(approversOf(team), ", "), team.Spec.Email)
	}
	if command := decisionAtEnd.FindStringSubmatch(n.Message); command != nil {
		n.fix(command[1], "Ask %s to decide", keeperOf(n.Object.Namespace))
	}
}

func approversOf(team *organizationv1.Team) []string {
	var all []string
	for _, binding := range organization.RoleBindings(team) {
		if !strings.HasSuffix(binding.RoleRef.Name, "-approver") {
			continue
		}
		for _, subject := range binding.Subjects {
			all = append(all, map[string]string{rbacv1.GroupKind: "the group ", rbacv1.ServiceAccountKind: "the service account "}[subject.Kind]+subject.Name)
		}
	}
	return append(all, "administrators")
}

func (s *survey) decision(n *Node, decision *approvalv1.Decision) {
	at := approvalAt(common.ObjectRef{Namespace: decision.Namespace, Name: decision.Spec.Approval})
	a, err := get[approvalv1.Approval](s, at.Namespace, at.Name)
	if err != nil {
		n.State, n.Message = Withdrawn, "its Approval "+at.Name+" is gone, or cannot be read"
		return
	}
	n.Since, n.TemporalURL = decision.Spec.At.UTC(), s.link(at)
	refusal := slices.IndexFunc(a.Spec.Refused, func(refused approvalv1.RefusedDecision) bool { return refused.Name == decision.Name })
	switch {
	case refusal >= 0:
		n.State, n.Message = Denied, "it never takes effect: "+a.Spec.Refused[refusal].Reason
		n.fix(whyCommand(at), "See how the Approval stands, and decide again")
	case approval.HasSeen(a, decision.Name):
		n.Message = "it has taken effect on Approval " + a.Name
	default:
		n.State, n.Message, n.subject = Working, "it is stored, but has not taken effect", at
		s.findIdleness(n, decision.Spec.At.Time)
	}
}
