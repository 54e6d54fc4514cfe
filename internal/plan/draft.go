// Package plan asks the cluster what a change would do, for the command line and for REST.
package plan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/apply"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/validate"
)

// maxBytes is what the API server takes in one request, less some room for the rest of the PlanReview.
const maxBytes = 2900 << 10

// Draft gathers a change by dry runs with the asker's own rights. No value of a Secret gets into it.
type Draft struct {
	Kube apply.Client
	Spec planv1.PlanReviewSpec

	// imagined holds the namespaces that only this change would make.
	imagined []string
}

// Imagines reports whether an object is in a namespace that only this change would make. The API
// server cannot check such an object.
func (d *Draft) Imagines(o *unstructured.Unstructured) bool {
	return slices.Contains(d.imagined, o.GetNamespace()) || slices.Contains(d.imagined, names.Environment(o.GetNamespace()))
}

// Apply adds the applying of an object.
func (d *Draft) Apply(ctx context.Context, o *unstructured.Unstructured) (outcome apply.Outcome, err error) {
	if d.Imagines(o) {
		outcome = apply.Outcome{Change: apply.Created, Stored: validate.Completed(o)}
	} else if outcome, err = d.dryRun(ctx, o); err != nil {
		return outcome, err
	}
	kind := o.GroupVersionKind().GroupKind()
	if outcome.Change == apply.Unchanged || !planv1.Rehearsed(kind) {
		return outcome, nil
	}
	switch created := outcome.Change == apply.Created; {
	case created && kind.Kind == "Namespace":
		d.imagined = append(d.imagined, o.GetName())
	case created && (kind.Kind == "Team" || kind.Kind == "Zone"):
		d.imagined = append(d.imagined, names.Join(o.GetNamespace(), o.GetName()))
	case kind.Kind == "Secret":
		return outcome, d.applySecret(ctx, outcome.Stored)
	}
	for _, field := range scheme.SecretFields(o) {
		if name, _, isReference := object.SecretReference(field.Value); isReference {
			if _, err := d.lookUp(ctx, o.GetNamespace(), name); err != nil {
				return outcome, err
			}
		}
	}
	return outcome, d.add(outcome.Stored.DeepCopy())
}

// Protected reports whether an error is a refusal by deletion protection. That does not end a plan, which has it under Protected.
func Protected(err error) bool {
	return err != nil && strings.Contains(err.Error(), `protection.windlass.dev" denied the request`)
}

func (d *Draft) dryRun(ctx context.Context, o *unstructured.Unstructured) (apply.Outcome, error) {
	outcome, err := apply.Put(ctx, d.Kube, o, true)
	if !Protected(err) {
		return outcome, err
	}
	marked := o.DeepCopy()
	if err := unstructured.SetNestedField(marked.Object, "true", "metadata", "annotations", planv1.PlanningAnnotation); err != nil {
		return outcome, err
	}
	if outcome, err = apply.Put(ctx, d.Kube, marked, true); err == nil {
		unstructured.RemoveNestedField(outcome.Stored.Object, "metadata", "annotations", planv1.PlanningAnnotation)
	}
	return outcome, err
}

// Delete adds the deleting of an object.
func (d *Draft) Delete(ctx context.Context, o *unstructured.Unstructured) error {
	err := apply.Delete(ctx, dryDeleter{d.Kube}, o)
	// No consent lets a Revocation go.
	if Protected(err) && o.GetKind() != "Revocation" {
		err = nil
	}
	if err != nil || !planv1.Rehearsed(o.GroupVersionKind().GroupKind()) {
		return err
	}
	d.Spec.Delete = true
	return d.add(named(o))
}

type dryDeleter struct{ apply.Client }

func (c dryDeleter) Delete(ctx context.Context, o client.Object, options ...client.DeleteOption) error {
	return c.Client.Delete(ctx, o, append(options, client.DryRunAll)...)
}

func named(o *unstructured.Unstructured) *unstructured.Unstructured {
	bare := &unstructured.Unstructured{}
	bare.SetGroupVersionKind(o.GroupVersionKind())
	bare.SetNamespace(o.GetNamespace())
	bare.SetName(o.GetName())
	return bare
}

// lookUp tells the plan which keys a Secret has, and returns its data. Of one that the asker may not read it says nothing.
func (d *Draft) lookUp(ctx context.Context, namespace, name string) (map[string][]byte, error) {
	var secret corev1.Secret
	switch err := d.Kube.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &secret); {
	case apierrors.IsForbidden(err):
		return nil, nil
	case client.IgnoreNotFound(err) != nil:
		return nil, err
	}
	maps.DeleteFunc(secret.Data, func(_ string, value []byte) bool { return len(value) == 0 })
	if !slices.ContainsFunc(d.Spec.Secrets, func(known planv1.SecretKeys) bool { return known.Namespace == namespace && known.Name == name }) {
		d.Spec.Secrets = append(d.Spec.Secrets, planv1.SecretKeys{Namespace: namespace, Name: name, Keys: slices.Sorted(maps.Keys(secret.Data))})
	}
	return secret.Data, nil
}

// applySecret says of each value only whether it changes.
func (d *Draft) applySecret(ctx context.Context, o *unstructured.Unstructured) error {
	var next corev1.Secret
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &next); err != nil {
		return errors.New("a Secret's data must be base64, and its stringData text")
	}
	current, err := d.lookUp(ctx, next.Namespace, next.Name)
	if err != nil {
		return err
	}
	values := map[string][]byte{}
	maps.Copy(values, next.Data)
	for key, text := range next.StringData {
		values[key] = []byte(text)
	}
	standIn, data := named(o), map[string][]byte{}
	for key, value := range values {
		if bytes.Equal(value, current[key]) && len(value) > 0 {
			data[key] = []byte(planv1.StandIn(next.Name, key))
		} else if len(value) > 0 {
			data[key] = []byte("new-" + planv1.StandIn(next.Name, key))
		}
	}
	standIn.Object["data"] = data
	return d.add(standIn)
}

func (d *Draft) add(o *unstructured.Unstructured) error {
	delete(o.Object, "status")
	unstructured.RemoveNestedField(o.Object, "metadata", "managedFields")
	unstructured.RemoveNestedField(o.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	raw, err := o.MarshalJSON()
	d.Spec.Objects = append(d.Spec.Objects, runtime.RawExtension{Raw: raw})
	return err
}

// Review asks for the plan.
func (d *Draft) Review(ctx context.Context, kube apply.Client) (planv1.Plan, error) {
	size := 0
	for _, o := range d.Spec.Objects {
		size += len(o.Raw)
	}
	if size > maxBytes {
		return planv1.Plan{}, apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("the objects that change have %d KiB, and one plan takes %d KiB; plan fewer files at once", size>>10, maxBytes>>10))
	}
	if size == 0 {
		return planv1.Plan{}, nil
	}
	review := planv1.PlanReview{
		TypeMeta: metav1.TypeMeta{APIVersion: planv1.GroupVersion.String(), Kind: "PlanReview"}, ObjectMeta: metav1.ObjectMeta{Name: "plan"}, Spec: d.Spec,
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&review)
	answer := &unstructured.Unstructured{Object: fields}
	if err == nil {
		err = kube.Create(ctx, answer, client.DryRunAll)
	}
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(answer.Object, &review)
	}
	switch {
	case meta.IsNoMatchError(err) || err == nil && review.Status == nil:
		return planv1.Plan{}, errors.New("this installation of Windlass answers no PlanReviews; an administrator must upgrade it")
	case err != nil:
		return planv1.Plan{}, err
	}
	return *review.Status, nil
}
