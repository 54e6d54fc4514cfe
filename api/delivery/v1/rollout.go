package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Rollout holds which revision each of a Profile's Targets is to run. It has the Profile's name.
// People may write spec.paused and spec.rejected; only Windlass writes spec.progress.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.spec.progress.phase`
// +kubebuilder:printcolumn:name="Stage",type=string,JSONPath=`.spec.progress.stage`
// +kubebuilder:printcolumn:name="Candidate",type=string,JSONPath=`.spec.progress.candidate`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.spec.progress.message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Rollout struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RolloutSpec `json:"spec"`
}

// RolloutList is a list of Rollout objects.
//
// +kubebuilder:object:root=true
type RolloutList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Rollout `json:"items"`
}

// RolloutSpec holds all of a Rollout's state, so that a backup without statuses loses none.
type RolloutSpec struct {
	// Paused keeps further Targets from getting the candidate. A failure still rolls back.
	// +optional
	Paused bool `json:"paused,omitempty"`
	// Rejected lists revisions that no Target is to run. Adding the candidate aborts, adding the stable
	// revision goes back to the one before, and removing an entry tries that revision again.
	// +kubebuilder:validation:MaxItems=100
	// +listType=map
	// +listMapKey=revision
	// +optional
	Rejected []Rejection `json:"rejected,omitempty"`
	// Progress is Windlass's.
	// +optional
	Progress Progress `json:"progress,omitzero"`
}

// Rejection takes a revision off every Target.
type Rejection struct {
	// Revision is the Revision's id.
	// +kubebuilder:validation:MaxLength=64
	Revision string `json:"revision"`
	// Reason says why.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Reason string `json:"reason,omitempty"`
}

// Phase is where a Rollout stands.
// +kubebuilder:validation:Enum=Blocked;AwaitingApproval;Progressing;Soaking;Paused;Complete;RolledBack
type Phase string

// The phases.
const (
	PhaseBlocked          Phase = "Blocked"
	PhaseAwaitingApproval Phase = "AwaitingApproval"
	PhaseProgressing      Phase = "Progressing"
	PhaseSoaking          Phase = "Soaking"
	PhasePaused           Phase = "Paused"
	PhaseComplete         Phase = "Complete"
	PhaseRolledBack       Phase = "RolledBack"
)

// Progress is how far a Rollout has come.
type Progress struct {
	// Phase is where the Rollout stands.
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// Message says what is awaited, or what went wrong.
	// +optional
	Message string `json:"message,omitempty"`
	// Revisions are the latest ones, oldest first. The last that is complete and not rejected is the stable one.
	// +optional
	Revisions []RolloutRevision `json:"revisions,omitempty"`
	// Candidate is the id of the revision that is being rolled out.
	// +optional
	Candidate string `json:"candidate,omitempty"`
	// Attempt counts the rollouts that have begun, so that an Approval holds for one only.
	// +optional
	Attempt int64 `json:"attempt,omitempty"`
	// Passed names the stages that the candidate has passed.
	// +optional
	Passed []string `json:"passed,omitempty"`
	// Stage is the one that it is in.
	// +optional
	Stage string `json:"stage,omitempty"`
	// SoakingSince is when that stage became healthy.
	// +optional
	SoakingSince *metav1.Time `json:"soakingSince,omitempty"`
	// Assigned lists the Targets that are to run another revision than the stable one.
	// +optional
	Assigned []Assignment `json:"assigned,omitempty"`
}

// RolloutRevision is a Revision and what became of it.
type RolloutRevision struct {
	Revision `json:",inline"`

	// StartedAt is when its rollout last began.
	StartedAt metav1.Time `json:"startedAt"`
	// Complete is true once it has passed every stage.
	// +optional
	Complete bool `json:"complete,omitempty"`
}

// Assignment gives one Target a revision.
type Assignment struct {
	// Target is <namespace>/<name>.
	Target string `json:"target"`
	// Revision is the Revision's id.
	Revision string `json:"revision"`
	// At is when the Target got it.
	At metav1.Time `json:"at"`
	// Arrived is true once the Target has been healthy on it.
	// +optional
	Arrived bool `json:"arrived,omitempty"`
}
