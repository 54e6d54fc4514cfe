package operator

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/restore"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/code"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

func (r review[P]) creates() bool { return reflect.ValueOf(r.previous).IsNil() }

// carriedOver reports whether a new object was made elsewhere, so that who made it, and when, stay as they are given.
// That takes restore mode or the annotation, and an administrator.
func (r review[P]) carriedOver(ctx context.Context) (bool, error) {
	if !r.creates() {
		return false, nil
	}
	if r.object.GetAnnotations()[adminv1.CarriedOverAnnotation] == "" {
		if open, err := restore.Open(ctx, r.live); !open {
			return false, err
		}
	}
	return r.byAdministrator(ctx)
}

// byAdministrator reports whether the user may create objects of this kind in other people's names.
func (r review[P]) byAdministrator(ctx context.Context) (bool, error) {
	kind := scheme.GroupVersionKind(r.object)
	mapping, err := r.rights.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return false, err
	}
	return r.may(ctx, authorizationv1.ResourceAttributes{
		Verb: adminv1.CarryOverVerb, Group: kind.Group, Resource: mapping.Resource.Resource, Namespace: r.object.GetNamespace(),
	})
}

// may asks the API server whether the user has a right.
func (r review[P]) may(ctx context.Context, right authorizationv1.ResourceAttributes) (bool, error) {
	question := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: r.identity.Username, UID: r.identity.UID, Groups: r.identity.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		ResourceAttributes: &right,
	}}
	for key, values := range r.identity.Extra {
		question.Spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	err := r.rights.Create(ctx, question)
	return question.Status.Allowed, err
}

// stampRestored takes the owner references off what is created in restore mode. They name the UIDs of another cluster,
// so the garbage collector would delete the object at once. It also pauses the kinds that would take machines and
// volumes back to the backup without a line in the difference.
func stampRestored(ctx context.Context, c cluster, o object.Object) error {
	kind := scheme.Kind(o)
	pause := (kind == deploy.Kind || kind == code.Kind) && !object.Paused(o)
	if len(o.GetOwnerReferences()) == 0 && !pause {
		return nil
	}
	if open, err := restore.Open(ctx, c.live); !open {
		return err
	}
	o.SetOwnerReferences(nil)
	if pause {
		o.SetAnnotations(labels.Merge(o.GetAnnotations(), labels.Set{common.PausedAnnotation: "restored from a backup; check that nothing is newer"}))
	}
	return nil
}

// admitRestoring sees each RestoreMode, and each record that somebody other than Windlass creates.
func (c cluster) admitRestoring(ctx context.Context, request admission.Request) admission.Response {
	var o unstructured.Unstructured
	err := o.UnmarshalJSON(request.Object.Raw)
	switch {
	case err != nil:
	case request.Kind.Kind == scheme.Kind(&adminv1.RestoreMode{}):
		err = stampAcceptance(&o, request)
	default:
		err = c.markRecord(ctx, &o)
	}
	var admitted []byte
	if err == nil {
		admitted, err = o.MarshalJSON()
	}
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return admission.PatchResponseFromRaw(request.Object.Raw, admitted)
}

// markRecord leaves the annotation on exactly those records that may be carried over: any in restore mode, and
// otherwise an Approval that asks for it. The chart's policy refuses the rest, and everyone but administrators.
func (c cluster) markRecord(ctx context.Context, record *unstructured.Unstructured) error {
	open, err := restore.Open(ctx, c.live)
	if err != nil {
		return err
	}
	path := []string{"metadata", "annotations", adminv1.CarriedOverAnnotation}
	switch marked := record.GetAnnotations()[adminv1.CarriedOverAnnotation] != ""; {
	case open && !marked:
		err = unstructured.SetNestedField(record.Object, "backup", path...)
	case !open && record.GetKind() != approval.Kind:
		unstructured.RemoveNestedField(record.Object, path...)
	}
	if open {
		record.SetOwnerReferences(nil)
	}
	return err
}

// stampAcceptance writes down who accepts a difference.
func stampAcceptance(mode *unstructured.Unstructured, request admission.Request) error {
	var before adminv1.RestoreMode
	if len(request.OldObject.Raw) > 0 {
		if err := json.Unmarshal(request.OldObject.Raw, &before); err != nil {
			return err
		}
	}
	by := before.Spec.AcceptedBy
	switch digest, _, _ := unstructured.NestedString(mode.Object, "spec", "accept"); {
	case digest == "":
		unstructured.RemoveNestedField(mode.Object, "spec", "acceptedBy")
		return nil
	case digest != before.Spec.Accept:
		by = request.UserInfo.Username
	}
	return unstructured.SetNestedField(mode.Object, by, "spec", "acceptedBy")
}
