package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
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
	// HomeZone is where that application runs.
	HomeZone string `json:"homeZone"`
	// Entry is true if it may call this zone's gateway itself.
	// +optional
	Entry bool `json:"entry,omitempty"`
	// Hop is true if other zones' gateways may bring its calls here.
	// +optional
	Hop bool `json:"hop,omitempty"`
	// Headers are the subscriber's changes.
	// +optional
	Headers roverv1.HeaderChanges `json:"headers,omitzero"`
	// Authorization is the Secret with the subscriber's own Authorization header for the upstreams.
	// +optional
	Authorization *common.ObjectRef `json:"authorization,omitempty"`
	// ExternalIDP, which holds no credentials, is where the token in that header comes from.
	// +optional
	ExternalIDP *roverv1.ExternalIDP `json:"externalIDP,omitempty"`
	// Scopes are passed to the upstream with each call.
	// +optional
	Scopes []string `json:"scopes,omitempty"`
	// Approval is what the grant rests on. It is checked again each time Kong is written.
	// +optional
	Approval common.ObjectRef `json:"approval,omitzero"`
	// Organization is set instead if the route leads to another installation, whose gateway has the last word.
	// +optional
	Organization string `json:"organization,omitempty"`
}
