package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// Registry is a place that charts are pushed to, pulled from or discovered in.
// It cannot go while a Target or a RegistryBinding uses it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=reg
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Hostname",type=string,JSONPath=`.spec.hostname`
// +kubebuilder:printcolumn:name="Plain HTTP",type=boolean,JSONPath=`.spec.plainHTTP`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Registry struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RegistrySpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status RegistryStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (r *Registry) CommonStatus() *common.Status { return &r.Status.Status }

// RegistryList is a list of Registry objects.
//
// +kubebuilder:object:root=true
type RegistryList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Registry `json:"items"`
}

// RegistrySpec says how to reach a registry.
type RegistrySpec struct {
	// Hostname is host[:port].
	// +kubebuilder:validation:MaxLength=260
	// +kubebuilder:validation:XValidation:rule="self.matches('^([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?|[[][0-9A-Fa-f:]+[]])(:[0-9]{1,5})?$')",message="must be host[:port], without a scheme or path"
	Hostname string `json:"hostname"`
	// PlainHTTP turns TLS off.
	// +optional
	PlainHTTP bool `json:"plainHTTP,omitempty"`
	// CABundle holds, as PEM, the authorities to trust instead of the system's.
	// +kubebuilder:validation:MaxLength=65536
	// +optional
	CABundle string `json:"caBundle,omitempty"`
	// SolarSecretRef is the Secret with Windlass's own credentials: the keys username and password, or
	// .dockerconfigjson. Without it, Windlass is anonymous.
	// +optional
	SolarSecretRef *LocalRef `json:"solarSecretRef,omitempty"`
	// MaxConcurrency is how many requests each worker sends at once.
	// +kubebuilder:default=8
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=64
	// +optional
	MaxConcurrency int32 `json:"maxConcurrency,omitempty"`

	// TargetPullSecretName names the Secret, on each cluster, with which Flux pulls from here.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	TargetPullSecretName string `json:"targetPullSecretName,omitempty"`
	// RequireBinding lets only a Target that has a RegistryBinding to this Registry publish here.
	// +optional
	RequireBinding bool `json:"requireBinding,omitempty"`
	// KeepRevisions is how many of each Target's bootstrap charts stay, with the release charts they name.
	// +kubebuilder:default=5
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=20
	// +optional
	KeepRevisions int32 `json:"keepRevisions,omitempty"`

	// ScanInterval turns discovery on, and says how often it runs.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 5m"
	// +optional
	ScanInterval *metav1.Duration `json:"scanInterval,omitempty"`
	// WebhookPath turns the registry's webhook on, at /webhook/<namespace>/<webhookPath> of the server.
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_-]+(/[A-Za-z0-9_-]+)*$`
	// +optional
	WebhookPath string `json:"webhookPath,omitempty"`
	// WebhookSecretRef is the Secret whose key token the webhook's requests must present.
	// +optional
	WebhookSecretRef *LocalRef `json:"webhookSecretRef,omitempty"`
	// Flavor is the form of the webhook's requests.
	// +kubebuilder:validation:Enum=zot;distribution;generic
	// +optional
	Flavor string `json:"flavor,omitempty"`
	// Discovery says what a scan looks for.
	// +optional
	Discovery Discovery `json:"discovery,omitzero"`
}
