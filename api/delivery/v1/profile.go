package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
)

// Profile binds a Release to every Target that has certain labels, at once or in stages.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=prf
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Release",type=string,JSONPath=`.spec.releaseRef.name`
// +kubebuilder:printcolumn:name="Targets",type=integer,JSONPath=`.status.matchedTargets`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Profile struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ProfileSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ProfileStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (p *Profile) CommonStatus() *common.Status { return &p.Status.Status }

// ProfileList is a list of Profile objects.
//
// +kubebuilder:object:root=true
type ProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Profile `json:"items"`
}

// ProfileSpec says what goes where, and how fast.
type ProfileSpec struct {
	// ReleaseRef is the Release.
	ReleaseRef LocalRef `json:"releaseRef"`
	// TargetSelector picks Targets in this namespace, and in those that grant it. Empty picks all.
	// +optional
	TargetSelector metav1.LabelSelector `json:"targetSelector,omitzero"`
	// MaxUnbind is how many Targets may stop matching at once without an Approval.
	// +kubebuilder:default=10
	// +kubebuilder:validation:Minimum=0
	// +optional
	MaxUnbind *int32 `json:"maxUnbind,omitempty"`
	// Rollout brings each new revision to the Targets in stages. Without it all change at once.
	// +optional
	Rollout *RolloutPolicy `json:"rollout,omitempty"`
	// Userdata has no effect. Use a Target's.
	// +kubebuilder:validation:Type=object
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Userdata *runtime.RawExtension `json:"userdata,omitempty"`
}

// RolloutPolicy says how a revision spreads.
type RolloutPolicy struct {
	// Stages run in order. A Target is in the first whose selector matches it, or else in the last.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=20
	// +listType=map
	// +listMapKey=name
	Stages []Stage `json:"stages"`
	// TolerateOffline is how many Targets may stay silent past their timeout without failing the rollout.
	// +kubebuilder:validation:Minimum=0
	// +optional
	TolerateOffline int32 `json:"tolerateOffline,omitempty"`
}

// Stage is one step of a rollout.
type Stage struct {
	// Name of the stage.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]+(-[a-z0-9]+)*$`
	// +kubebuilder:validation:MaxLength=40
	Name string `json:"name"`
	// Selector picks among the Profile's Targets. Empty picks all that are left.
	// +optional
	Selector metav1.LabelSelector `json:"selector,omitzero"`
	// MaxUnavailable is how many of the stage's Targets change at once: a number or a percentage.
	// +kubebuilder:default="100%"
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern=`^([1-9][0-9]?|100)%$`
	// +kubebuilder:validation:XValidation:rule="type(self) != int || self >= 1",message="must be at least 1, or a percentage such as 25%"
	// +optional
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// Timeout is how long each Target has to become healthy.
	// +kubebuilder:default="30m"
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 30m"
	// +optional
	Timeout *metav1.Duration `json:"timeout,omitempty"`
	// Soak is how long the stage must then stay healthy.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s')",message="must be a duration such as 10m"
	// +optional
	Soak *metav1.Duration `json:"soak,omitempty"`
	// Approval, Simple or FourEyes, makes the stage wait for people before it starts.
	// +kubebuilder:validation:XValidation:rule="self != 'Auto'",message="must be Simple or FourEyes; leave it out for no approval"
	// +optional
	Approval approvalv1.Strategy `json:"approval,omitempty"`
}

// ProfileStatus says how many Targets are bound.
type ProfileStatus struct {
	common.Status `json:",inline"`

	// MatchedTargets is how many Targets the selector picks.
	// +optional
	MatchedTargets int32 `json:"matchedTargets"`
}
