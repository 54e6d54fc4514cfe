package approval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// maxDecisions keeps an Approval well inside etcd's size limit. Past it, access can still be taken away.
const maxDecisions = 1000

// TermsDigest identifies the terms that a decider sees now.
func TermsDigest(a *approvalv1.Approval) string {
	request := a.Spec.Requested
	return names.Digest(append([]string{strconv.FormatInt(request.Number, 10), request.Terms.Resource}, request.Terms.Scopes...)...)
}

// CatchUp applies, oldest first, the Decisions that a has not seen. It returns those that it had to refuse.
func CatchUp(a *approvalv1.Approval, decisions []*approvalv1.Decision) []approvalv1.RefusedDecision {
	decisions = slices.Clone(decisions)
	slices.SortFunc(decisions, func(x, y *approvalv1.Decision) int {
		return cmp.Or(x.Spec.At.Compare(y.Spec.At.Time), cmp.Compare(x.Name, y.Name))
	})
	var refused []approvalv1.RefusedDecision
	for _, decision := range decisions {
		if decision.Spec.Approval != a.Name || HasSeen(a, decision.Name) {
			continue
		}
		if err := Decide(a, decision); err != nil {
			refused = append(refused, approvalv1.RefusedDecision{Name: decision.Name, Reason: err.Error()})
		}
	}
	a.Spec.Refused = append(a.Spec.Refused, refused...)
	return refused
}

// HasSeen reports whether a has accepted or refused the named Decision.
func HasSeen(a *approvalv1.Approval, decision string) bool {
	return slices.ContainsFunc(a.Spec.Decisions, func(d approvalv1.AcceptedDecision) bool { return d.Name == decision }) ||
		slices.ContainsFunc(a.Spec.Refused, func(d approvalv1.RefusedDecision) bool { return d.Name == decision })
}

// Decide applies one Decision to a, or says why it is illegal and leaves a alone.
func Decide(a *approvalv1.Approval, decision *approvalv1.Decision) error {
	decided := a.DeepCopy()
	lapse(decided, decision.Spec.At.Time)
	if err := apply(decided, decision); err != nil {
		return err
	}
	*a = *decided
	return nil
}

func apply(a *approvalv1.Approval, decision *approvalv1.Decision) error {
	spec, action := &a.Spec, decision.Spec.Action
	onRequest, revision := concernsRequest(spec, decision.Spec), spec.Requested.Number
	if renewsOlderTerms(spec, decision.Spec) {
		revision = spec.InForce.Number
	}
	from, table := spec.State, grantMachine(spec)
	if onRequest {
		from, table = spec.Requested.State, requestMachine(spec.Strategy)
	}
	to, legal := table.next(from, action)
	if !legal {
		return fmt.Errorf("%s is not possible while the Approval is %s; possible: %s", action, spec.State, joinActions(Possible(a)))
	}
	if action == allow || action == resume {
		if len(spec.Decisions) >= maxDecisions {
			return fmt.Errorf("the Approval has reached its limit of %d Decisions; an administrator can delete it with its Decisions to start over", maxDecisions)
		}
		if err := checkEyes(spec, decision.Spec, revision, to); err != nil {
			return err
		}
	}
	// This comes last, as its refusal offers a command that nothing else may stand in the way of.
	if err := checkTerms(a, decision.Spec); err != nil {
		return err
	}

	if onRequest {
		answer(spec, to)
	} else {
		spec.State = to
		if to == rejected && asksAnew(spec) {
			spec.Requested.State = rejected
		}
		if action == allow || action == deny {
			spec.ExpiresAt = nil
		}
	}
	spec.TimedOut = false
	if !Waiting(a) {
		spec.AnswerBy = nil
	}
	spec.Decisions = append(spec.Decisions, approvalv1.AcceptedDecision{
		Name: decision.Name, Action: action, Revision: revision,
		By: decision.Spec.By, Unverified: decision.Spec.Unverified, At: decision.Spec.At, ResultingState: spec.State,
	})
	return nil
}

// Possible lists the actions that some decider could take now.
func Possible(a *approvalv1.Approval) []approvalv1.Action {
	return slices.DeleteFunc([]approvalv1.Action{allow, deny, suspend, resume}, func(action approvalv1.Action) bool {
		from, table := a.Spec.State, grantMachine(&a.Spec)
		if concernsRequest(&a.Spec, approvalv1.DecisionSpec{Action: action}) {
			from, table = a.Spec.Requested.State, requestMachine(a.Spec.Strategy)
		}
		_, legal := table.next(from, action)
		return !legal
	})
}

func joinActions(actions []approvalv1.Action) string {
	words := make([]string, len(actions))
	for i, action := range actions {
		words[i] = string(action)
	}
	return strings.Join(words, ", ")
}

// asksAnew reports whether the terms last asked for have never been in force.
func asksAnew(spec *approvalv1.ApprovalSpec) bool {
	return spec.InForce == nil || spec.InForce.Number != spec.Requested.Number
}

// concernsRequest tells a Decision on newly asked terms from one on the standing grant.
func concernsRequest(spec *approvalv1.ApprovalSpec, decision approvalv1.DecisionSpec) bool {
	switch {
	case spec.InForce == nil:
		return true
	case !asksAnew(spec):
		return false
	case decision.Action == deny:
		return spec.Requested.State != rejected && (decision.Revision == 0 || decision.Revision > spec.InForce.Number)
	default:
		return decision.Action == allow && !renewsOlderTerms(spec, decision)
	}
}

// hasOlderGrant reports whether there is a grant to renew, on other terms than those last asked for.
func hasOlderGrant(spec *approvalv1.ApprovalSpec) bool {
	return spec.InForce != nil && asksAnew(spec) && spec.ExpiresAt != nil && (spec.State == granted || spec.State == expired)
}

// renewsOlderTerms reports whether a Decision renews such a grant, and so leaves the request as it is.
func renewsOlderTerms(spec *approvalv1.ApprovalSpec, decision approvalv1.DecisionSpec) bool {
	return decision.Action == allow && hasOlderGrant(spec) && decision.Revision == spec.InForce.Number
}

// answer moves the request, and the grant with it. Only Resume ends a suspension.
func answer(spec *approvalv1.ApprovalSpec, state approvalv1.State) {
	spec.Requested.State = state
	if spec.InForce == nil || state == granted && spec.State != suspended {
		spec.State = state
	}
	if state == granted {
		spec.InForce, spec.ExpiresAt = spec.Requested.Revision.DeepCopy(), nil
	}
}

// checkTerms makes sure that nobody allows terms other than those they saw.
func checkTerms(a *approvalv1.Approval, decision approvalv1.DecisionSpec) error {
	current := a.Spec.Requested.Number
	switch {
	case decision.Action != allow:
		return nil
	case decision.Revision > current:
		return fmt.Errorf("there is no revision %d; the latest is %d", decision.Revision, current)
	case decision.Revision != current && (current > 1 || decision.Revision != 0) && !renewsOlderTerms(&a.Spec, decision):
		return fmt.Errorf("the terms have changed, and revision %d asks for %s; to allow that, name revision %d with: %s",
			current, DescribeTerms(a.Spec.Requested.Terms), current, Command(a, allow))
	case decision.TermsDigest != "" && decision.TermsDigest != TermsDigest(a):
		return errors.New("the terms changed after the Decision was made")
	}
	return nil
}

// checkEyes makes sure that two different people stand behind each FourEyes grant.
func checkEyes(spec *approvalv1.ApprovalSpec, decision approvalv1.DecisionSpec, revision int64, to approvalv1.State) error {
	if spec.Strategy != approvalv1.StrategyFourEyes {
		return nil
	}
	if strings.HasPrefix(person(decision.By), "system:") {
		return fmt.Errorf("FourEyes needs people, and %s is not one", decision.By)
	}
	if to != granted {
		return nil
	}
	firstPair := allow
	if decision.Action == resume {
		firstPair = suspend
	}
	for _, earlier := range slices.Backward(spec.Decisions) {
		// Allows of a request and of an older grant can alternate. Going back to the terms in force raises their number.
		otherTerms := firstPair == allow && earlier.Revision != revision && slices.ContainsFunc(spec.Decisions, allows(revision))
		if earlier.Action != firstPair || otherTerms {
			continue
		}
		if person(earlier.By) == person(decision.By) {
			return fmt.Errorf("FourEyes needs a second person: %s made the %s before this one", earlier.By, firstPair)
		}
		break
	}
	return nil
}

func allows(revision int64) func(approvalv1.AcceptedDecision) bool {
	return func(decision approvalv1.AcceptedDecision) bool {
		return decision.Action == allow && decision.Revision == revision
	}
}

func person(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
