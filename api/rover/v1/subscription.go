package v1

import (
	"k8s.io/apimachinery/pkg/runtime"
)

// Subscription is one thing that an application uses.
type Subscription struct {
	// API asks for access to an HTTP API.
	// +optional
	API *APISubscription `json:"api,omitempty"`
	// Event is not supported and is refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Event *runtime.RawExtension `json:"event,omitempty"`
	// Agentic is not supported and is refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Agentic *runtime.RawExtension `json:"agentic,omitempty"`
}

// APISubscription asks for access to an HTTP API.
type APISubscription struct {
	// BasePath of the API.
	// +kubebuilder:validation:MaxLength=200
	BasePath string `json:"basePath"`

	// Security holds the scopes asked for.
	// +optional
	Security *SubscriptionSecurity `json:"security,omitempty"`

	// Organization is not supported and is refused.
	// +optional
	Organization string `json:"organization,omitempty"`
	// Transformation is not supported and is refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Transformation *runtime.RawExtension `json:"transformation,omitempty"`
	// Traffic is not supported and is refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Traffic *runtime.RawExtension `json:"traffic,omitempty"`
}

// SubscriptionSecurity holds a subscription's security settings.
type SubscriptionSecurity struct {
	// M2M covers the application's own calls.
	// +optional
	M2M *SubscriptionM2M `json:"m2m,omitempty"`
}

// SubscriptionM2M covers an application's own calls.
type SubscriptionM2M struct {
	// Scopes replace the exposure's default scopes. The API must declare each.
	// Changing them needs a new approval; until then the old ones stay in force.
	// +kubebuilder:validation:MaxItems=10
	// +optional
	Scopes []string `json:"scopes,omitempty"`
	// Client is not supported and is refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Client *runtime.RawExtension `json:"client,omitempty"`
	// Basic is not supported and is refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Basic *runtime.RawExtension `json:"basic,omitempty"`
}

// Scopes returns the scopes asked for, if there are any.
func (s *APISubscription) Scopes() []string {
	if s.Security == nil || s.Security.M2M == nil {
		return nil
	}
	return s.Security.M2M.Scopes
}
