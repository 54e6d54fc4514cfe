package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// Publisher is the stream of one type of event in one broker: the original, which takes events, or a copy for
// the subscribers of other zones. Derived from the Rover that exposes the type.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.stream.eventType`
// +kubebuilder:printcolumn:name="Broker Zone",type=string,JSONPath=`.spec.stream.zone`
// +kubebuilder:printcolumn:name="Copy Of",type=string,JSONPath=`.spec.source.zone`
// +kubebuilder:printcolumn:name="Active",type=boolean,JSONPath=`.spec.active`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Publisher struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec PublisherSpec `json:"spec"`
}

// PublisherList is a list of Publisher objects.
//
// +kubebuilder:object:root=true
type PublisherList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Publisher `json:"items"`
}

// Stream identifies a stream. It includes the team, so that the next owner of a type gets no old events or subscribers.
type Stream struct {
	// Name is its name in the broker.
	Name string `json:"name"`
	// Environment is the environment.
	Environment string `json:"environment"`
	// Zone is the zone whose broker holds it. It is never a proxy zone.
	Zone string `json:"zone"`
	// Team owns the type, as <group>--<team>.
	Team string `json:"team"`
	// EventType is the type.
	EventType string `json:"eventType"`
}

// PublisherSpec says who may put what into a stream.
type PublisherSpec struct {
	// Stream is the stream.
	Stream Stream `json:"stream"`
	// EventStore is that of the stream's zone.
	EventStore common.ObjectRef `json:"eventStore"`
	// Source is set in a copy, and names the original. Nobody publishes to a copy, and it has none of the fields below.
	// +optional
	Source *Stream `json:"source,omitempty"`

	// Active is true while events are accepted. Without it the stream only keeps what it has.
	// +optional
	Active bool `json:"active,omitempty"`
	// PublisherID is the client id of the exposing application.
	// +optional
	PublisherID string `json:"publisherId,omitempty"`
	// AdditionalPublisherIDs are the client ids of the environment's other applications that may publish.
	// +optional
	AdditionalPublisherIDs []string `json:"additionalPublisherIds,omitempty"`
	// JSONSchema, as JSON, is what the events' data must match.
	// +optional
	JSONSchema string `json:"jsonSchema,omitempty"`
}
