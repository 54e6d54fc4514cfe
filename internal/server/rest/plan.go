package rest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/plan"
	"github.com/windlass-dev/windlass/internal/roverapi"
)

// reviewPlan makes the dry runs within the token's scope, and has the answer cut down to its team's namespace.
func reviewPlan(ctx context.Context, q *request) (any, error) {
	if q.guard.user != nil {
		return nil, refusal(http.StatusForbidden, "with a Kubernetes token, run windlass plan against the API server, where RBAC decides what the plan shows")
	}
	var asked roverapi.PlanRequest
	decoder := json.NewDecoder(q.Body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&asked)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refusal(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d MiB; plan fewer files at once", maxBodyBytes>>20)
	} else if err != nil {
		return nil, refusal(http.StatusBadRequest, "the body cannot be read: %v", err)
	}
	draft := plan.Draft{Kube: q.guard, Spec: planv1.PlanReviewSpec{Namespace: q.namespace}}
	for i, fields := range asked.Objects {
		given := &unstructured.Unstructured{Object: fields}
		if (roverapi.Remote{}).Serves(given) != nil || !isName(given.GetName()) {
			return nil, invalid(fmt.Sprintf("objects[%d]", i), "must have a name, and be of a kind that this API serves")
		}
		o := roverapi.Named(given.GetKind(), q.namespace, given.GetName())
		if o.Object["spec"] = fields["spec"]; asked.Delete {
			err = draft.Delete(ctx, o)
		} else {
			_, err = draft.Apply(ctx, o)
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", o.GetKind(), o.GetName(), err)
		}
	}
	return draft.Review(ctx, q.guard.live)
}
