package roverapi

import (
	"context"
	"net/http"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
)

// PlanRequest is the body of a request for a plan.
type PlanRequest struct {
	// Objects are the team's resources as Kubernetes has them, in the order of applying. Only names and specs count.
	Objects []map[string]any `json:"objects"`
	// Delete plans their deletion.
	Delete bool `json:"delete,omitempty"`
}

// Plan says what applying or deleting some of the team's objects would do.
func (r Remote) Plan(ctx context.Context, objects []*unstructured.Unstructured, deleting bool) (planv1.Plan, error) {
	return call[planv1.Plan](ctx, r, http.MethodPost, "/plan", map[string]any{"objects": objects, "delete": deleting})
}
