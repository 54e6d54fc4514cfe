package operator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/rehearsal"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/protection"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// planTimeout leaves time to say so within the 30 s that the API server gives a webhook.
const planTimeout = 25 * time.Second

// maxPlans is how many plans may run or wait for their turn. Each holds a request of up to 3 MiB.
const maxPlans = 16

// planner answers PlanReviews. As admission it learns from the API server who asks, whatever their
// credentials are, and it may read what they may not.
type planner struct {
	cluster
	domains map[string]domain
	// turn lets one plan run at a time, as each holds a copy of an environment.
	turn chan struct{}
	// places has one entry for each plan that runs or waits.
	places chan struct{}
}

func servePlans(server webhook.Server, domains map[string]domain, c cluster) {
	server.Register("/plan/mutate", &admission.Webhook{Handler: &planner{c, domains, make(chan struct{}, 1), make(chan struct{}, maxPlans)}})
}

func (p *planner) Handle(ctx context.Context, request admission.Request) admission.Response {
	if request.DryRun == nil || !*request.DryRun {
		return admission.Denied("a PlanReview is never stored; create it with --dry-run=server, or use windlass plan")
	}
	select {
	case p.places <- struct{}{}:
		defer func() { <-p.places }()
	default:
		return admission.Errored(http.StatusServiceUnavailable, fmt.Errorf("%d plans are running or waiting already; try again", maxPlans))
	}
	var review planv1.PlanReview
	if err := json.Unmarshal(request.Object.Raw, &review); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	ctx, cancel := context.WithTimeout(ctx, planTimeout)
	defer cancel()
	plan, err := p.review(ctx, request.UserInfo, review.Spec)
	switch {
	case err == nil:
		// The change need not travel back.
		return admission.Patched("", webhook.JSONPatchOp{Operation: "add", Path: "/spec", Value: struct{}{}}, webhook.JSONPatchOp{Operation: "add", Path: "/status", Value: plan})
	case ctx.Err() != nil:
		return admission.Errored(http.StatusServiceUnavailable, fmt.Errorf("the plan was not done within %s; try again, or plan fewer files at once", planTimeout))
	case apierrors.IsForbidden(err):
		return admission.Denied(err.Error())
	case apierrors.IsBadRequest(err):
		return admission.Errored(http.StatusBadRequest, err)
	}
	return admission.Errored(http.StatusInternalServerError, err)
}

func (p *planner) review(ctx context.Context, user authenticationv1.UserInfo, spec planv1.PlanReviewSpec) (planv1.Plan, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return planv1.Plan{}, ctx.Err()
	}
	a := &asker{p, user, map[question]bool{}}
	return rehearsal.Reviewer{Cluster: p.live, May: a.may, Admit: a.admit, Protect: a.protect}.Review(ctx, spec)
}

// asker is the user behind one PlanReview.
type asker struct {
	*planner
	user    authenticationv1.UserInfo
	answers map[question]bool
}

type question struct {
	verb string
	on   object.Ref
}

// may asks first about all objects of the kind in the namespace, which mostly settles it for many.
func (a *asker) may(ctx context.Context, verb string, on object.Ref) (bool, error) {
	if allowed, err := a.ask(ctx, question{verb, object.Ref{Kind: on.Kind, Namespace: on.Namespace}}); allowed || err != nil {
		return allowed, err
	}
	return a.ask(ctx, question{verb, on})
}

func (a *asker) ask(ctx context.Context, q question) (bool, error) {
	if allowed, asked := a.answers[q]; asked {
		return allowed, nil
	}
	empty, err := scheme.New(q.on.Kind)
	if err != nil {
		return false, err
	}
	kind := scheme.GroupVersionKind(empty)
	mapping, err := a.rights.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return false, err
	}
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: a.user.Username, UID: a.user.UID, Groups: a.user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: q.verb, Group: kind.Group, Resource: mapping.Resource.Resource, Namespace: q.on.Namespace, Name: q.on.Name},
	}}
	for name, values := range a.user.Extra {
		review.Spec.Extra[name] = authorizationv1.ExtraValue(values)
	}
	if err := a.rights.Create(ctx, review); err != nil {
		return false, fmt.Errorf("asking for the rights of %s: %w", a.user.Username, err)
	}
	a.answers[q] = review.Status.Allowed
	return review.Status.Allowed, nil
}

// admit passes an object through its gate, as the API server would. Its namespace may exist only in the copy.
func (a *asker) admit(ctx context.Context, copied client.Reader, next, previous object.Object) (object.Object, error) {
	var gates []gate
	for d := range maps.Values(a.domains) {
		gates = append(gates, d.gates...)
	}
	i := slices.IndexFunc(gates, func(g gate) bool { return g.kind == scheme.Kind(next) })
	if i < 0 {
		return next, nil
	}
	c := a.cluster
	c.cached, c.live = copied, copied
	request := admission.Request{AdmissionRequest: admissionv1.AdmissionRequest{
		Operation: admissionv1.Create, Namespace: next.GetNamespace(), Name: next.GetName(), UserInfo: a.user, DryRun: new(true),
	}}
	var err, oldErr error
	if request.Object.Raw, err = json.Marshal(next); previous != nil {
		request.Operation = admissionv1.Update
		request.OldObject.Raw, oldErr = json.Marshal(previous)
	}
	if err := errors.Join(err, oldErr); err != nil {
		return nil, err
	}
	for _, check := range []func(context.Context, cluster, admission.Request) admission.Response{gates[i].mutate, gates[i].validate} {
		if request.Object.Raw, err = follow(check(ctx, c, request), request.Object.Raw); err != nil {
			return nil, err
		}
	}
	admitted, err := scheme.New(scheme.Kind(next))
	if err != nil {
		return nil, err
	}
	return admitted, json.Unmarshal(request.Object.Raw, admitted)
}

// protect asks deletion protection, as a dry run would.
func (a *asker) protect(ctx context.Context, copied client.Reader, previous, next object.Object) (string, error) {
	if !protection.Covers(scheme.Kind(previous)) || object.Deleting(previous) || !protection.Threatens(previous, next) {
		return "", nil
	}
	c := a.cluster
	c.cached, c.live = copied, copied
	return c.objection(ctx, previous, next, true)
}

// follow returns an object as a response leaves it.
func follow(response admission.Response, raw []byte) ([]byte, error) {
	if !response.Allowed {
		return nil, &apierrors.StatusError{ErrStatus: *response.Result}
	}
	if len(response.Patches) == 0 {
		return raw, nil
	}
	encoded, err := json.Marshal(response.Patches)
	if err != nil {
		return nil, err
	}
	patch, err := jsonpatch.DecodePatch(encoded)
	if err != nil {
		return nil, err
	}
	return patch.Apply(raw)
}
