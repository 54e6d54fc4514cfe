package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
)

// EventStore says that a zone has events, where they are stored, and how its applications are recognized.
// It lives in the zone's namespace and has the zone's name. The Secret windlass-event-store beside it
// holds the broker's login. Derived from an EventConfig.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Broker",type=string,JSONPath=`.spec.broker.url`
// +kubebuilder:printcolumn:name="Broker Zone",type=string,JSONPath=`.spec.broker.zone`
// +kubebuilder:printcolumn:name="Routed",type=boolean,JSONPath=`.spec.routed`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type EventStore struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EventStoreSpec `json:"spec"`
}

// EventStoreList is a list of EventStore objects.
//
// +kubebuilder:object:root=true
type EventStoreList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []EventStore `json:"items"`
}

// EventStoreSpec is what the event service knows of a zone.
type EventStoreSpec struct {
	// Installation marks what is made in the broker.
	Installation string `json:"installation"`
	// Environment is the zone's environment.
	Environment string `json:"environment"`
	// Zone is the zone's name.
	Zone string `json:"zone"`
	// Broker holds the zone's events. A proxy zone has that of its target.
	Broker Broker `json:"broker"`
	// Service is where the zone's gateway reaches the event service.
	Service Service `json:"service"`

	// IssuerURL is the address of the realm of the zone's applications.
	IssuerURL string `json:"issuerUrl"`
	// Keys verify their tokens. A token's claim windlass_consumer is <environment>:<zone>:<client id>
	// and the suffix of the key.
	Keys []identityv1.SigningKey `json:"keys"`
	// GatewayURL goes in front of the event service's paths, for the zone's applications.
	GatewayURL string `json:"gatewayUrl"`

	// AllowedCallbacks are the Zone's allowedUpstreams.
	// +optional
	AllowedCallbacks []string `json:"allowedCallbacks,omitempty"`
	// ReservedURLs lead to the platform's own servers, where no callback may go.
	// +optional
	ReservedURLs []string `json:"reservedUrls,omitempty"`

	// FullMesh is true if the events that are exposed here may be subscribed to in every zone.
	// +optional
	FullMesh bool `json:"fullMesh,omitempty"`
	// MeshZones are the other zones in which they may otherwise.
	// +optional
	MeshZones []string `json:"meshZones,omitempty"`

	// Routed is true once the broker has answered and the zone's gateway has the routes. Rovers wait for it.
	Routed bool `json:"routed"`
	// Closing is true while events are being switched off, here or in the target of a proxy zone.
	// +optional
	Closing bool `json:"closing,omitempty"`
}

// Broker is a NATS server or cluster with JetStream.
type Broker struct {
	// Zone is the zone whose EventConfig names it.
	Zone string `json:"zone"`
	// URL is one NATS URL, or several with commas between them.
	URL string `json:"url"`
	// Domain is its JetStream domain.
	// +optional
	Domain string `json:"domain,omitempty"`
	// Retention is how long events and dead letters are kept.
	Retention metav1.Duration `json:"retention"`
	// MaxBytes limits each stream, unless it is zero.
	// +optional
	MaxBytes int64 `json:"maxBytes,omitempty"`
	// Replicas is how many servers hold each stream.
	Replicas int32 `json:"replicas"`
}

// Service holds the origins at which a gateway reaches the event service.
type Service struct {
	// PublishURL takes events.
	PublishURL string `json:"publishUrl"`
	// StreamURL serves server-sent events.
	StreamURL string `json:"streamUrl"`
	// RedeliveryURL serves dead letters, replays and data references.
	RedeliveryURL string `json:"redeliveryUrl"`
}
