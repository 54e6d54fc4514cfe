package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

// Cluster is a Kubernetes cluster that Windlass builds from a cluster file. Deleting it destroys the
// machines, once somebody has approved that.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=wlc
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Step",type=string,JSONPath=`.status.step`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ClusterSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ClusterStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (c *Cluster) CommonStatus() *common.Status { return &c.Status.Status }

// ClusterList is a list of Cluster objects.
//
// +kubebuilder:object:root=true
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Cluster `json:"items"`
}

// ClusterSpec is a cluster file, and what the command line would take from the disk.
type ClusterSpec struct {
	// Config is the cluster file, at most 128 KiB. Each credential in it is a reference, secret/<name>/<key>.
	// +kubebuilder:validation:Type=object
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Config runtime.RawExtension `json:"config"`
	// Keys refer to the cluster's keys.
	Keys Keys `json:"keys"`
	// RepositoryCABundle holds, as PEM, the authorities of the Git server, if they are not public ones.
	// +kubebuilder:validation:MaxLength=65536
	// +optional
	RepositoryCABundle string `json:"repositoryCABundle,omitempty"`
	// Approval says how many people must agree before machines are destroyed or replaced.
	// +kubebuilder:validation:XValidation:rule="self != 'Auto'",message="somebody must agree; use Simple or FourEyes"
	// +kubebuilder:validation:XValidation:rule="oldSelf != 'FourEyes' || self == 'FourEyes'",message="FourEyes cannot be taken back"
	// +kubebuilder:default=Simple
	// +optional
	Approval approvalv1.Strategy `json:"approval,omitempty"`
	// Target makes the deployed cluster a delivery Target of the same name.
	// +optional
	Target *Target `json:"target,omitempty"`
}

// Keys are references, secret/<name>/<key>, to Secrets in the Cluster's namespace.
type Keys struct {
	// Age holds age identities, one a line. The repository's secrets are encrypted to all of them, and Flux gets them all.
	Age common.SecretValue `json:"age"`
	// SSH is the private key that reaches the machines, for a provider that has any.
	// +optional
	SSH common.SecretValue `json:"ssh,omitempty"`
}

// Target describes the Target that a Cluster becomes.
type Target struct {
	// RenderRegistryRef is the Registry that receives the Target's charts.
	RenderRegistryRef deliveryv1.Ref `json:"renderRegistryRef"`
	// Labels are what Profiles select the Target by.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// Userdata is the Target's.
	// +kubebuilder:validation:Type=object
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Userdata *runtime.RawExtension `json:"userdata,omitempty"`
}

// ClusterStatus shows the progress. Windlass keeps its own record elsewhere, and does not read this.
type ClusterStatus struct {
	common.Status `json:",inline"`

	// Step is the first one that is not done.
	// +optional
	Step string `json:"step,omitempty"`
	// Steps are in the order that they run.
	// +optional
	Steps []StepStatus `json:"steps,omitempty"`
}

// StepStatus is how one step stands.
type StepStatus struct {
	// Name of the step.
	Name string `json:"name"`
	// State of the step.
	State StepState `json:"state"`
	// Since is when the step last started or ended.
	// +optional
	Since metav1.Time `json:"since,omitzero"`
	// Message says why it failed.
	// +optional
	Message string `json:"message,omitempty"`
}

// StepState is how a step stands.
// +kubebuilder:validation:Enum=Pending;Started;Failed;Done;Outdated
type StepState string

// The states. A step that is Outdated was done, but its input has changed since.
const (
	StepPending  StepState = "Pending"
	StepStarted  StepState = "Started"
	StepFailed   StepState = "Failed"
	StepDone     StepState = "Done"
	StepOutdated StepState = "Outdated"
)
