package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// Api is a catalog entry, and a team's claim on a base path. It lives in the environment's namespace
// and is named after the path, so only one team can hold it. Derived from an ApiSpecification.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Base Path",type=string,JSONPath=`.spec.basePath`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.spec.version`
// +kubebuilder:printcolumn:name="Team",type=string,JSONPath=`.spec.team`
// +kubebuilder:printcolumn:name="Active",type=boolean,JSONPath=`.spec.active`
// +kubebuilder:printcolumn:name="Category",type=string,JSONPath=`.spec.category`,priority=1
// +kubebuilder:printcolumn:name="Scopes",type=string,JSONPath=`.spec.oauth2Scopes`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Api struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ApiSpec `json:"spec"`
}

// ApiList is a list of Api objects.
//
// +kubebuilder:object:root=true
type ApiList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Api `json:"items"`
}

// ApiSpec describes an API and says whose it is.
type ApiSpec struct {
	// BasePath is where the API is served.
	BasePath string `json:"basePath"`
	// Version is the document's info.version.
	Version string `json:"version"`
	// Category groups APIs in the catalog.
	Category string `json:"category"`
	// XVendor marks a third party's API.
	// +optional
	XVendor bool `json:"xVendor,omitempty"`
	// OAuth2Scopes are the scopes that may be asked for.
	// +optional
	OAuth2Scopes []string `json:"oauth2Scopes,omitempty"`
	// Team is the owner, as <group>--<team>.
	Team string `json:"team"`
	// Specification is the ApiSpecification that holds the document.
	Specification common.ObjectRef `json:"specification"`
	// Active is true once no other team's path was found above or below this one.
	Active bool `json:"active"`
}
