package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Client is a confidential client that a zone's Keycloak should hold. Derived from a Rover or a Team.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Client ID",type=string,JSONPath=`.spec.clientId`
// +kubebuilder:printcolumn:name="Secret",type=string,JSONPath=`.spec.secretName`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Client struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ClientSpec `json:"spec"`
}

// ClientList is a list of Client objects.
//
// +kubebuilder:object:root=true
type ClientList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Client `json:"items"`
}

// ClientSpec describes a Keycloak client.
type ClientSpec struct {
	// ClientID is <group>--<team>--<application>.
	ClientID string `json:"clientId"`
	// SecretName is the Secret, in the team's namespace, that holds the client's secrets.
	// Without one, the client is on its way out.
	// +optional
	SecretName string `json:"secretName,omitempty"`
}
