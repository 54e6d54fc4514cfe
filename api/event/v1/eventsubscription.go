package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// EventSubscription shows how one subscription to a type of event stands. Derived from a Rover.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.eventType`
// +kubebuilder:printcolumn:name="Application",type=string,JSONPath=`.spec.application`
// +kubebuilder:printcolumn:name="Delivery",type=string,JSONPath=`.spec.deliveryType`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type EventSubscription struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EventSubscriptionSpec `json:"spec"`
	// +optional
	Status EventSubscriptionStatus `json:"status,omitzero"`
}

// EventSubscriptionList is a list of EventSubscription objects.
//
// +kubebuilder:object:root=true
type EventSubscriptionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []EventSubscription `json:"items"`
}

// EventSubscriptionSpec is what was asked for.
type EventSubscriptionSpec struct {
	// EventType is the type.
	EventType string `json:"eventType"`
	// Application is the name of the subscribing Rover.
	Application string `json:"application"`
	// Zone is where the application runs.
	Zone string `json:"zone"`
	// DeliveryType says how the events arrive.
	DeliveryType roverv1.DeliveryType `json:"deliveryType"`
	// Scopes are the scopes asked for.
	// +optional
	Scopes []string `json:"scopes,omitempty"`
	// NeedsCopy is true if the approved subscription needs a copy of the stream in its zone's broker.
	// +optional
	NeedsCopy bool `json:"needsCopy,omitempty"`
}

// EventSubscriptionStatus is what came of it.
type EventSubscriptionStatus struct {
	// Conditions holds Ready.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Approval is the subscription's Approval.
	// +optional
	Approval *common.ObjectRef `json:"approval,omitempty"`
	// SubscriptionID names the subscription in the event service's URLs.
	// +optional
	SubscriptionID string `json:"subscriptionId,omitempty"`
	// URL is where to open the stream of server-sent events. It is set while the grant exists.
	// +optional
	URL string `json:"url,omitempty"`
}
