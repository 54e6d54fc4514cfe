package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// EventSpecification registers a type of event, and claims it for the team.
// A Rover of the same team can then expose it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=eventspec;eventspecs
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.spec.version`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type EventSpecification struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EventSpecificationSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status EventSpecificationStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (e *EventSpecification) CommonStatus() *common.Status { return &e.Status.Status }

// EventSpecificationList is a list of EventSpecification objects.
//
// +kubebuilder:object:root=true
type EventSpecificationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []EventSpecification `json:"items"`
}

// EventSpecificationSpec describes a type of event.
type EventSpecificationSpec struct {
	// Type is the CloudEvents type: lower-case words joined by dots, the last being v<major version>.
	// +kubebuilder:validation:MaxLength=253
	Type string `json:"type"`
	// Version starts with the major version, such as 1.0.0.
	// +kubebuilder:validation:MaxLength=63
	Version string `json:"version"`
	// Description is shown in the catalog.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Description string `json:"description,omitempty"`
	// Category groups event types in the catalog.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:default=other
	// +optional
	Category string `json:"category,omitempty"`
	// Specification is the JSON Schema of the events' data, as JSON or YAML text of at most 256 KiB.
	// Without one, any data is accepted.
	// +optional
	Specification string `json:"specification,omitempty"`
}

// EventSpecificationStatus says whether the type is the team's.
type EventSpecificationStatus struct {
	common.Status `json:",inline"`
}
