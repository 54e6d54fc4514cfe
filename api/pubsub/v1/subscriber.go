package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// Subscriber is one application's place in a stream, and what it is sent. Derived from a Rover.
// It is written before the broker's consumer is made, and deleted before that is removed.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.stream.eventType`
// +kubebuilder:printcolumn:name="Subscriber",type=string,JSONPath=`.spec.subscriberId`
// +kubebuilder:printcolumn:name="Delivery",type=string,JSONPath=`.spec.delivery.type`
// +kubebuilder:printcolumn:name="Active",type=boolean,JSONPath=`.spec.active`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Subscriber struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec SubscriberSpec `json:"spec"`
}

// SubscriberList is a list of Subscriber objects.
//
// +kubebuilder:object:root=true
type SubscriberList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Subscriber `json:"items"`
}

// SubscriberSpec says who gets which events, and on whose word.
type SubscriberSpec struct {
	// SubscriptionID is the hexadecimal SHA-1 of <environment>--<event type>--<subscriber id>.
	SubscriptionID string `json:"subscriptionId"`
	// SubscriberID is the client id of the application.
	SubscriberID string `json:"subscriberId"`
	// EventStore is that of the application's zone. Its broker holds Stream.
	EventStore common.ObjectRef `json:"eventStore"`
	// Stream is what is read: the original or a copy.
	Stream Stream `json:"stream"`
	// Publisher is that stream's record.
	Publisher common.ObjectRef `json:"publisher"`

	// Active is true while the grant is in force. Without it nothing is delivered or shown, and the place in the stream is kept.
	Active bool `json:"active"`
	// ExpiresAt is when the grant ends, even if nobody changes this record.
	// +optional
	ExpiresAt *metav1.Time `json:"expiresAt,omitempty"`
	// Approval is what the grant rests on.
	Approval common.ObjectRef `json:"approval"`

	// Delivery says how the events arrive.
	Delivery roverv1.EventDelivery `json:"delivery"`
	// Retention is the age past which an event is no longer delivered: the broker's, or the subscriber's shorter one.
	Retention metav1.Duration `json:"retention"`
	// AppliedScopes are the provider's filters, in the exposure's order. Without any, the subscriber may see everything.
	// +optional
	AppliedScopes []roverv1.EventScope `json:"appliedScopes,omitempty"`
	// Trigger is the subscriber's own filter, which sees only what the scopes let through.
	// +optional
	Trigger roverv1.EventTrigger `json:"trigger,omitzero"`
}
