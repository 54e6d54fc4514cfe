package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// EventConfig switches events on in one zone. It lives in the zone's namespace and has the environment's name.
// Deleting it deletes the zone's stored events.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Broker",type=string,JSONPath=`.spec.local.admin.url`
// +kubebuilder:printcolumn:name="Proxy For",type=string,JSONPath=`.spec.proxy.targetZone.name`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type EventConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EventConfigSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status EventConfigStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (e *EventConfig) CommonStatus() *common.Status { return &e.Status.Status }

// EventConfigList is a list of EventConfig objects.
//
// +kubebuilder:object:root=true
type EventConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []EventConfig `json:"items"`
}

// EventConfigSpec says where a zone's events are stored, and where they may go.
type EventConfigSpec struct {
	// Zone is the Zone whose namespace this is.
	Zone ZoneRef `json:"zone"`
	// Local gives the zone a broker of its own. Set this or Proxy.
	// +optional
	Local *LocalBroker `json:"local,omitempty"`
	// Proxy has the zone use the broker and the event service of another.
	// +optional
	Proxy *ProxyBroker `json:"proxy,omitempty"`
	// Mesh says in which other zones the events that are exposed here may be subscribed to. Without it, in all.
	// +optional
	Mesh *Mesh `json:"mesh,omitempty"`
}

// ZoneRef names a Zone of the same environment.
type ZoneRef struct {
	// Name of the Zone.
	// +kubebuilder:validation:MaxLength=60
	Name string `json:"name"`
	// Namespace, if given, must be the environment's.
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// LocalBroker is a NATS server or cluster with JetStream, and the event service in front of it.
type LocalBroker struct {
	// Admin says how Windlass reaches NATS.
	Admin BrokerAdmin `json:"admin"`

	// PublishEventURL is where the zone's gateway reaches the event service: a scheme, a host and perhaps a port.
	// +kubebuilder:validation:MaxLength=1024
	PublishEventURL string `json:"publishEventUrl"`
	// ServerSendEventURL replaces PublishEventURL for streams of server-sent events.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	ServerSendEventURL string `json:"serverSendEventUrl,omitempty"`
	// VoyagerAPIURL replaces PublishEventURL for dead letters, replays and data references.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	VoyagerAPIURL string `json:"voyagerApiUrl,omitempty"`

	// Retention is how long events and dead letters are kept.
	// +kubebuilder:default="168h"
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 168h"
	// +optional
	Retention *metav1.Duration `json:"retention,omitempty"`
	// MaxBytes limits each stream. Without it only the broker's own limits apply.
	// +kubebuilder:validation:Minimum=0
	// +optional
	MaxBytes int64 `json:"maxBytes,omitempty"`
	// Replicas is how many servers of the cluster hold each stream.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=5
	// +optional
	Replicas int32 `json:"replicas,omitempty"`
}

// BrokerAdmin says how to reach NATS.
type BrokerAdmin struct {
	// URL is nats://host:port or tls://host:port, or several with commas between them.
	// +kubebuilder:validation:MaxLength=1024
	URL string `json:"url"`
	// Domain is the JetStream domain, by which the brokers of other zones find this one over leaf-node connections.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_-]{1,64}$`
	// +optional
	Domain string `json:"domain,omitempty"`
	// Client is a NATS user and password.
	// +optional
	Client *BrokerClient `json:"client,omitempty"`
	// Credentials is a NATS .creds file, as secret/<name>/<key>.
	// +optional
	Credentials common.SecretValue `json:"credentials,omitempty"`
	// CACertificate, in PEM form, replaces the system's authorities.
	// +kubebuilder:validation:MaxLength=32768
	// +optional
	CACertificate string `json:"caCertificate,omitempty"`
}

// BrokerClient is a login at NATS.
type BrokerClient struct {
	// ClientID is the user. Without one, ClientSecret is a token.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	ClientID string `json:"clientId,omitempty"`
	// ClientSecret is the password, as secret/<name>/<key>.
	// +optional
	ClientSecret common.SecretValue `json:"clientSecret,omitempty"`
	// Realm is not supported and is refused.
	// +optional
	Realm *common.ObjectRef `json:"realm,omitempty"`
}

// ProxyBroker names the zone whose broker is used.
type ProxyBroker struct {
	// TargetZone must have an EventConfig with local.
	TargetZone ZoneRef `json:"targetZone"`
}

// Mesh says which other zones may have a zone's events.
type Mesh struct {
	// FullMesh admits every zone. It is the default unless ZoneNames are given.
	// +optional
	FullMesh *bool `json:"fullMesh,omitempty"`
	// ZoneNames are the zones that are admitted otherwise.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=60
	// +optional
	ZoneNames []string `json:"zoneNames,omitempty"`
	// Client is not supported and is refused.
	// +optional
	Client *BrokerClient `json:"client,omitempty"`
}

// EventConfigStatus says whether events work in the zone, and where.
type EventConfigStatus struct {
	common.Status `json:",inline"`

	// PublishURL is where applications publish.
	// +optional
	PublishURL string `json:"publishUrl,omitempty"`
	// VoyagerURL is where they list and replay dead letters.
	// +optional
	VoyagerURL string `json:"voyagerUrl,omitempty"`
	// EventStore is the record that the event service reads.
	// +optional
	EventStore *common.ObjectRef `json:"eventStore,omitempty"`
}
