package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/windlass-dev/windlass/api/common"
)

// ApiSpecification registers an API from its OpenAPI document, and claims its base path for the team.
// A Rover of the same team can then expose it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=apispec;apispecs
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Base Path",type=string,JSONPath=`.status.basePath`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type ApiSpecification struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ApiSpecificationSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ApiSpecificationStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (a *ApiSpecification) CommonStatus() *common.Status { return &a.Status.Status }

// ApiSpecificationList is a list of ApiSpecification objects.
//
// +kubebuilder:object:root=true
type ApiSpecificationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ApiSpecification `json:"items"`
}

// ApiSpecificationSpec holds an API's description.
type ApiSpecificationSpec struct {
	// Specification is the OpenAPI 3 or Swagger 2 document, as YAML or JSON text of at most 1 MiB.
	// The base path comes from its first server URL and must end in /v<major version>.
	Specification string `json:"specification"`

	// BasePath, if given, must equal the document's.
	// +optional
	BasePath string `json:"basepath,omitempty"`
	// Version, if given, must equal the document's info.version.
	// +optional
	Version string `json:"version,omitempty"`
	// Category, if given, replaces the document's info.x-api-category.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Category string `json:"category,omitempty"`
	// Scopes, if given, replace the scopes of the document's client-credentials flows.
	// +optional
	Scopes []string `json:"scopes,omitempty"`
	// XVendor marks a third party's API, as info.x-vendor does.
	// +optional
	XVendor bool `json:"xvendor,omitempty"`

	// Hash is not supported and is refused.
	// +optional
	Hash string `json:"hash,omitempty"`
	// Lint is not supported and is refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Lint *runtime.RawExtension `json:"lint,omitempty"`
}

// ApiSpecificationStatus says whether the base path is the team's.
type ApiSpecificationStatus struct {
	common.Status `json:",inline"`

	// BasePath is the path read from the document.
	// +optional
	BasePath string `json:"basePath,omitempty"`
	// Version is the version read from the document.
	// +optional
	Version string `json:"version,omitempty"`
}
