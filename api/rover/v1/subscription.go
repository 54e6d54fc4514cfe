package v1

import (
	"k8s.io/apimachinery/pkg/runtime"
)

// Subscription is one thing that an application uses.
type Subscription struct {
	// API asks for access to an HTTP API.
	// +optional
	API *APISubscription `json:"api,omitempty"`
	// Event asks for a type of event.
	// +optional
	Event *EventSubscription `json:"event,omitempty"`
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

	// Security holds the scopes asked for, and the application's own credentials for the upstream.
	// +optional
	Security *SubscriptionSecurity `json:"security,omitempty"`

	// Organization is the id of the RemoteOrganization that offers the API, if it is not this installation.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Organization string `json:"organization,omitempty"`
	// Transformation removes and adds headers of this application's calls. The exposure's own changes win.
	// +optional
	Transformation *Transformation `json:"transformation,omitempty"`
	// Traffic holds consumer failover.
	// +optional
	Traffic *SubscriptionTraffic `json:"traffic,omitempty"`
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
	// Client replaces the exposure's client at its externalIDP, for this application's calls.
	// +optional
	Client *OAuth2Client `json:"client,omitempty"`
	// Basic replaces the exposure's basic credentials, for this application's calls.
	// +optional
	Basic *BasicCredentials `json:"basic,omitempty"`
}

// M2M returns the security settings, which may be empty.
func (s *APISubscription) M2M() SubscriptionM2M {
	if s.Security == nil || s.Security.M2M == nil {
		return SubscriptionM2M{}
	}
	return *s.Security.M2M
}

// Scopes returns the scopes asked for, if there are any.
func (s *APISubscription) Scopes() []string { return s.M2M().Scopes }

// FailsOver reports whether the subscription is to work in the failover zones too.
func (s *APISubscription) FailsOver() bool { return s.Traffic != nil && s.Traffic.Failover.On() }
