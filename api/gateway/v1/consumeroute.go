package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// ConsumeRoute is a grant that a zone's Kong should hold: one consumer may call one route.
// Derived from a Rover.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Consumer",type=string,JSONPath=`.spec.consumerName`
// +kubebuilder:printcolumn:name="Route",type=string,JSONPath=`.spec.route.name`
// +kubebuilder:printcolumn:name="Scopes",type=string,JSONPath=`.spec.scopes`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ConsumeRoute struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ConsumeRouteSpec `json:"spec"`
}

// ConsumeRouteList is a list of ConsumeRoute objects.
//
// +kubebuilder:object:root=true
type ConsumeRouteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ConsumeRoute `json:"items"`
}

// ConsumeRouteSpec says who may call what, and on whose word.
type ConsumeRouteSpec struct {
	// Route is the Route that may be called.
	Route common.ObjectRef `json:"route"`
	// ConsumerName is the client id of the application that may call it.
	ConsumerName string `json:"consumerName"`
	// Scopes are passed to the upstream with each call.
	// +optional
	Scopes []string `json:"scopes,omitempty"`
	// Approval is what the grant rests on. It is checked again each time Kong is written.
	Approval common.ObjectRef `json:"approval"`
}
