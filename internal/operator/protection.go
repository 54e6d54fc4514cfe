package operator

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/protection"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// protect sees the deletions and edits that may cut applications off. It refuses rather than holds an
// object by its finalizer, because Kubernetes cannot take a deletion back.
func (c cluster) protect(ctx context.Context, request admission.Request) admission.Response {
	var after object.Object
	before, err := decodeKind(request.Kind.Kind, request.OldObject)
	if err == nil && request.Operation == admissionv1.Update {
		after, err = decodeKind(request.Kind.Kind, request.Object)
	}
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if request.UserInfo.Username == c.workerUser || object.Deleting(before) || !protection.Threatens(before, after) {
		return admission.Allowed("")
	}
	dryRun := request.DryRun != nil && *request.DryRun
	if dryRun && after != nil && after.GetAnnotations()[planv1.PlanningAnnotation] != "" {
		return admission.Allowed("")
	}
	switch refusal, err := c.objection(ctx, before, after, dryRun); {
	case err != nil:
		return admission.Errored(http.StatusInternalServerError, err)
	case refusal != "":
		return admission.Denied(refusal)
	}
	return admission.Allowed("")
}

func decodeKind(kind string, raw runtime.RawExtension) (object.Object, error) {
	o, err := scheme.New(kind)
	if err != nil {
		return nil, err
	}
	return o, json.Unmarshal(raw.Raw, o)
}

// objection returns why a change may not pass, or nothing.
func (c cluster) objection(ctx context.Context, before, after object.Object, dryRun bool) (string, error) {
	kind := scheme.GroupVersionKind(before)
	ref := object.Ref{Kind: kind.Kind, Namespace: cmp.Or(before.GetNamespace(), before.GetName()), Name: before.GetName()}
	var (
		environment adminv1.Environment
		namespace   corev1.Namespace
	)
	err := c.live.Get(ctx, client.ObjectKey{Namespace: ref.Environment(), Name: ref.Environment()}, &environment)
	if err == nil {
		err = c.live.Get(ctx, client.ObjectKey{Name: ref.Namespace}, &namespace)
	}
	// What follows from a deletion that has been let through must finish.
	if err != nil || object.Deleting(&environment) || object.Deleting(&namespace) {
		return "", client.IgnoreNotFound(err)
	}
	if _, isRevocation := before.(*roverv1.Revocation); isRevocation {
		return "a Revocation stays as long as its Environment; to end the block, run: windlass revoke --lift", nil
	}
	if environment.Spec.DeletionProtection == adminv1.ProtectionNone {
		return "", nil
	}

	stock, err := takeStock(ctx, c.live, environment.Name)
	request := protection.Request{Ref: ref, APIVersion: kind.GroupVersion().String(), Stored: before, Edit: after != nil, Loss: stock.Cost(before, after)}
	switch {
	case err != nil || len(request.Takes) == 0:
		return "", err
	case environment.Spec.DeletionProtection == adminv1.ProtectionApproval:
		return c.askToDelete(ctx, request, dryRun)
	case request.Confirmed():
		return "", nil
	}
	return request.Refusal(), nil
}

// askToDelete is the one write that admission makes. The chart's policy lets it store a question, but no answer.
func (c cluster) askToDelete(ctx context.Context, request protection.Request, dryRun bool) (string, error) {
	question := request.Question()
	err := c.live.Get(ctx, client.ObjectKeyFromObject(question), question)
	if apierrors.IsNotFound(err) {
		if dryRun {
			return request.Rehearsal(), nil
		}
		err = client.IgnoreAlreadyExists(c.rights.Create(ctx, question))
	}
	return request.Judge(question).Message, err
}

// takeStock reads live, so that a subscriber of a moment ago counts.
func takeStock(ctx context.Context, live client.Reader, environment string) (protection.Stock, error) {
	var (
		stock protection.Stock
		err   error
	)
	for _, list := range []client.ObjectList{
		&stock.Teams, &stock.Applications, &stock.APIs, &stock.APIExposures, &stock.ConsumeRoutes,
		&stock.EventStores, &stock.EventTypes, &stock.EventExposures, &stock.Subscribers,
	} {
		err = errors.Join(err, live.List(ctx, list, client.MatchingLabels{common.EnvironmentLabel: environment}))
	}
	return stock, err
}
