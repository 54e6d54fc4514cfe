package portal

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// effectPatience is how long an answer waits for a Decision to take effect.
const effectPatience = 5 * time.Second

var decisions = approvalv1.GroupVersion.WithResource("decisions").GroupResource()

// request is an Approval as a decider sees it.
type request struct {
	approval.Summary
	object.Ref
	Spec *approvalv1.ApprovalSpec
	// Changed is true if other terms than those asked for have been allowed before.
	Changed bool
	Scopes  []scope
	// Agreed is the first pair of eyes, while a second is awaited.
	Agreed string
	Moves  []move
}

// scope is one that is asked for or in force. Its Change is added, removed or empty.
type scope struct{ Name, Change string }

// move is a Decision that the person could make now.
type move struct {
	Label    string
	Action   approvalv1.Action
	Revision int64
}

func describe(a *approvalv1.Approval) request {
	r := request{Summary: approval.Summarize(a), Ref: object.RefTo(approval.Kind, a), Spec: &a.Spec}
	asked, held := a.Spec.Requested.Terms.Scopes, a.Spec.Requested.Terms.Scopes
	if r.Changed = a.Spec.InForce != nil && a.Spec.InForce.Number != a.Spec.Requested.Number; r.Changed {
		held = a.Spec.InForce.Terms.Scopes
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(asked, held)))) {
		s := scope{Name: name}
		if !slices.Contains(held, name) {
			s.Change = "added"
		} else if !slices.Contains(asked, name) {
			s.Change = "removed"
		}
		r.Scopes = append(r.Scopes, s)
	}
	if r.State == string(approvalv1.StateSemigranted) && r.LastDecision != nil {
		r.Agreed = r.LastDecision.By
	}
	return r
}

func (v *visit) mayDecide(namespace string) bool {
	allowed, err := v.may(v.ctx, deed{verb: "create", resource: decisions, namespace: namespace})
	return v.succeeded(err) && allowed
}

// legal rehearses a move by this person.
func (v *visit) legal(a *approvalv1.Approval, m move) bool {
	spec := approvalv1.DecisionSpec{Action: m.Action, Revision: m.Revision, By: v.Name, At: metav1.NowMicro()}
	return approval.Decide(a.DeepCopy(), &approvalv1.Decision{Spec: spec}) == nil
}

// requestOf gives each move the revision that is shown, so that nobody decides on terms that they have not seen.
func (v *visit) requestOf(a *approvalv1.Approval) request {
	r, latest := describe(a), a.Spec.Requested.Number
	if !v.mayDecide(a.Namespace) {
		return r
	}
	allow, deny := "Approve", "Deny"
	if !r.Changed && (a.Spec.State == approvalv1.StateGranted || a.Spec.State == approvalv1.StateExpired) {
		allow, deny = "Renew", "End the grant"
	}
	moves := []move{{allow, approvalv1.ActionAllow, latest}}
	if !r.Changed || a.Spec.Requested.State != approvalv1.StateRejected {
		moves = append(moves, move{deny, approvalv1.ActionDeny, latest})
	}
	// An earlier answer to a question about one deed has nothing left to steer.
	if a.Spec.Action == approval.Subscribe {
		if r.Changed {
			held := a.Spec.InForce.Number
			moves = append(moves, move{fmt.Sprint("Renew revision ", held), approvalv1.ActionAllow, held}, move{"End the grant", approvalv1.ActionDeny, held})
		}
		moves = append(moves, move{"Suspend", approvalv1.ActionSuspend, latest})
	}
	moves = append(moves, move{"Resume", approvalv1.ActionResume, latest})
	r.Moves = slices.DeleteFunc(moves, func(m move) bool { return !v.legal(a, m) })
	return r
}

// waitingForMe leaves out what waits for a second person after this one.
func (v *visit) waitingForMe() []*approvalv1.Approval {
	return slices.DeleteFunc(list(v, approval.Waiting), func(a *approvalv1.Approval) bool {
		return !v.mayDecide(a.Namespace) || !v.legal(a, move{Action: approvalv1.ActionAllow, Revision: a.Spec.Requested.Number})
	})
}

func (v *visit) approvals() error {
	matching := func(a *approvalv1.Approval) bool {
		return v.matches(a.Namespace, a.Name, a.Spec.Requested.Terms.Resource, string(a.Spec.State), string(a.Spec.Requested.State))
	}
	var inbox, others []request
	inInbox := map[client.ObjectKey]bool{}
	for _, a := range v.waitingForMe() {
		if inInbox[client.ObjectKeyFromObject(a)] = true; matching(a) {
			r := v.requestOf(a)
			r.Moves = slices.DeleteFunc(r.Moves, func(m move) bool {
				return m.Revision != a.Spec.Requested.Number || m.Action == approvalv1.ActionSuspend
			})
			inbox = append(inbox, r)
		}
	}
	rest := paged(v, list(v, func(a *approvalv1.Approval) bool { return !inInbox[client.ObjectKeyFromObject(a)] && matching(a) }))
	for _, a := range rest.Rows {
		others = append(others, describe(a))
	}
	return v.show("approvals", "Approvals", struct {
		Outcome       *outcome
		Inbox, Others []request
		Page          page[*approvalv1.Approval]
	}{v.outcome(), inbox, others, rest})
}

// decide stores a Decision in the person's name, and goes back to the page that the form was on.
func (v *visit) decide() error {
	key, err := v.named()
	if err != nil {
		return err
	}
	action, number, _ := strings.Cut(v.r.PostFormValue("move"), " ")
	revision, err := strconv.ParseInt(number, 10, 64)
	if _, known := approval.Verbs[approvalv1.Action(action)]; err != nil || !known || revision < 1 {
		return refusal(http.StatusBadRequest, "The form names no action and revision, or is larger than %d KiB.", maxFormBytes>>10)
	}
	if allowed, err := v.ask(v.ctx, deed{verb: "create", resource: decisions, namespace: key.Namespace}); err != nil {
		return err
	} else if !allowed {
		return refusal(http.StatusForbidden, "Only the approvers of %s may decide on this.", owner(key.Namespace))
	}
	decision := &approvalv1.Decision{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, GenerateName: strings.ToLower(action) + "-"},
		Spec: approvalv1.DecisionSpec{
			Approval: key.Name, Action: approvalv1.Action(action), Revision: revision, By: v.Name,
			Comment: strings.TrimSpace(strings.ReplaceAll(v.r.PostFormValue("comment"), "\r\n", "\n")),
		},
	}
	if err := v.live.Create(v.ctx, decision); err != nil {
		return explainRefusal(err)
	}
	// The next page says so if this runs out.
	_ = wait.PollUntilContextTimeout(v.ctx, 25*time.Millisecond, effectPatience, true, func(ctx context.Context) (bool, error) {
		var subject approvalv1.Approval
		err := v.cached.Get(ctx, key, &subject)
		return approval.HasSeen(&subject, decision.Name), err
	})
	back, query := link(refTo(approval.Kind, key.Namespace, key.Name)), url.Values{"decision": {key.Namespace + "/" + decision.Name}}
	if v.query.Get("from") == "approvals" {
		back = Root + "approvals"
	}
	if v.environment != "" {
		query.Set("env", v.environment)
	}
	http.Redirect(v.w, v.r, back+"?"+query.Encode(), http.StatusSeeOther)
	return nil
}

// explainRefusal passes on what admission has against a Decision. That may end in a command, so no full stop follows.
func explainRefusal(err error) error {
	refused, isStatus := errors.AsType[*apierrors.StatusError](err)
	if !isStatus || !apierrors.IsInvalid(err) && !apierrors.IsForbidden(err) {
		return err
	}
	reason := refused.ErrStatus.Message
	if details := refused.ErrStatus.Details; details != nil && len(details.Causes) > 0 {
		reason = details.Causes[0].Field + ": " + strings.TrimPrefix(details.Causes[0].Message, "Invalid value: ")
	}
	return refusal(http.StatusConflict, "Nothing was decided: %s", strings.TrimPrefix(reason, "spec.action: "))
}

// outcome is what became of the Decision that the person has just made.
type outcome struct{ Tone, Text string }

// outcome reads it from Kubernetes, so that a link cannot put words on the page.
func (v *visit) outcome() *outcome {
	namespace, name, _ := strings.Cut(v.query.Get("decision"), "/")
	if !isKey(client.ObjectKey{Namespace: namespace, Name: name}) {
		return nil
	}
	decision := get[approvalv1.Decision](v, v.fresh, namespace, name)
	if decision == nil || decision.Spec.By != v.Name {
		return nil
	}
	subject := get[approvalv1.Approval](v, v.fresh, namespace, decision.Spec.Approval)
	if subject == nil {
		return nil
	}
	for _, refused := range subject.Spec.Refused {
		if refused.Name == name {
			return &outcome{"bad", "Another change came before your decision: " + refused.Reason}
		}
	}
	if !approval.HasSeen(subject, name) {
		return &outcome{"wait", "Your decision is stored. It takes effect once Temporal and a worker are running."}
	}
	text := fmt.Sprintf("Your decision has taken effect. %s is %s", subject.Name, subject.Spec.State)
	if describe(subject).Changed {
		text += fmt.Sprintf(" at revision %d; revision %d is %s", subject.Spec.InForce.Number, subject.Spec.Requested.Number, subject.Spec.Requested.State)
	}
	return &outcome{"good", text + "."}
}
