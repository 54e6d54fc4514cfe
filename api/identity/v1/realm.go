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
	// Keys verify the realm's tokens. New ones are signed with the first.
	// +kubebuilder:validation:MinItems=1
	Keys []SigningKey `json:"keys"`
	// SecretRotation is true if the realm lets a client have two secrets.
	// +optional
	SecretRotation bool `json:"secretRotation,omitempty"`
	// TakenOver is true if somebody else made the realm.
	// +optional
	TakenOver bool `json:"takenOver,omitempty"`
}

// SigningKey is one of a realm's keys.
type SigningKey struct {
	// Algorithm of its signatures, such as RS256.
	Algorithm string `json:"algorithm"`
	// PublicKey is in PEM form.
	PublicKey string `json:"publicKey"`
	// Suffix follows the caller's name in the tokens that it signs, and tells Kong which key to verify with.
	// +optional
	Suffix string `json:"suffix,omitempty"`
}
