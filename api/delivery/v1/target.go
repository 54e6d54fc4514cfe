package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/windlass-dev/windlass/api/common"
)

// Target is a cluster. Windlass publishes one bootstrap chart for it, which Flux on the cluster follows.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=tgt
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Registry",type=string,JSONPath=`.spec.renderRegistryRef.name`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.bootstrapTag`
// +kubebuilder:printcolumn:name="Deployed",type=string,JSONPath=`.status.conditions[?(@.type=="Deployed")].status`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Target struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec TargetSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status TargetStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (t *Target) CommonStatus() *common.Status { return &t.Status.Status }

// TargetList is a list of Target objects.
//
// +kubebuilder:object:root=true
type TargetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Target `json:"items"`
}

// TargetSpec says where a cluster's charts go, and how Windlass learns what runs there.
type TargetSpec struct {
	// RenderRegistryRef is the Registry that receives the charts.
	RenderRegistryRef Ref `json:"renderRegistryRef"`
	// Userdata is data about this cluster, at most 16 KiB, for a Release's userdataValues.
	// +kubebuilder:validation:Type=object
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Userdata *runtime.RawExtension `json:"userdata,omitempty"`
	// Feedback says how Windlass learns what runs. Without it the Target is pull-only.
	// +optional
	Feedback *Feedback `json:"feedback,omitempty"`
	// Frozen stops all publishing for this Target. Rollouts pass it over.
	// +optional
	Frozen bool `json:"frozen,omitempty"`
	// Pinned lists unique names whose published revision stays. Rollouts of those pass the Target over.
	// +kubebuilder:validation:MaxItems=100
	// +optional
	Pinned []string `json:"pinned,omitempty"`
	// RequireRegistryBindings refuses a chart from a host that no RegistryBinding of this Target covers.
	// +optional
	RequireRegistryBindings bool `json:"requireRegistryBindings,omitempty"`
}

// Feedback says how Windlass learns what runs on a cluster.
// +kubebuilder:validation:XValidation:rule="has(self.kubeconfigSecretRef) != has(self.notificationSecretRef)",message="give exactly one of kubeconfigSecretRef and notificationSecretRef"
type Feedback struct {
	// KubeconfigSecretRef is a Secret whose key kubeconfig or value may list Flux's objects on the cluster.
	// +optional
	KubeconfigSecretRef *LocalRef `json:"kubeconfigSecretRef,omitempty"`
	// NotificationSecretRef is a Secret whose key token signs Flux's notifications.
	// +optional
	NotificationSecretRef *LocalRef `json:"notificationSecretRef,omitempty"`
}

// Deployed is the type of the condition that says whether a cluster runs what was published for it.
const Deployed = "Deployed"

// TargetStatus says what is published, and what runs. Ready means published.
type TargetStatus struct {
	common.Status `json:",inline"`

	// BootstrapURL is the repository that the cluster follows.
	// +optional
	BootstrapURL string `json:"bootstrapURL,omitempty"`
	// BootstrapTag is the latest version there.
	// +optional
	BootstrapTag string `json:"bootstrapTag,omitempty"`
	// BootstrapVersion is the last number of that version.
	// +optional
	BootstrapVersion int64 `json:"bootstrapVersion,omitempty"`
	// Releases has one entry for each Release in that version.
	// +optional
	Releases []TargetRelease `json:"releases,omitempty"`
	// Outranked lists the bindings, as <namespace>/<name>, that lost a conflict.
	// +optional
	Outranked []string `json:"outranked,omitempty"`
	// Notes say which bindings lost a conflict, wait or are broken, and why.
	// +optional
	Notes []string `json:"notes,omitempty"`
}

// TargetRelease is one published Release, and what the cluster made of it.
type TargetRelease struct {
	// UniqueName is the slot.
	UniqueName string `json:"uniqueName"`
	// Revision is the published one.
	Revision string `json:"revision"`
	// Version is the ComponentVersion's tag.
	Version string `json:"version"`
	// Health is that of this revision. It is absent on a pull-only Target.
	// +optional
	Health Health `json:"health,omitempty"`
	// Message is the cluster's.
	// +optional
	Message string `json:"message,omitempty"`
}

// Health is what a cluster made of a revision.
// +kubebuilder:validation:Enum=Progressing;Healthy;Failed
type Health string

// The healths. A revision that the cluster has not mentioned is Progressing.
const (
	Progressing Health = "Progressing"
	Healthy     Health = "Healthy"
	Failed      Health = "Failed"
)
