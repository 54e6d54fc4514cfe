package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// Route is what one zone's Kong should hold for one API. Derived from the Rover that exposes it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="Paths",type=string,JSONPath=`.spec.paths`
// +kubebuilder:printcolumn:name="Upstream",type=string,JSONPath=`.spec.backend.upstreams[*].url`
// +kubebuilder:printcolumn:name="Hostnames",type=string,JSONPath=`.spec.hostnames`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Route struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RouteSpec `json:"spec"`
}

// RouteList is a list of Route objects.
//
// +kubebuilder:object:root=true
type RouteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Route `json:"items"`
}

// RouteSpec says which calls go where. Callers enter at Paths. Other gateways enter at the hop, which
// only they can find. Calls leave for Upstreams, or for the hops of the gateways in Via.
type RouteSpec struct {
	// Type is the zone's part in serving the API.
	Type RouteType `json:"type"`
	// Hostnames are the hosts that callers use.
	// +optional
	Hostnames []string `json:"hostnames,omitempty"`
	// Paths are matched by whole segments, and stripped. There are none where no subscriber calls.
	// +optional
	Paths []string `json:"paths,omitempty"`
	// ConsumerLimits count the calls that enter at Paths.
	// +optional
	ConsumerLimits *roverv1.ConsumerRateLimits `json:"consumerLimits,omitempty"`
	// Via lists the gateways that those calls are passed to, the preferred one first.
	// +optional
	Via []string `json:"via,omitempty"`

	// HopHost is the host at which the hop listens, if there is one.
	// +optional
	HopHost string `json:"hopHost,omitempty"`
	// HopKey is the Secret from which the hop's password is derived.
	// +optional
	HopKey *common.ObjectRef `json:"hopKey,omitempty"`
	// Probed is true if other gateways check the hop's health.
	// +optional
	Probed bool `json:"probed,omitempty"`

	// Backend is absent from a proxy route.
	// +optional
	Backend *Backend `json:"backend,omitempty"`
}

// RouteType is a zone's part in serving an API.
type RouteType string

const (
	// RoutePrimary is in the exposure's own zone.
	RoutePrimary RouteType = "primary"
	// RouteSecondary is in a zone that can stand in for that.
	RouteSecondary RouteType = "secondary"
	// RouteProxy is in any other zone with a subscriber.
	RouteProxy RouteType = "proxy"
)

// Backend says how calls reach an API's upstreams.
type Backend struct {
	// Upstreams share the calls by weight.
	Upstreams []roverv1.Upstream `json:"upstreams"`
	// Strategy picks among them.
	// +optional
	Strategy roverv1.BalancingStrategy `json:"strategy,omitempty"`
	// CircuitBreaker leaves out those that keep failing.
	// +optional
	CircuitBreaker bool `json:"circuitBreaker,omitempty"`
	// Limit is the budget of all subscribers together.
	// +optional
	Limit *roverv1.ProviderRateLimit `json:"limit,omitempty"`
	// Headers are the provider's changes.
	// +optional
	Headers roverv1.HeaderChanges `json:"headers,omitzero"`
	// Authorization is the Secret with the Authorization header for the upstreams.
	// +optional
	Authorization *common.ObjectRef `json:"authorization,omitempty"`
}
