package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// ApiExposure is what subscribers need to know about an exposed API. It is named after the base path,
// so only one of a team's Rovers can expose it. Derived from a Rover.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Base Path",type=string,JSONPath=`.spec.apiBasePath`
// +kubebuilder:printcolumn:name="Application",type=string,JSONPath=`.spec.application`
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=`.spec.zone`
// +kubebuilder:printcolumn:name="Visibility",type=string,JSONPath=`.spec.visibility`
// +kubebuilder:printcolumn:name="Approval",type=string,JSONPath=`.spec.approval.strategy`
// +kubebuilder:printcolumn:name="Routed",type=boolean,JSONPath=`.spec.routed`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ApiExposure struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ApiExposureSpec `json:"spec"`
}

// ApiExposureList is a list of ApiExposure objects.
//
// +kubebuilder:object:root=true
type ApiExposureList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ApiExposure `json:"items"`
}

// ApiExposureSpec holds the conditions on which an API is offered.
type ApiExposureSpec struct {
	// APIBasePath is the API's base path.
	APIBasePath string `json:"apiBasePath"`
	// Application is the name of the exposing Rover.
	Application string `json:"application"`
	// Zone is where the API is exposed.
	Zone string `json:"zone"`
	// Visibility says who may subscribe.
	Visibility roverv1.Visibility `json:"visibility"`
	// Approval says who must agree to a subscription.
	Approval ExposureApproval `json:"approval"`
	// Scopes are given to subscribers that ask for none.
	// +optional
	Scopes []string `json:"scopes,omitempty"`
	// Routed is true while the zone's gateway has the route. Subscribers wait for it.
	Routed bool `json:"routed"`
	// ProxyZones are the other zones whose gateways have a route for their own subscribers.
	// +optional
	ProxyZones []string `json:"proxyZones,omitempty"`
	// FailoverZones are the other zones whose gateways are ready to stand in.
	// +optional
	FailoverZones []string `json:"failoverZones,omitempty"`
	// ExternalIDP, without its credentials, issues the tokens that the upstream wants.
	// +optional
	ExternalIDP *roverv1.ExternalIDP `json:"externalIDP,omitempty"`
	// OwnCredentials is true if each subscriber must bring its own credentials for that.
	// +optional
	OwnCredentials bool `json:"ownCredentials,omitempty"`
}

// ExposureApproval says who must agree to a subscription.
type ExposureApproval struct {
	// Strategy applies to teams that are not trusted.
	Strategy approvalv1.Strategy `json:"strategy"`
	// TrustedTeams, as <group>--<team>, need no approval. The exposing team is among them.
	TrustedTeams []string `json:"trustedTeams"`
}
