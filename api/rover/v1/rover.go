package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/windlass-dev/windlass/api/common"
)

// Rover is one application: the APIs and events that it offers and uses. Once it subscribes to
// anything or exposes an event, its credentials are in the Secret <name>-credentials.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=`.spec.zone`
// +kubebuilder:printcolumn:name="Client ID",type=string,JSONPath=`.status.clientId`,priority=1
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Rover struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RoverSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status RoverStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (r *Rover) CommonStatus() *common.Status { return &r.Status.Status }

// RoverList is a list of Rover objects.
//
// +kubebuilder:object:root=true
type RoverList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Rover `json:"items"`
}

// RoverSpec says what an application offers and uses.
type RoverSpec struct {
	// Zone is the name of the Zone that the application runs in.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]+(-[a-z0-9]+)*$`
	// +kubebuilder:validation:MaxLength=60
	Zone string `json:"zone"`

	// ClientSecret is the application's secret, as secret/<name>/<key>. Without it one is generated.
	// The word rotate replaces the secret with a generated one, once.
	// +optional
	ClientSecret common.SecretValue `json:"clientSecret,omitempty"`

	// SecretRotation asks for a new secret. "windlass rotate-secret" writes it.
	// +optional
	SecretRotation SecretRotation `json:"secretRotation,omitzero"`

	// Exposures are what the application offers.
	// +kubebuilder:validation:MaxItems=150
	// +optional
	Exposures []Exposure `json:"exposures,omitempty"`

	// Subscriptions are what the application uses.
	// +kubebuilder:validation:MaxItems=150
	// +optional
	Subscriptions []Subscription `json:"subscriptions,omitempty"`

	// Authentication says how the application asks for tokens.
	// +optional
	Authentication *Authentication `json:"authentication,omitempty"`

	// IPRestrictions limit the addresses that the application may call from.
	// +optional
	IPRestrictions *IPRestrictions `json:"ipRestrictions,omitempty"`
	// ExternalIDs identify the application in other systems. The Zone's externalIdPolicies apply.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=scheme
	// +optional
	ExternalIDs []ExternalID `json:"externalIds,omitempty"`
	// Permissions is not supported and is refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Permissions *runtime.RawExtension `json:"permissions,omitempty"`
}

// ExternalID identifies an application in another system.
type ExternalID struct {
	// Scheme names the system.
	// +kubebuilder:validation:Pattern=`^[a-z][a-z0-9]*$`
	// +kubebuilder:validation:MaxLength=32
	Scheme string `json:"scheme"`
	// ID is the application's id there.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	ID string `json:"id"`
}

// Authentication says how an application asks for tokens.
type Authentication struct {
	// M2M covers the client-credentials grant.
	// +optional
	M2M *M2MAuthentication `json:"m2m,omitempty"`
}

// M2MAuthentication covers the client-credentials grant.
type M2MAuthentication struct {
	// TokenRequest is how the application sends its secret. Keycloak takes both ways from every client.
	// +kubebuilder:default=client_secret_basic
	// +optional
	TokenRequest TokenRequest `json:"tokenRequest,omitempty"`
}

// RoverStatus says what works, and what is awaited from whom.
type RoverStatus struct {
	common.Status `json:",inline"`

	// ClientID is the application's client id in Keycloak.
	// +optional
	ClientID string `json:"clientId,omitempty"`
	// Credentials names the Secret with client-id, client-secret, token-url and gateway-url.
	// +optional
	Credentials string `json:"credentials,omitempty"`
	// Secret says how long the secrets in there work.
	// +optional
	Secret SecretStatus `json:"secret,omitzero"`
	// APIExposures has one entry for each exposed API.
	// +optional
	APIExposures []EntryStatus `json:"apiExposures,omitempty"`
	// APISubscriptions has one entry for each subscribed API.
	// +optional
	APISubscriptions []EntryStatus `json:"apiSubscriptions,omitempty"`
	// EventExposures has one entry for each exposed event type.
	// +optional
	EventExposures []EventStatus `json:"eventExposures,omitempty"`
	// EventSubscriptions has one entry for each subscribed event type.
	// +optional
	EventSubscriptions []EventStatus `json:"eventSubscriptions,omitempty"`
}

// EntryStatus is the state of one exposure or subscription.
type EntryStatus struct {
	// BasePath of the API.
	BasePath string `json:"basePath"`
	// Reason is Provisioned, or a reason of a false Ready condition.
	Reason common.Reason `json:"reason"`
	// Message says what is awaited and what to do.
	// +optional
	Message string `json:"message,omitempty"`
	// URL is where to call the API. It is set while the route or the grant exists.
	// +optional
	URL string `json:"url,omitempty"`
	// Approval is the Approval of a subscription.
	// +optional
	Approval *common.ObjectRef `json:"approval,omitempty"`
}
