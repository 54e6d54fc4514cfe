package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// RemoteOrganization is another installation whose APIs this environment's Rovers may subscribe to. That
// installation has given this one a Team, and the fields here are the parts of its team token.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.spec.id`
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.spec.url`
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=`.spec.zone.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type RemoteOrganization struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RemoteOrganizationSpec `json:"spec"`
}

// RemoteOrganizationList is a list of RemoteOrganization objects.
//
// +kubebuilder:object:root=true
type RemoteOrganizationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []RemoteOrganization `json:"items"`
}

// RemoteOrganizationSpec says how to reach another installation.
type RemoteOrganizationSpec struct {
	// ID is what subscriptions give as their organization.
	// +kubebuilder:validation:MaxLength=63
	ID string `json:"id"`
	// URL is the other installation's REST server: the team token's server_url.
	// +kubebuilder:validation:MaxLength=1024
	URL string `json:"url"`
	// IssuerURL is its realm: the team token's token_url, without /protocol/openid-connect/token.
	// +kubebuilder:validation:MaxLength=1024
	IssuerURL string `json:"issuerUrl"`
	// ClientID is the team token's client_id.
	// +kubebuilder:validation:MaxLength=255
	ClientID string `json:"clientId"`
	// ClientSecret is the team token's client_secret, as secret/<name>/<key>.
	ClientSecret common.SecretValue `json:"clientSecret"`
	// Zone is the Zone of this environment whose gateway calls the other installation's.
	Zone common.ObjectRef `json:"zone"`
	// RemoteZone is the other installation's Zone in which the applications are placed. It defaults to the name of Zone.
	// +kubebuilder:validation:MaxLength=60
	// +optional
	RemoteZone string `json:"remoteZone,omitempty"`
}
