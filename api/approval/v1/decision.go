package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Decision is one answer to an Approval in the same namespace. It cannot be changed.
// Whoever may create Decisions in a namespace may decide there.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Approval",type=string,JSONPath=`.spec.approval`
// +kubebuilder:printcolumn:name="Action",type=string,JSONPath=`.spec.action`
// +kubebuilder:printcolumn:name="By",type=string,JSONPath=`.spec.by`
// +kubebuilder:printcolumn:name="Unverified",type=boolean,JSONPath=`.spec.unverified`
// +kubebuilder:printcolumn:name="Comment",type=string,JSONPath=`.spec.comment`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Decision struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec DecisionSpec `json:"spec"`
}

// DecisionList is a list of Decision objects.
//
// +kubebuilder:object:root=true
type DecisionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Decision `json:"items"`
}

// DecisionSpec says what was decided, and by whom.
// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a Decision cannot be changed; create another one"
type DecisionSpec struct {
	// Approval is the name of the Approval.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Approval string `json:"approval"`
	// Action is Allow, Deny, Suspend or Resume.
	Action Action `json:"action"`
	// Comment says why.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Comment string `json:"comment,omitempty"`
	// Revision names the terms being decided on. Allow needs it once the terms have changed.
	// +kubebuilder:validation:Minimum=1
	// +optional
	Revision int64 `json:"revision,omitempty"`

	// By is the authenticated user. Admission sets it.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	By string `json:"by,omitempty"`
	// Unverified is true if the Decision came as a Temporal signal, where anyone can give any name.
	// Admission sets it.
	// +optional
	Unverified bool `json:"unverified,omitempty"`
	// At is when the Decision was made. Admission sets it.
	// +optional
	At metav1.MicroTime `json:"at,omitzero"`
	// TermsDigest identifies the terms that the decider saw. Admission sets it.
	// +optional
	TermsDigest string `json:"termsDigest,omitempty"`
}

// Action is a move that a decider can make.
// +kubebuilder:validation:Enum=Allow;Deny;Suspend;Resume
type Action string

// The actions.
const (
	ActionAllow   Action = "Allow"
	ActionDeny    Action = "Deny"
	ActionSuspend Action = "Suspend"
	ActionResume  Action = "Resume"
)
