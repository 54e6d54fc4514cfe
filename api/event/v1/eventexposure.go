package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// EventExposure is what subscribers need to know about an exposed type of event. It is named after the type,
// so only one of a team's Rovers can expose it. Derived from a Rover.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Application",type=string,JSONPath=`.spec.application`
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=`.spec.zone`
// +kubebuilder:printcolumn:name="Visibility",type=string,JSONPath=`.spec.visibility`
// +kubebuilder:printcolumn:name="Approval",type=string,JSONPath=`.spec.approval.strategy`
// +kubebuilder:printcolumn:name="Active",type=boolean,JSONPath=`.spec.active`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type EventExposure struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EventExposureSpec `json:"spec"`
}

// EventExposureList is a list of EventExposure objects.
//
// +kubebuilder:object:root=true
type EventExposureList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []EventExposure `json:"items"`
}

// EventExposureSpec holds the conditions on which a type of event is offered.
type EventExposureSpec struct {
	// EventType is the type.
	EventType string `json:"eventType"`
	// Application is the name of the exposing Rover.
	Application string `json:"application"`
	// Zone is where the type is exposed.
	Zone string `json:"zone"`
	// Visibility says who may subscribe.
	Visibility roverv1.Visibility `json:"visibility"`
	// Approval says who must agree to a subscription.
	Approval apiv1.ExposureApproval `json:"approval"`
	// Scopes are the views that may be asked for.
	// +optional
	Scopes []roverv1.EventScope `json:"scopes,omitempty"`
	// Active is true while events can be published. Subscribers wait for it.
	Active bool `json:"active"`
	// Brokers are the zones whose brokers have the stream or a copy of it.
	// +optional
	Brokers []string `json:"brokers,omitempty"`
}
