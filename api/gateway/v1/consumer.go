package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Consumer is an application as a zone's Kong should know it. Derived from a Rover.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Consumer",type=string,JSONPath=`.spec.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Consumer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ConsumerSpec `json:"spec"`
}

// ConsumerList is a list of Consumer objects.
//
// +kubebuilder:object:root=true
type ConsumerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Consumer `json:"items"`
}

// ConsumerSpec says how the gateway recognises an application.
type ConsumerSpec struct {
	// Name is the application's client id.
	Name string `json:"name"`
	// PublicKey, in PEM form, verifies the application's tokens.
	PublicKey string `json:"publicKey"`
}
