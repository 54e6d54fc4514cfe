// Package apply stores and deletes objects for the command line and for REST, with their secrets kept apart.
package apply

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// owner is the field manager of both programs, so that either can take back what the other wrote.
const owner = "windlass-cli"

// Client is the part of a Kubernetes client that is needed here. It is small, so that all of it can be guarded.
type Client interface {
	client.Reader
	Create(context.Context, client.Object, ...client.CreateOption) error
	Update(context.Context, client.Object, ...client.UpdateOption) error
	Patch(context.Context, client.Object, client.Patch, ...client.PatchOption) error
	Delete(context.Context, client.Object, ...client.DeleteOption) error
}

// Change says what applying did to an object.
type Change string

// The changes.
const (
	Created    Change = "created"
	Configured Change = "configured"
	Unchanged  Change = "unchanged"
)

// Outcome is the result of applying an object.
type Outcome struct {
	Change Change
	// Stored is the object as the API server has it, or would after a dry run.
	Stored *unstructured.Unstructured
	// Warnings are those of admission, if the client has a WarningHandler.
	Warnings []string
}

// Put creates or updates an object, after moving its literal secrets into a Secret. If it is refused, nothing changes.
func Put(ctx context.Context, kube Client, wanted *unstructured.Unstructured, dryRun bool) (outcome Outcome, err error) {
	ctx = context.WithValue(ctx, warningsKey{}, &outcome.Warnings)
	wanted = wanted.DeepCopy()
	before, err := load(ctx, kube, wanted)
	if err == nil && before != nil {
		err = checkReplacing(before, wanted)
	}
	if err != nil {
		return outcome, err
	}
	secrets, err := openStash(ctx, kube, wanted, before)
	if err != nil {
		return outcome, err
	}
	if secrets.take(wanted) && !dryRun {
		if _, err := write(ctx, kube, before, wanted, true); err != nil {
			return outcome, err
		}
		if err := secrets.save(ctx); err != nil {
			return outcome, err
		}
	}
	if outcome.Stored, err = write(ctx, kube, before, wanted, dryRun); err != nil {
		return outcome, err
	}
	switch {
	case before == nil:
		outcome.Change = Created
	case reflect.DeepEqual(authored(before), authored(outcome.Stored)):
		outcome.Change = Unchanged
	default:
		outcome.Change = Configured
	}
	if !dryRun {
		err = secrets.prune(ctx, wanted)
	}
	return outcome, err
}

// Delete deletes an object, and the Secret that Put made for it.
func Delete(ctx context.Context, kube Client, o *unstructured.Unstructured) error {
	stored := o.DeepCopy()
	if err := kube.Get(ctx, client.ObjectKeyFromObject(o), stored); err != nil {
		return err
	}
	if err := CheckSameAPI(stored, o); err != nil {
		return err
	}
	secrets, err := openStash(ctx, kube, stored, nil)
	if err == nil {
		err = kube.Delete(ctx, stored, client.PropagationPolicy(metav1.DeletePropagationBackground))
	}
	if err != nil {
		return err
	}
	return secrets.remove(ctx)
}

// load returns the stored object of o's kind and name, or nil.
func load(ctx context.Context, kube Client, o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(o.GroupVersionKind())
	if err := kube.Get(ctx, client.ObjectKeyFromObject(o), stored); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return stored, nil
}

// Conflict returns an error that is a 409 with nothing but the given words.
func Conflict(format string, args ...any) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Code: 409, Reason: metav1.StatusReasonConflict, Message: fmt.Sprintf(format, args...)}}
}

func isOfRoverGroup(o *unstructured.Unstructured) bool {
	return o.GroupVersionKind().Group == roverv1.GroupVersion.Group
}

func checkReplacing(before, wanted *unstructured.Unstructured) error {
	if isOfRoverGroup(before) && before.GetDeletionTimestamp() != nil {
		return Conflict("%s is being deleted; apply it again once it is gone", before.GetName())
	}
	return CheckSameAPI(before, wanted)
}

// CheckSameAPI keeps /a/b-c/v1 from taking the place of /a-b/c/v1, whose document gets the same name.
func CheckSameAPI(before, wanted *unstructured.Unstructured) error {
	if !isOfRoverGroup(before) || before.GetKind() != "ApiSpecification" {
		return nil
	}
	basePath := func(o *unstructured.Unstructured) (string, error) {
		text, _, _ := unstructured.NestedString(o.Object, "spec", "specification")
		return api.BasePathOf(text)
	}
	theirs, theirErr := basePath(before)
	ours, ourErr := basePath(wanted)
	if errors.Join(theirErr, ourErr) == nil && !strings.EqualFold(ours, theirs) && names.Specification(ours) == names.Specification(theirs) {
		return Conflict("the ApiSpecification %s describes %s, not %s; put this document into an ApiSpecification of another name", before.GetName(), theirs, ours)
	}
	return nil
}

// write is a server-side apply in which the file wins over other writers.
func write(ctx context.Context, kube Client, before, wanted *unstructured.Unstructured, dryRun bool) (*unstructured.Unstructured, error) {
	var dry []string
	if dryRun {
		dry = []string{metav1.DryRunAll}
	}
	if before != nil && isOfRoverGroup(before) && slices.ContainsFunc(before.GetManagedFields(), holdsSpecForOthers) {
		if replaced, err := replaceSpec(ctx, kube, wanted, dry); err != nil || dryRun {
			return replaced, err
		}
	}
	after := wanted.DeepCopy()
	body, err := after.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return after, kube.Patch(ctx, after, client.RawPatch(types.ApplyPatchType, body), &client.PatchOptions{FieldManager: owner, Force: new(true), DryRun: dry})
}

func holdsSpecForOthers(entry metav1.ManagedFieldsEntry) bool {
	ours := entry.Manager == owner && entry.Operation == metav1.ManagedFieldsOperationApply
	return !ours && entry.FieldsV1 != nil && strings.Contains(entry.FieldsV1.String(), `"f:spec"`)
}

// replaceSpec removes what others wrote, as a server-side apply would keep it: a subscription that is not in the
// file must end. A secret that others gave an application stays, since its callers would be locked out.
func replaceSpec(ctx context.Context, kube Client, wanted *unstructured.Unstructured, dry []string) (*unstructured.Unstructured, error) {
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(wanted.GroupVersionKind())
	return stored, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := kube.Get(ctx, client.ObjectKeyFromObject(wanted), stored); err != nil {
			return err
		}
		spec, _ := stored.Object["spec"].(map[string]any)
		given, _ := wanted.Object["spec"].(map[string]any)
		maps.DeleteFunc(spec, func(name string, _ any) bool {
			return name != "secretRotation" && (name != "clientSecret" || onlyFilesSet(stored, name))
		})
		maps.Copy(spec, given)
		if len(dry) > 0 {
			// No server-side apply follows a dry run of this, as it would not see the new spec.
			stored.SetLabels(overlaid(stored.GetLabels(), wanted.GetLabels()))
			stored.SetAnnotations(overlaid(stored.GetAnnotations(), wanted.GetAnnotations()))
		}
		return kube.Update(ctx, stored, &client.UpdateOptions{FieldManager: owner, DryRun: dry, FieldValidation: metav1.FieldValidationStrict})
	})
}

func overlaid(base, top map[string]string) map[string]string {
	if base == nil {
		return top
	}
	maps.Copy(base, top)
	return base
}

// onlyFilesSet reports whether a field of the spec is there only because it was applied. The update in
// replaceSpec counts as a manager of its own, so a server-side apply would not take back what that wrote.
func onlyFilesSet(o *unstructured.Unstructured, name string) (ours bool) {
	for _, entry := range o.GetManagedFields() {
		var held struct {
			Spec map[string]json.RawMessage `json:"f:spec"`
		}
		if entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &held) != nil || held.Spec["f:"+name] == nil {
			continue
		}
		if ours = entry.Manager == owner; !ours {
			break
		}
	}
	return ours
}

// authored returns an object without what changes although nobody edits it.
func authored(o *unstructured.Unstructured) *unstructured.Unstructured {
	o = o.DeepCopy()
	o.SetManagedFields(nil)
	o.SetResourceVersion("")
	o.SetFinalizers(nil)
	delete(o.Object, "status")
	return o
}

type warningsKey struct{}

// WarningHandler hands the API server's warnings to the Put that caused them, and all others to itself.
type WarningHandler func(text string)

// HandleWarningHeaderWithContext implements rest.WarningHandlerWithContext.
func (other WarningHandler) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warnings, ofPut := ctx.Value(warningsKey{}).(*[]string); !ofPut {
		other(text)
	} else if !slices.Contains(*warnings, text) {
		*warnings = append(*warnings, text)
	}
}
