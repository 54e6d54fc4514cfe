package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DeploymentReport is what a cluster last said that it runs. It has its Target's name. Only Windlass writes it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Releases",type=string,JSONPath=`.spec.releases[*].uniqueName`
// +kubebuilder:printcolumn:name="Problem",type=string,JSONPath=`.spec.problem`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type DeploymentReport struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec DeploymentReportSpec `json:"spec"`
}

// DeploymentReportList is a list of DeploymentReport objects.
//
// +kubebuilder:object:root=true
type DeploymentReportList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []DeploymentReport `json:"items"`
}

// DeploymentReportSpec is what a cluster last said.
type DeploymentReportSpec struct {
	// Releases has one entry for each unique name, in their order.
	// +optional
	Releases []Observation `json:"releases,omitempty"`
	// Problem says why the cluster cannot be asked now.
	// +optional
	Problem string `json:"problem,omitempty"`
}

// Observation is the state of one application on a cluster.
type Observation struct {
	// UniqueName is the slot.
	UniqueName string `json:"uniqueName"`
	// Revision is the one that Health is about.
	Revision string `json:"revision"`
	// Health of that revision.
	Health Health `json:"health"`
	// Message is Flux's.
	// +optional
	Message string `json:"message,omitempty"`
	// At is the time of the notification that said so. An earlier one is ignored.
	// +optional
	At *metav1.Time `json:"at,omitempty"`
}
