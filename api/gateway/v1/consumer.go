package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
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
	// HomeZone is where the application runs, which need not be this zone.
	HomeZone string `json:"homeZone"`
	// Issuers are the zones whose Keycloak gives the application tokens.
	Issuers []Issuer `json:"issuers"`
	// IPRestrictions limit where it may call from.
	// +optional
	IPRestrictions roverv1.IPRestrictions `json:"ipRestrictions,omitzero"`
}

// Issuer is a zone's Keycloak.
type Issuer struct {
	// Zone is named in the tokens.
	Zone string `json:"zone"`
	// Keys verify them.
	Keys []identityv1.SigningKey `json:"keys"`
}
