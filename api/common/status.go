package common

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Condition types.
const (
	// Ready is true once every outside system has accepted every write for this generation.
	Ready = "Ready"
	// Processing is true while Windlass is working on the object or retrying.
	Processing = "Processing"
	// Stalled is present while the spec is invalid.
	Stalled = "Stalled"
)

// Reason says why a condition has its status.
type Reason string

// Reasons of the Ready condition.
const (
	ReasonProvisioned         Reason = "Provisioned"
	ReasonProvisioning        Reason = "Provisioning"
	ReasonSubResourceNotReady Reason = "SubResourceNotReady"
	ReasonPreconditionNotMet  Reason = "PreconditionNotMet"
	ReasonApprovalPending     Reason = "ApprovalPending"
	ReasonAccessDenied        Reason = "AccessDenied"
	ReasonValidationFailed    Reason = "ValidationFailed"
	ReasonError               Reason = "Error"
	ReasonPaused              Reason = "Paused"
)

// Reasons of a false Processing condition.
const (
	ReasonBlocked Reason = "Blocked"
	ReasonDone    Reason = "Done"
)

// Status is the part of a status that every reconciled kind has.
type Status struct {
	// ObservedGeneration is the generation that the conditions describe, or -1 before the first report.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration"`

	// Conditions are Ready, Processing and, while the spec is invalid, Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
