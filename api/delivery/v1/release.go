package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/windlass-dev/windlass/api/common"
)

// Release is a ComponentVersion with values. It cannot go while a Profile or a ReleaseBinding uses it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=rel
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.spec.componentVersionRef.name`
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.revision`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Release struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ReleaseSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ReleaseStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (r *Release) CommonStatus() *common.Status { return &r.Status.Status }

// ReleaseList is a list of Release objects.
//
// +kubebuilder:object:root=true
type ReleaseList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Release `json:"items"`
}

// ReleaseSpec says what to install, and how.
// +kubebuilder:validation:XValidation:rule="has(self.uniqueName) == has(oldSelf.uniqueName) && (!has(self.uniqueName) || self.uniqueName == oldSelf.uniqueName)",message="uniqueName cannot change: the clusters would uninstall the application; create another Release"
type ReleaseSpec struct {
	// ComponentVersionRef is the version to install.
	ComponentVersionRef Ref `json:"componentVersionRef"`
	// TargetNamespace is the application's namespace on each cluster, which is created if need be.
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$`
	// +kubebuilder:validation:MaxLength=63
	// +optional
	TargetNamespace string `json:"targetNamespace,omitempty"`
	// UniqueName is the slot that the Release takes on a Target. It defaults to the Component's name.
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$`
	// +kubebuilder:validation:MaxLength=253
	// +optional
	UniqueName string `json:"uniqueName,omitempty"`
	// Priority settles conflicts on a Target. The higher wins.
	// +optional
	Priority int32 `json:"priority,omitempty"`
	// AntiAffinity selects, by label, Releases that must not share a Target with this one.
	// +optional
	AntiAffinity *metav1.LabelSelector `json:"antiAffinity,omitempty"`
	// Values are the chart's values, at most 64 KiB. They stay text: {{ }} in them is not evaluated.
	// +kubebuilder:validation:Type=object
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Values *runtime.RawExtension `json:"values,omitempty"`
	// UserdataValues copy parts of each Target's userdata over the values.
	// +kubebuilder:validation:MaxItems=50
	// +optional
	UserdataValues []UserdataValue `json:"userdataValues,omitempty"`
	// FailedJobTTL has no effect, as a render is an activity and leaves no Job behind.
	// +optional
	FailedJobTTL *int32 `json:"failedJobTTL,omitempty"`
}

// UserdataValue copies one part of a Target's userdata into a chart's values.
type UserdataValue struct {
	// From is a dotted path in the userdata, such as region.
	// +kubebuilder:validation:Pattern=`^[^.]+(\.[^.]+)*$`
	// +kubebuilder:validation:MaxLength=256
	From string `json:"from"`
	// To is a dotted path in the values, such as global.region.
	// +kubebuilder:validation:Pattern=`^[^.]+(\.[^.]+)*$`
	// +kubebuilder:validation:MaxLength=256
	To string `json:"to"`
	// Optional lets a Target lack the path.
	// +optional
	Optional bool `json:"optional,omitempty"`
}

// ReleaseStatus says whether a Release can be rendered.
type ReleaseStatus struct {
	common.Status `json:",inline"`

	// EffectiveUniqueName is the slot that the Release takes on a Target.
	// +optional
	EffectiveUniqueName string `json:"effectiveUniqueName,omitempty"`
	// Revision identifies what the Release now installs.
	// +optional
	Revision string `json:"revision,omitempty"`
}

// Revision is all that a Release installed at one time, so that it can be rendered after the Release has changed.
type Revision struct {
	// ID is a digest of the other fields.
	ID string `json:"id"`
	// Release is where the revision comes from.
	Release common.ObjectRef `json:"release"`
	// ComponentVersion is what it installs.
	ComponentVersion common.ObjectRef `json:"componentVersion"`
	// Component is the name of that version's Component.
	Component string `json:"component"`
	// Version is that version's tag.
	Version string `json:"version"`
	// UniqueName is the slot on a Target.
	UniqueName string `json:"uniqueName"`
	// Chart is the version's entrypoint.
	Chart Resource `json:"chart"`
	// TargetNamespace is the Release's.
	// +optional
	TargetNamespace string `json:"targetNamespace,omitempty"`
	// Values are the Release's, as JSON.
	// +optional
	Values string `json:"values,omitempty"`
	// UserdataValues are the Release's.
	// +optional
	UserdataValues []UserdataValue `json:"userdataValues,omitempty"`
}
