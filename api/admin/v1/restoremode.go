package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// RestoreModeName is the name of the one RestoreMode that a cluster can have.
	RestoreModeName = "windlass"
	// CarriedOverAnnotation marks a new Approval or Decision as made elsewhere, and says where. It is admitted as it
	// stands from whoever has CarryOverVerb on its kind.
	CarriedOverAnnotation = "windlass.dev/carried-over"
	// CarryOverVerb is the RBAC verb for creating an object in somebody else's name.
	CarryOverVerb = "restore"
)

// RestoreMode stops all workflows while an administrator puts a backup back, until they have accepted what
// Windlass would then do. It is in no category, so that no backup holds it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'windlass'",message="a RestoreMode must be named windlass"
// +kubebuilder:printcolumn:name="Digest",type=string,JSONPath=`.status.digest`
// +kubebuilder:printcolumn:name="Ended",type=date,JSONPath=`.status.endedAt`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type RestoreMode struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:default={}
	// +optional
	Spec RestoreModeSpec `json:"spec"`
	// +optional
	Status RestoreModeStatus `json:"status,omitzero"`
}

// RestoreModeList is a list of RestoreMode objects.
//
// +kubebuilder:object:root=true
type RestoreModeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []RestoreMode `json:"items"`
}

// RestoreModeSpec is what the administrator asks for. Each change has the difference worked out anew.
type RestoreModeSpec struct {
	// Comparison is raised to ask for the difference.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Comparison int64 `json:"comparison,omitempty"`
	// Accept ends restore mode if it is the digest of the difference.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Accept string `json:"accept,omitempty"`
	// AcceptedBy is who set Accept. Admission sets it.
	// +optional
	AcceptedBy string `json:"acceptedBy,omitempty"`
	// Regrant lets grants come back that ended after the backup, unless the audit log has a Decision against them.
	// +optional
	Regrant bool `json:"regrant,omitempty"`
	// WithoutAuditLog compares without the audit log, for when that is lost too.
	// +optional
	WithoutAuditLog bool `json:"withoutAuditLog,omitempty"`
}

// RestoreModeStatus is the worker's answer.
type RestoreModeStatus struct {
	// ClaimedGeneration is the generation that a worker has begun to answer, so that no other does.
	// +optional
	ClaimedGeneration int64 `json:"claimedGeneration,omitempty"`
	// ObservedGeneration is the generation that this answers.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Failure says why there is no answer.
	// +optional
	Failure string `json:"failure,omitempty"`
	// Difference is what ending restore mode would do, or did, with whatever takes something away first.
	// +optional
	Difference []RestoreStep `json:"difference,omitempty"`
	// Unlisted counts the further steps that do not fit here. Digest covers them too.
	// +optional
	Unlisted int `json:"unlisted,omitempty"`
	// Notes say what the comparison could not see.
	// +optional
	Notes []string `json:"notes,omitempty"`
	// Digest identifies the difference.
	// +optional
	Digest string `json:"digest,omitempty"`
	// EndedAt is when the difference was accepted. Without it, restore mode is on.
	// +optional
	EndedAt *metav1.Time `json:"endedAt,omitempty"`
}

// RestoreStep is one line of a difference.
type RestoreStep struct {
	// Action is revoke or regrant for access that ended after the backup, lose for access that began after it, rewind
	// for whatever else went on, unchecked for a Zone that does not answer, or what would be written: create, change or delete.
	Action string `json:"action"`
	// Subject is what the action is done to.
	Subject string `json:"subject"`
	// Reason is the owner of a write, and the evidence for the rest.
	// +optional
	Reason string `json:"reason,omitempty"`
}
