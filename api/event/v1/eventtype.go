package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// EventType is a catalog entry, and a team's claim on a type of event. It lives in the environment's namespace
// and is named after the type, so only one team can hold it. Derived from an EventSpecification.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.spec.version`
// +kubebuilder:printcolumn:name="Team",type=string,JSONPath=`.spec.team`
// +kubebuilder:printcolumn:name="Category",type=string,JSONPath=`.spec.category`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type EventType struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EventTypeSpec `json:"spec"`
}

// EventTypeList is a list of EventType objects.
//
// +kubebuilder:object:root=true
type EventTypeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []EventType `json:"items"`
}

// EventTypeSpec describes a type of event and says whose it is.
type EventTypeSpec struct {
	// Type is the CloudEvents type.
	Type string `json:"type"`
	// Version of the specification.
	Version string `json:"version"`
	// Description is the owner's.
	// +optional
	Description string `json:"description,omitempty"`
	// Category groups event types in the catalog.
	Category string `json:"category"`
	// JSONSchema, as JSON, is what the events' data must match.
	// +optional
	JSONSchema string `json:"jsonSchema,omitempty"`
	// Team is the owner, as <group>--<team>.
	Team string `json:"team"`
	// Specification is the EventSpecification.
	Specification common.ObjectRef `json:"specification"`
}
