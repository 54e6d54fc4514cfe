package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// Redis is a server that all nodes of a zone's Kong can reach.
type Redis struct {
	// Host is its name or address.
	// +kubebuilder:validation:MaxLength=253
	Host string `json:"host"`
	// Port is its port.
	// +kubebuilder:default=6379
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +optional
	Port int32 `json:"port,omitempty"`
	// Password is its password, as secret/<name>/<key>.
	// +optional
	Password common.SecretValue `json:"password,omitempty"`
	// EnableTLS makes Kong connect with TLS.
	// +optional
	EnableTLS bool `json:"enableTLS,omitempty"`
}

// ManagedRoutes are the routes that a Zone itself puts on its gateway.
type ManagedRoutes struct {
	// Routes lists them.
	// +kubebuilder:validation:MaxItems=50
	// +listType=map
	// +listMapKey=name
	// +optional
	Routes []ManagedRoute `json:"routes,omitempty"`
}

// ManagedRoute is a route of the platform's own.
type ManagedRoute struct {
	// Name of the route.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Path is where it listens, below each address of the gateway.
	// +kubebuilder:validation:MaxLength=200
	Path string `json:"path"`
	// URL is where calls are sent.
	// +kubebuilder:validation:MaxLength=1024
	URL string `json:"url"`
	// Type is TeamAPI for a service that teams call with their team tokens, or Proxy for one open to all.
	Type ManagedRouteType `json:"type"`
}

// ManagedRouteType says who may call a managed route.
// +kubebuilder:validation:Enum=TeamAPI;Proxy
type ManagedRouteType string

// The types of managed route.
const (
	RouteTeamAPI ManagedRouteType = "TeamAPI"
	RouteProxy   ManagedRouteType = "Proxy"
)

// ExternalIDPolicy says what a zone's Rovers must or may have in spec.externalIds.
type ExternalIDPolicy struct {
	// Scheme names the kind of id.
	// +kubebuilder:validation:Pattern=`^[a-z][a-z0-9]*$`
	// +kubebuilder:validation:MaxLength=32
	Scheme string `json:"scheme"`
	// Pattern is a regular expression (RE2) that the id must match.
	// +kubebuilder:validation:MaxLength=256
	Pattern string `json:"pattern"`
	// Required refuses Rovers without such an id.
	// +optional
	Required bool `json:"required,omitempty"`
}

// Feature is something that a preset or a zone offers, or does not.
type Feature struct {
	// Name of the feature.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Enabled says whether it is offered.
	Enabled bool `json:"enabled"`
}

// ConsumerFailover is the feature of a preset whose addresses can be switched over to another zone.
const ConsumerFailover = "ConsumerFailover"

// SecretRotation lets an application's old secret work beside its new one for a while.
type SecretRotation struct {
	// Enabled turns grace periods and expiry on.
	Enabled bool `json:"enabled"`
	// GracePeriod is how long the old secret works after a rotation.
	GracePeriod metav1.Duration `json:"gracePeriod"`
	// ExpirationPeriod is how long a secret works after it was made.
	ExpirationPeriod metav1.Duration `json:"expirationPeriod"`
	// AutoRotateBefore rotates a generated secret this long before it expires. Without it, teams rotate.
	// +optional
	AutoRotateBefore *metav1.Duration `json:"autoRotateBefore,omitempty"`
	// NotificationThresholds say when a team is reminded that its secret expires.
	// +kubebuilder:validation:MaxItems=10
	// +optional
	NotificationThresholds []NotificationThreshold `json:"notificationThresholds,omitempty"`
}

// NotificationThreshold is a reminder ahead of an expiry.
type NotificationThreshold struct {
	// Before is how long ahead the reminder is sent.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 168h"
	Before metav1.Duration `json:"before"`
	// Repeat sends it again at this interval.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1m')",message="must be a duration of at least 1m, such as 24h"
	// +optional
	Repeat *metav1.Duration `json:"repeat,omitempty"`
}
