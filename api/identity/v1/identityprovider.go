package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// IdentityProvider says where a zone's Keycloak was found. Derived from a Zone.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Admin URL",type=string,JSONPath=`.spec.adminUrl`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type IdentityProvider struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec IdentityProviderSpec `json:"spec"`
}

// IdentityProviderList is a list of IdentityProvider objects.
//
// +kubebuilder:object:root=true
type IdentityProviderList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []IdentityProvider `json:"items"`
}

// IdentityProviderSpec says where a Keycloak was found.
type IdentityProviderSpec struct {
	// AdminURL is the base URL that Windlass uses, with /auth if the server has that prefix.
	AdminURL string `json:"adminUrl"`
}
