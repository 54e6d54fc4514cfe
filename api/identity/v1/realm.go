package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Realm says that a zone's Keycloak realm is ready for clients. Derived from a Zone.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Issuer",type=string,JSONPath=`.spec.issuerUrl`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Realm struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RealmSpec `json:"spec"`
}

// RealmList is a list of Realm objects.
//
// +kubebuilder:object:root=true
type RealmList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Realm `json:"items"`
}

// RealmSpec says how a realm's tokens are obtained and verified.
type RealmSpec struct {
	// Name of the realm in Keycloak.
	Name string `json:"name"`
	// IssuerURL is the realm's address as applications reach it.
	IssuerURL string `json:"issuerUrl"`
	// PublicKey, in PEM form, verifies the realm's tokens.
	PublicKey string `json:"publicKey"`
}
