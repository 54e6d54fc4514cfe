package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// CodeInstance is a GitLab, installed in the instance's namespace from GitLab's Helm chart.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=code
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.status.url`
// +kubebuilder:printcolumn:name="Users",type=integer,JSONPath=`.spec.scaling.targetUserCount`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type CodeInstance struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec CodeInstanceSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status CodeInstanceStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (i *CodeInstance) CommonStatus() *common.Status { return &i.Status.Status }

// CodeInstanceList is a list of CodeInstance objects.
//
// +kubebuilder:object:root=true
type CodeInstanceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CodeInstance `json:"items"`
}

// CodeInstanceSpec describes a GitLab.
type CodeInstanceSpec struct {
	// Edition is ce unless set. Admission sets it to ee when search is on, and keeps that.
	// +kubebuilder:validation:Enum=ce;ee
	// +optional
	Edition string `json:"edition,omitempty"`
	// Scaling sizes the components.
	// +kubebuilder:default={}
	// +optional
	Scaling Scaling `json:"scaling,omitzero"`
	// GitData is where repositories are. It cannot change.
	GitData GitData `json:"gitData"`
	// Storages are the outside services that GitLab keeps its other data in.
	Storages Storages `json:"storages"`
	// Network says how people reach GitLab.
	// +optional
	Network Network `json:"network,omitzero"`
	// Backup schedules backups, and restores one.
	// +optional
	Backup Backup `json:"backup,omitzero"`
	// AppConfig holds settings of the application.
	// +optional
	AppConfig AppConfig `json:"appConfig,omitzero"`
	// Features are the optional components.
	// +optional
	Features Features `json:"features,omitzero"`
	// DeletionPolicy says whether volumes and generated Secrets outlive the instance. Databases and buckets always do.
	// +kubebuilder:validation:Enum=Retain;Delete
	// +kubebuilder:default=Retain
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// DeletionPolicy says what becomes of an instance's data.
type DeletionPolicy string

// DeleteData removes the volumes and generated Secrets with the instance.
const DeleteData DeletionPolicy = "Delete"

// Scaling sizes the components.
type Scaling struct {
	// TargetUserCount picks requests, limits and replicas. 10 is for development only.
	// +kubebuilder:validation:Enum=10;100;300;500;1000;3000;5000
	// +kubebuilder:default=100
	// +optional
	TargetUserCount int32 `json:"targetUserCount,omitempty"`
	// HighAvailability runs at least two of each component, and three Gitaly nodes. It needs Praefect's
	// database. Admission turns it on from 3000 users, and it cannot be turned off again.
	// +optional
	HighAvailability *bool `json:"highAvailability,omitempty"`
}

// GitData describes Gitaly's volumes.
type GitData struct {
	// StorageClass of the volumes.
	StorageClass DNSName `json:"storageClass"`
	// StoragePerReplicaGb is the size of each, in GiB.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	// +kubebuilder:default=50
	// +optional
	StoragePerReplicaGb int32 `json:"storagePerReplicaGb,omitempty"`
}

// CodeInstanceStatus says how the components stand.
type CodeInstanceStatus struct {
	common.Status `json:",inline"`
	Installation  `json:",inline"`
}

// Installation is what runs.
type Installation struct {
	// URL is where people sign in.
	// +optional
	URL string `json:"url,omitempty"`
	// SearchURL is OpenSearch's address, for GitLab's advanced search settings.
	// +optional
	SearchURL string `json:"searchURL,omitempty"`
	// Releases are the Helm releases.
	// +optional
	Releases []Release `json:"releases,omitempty"`
	// Components are the workloads of those releases.
	// +optional
	Components []Component `json:"components,omitempty"`
}

// Release is one Helm release.
type Release struct {
	// Name of the release, in the instance's namespace.
	Name string `json:"name"`
	// Chart is its name and version.
	Chart string `json:"chart"`
	// Revision counts installs and upgrades.
	Revision int64 `json:"revision"`
}

// Component is one Deployment, StatefulSet or Job.
type Component struct {
	// Kind of the workload.
	Kind string `json:"kind"`
	// Name of the workload.
	Name string `json:"name"`
	// Ready is true once all its pods are current and available or, for a Job, once it has finished.
	Ready bool `json:"ready"`
	// Message says how far it is.
	Message string `json:"message"`
}
