package v1

import (
	"k8s.io/apimachinery/pkg/runtime"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
)

// Exposure is one thing that an application offers.
type Exposure struct {
	// API offers an HTTP API through the gateway.
	// +optional
	API *APIExposure `json:"api,omitempty"`
	// Event offers a type of event.
	// +optional
	Event *EventExposure `json:"event,omitempty"`
	// Agentic is not supported and is refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Agentic *runtime.RawExtension `json:"agentic,omitempty"`
}

// APIExposure offers an HTTP API through the gateway.
type APIExposure struct {
	// BasePath is the base path of an ApiSpecification of the same team.
	// +kubebuilder:validation:MaxLength=200
	BasePath string `json:"basePath"`

	// Upstreams is where the gateway sends calls.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=12
	Upstreams []Upstream `json:"upstreams"`

	// Visibility says who may subscribe: applications in any zone (World), in zones that are not
	// internet-facing (Enterprise), or in this application's zone (Zone).
	// +kubebuilder:default=Enterprise
	// +optional
	Visibility Visibility `json:"visibility,omitempty"`

	// Approval says who must agree to a subscription.
	// +kubebuilder:default={}
	// +optional
	Approval ApprovalPolicy `json:"approval,omitzero"`

	// Security holds the default scopes, and how the gateway signs in to the upstream.
	// +optional
	Security *ExposureSecurity `json:"security,omitempty"`

	// Transformation removes and adds request headers.
	// +optional
	Transformation *Transformation `json:"transformation,omitempty"`
	// Traffic holds rate limits, load balancing, the circuit breaker and failover.
	// +optional
	Traffic *Traffic `json:"traffic,omitempty"`
}

// Upstream is a server behind the gateway.
type Upstream struct {
	// URL is an http or https URL. What follows the base path in a call is appended to it.
	// +kubebuilder:validation:MaxLength=1024
	URL string `json:"url"`
	// Weight is this upstream's share of the calls. Set it on all upstreams or on none.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	// +optional
	Weight int32 `json:"weight,omitempty"`
}

// Visibility says which applications may subscribe.
// +kubebuilder:validation:Enum=World;Enterprise;Zone
type Visibility string

// The visibilities.
const (
	VisibilityWorld      Visibility = "World"
	VisibilityEnterprise Visibility = "Enterprise"
	VisibilityZone       Visibility = "Zone"
)

// ApprovalPolicy says who must agree to a subscription.
type ApprovalPolicy struct {
	// Strategy is Auto (nobody), Simple (one approver) or FourEyes (two people).
	// +kubebuilder:default=Simple
	// +optional
	Strategy approvalv1.Strategy `json:"strategy,omitempty"`
	// TrustedTeams need no approval. The exposing team is always trusted.
	// +kubebuilder:validation:MaxItems=10
	// +optional
	TrustedTeams []TrustedTeam `json:"trustedTeams,omitempty"`
}

// TrustedTeam names a Team.
type TrustedTeam struct {
	// Group of the team.
	// +kubebuilder:validation:MaxLength=60
	Group string `json:"group"`
	// Team is the team's name within its group.
	// +kubebuilder:validation:MaxLength=60
	Team string `json:"team"`
}

// ExposureSecurity holds an exposure's security settings.
type ExposureSecurity struct {
	// M2M covers calls from applications.
	// +optional
	M2M *ExposureM2M `json:"m2m,omitempty"`
}

// ExposureM2M covers calls from applications to an exposure.
type ExposureM2M struct {
	// Scopes are given to subscribers that ask for none. The API must declare each.
	// +kubebuilder:validation:MaxItems=10
	// +optional
	Scopes []string `json:"scopes,omitempty"`
	// Basic is sent to the upstream as basic auth. It excludes scopes and externalIDP.
	// +optional
	Basic *BasicCredentials `json:"basic,omitempty"`
	// ExternalIDP issues the bearer tokens that are sent to the upstream.
	// +optional
	ExternalIDP *ExternalIDP `json:"externalIDP,omitempty"`
	// Claims is refused: stock Kong signs no token for the upstream.
	// +optional
	Claims *Claims `json:"claims,omitempty"`
}

// M2M returns the security settings, which may be empty.
func (e *APIExposure) M2M() ExposureM2M {
	if e.Security == nil || e.Security.M2M == nil {
		return ExposureM2M{}
	}
	return *e.Security.M2M
}

// Scopes returns the default scopes, if there are any.
func (e *APIExposure) Scopes() []string { return e.M2M().Scopes }
