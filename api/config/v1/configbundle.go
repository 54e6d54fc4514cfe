package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// RestartLabel set to "true" on a Deployment, StatefulSet or DaemonSet has it restarted when a bundle
// changes a ConfigMap that its pods use.
const RestartLabel = "windlass.dev/restart-on-config"

// ConfigBundle is what a ConfigMap, and its copies in other namespaces, must hold.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=cb
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ConfigMap",type=string,JSONPath=`.status.configMapName`
// +kubebuilder:printcolumn:name="Copies",type=integer,JSONPath=`.status.copies`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type ConfigBundle struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:default={}
	// +optional
	Spec ConfigBundleSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ConfigBundleStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (b *ConfigBundle) CommonStatus() *common.Status { return &b.Status.Status }

// ConfigBundleList is a list of ConfigBundle objects.
//
// +kubebuilder:object:root=true
type ConfigBundleList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ConfigBundle `json:"items"`
}

// ConfigBundleSpec says what the ConfigMaps hold, and where they are.
type ConfigBundleSpec struct {
	// ConfigMapName defaults to the bundle's name.
	// +optional
	ConfigMapName string `json:"configMapName,omitempty"`
	// Data holds text by key.
	// +optional
	Data map[string]string `json:"data,omitempty"`
	// BinaryData holds bytes, in base64, by key. No key may be in Data too.
	// +optional
	BinaryData map[string][]byte `json:"binaryData,omitempty"`
	// Immutable makes the ConfigMaps immutable. A change then deletes and creates them.
	// +optional
	Immutable bool `json:"immutable,omitempty"`
	// NamespaceSelector picks the namespaces that get a copy. An empty one picks all, and none picks none.
	// +optional
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	// Author is who last changed this spec. Admission writes it, whatever was sent.
	// Copies and restarts happen only where this user may make them.
	// +optional
	Author Author `json:"author,omitzero"`
}

// Author is a user as the API server authenticated them.
type Author struct {
	// Username is the user's name.
	// +optional
	Username string `json:"username,omitempty"`
	// UID tells users of one name apart.
	// +optional
	UID string `json:"uid,omitempty"`
	// Groups are those that the user was in then.
	// +optional
	Groups []string `json:"groups,omitempty"`
	// Extra holds what else the authenticator said, such as a token's scopes.
	// +optional
	Extra map[string][]string `json:"extra,omitempty"`
}

// ConfigBundleStatus says how far the ConfigMaps are in line.
type ConfigBundleStatus struct {
	common.Status `json:",inline"`

	// ConfigMapName is the name of the ConfigMap and its copies.
	// +optional
	ConfigMapName string `json:"configMapName,omitempty"`
	// Digest changes with the data.
	// +optional
	Digest string `json:"digest,omitempty"`
	// Copies counts the other namespaces that hold the current data.
	// +optional
	Copies int32 `json:"copies"`
	// Refused counts the copies and restarts that the author has no right to.
	// +optional
	Refused int32 `json:"refused,omitempty"`
}
