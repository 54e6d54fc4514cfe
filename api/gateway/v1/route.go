package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Route is a guarded service and route that a zone's Kong should hold. Derived from a Rover.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Paths",type=string,JSONPath=`.spec.paths`
// +kubebuilder:printcolumn:name="Upstream",type=string,JSONPath=`.spec.upstream`
// +kubebuilder:printcolumn:name="Hostnames",type=string,JSONPath=`.spec.hostnames`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Route struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RouteSpec `json:"spec"`
}

// RouteList is a list of Route objects.
//
// +kubebuilder:object:root=true
type RouteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Route `json:"items"`
}

// RouteSpec says which calls go where.
type RouteSpec struct {
	// Hostnames are the hosts that the route answers for.
	Hostnames []string `json:"hostnames"`
	// Paths are matched by whole segments, and stripped.
	Paths []string `json:"paths"`
	// Upstream is the URL that calls are sent to.
	Upstream string `json:"upstream"`
}
