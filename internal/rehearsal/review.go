package rehearsal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/validate"
)

// Reviewer answers one person's PlanReview.
type Reviewer struct {
	// Cluster reads all of Windlass's kinds. It is never asked for a Secret.
	Cluster client.Reader
	// May says whether the person may use a verb on an object.
	May func(ctx context.Context, verb string, on object.Ref) (bool, error)
	// Admit is admission, which consults the given copy of the cluster. previous is nil for a new object.
	// It returns the object with its stamps, or the refusal.
	Admit func(ctx context.Context, copied client.Reader, next, previous object.Object) (object.Object, error)
	// Protect is deletion protection, which consults the copy too. next is nil for a deletion.
	// It returns why the change would not pass as it is, or nothing.
	Protect func(ctx context.Context, copied client.Reader, previous, next object.Object) (string, error)
}

var errElsewhere = errors.New("an object that you may not read could not be planned; an administrator finds the cause in the log of the operator or its webhook")

// Review returns the plan. Like that, an error tells nothing of an object that the person may not read.
func (v Reviewer) Review(ctx context.Context, spec planv1.PlanReviewSpec) (planv1.Plan, error) {
	plan, err := v.plan(ctx, spec)
	if failed, ofPass := errors.AsType[*passError](err); ofPass && ctx.Err() == nil {
		if allowed, _ := v.sees(ctx, spec.Namespace, failed.ref); !allowed {
			slog.ErrorContext(ctx, "cannot work out a plan", "error", err)
			err = errElsewhere
		}
	}
	return plan, err
}

// plan plans everything twice, without the change and with it. So what is under way anyway does not show.
func (v Reviewer) plan(ctx context.Context, spec planv1.PlanReviewSpec) (planv1.Plan, error) {
	objects, err := v.decode(ctx, spec)
	if err != nil || len(objects) == 0 {
		return planv1.Plan{}, err
	}
	if err := v.checkSecrets(ctx, spec.Secrets); err != nil {
		return planv1.Plan{}, err
	}
	r, err := Load(ctx, v.Cluster, scopeOf(objects, spec.Delete))
	if err != nil {
		return planv1.Plan{}, err
	}
	secrets := standIns{r.memory, refSet{}}
	secrets.declare(spec.Secrets)
	for _, o := range slices.Collect(maps.Values(r.memory.objects)) {
		if err := secrets.supply(o); err != nil {
			return planv1.Plan{}, err
		}
	}
	before, err := r.leftAlone(ctx)
	if err != nil {
		return planv1.Plan{}, err
	}

	var plan planv1.Plan
	for _, o := range objects {
		if err := v.rehearse(ctx, r, secrets, o, spec.Delete, &plan); err != nil {
			return planv1.Plan{}, err
		}
		// An object that was waiting already, say for a pause, is mentioned if it still would be.
		delete(before.notReady, refOf(o))
	}
	after, err := r.outcome(ctx)
	if err != nil {
		return planv1.Plan{}, err
	}
	err = v.compare(ctx, before, after, spec.Namespace, &plan)
	return plan, err
}

// rehearse makes one object's change in the copy, and adds to the plan what admission says about it.
func (v Reviewer) rehearse(ctx context.Context, r *Rehearsal, secrets standIns, o object.Object, deleting bool, plan *planv1.Plan) error {
	// Nothing in memory heeds the deadline, and a deletion makes no pass that would.
	if err := ctx.Err(); err != nil {
		return err
	}
	ref := refOf(o)
	previous := r.memory.objects[ref]
	var next object.Object
	if !deleting {
		var refusal error
		if next, refusal = v.admit(ctx, r, o); refusal != nil {
			reason := cmp.Or(apierrors.ReasonForError(refusal), metav1.StatusReasonInternalError)
			plan.Refused = append(plan.Refused, planv1.Verdict{Object: ref.String(), Reason: string(reason), Message: refusal.Error()})
			return ctx.Err()
		}
	}
	if previous != nil {
		objection, err := v.Protect(ctx, r.memory, previous, next)
		if err != nil {
			return err
		}
		if objection != "" {
			plan.Protected = append(plan.Protected, planv1.Verdict{Object: ref.String(), Reason: string(metav1.StatusReasonForbidden), Message: objection})
		}
	}
	if deleting {
		r.memory.delete(ref)
		return nil
	}
	r.memory.write(next)
	if err := secrets.supply(next); err != nil || isDelivery(scheme.GroupVersionKind(next)) {
		return err
	}
	// As windlass apply does, this waits for a Team before it goes on to the Team's objects, and for a provider before its subscribers.
	return r.Settle(ctx)
}

// decode refuses a change that the person could not make, before any work is done for it.
func (v Reviewer) decode(ctx context.Context, spec planv1.PlanReviewSpec) ([]object.Object, error) {
	var objects []object.Object
	for i, raw := range spec.Objects {
		var head metav1.TypeMeta
		err := json.Unmarshal(raw.Raw, &head)
		kind := head.GroupVersionKind()
		empty, _ := scheme.Scheme.New(kind)
		o, isObject := empty.(object.Object)
		if err != nil || !isObject || !planv1.Rehearsed(kind.GroupKind()) {
			return nil, apierrors.NewBadRequest(fmt.Sprintf("spec.objects[%d]: this installation cannot plan the kind %.80q", i, kind.GroupKind()))
		}
		if err := json.Unmarshal(raw.Raw, o); err != nil {
			return nil, apierrors.NewBadRequest(fmt.Sprintf("spec.objects[%d]: %v", i, err))
		}
		if o.GetName() == "" || (o.GetNamespace() == "") != (kind.Kind == "Namespace") {
			return nil, apierrors.NewBadRequest(fmt.Sprintf("spec.objects[%d]: it needs a name and, unless it is a Namespace, a namespace", i))
		}
		verbs := []string{"patch", "create"}
		if spec.Delete {
			verbs = []string{"delete"}
		}
		if allowed, err := v.mayAny(ctx, verbs, refOf(o)); err != nil {
			return nil, err
		} else if !allowed {
			return nil, forbidden(verbs[0], refOf(o))
		}
		// The API server has not looked into the object, and nothing can stop a pass that has begun.
		if err := validate.Size(o); err != nil {
			return nil, apierrors.NewBadRequest(fmt.Sprintf("spec.objects[%d]: %v", i, err))
		}
		objects = append(objects, o)
	}
	return objects, nil
}

// checkSecrets refuses claims about Secrets that the person may not read. A plan made with one would tell who uses it.
func (v Reviewer) checkSecrets(ctx context.Context, secrets []planv1.SecretKeys) error {
	for _, secret := range secrets {
		ref := object.Ref{Kind: "Secret", Namespace: secret.Namespace, Name: secret.Name}
		if allowed, err := v.May(ctx, "get", ref); !allowed || err != nil {
			return cmp.Or(err, forbidden("get", ref))
		}
	}
	return nil
}

func forbidden(verb string, on object.Ref) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Code: 403, Reason: metav1.StatusReasonForbidden, Message: fmt.Sprintf("you may not %s %s, and so not plan that", verb, on)}}
}

func (v Reviewer) mayAny(ctx context.Context, verbs []string, on ...object.Ref) (bool, error) {
	for _, verb := range verbs {
		for _, ref := range on {
			if allowed, err := v.May(ctx, verb, ref); allowed || err != nil {
				return allowed, err
			}
		}
	}
	return false, nil
}

func scopeOf(objects []object.Object, deleting bool) (scope Scope) {
	everywhere := false
	for _, o := range objects {
		ref := refOf(o)
		scope.Environments = append(scope.Environments, names.Environment(cmp.Or(ref.Namespace, ref.Name)))
		// A Zone's addresses are out of bounds in every environment.
		everywhere = everywhere || ref.Kind == "Zone"
		scope.Delivery = scope.Delivery || isDelivery(scheme.GroupVersionKind(o)) || ref.Kind == "Decision" || ref.Kind == "Environment" ||
			deleting && slices.Contains([]string{"Namespace", "Group", "Team", "Zone"}, ref.Kind)
	}
	if slices.Sort(scope.Environments); everywhere {
		scope.Environments = nil
	}
	scope.Environments = slices.Compact(scope.Environments)
	return scope
}

// leftAlone settles the rehearsal, and returns where it would end without a change. Rollouts end in a
// copy, as the change may pause one or replace its candidate.
func (r *Rehearsal) leftAlone(ctx context.Context) (picture, error) {
	if err := r.Settle(ctx); err != nil {
		return picture{}, err
	}
	// What is under way will be done before the change can pause anything.
	if r.loaded = maps.Clone(r.standing(r.pausedZones(ctx)).memory.objects); len(All[deliveryv1.Rollout](r)) == 0 {
		return r.picture(ctx, nil), nil
	}
	aside := of(slices.Collect(maps.Values(r.memory.objects)), r.scope)
	aside.loaded = r.loaded
	return aside.outcome(ctx)
}

func (r *Rehearsal) outcome(ctx context.Context) (picture, error) {
	if err := r.Settle(ctx); err != nil {
		return picture{}, err
	}
	rollouts, err := r.finishRollouts(ctx)
	return r.picture(ctx, rollouts), err
}

// admit returns an object as the API server would store it, or the refusal.
func (v Reviewer) admit(ctx context.Context, r *Rehearsal, o object.Object) (object.Object, error) {
	ref := refOf(o)
	previous, verb := r.memory.objects[ref], "create"
	if previous != nil {
		verb = "patch"
	}
	// Nothing says whether a Secret exists.
	if allowed, err := v.May(ctx, verb, ref); ref.Kind != "Secret" && (!allowed || err != nil) {
		return nil, cmp.Or(err, forbidden(verb, ref))
	}
	if ref.Namespace != "" && r.memory.objects[object.Ref{Kind: "Namespace", Name: ref.Namespace}] == nil {
		return nil, &apierrors.StatusError{ErrStatus: metav1.Status{Reason: metav1.StatusReasonNotFound, Message: "there would be no namespace " + ref.Namespace}}
	}
	succeed(o, previous)
	if status := field(o, "Status"); status.IsValid() {
		if status.SetZero(); previous != nil {
			status.Set(field(clone(previous), "Status"))
		}
	}
	o, err := v.Admit(ctx, r.memory, o, previous)
	if err != nil {
		return nil, err
	}
	succeed(o, previous)
	return o, nil
}
