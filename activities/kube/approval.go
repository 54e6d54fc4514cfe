package kube

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/protection"
	"github.com/windlass-dev/windlass/internal/store"
)

// Approvals holds the activities of an Approval's workflow.
type Approvals struct{ Store *store.Store }

// ApplyDecisions runs an Approval's new Decisions and then the clock through its machine, in one write.
// It tells the parties afterwards, so that nobody hears of what did not happen.
func (a *Approvals) ApplyDecisions(ctx context.Context, request object.Request) (approval.Standing, error) {
	return store.Compute(ctx, a.Store, request, func(view *store.View) (approval.Standing, error) {
		stored := store.Get[approvalv1.Approval](view, request.Namespace, request.Name)
		if stored == nil {
			return approval.Standing{}, nil
		}
		clock := approval.ClockOf(store.Get[adminv1.Environment](view, request.Environment(), request.Environment()), time.Now())
		decided := stored.DeepCopy()
		refused := approval.CatchUp(decided, decisionsOn(view, stored))
		clock.Advance(decided)
		// An answer could change nothing now. A question that has one stays, as a record.
		if protection.Asks(decided) && approval.Waiting(decided) && protection.Lapsed(decided, view.Live().Find(protection.Subject(decided))) {
			return approval.Standing{}, view.Delete(stored)
		}
		if err := replaceApproval(view, stored, decided); err != nil {
			return approval.Standing{}, err
		}
		for _, refusal := range refused {
			if err := warn(view, decided, refusal.Name, "DecisionRefused", "Decision "+refusal.Name+": "+refusal.Reason); err != nil {
				return approval.Standing{}, err
			}
		}
		announced := decided.DeepCopy()
		if err := records.Notify(view, clock.Announce(announced)...); err != nil {
			return approval.Standing{}, err
		}
		return clock.Standing(announced), replaceApproval(view, decided, announced)
	})
}

func replaceApproval(view *store.View, stored, next *approvalv1.Approval) error {
	if equality.Semantic.DeepEqual(stored.Spec, next.Spec) {
		return nil
	}
	return view.Put(next)
}

// StoreSignal turns a signal into an unverified Decision, or returns why it cannot be one.
func (a *Approvals) StoreSignal(ctx context.Context, signal approval.Signal) (refusal string, err error) {
	return store.Compute(ctx, a.Store, object.Request{Ref: signal.Request.Ref}, func(view *store.View) (string, error) {
		subject := store.Get[approvalv1.Approval](view, signal.Request.Namespace, signal.Request.Name)
		if subject == nil {
			return "the Approval does not exist", nil
		}
		if store.Get[approvalv1.Decision](view, subject.Namespace, signal.Decision) != nil {
			return "", nil
		}
		decision, refusal := decisionFor(view, signal, subject)
		if refusal == nil {
			err := view.Put(decision)
			// Admission looks again, and may have seen a Decision that came in between.
			if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsInvalid(status) {
				refusal = status
			} else {
				return "", err
			}
		}
		return refusal.Error(), warn(view, subject, signal.Decision, "SignalRefused", refusal.Error())
	})
}

func decisionFor(view *store.View, signal approval.Signal, subject *approvalv1.Approval) (*approvalv1.Decision, error) {
	spec, err := approval.ParseSignal([]byte(signal.Payload))
	if err != nil {
		return nil, err
	}
	environment := signal.Request.Environment()
	if err := approval.CheckSignalPolicy(store.Get[adminv1.Environment](view, environment, environment), subject); err != nil {
		return nil, err
	}
	spec.Approval = subject.Name
	decision := &approvalv1.Decision{ObjectMeta: metav1.ObjectMeta{Namespace: subject.Namespace, Name: signal.Decision}, Spec: spec}
	rehearsal := subject.DeepCopy()
	approval.CatchUp(rehearsal, decisionsOn(view, subject))
	return decision, approval.Decide(rehearsal, decision)
}

func decisionsOn(view *store.View, subject *approvalv1.Approval) []*approvalv1.Decision {
	return store.List[approvalv1.Decision](view, subject.Namespace, approval.ApprovalLabel, names.Digest(subject.Name))
}
