package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// ApiSubscription shows how one subscription stands. Derived from a Rover.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Base Path",type=string,JSONPath=`.spec.apiBasePath`
// +kubebuilder:printcolumn:name="Application",type=string,JSONPath=`.spec.application`
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.status.gatewayUrl`,priority=1
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type ApiSubscription struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ApiSubscriptionSpec `json:"spec"`
	// +optional
	Status ApiSubscriptionStatus `json:"status,omitzero"`
}

// ApiSubscriptionList is a list of ApiSubscription objects.
//
// +kubebuilder:object:root=true
type ApiSubscriptionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ApiSubscription `json:"items"`
}

// ApiSubscriptionSpec is what was asked for.
type ApiSubscriptionSpec struct {
	// APIBasePath is the API's base path.
	APIBasePath string `json:"apiBasePath"`
	// Application is the name of the subscribing Rover.
	Application string `json:"application"`
	// Zone is where the application runs.
	Zone string `json:"zone"`
	// Scopes are the scopes asked for.
	// +optional
	Scopes []string `json:"scopes,omitempty"`
	// ProxyZones are the zones, other than the API's own, in which the approved subscription needs a route.
	// +optional
	ProxyZones []string `json:"proxyZones,omitempty"`
}

// ApiSubscriptionStatus is what came of it.
type ApiSubscriptionStatus struct {
	// Conditions holds Ready.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Approval is the subscription's Approval.
	// +optional
	Approval *common.ObjectRef `json:"approval,omitempty"`
	// GatewayURL is where to call the API. It is set while the grant exists.
	// +optional
	GatewayURL string `json:"gatewayUrl,omitempty"`
}
