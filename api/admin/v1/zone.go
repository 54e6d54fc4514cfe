package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/windlass-dev/windlass/api/common"
)

// Zone is one Kong gateway and one Keycloak that applications can be placed in.
// Deleting it removes everything that Windlass made in both.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Visibility",type=string,JSONPath=`.spec.visibility`
// +kubebuilder:printcolumn:name="Gateway",type=string,JSONPath=`.status.links.gatewayUrl`
// +kubebuilder:printcolumn:name="Dedicated",type=boolean,JSONPath=`.spec.gateway.dedicated`,priority=1
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Zone struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ZoneSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ZoneStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (z *Zone) CommonStatus() *common.Status { return &z.Status.Status }

// ZoneList is a list of Zone objects.
//
// +kubebuilder:object:root=true
type ZoneList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Zone `json:"items"`
}

// ZoneSpec says where a zone's gateway and identity provider are.
type ZoneSpec struct {
	// Visibility is World for an internet-facing zone, otherwise Enterprise.
	Visibility ZoneVisibility `json:"visibility"`

	// IdentityProvider is the Keycloak that issues this zone's tokens.
	IdentityProvider IdentityProvider `json:"identityProvider"`

	// Gateway is the Kong that serves this zone's APIs.
	Gateway Gateway `json:"gateway"`

	// AllowedUpstreams admits loopback, link-local, private and cluster-internal upstreams, which are otherwise
	// refused. An entry is a host name, a pattern such as *.shop.svc, an address or a CIDR range.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=253
	// +optional
	AllowedUpstreams []string `json:"allowedUpstreams,omitempty"`

	// MaxOrphanRemovals is how many vanished Rovers one drift sweep may clean up after. With more than
	// that it removes nothing and raises an Event, as the cause may be a half-finished restore.
	// +kubebuilder:default=10
	// +kubebuilder:validation:Minimum=0
	// +optional
	MaxOrphanRemovals *int32 `json:"maxOrphanRemovals,omitempty"`

	// Redis holds the rate-limit counters of all Kong nodes. Without it each node counts by itself.
	// +optional
	Redis *Redis `json:"redis,omitempty"`
	// ManagedRoutes are routes of the platform's own.
	// +optional
	ManagedRoutes *ManagedRoutes `json:"managedRoutes,omitempty"`
	// ExternalIDPolicies are checked against the externalIds of the zone's Rovers.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=scheme
	// +optional
	ExternalIDPolicies []ExternalIDPolicy `json:"externalIdPolicies,omitempty"`
	// Permissions is not supported and is refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Permissions *runtime.RawExtension `json:"permissions,omitempty"`
	// AIGateway is not supported and is refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	AIGateway *runtime.RawExtension `json:"aiGateway,omitempty"`
}

// ZoneVisibility says who can reach a zone.
// +kubebuilder:validation:Enum=World;Enterprise
type ZoneVisibility string

// The zone visibilities.
const (
	ZoneWorld      ZoneVisibility = "World"
	ZoneEnterprise ZoneVisibility = "Enterprise"
)

// IdentityProvider is a Keycloak server.
type IdentityProvider struct {
	// URL is Keycloak's base URL as applications reach it. An /auth prefix is detected.
	// +kubebuilder:validation:MaxLength=1024
	URL string `json:"url"`

	// Admin is the login that Windlass uses, in the master realm.
	Admin IdentityProviderAdmin `json:"admin"`

	// SecretRotation gives client secrets a grace period and an expiry.
	// +optional
	SecretRotation *SecretRotation `json:"secretRotation,omitempty"`

	// TakeOver lets Windlass use a realm and clients that it did not make.
	// +optional
	TakeOver *TakeOver `json:"takeOver,omitempty"`
}

// IdentityProviderAdmin is a Keycloak administrator's login.
type IdentityProviderAdmin struct {
	// URL is where Windlass reaches Keycloak, if not at the public URL. It may end in /admin/realms.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	URL string `json:"url,omitempty"`
	// ClientID is the client to log in through, usually admin-cli.
	// +kubebuilder:validation:MinLength=1
	ClientID string `json:"clientId"`
	// UserName is a user of the master realm who may create realms.
	// +kubebuilder:validation:MinLength=1
	UserName string `json:"userName"`
	// Password is that user's password, as secret/<name>/<key>.
	Password common.SecretValue `json:"password"`
}

// Gateway is a Kong server.
type Gateway struct {
	// Admin says how to reach Kong's Admin API.
	Admin GatewayAdmin `json:"admin"`

	// Presets lists the addresses that callers use. Exactly one preset is the default.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5
	// +listType=map
	// +listMapKey=name
	Presets []GatewayPreset `json:"presets"`

	// HopURL is where gateways, this one included, reach this gateway's proxy port: a scheme, a host and
	// perhaps a port. It defaults to the address that is shown to users.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	HopURL string `json:"hopUrl,omitempty"`

	// StrictHeaders refuses calls that have over 100 headers, or name one in Connection, by which callers
	// could interfere with the headers for the upstream. A dedicated gateway always does.
	// +optional
	StrictHeaders bool `json:"strictHeaders,omitempty"`

	// Dedicated declares that this Kong serves Windlass alone. Windlass then closes the whole gateway by
	// default, so new routes need no wait. It is refused while Kong holds routes of others.
	// +optional
	Dedicated bool `json:"dedicated,omitempty"`

	// PropagationDelay is the longest that Kong takes to bring a plugin to every worker of every node.
	// The default suits Kong's default settings.
	// +kubebuilder:default="11s"
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s') && duration(self) <= duration('10m')",message="must be a duration between 0s and 10m, such as 11s"
	// +optional
	PropagationDelay *metav1.Duration `json:"propagationDelay,omitempty"`
}

// GatewayAdmin says how to reach Kong's Admin API.
type GatewayAdmin struct {
	// URL of the Admin API. Kong must run with a database.
	// +kubebuilder:validation:MaxLength=1024
	URL string `json:"url"`
	// ClientID and ClientSecret get a bearer token for the Admin API, by the client-credentials grant.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	ClientID string `json:"clientId,omitempty"`
	// ClientSecret is that client's secret, as secret/<name>/<key>.
	// +optional
	ClientSecret common.SecretValue `json:"clientSecret,omitempty"`
	// TokenURL is where that client gets its tokens. It defaults to the realm rover of the Zone's Keycloak.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	TokenURL string `json:"tokenUrl,omitempty"`
	// Header is sent with every call to the Admin API, such as an API key.
	// +optional
	Header *SecretHeader `json:"header,omitempty"`
}

// SecretHeader is an HTTP header whose value is a secret.
type SecretHeader struct {
	// Name of the header, such as apikey, Kong-Admin-Token or Authorization.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_-]{1,64}$`
	Name string `json:"name"`
	// Value of the header, as secret/<name>/<key>.
	Value common.SecretValue `json:"value"`
}

// GatewayPreset is a named set of gateway addresses.
type GatewayPreset struct {
	// Name of the preset.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Default marks the preset that routes listen on.
	// +optional
	Default bool `json:"default,omitempty"`
	// URLs are the addresses. The first that is not hidden is shown to users.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5
	URLs []GatewayURL `json:"urls"`
	// Features may hold ConsumerFailover.
	// +kubebuilder:validation:MaxItems=10
	// +listType=map
	// +listMapKey=name
	// +optional
	Features []Feature `json:"features,omitempty"`
}

// GatewayURL is one address of a gateway.
type GatewayURL struct {
	// Scheme that callers use.
	// +kubebuilder:default=https
	// +kubebuilder:validation:Enum=http;https
	// +optional
	Scheme string `json:"scheme,omitempty"`
	// Hostname that callers use, in lower case.
	// +kubebuilder:validation:MaxLength=253
	Hostname string `json:"hostname"`
	// Port that callers use, if not the scheme's own.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +optional
	Port int32 `json:"port,omitempty"`
	// BasePath goes in front of every API's base path. Use / for none.
	// +kubebuilder:validation:MaxLength=200
	BasePath string `json:"basePath"`
	// Hidden keeps the address working without showing it to users.
	// +optional
	Hidden bool `json:"hidden,omitempty"`
}

// ZoneStatus says whether a zone is usable, and where.
type ZoneStatus struct {
	common.Status `json:",inline"`

	// Namespace holds the zone's records.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// RealmName is the Keycloak realm of the zone's applications.
	// +optional
	RealmName string `json:"realmName,omitempty"`
	// Links are the addresses that applications use.
	// +optional
	Links ZoneLinks `json:"links,omitzero"`
	// ManagedRoutes are the addresses of the managed routes.
	// +optional
	ManagedRoutes []string `json:"managedRoutes,omitempty"`
}

// ZoneLinks are the addresses that a zone's applications use.
type ZoneLinks struct {
	// GatewayURL goes in front of an API's base path.
	// +optional
	GatewayURL string `json:"gatewayUrl,omitempty"`
	// GatewayIssuer issues the tokens that the gateway accepts.
	// +optional
	GatewayIssuer string `json:"gatewayIssuer,omitempty"`
}
