package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Gateway says that a zone's Kong is ready for routes. Derived from a Zone.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.spec.url`
// +kubebuilder:printcolumn:name="Guarded",type=boolean,JSONPath=`.spec.guarded`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Gateway struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec GatewaySpec `json:"spec"`
}

// GatewayList is a list of Gateway objects.
//
// +kubebuilder:object:root=true
type GatewayList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Gateway `json:"items"`
}

// GatewaySpec says where a gateway's routes listen.
type GatewaySpec struct {
	// URL is the address shown to users.
	URL string `json:"url"`
	// AdminURL is where the Admin API was found.
	AdminURL string `json:"adminUrl"`
	// Hostnames are the hosts that routes answer for.
	Hostnames []string `json:"hostnames"`
	// Prefixes go in front of each base path. An empty one stands for none.
	Prefixes []string `json:"prefixes"`
	// RedisVersion changes with the Secret that holds Redis's password, so that Rovers hear of it.
	// +optional
	RedisVersion string `json:"redisVersion,omitempty"`
	// Guarded is true once a global guard closes the whole gateway on every Kong worker.
	Guarded bool `json:"guarded"`
}
