package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReleaseBinding puts a Release on a Target. A Profile makes one for each Target that it selects.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=rlb
// +kubebuilder:printcolumn:name="Target",type=string,JSONPath=`.spec.targetRef.name`
// +kubebuilder:printcolumn:name="Release",type=string,JSONPath=`.spec.releaseRef.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ReleaseBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ReleaseBindingSpec `json:"spec"`
}

// ReleaseBindingList is a list of ReleaseBinding objects.
//
// +kubebuilder:object:root=true
type ReleaseBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ReleaseBinding `json:"items"`
}

// ReleaseBindingSpec says what goes where.
type ReleaseBindingSpec struct {
	// TargetRef is the Target.
	TargetRef Ref `json:"targetRef"`
	// ReleaseRef is the Release.
	ReleaseRef LocalRef `json:"releaseRef"`
}

// RegistryBinding makes a Target pull from a Registry's host with that Registry's pull Secret.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=rb
// +kubebuilder:printcolumn:name="Target",type=string,JSONPath=`.spec.targetRef.name`
// +kubebuilder:printcolumn:name="Registry",type=string,JSONPath=`.spec.registryRef.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type RegistryBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RegistryBindingSpec `json:"spec"`
}

// RegistryBindingList is a list of RegistryBinding objects.
//
// +kubebuilder:object:root=true
type RegistryBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []RegistryBinding `json:"items"`
}

// RegistryBindingSpec says who uses which Registry.
type RegistryBindingSpec struct {
	// TargetRef is the Target.
	TargetRef Ref `json:"targetRef"`
	// RegistryRef is the Registry.
	RegistryRef LocalRef `json:"registryRef"`
}
