package roverapi

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// reported returns o's status. A Rover's stands for that of any kind with conditions, which lacks only the entries.
func reported(o *unstructured.Unstructured) (status roverv1.RoverStatus) {
	if fields, isMapping := o.Object["status"].(map[string]any); isMapping {
		// What does not fit is left empty, and so reads as pending.
		_ = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &status)
	}
	return status
}

// StatusOf sums up the conditions of an object, and the entries of a Rover.
func StatusOf(o *unstructured.Unstructured) Status {
	status := Status{
		State: "none", ProcessingState: "pending", OverallStatus: Pending, CreatedAt: o.GetCreationTimestamp().UTC(),
		Deleting: o.GetDeletionTimestamp() != nil, Notes: Notes{Errors: []Note{}, Warnings: []Note{}, Infos: []Note{}},
	}
	own := reported(o)
	ready := object.Reported(o.GetKind(), o, own.Conditions)
	if ready == nil {
		return status
	}
	reason := common.Reason(ready.Reason)
	status.ProcessedAt = ready.LastTransitionTime.UTC()
	switch {
	case status.Deleting || !meta.IsStatusConditionFalse(own.Conditions, common.Processing):
		// This covers the reason Error: Windlass tries again by itself.
		status.ProcessingState, status.OverallStatus = "processing", Processing
	case reason == common.ReasonProvisioned:
		status.State, status.ProcessingState, status.OverallStatus = "complete", "done", Complete
	case reason == common.ReasonValidationFailed:
		status.State, status.ProcessingState, status.OverallStatus = "invalid", "failed", Invalid
	default:
		status.State, status.ProcessingState, status.OverallStatus = "blocked", "done", Blocked
	}

	resource, explained := ReferenceTo(o), false
	for _, entry := range api.Entries(own) {
		status.add(Note{Message: entry.Message, Cause: entry.Reason, Context: entry.BasePath, Resource: resource})
		explained = explained || entry.Reason == reason && strings.Contains(ready.Message, entry.Message)
	}
	if !explained {
		status.add(Note{Message: ready.Message, Cause: reason, Resource: resource})
	}
	return status
}

// ReferenceTo names an object.
func ReferenceTo(o *unstructured.Unstructured) Reference {
	return Reference{APIVersion: o.GetAPIVersion(), Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
}

func (n *Notes) add(note Note) {
	switch note.Cause {
	case common.ReasonProvisioned:
	case common.ReasonError, common.ReasonValidationFailed:
		n.Errors = append(n.Errors, note)
	case common.ReasonProvisioning, common.ReasonSubResourceNotReady:
		n.Infos = append(n.Infos, note)
	default:
		n.Warnings = append(n.Warnings, note)
	}
}

// All returns the notes, the gravest first.
func (n Notes) All() []Note { return slices.Concat(n.Errors, n.Warnings, n.Infos) }

// Working reports whether the object will get further by itself.
func (s Status) Working() bool { return s.OverallStatus == Pending || s.OverallStatus == Processing }

// AwaitsOnlyApproval reports whether nothing is missing but the decisions of providers.
func (s Status) AwaitsOnlyApproval() bool {
	return s.OverallStatus == Blocked && !slices.ContainsFunc(s.All(), func(note Note) bool { return note.Cause != common.ReasonApprovalPending })
}

func (n Note) String() string {
	if n.Context == "" || strings.Contains(n.Message, n.Context) {
		return n.Message
	}
	return n.Context + ": " + n.Message
}
