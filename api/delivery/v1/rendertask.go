package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// RenderTask records a chart that Windlass has pushed: a release chart, which Targets share, or the
// bootstrap chart of one Target. Only Windlass writes it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=rt
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="Repository",type=string,JSONPath=`.spec.repository`
// +kubebuilder:printcolumn:name="Tag",type=string,JSONPath=`.spec.tag`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type RenderTask struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RenderTaskSpec `json:"spec"`
}

// RenderTaskList is a list of RenderTask objects.
//
// +kubebuilder:object:root=true
type RenderTaskList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []RenderTask `json:"items"`
}

// RenderType tells the two sorts of chart apart.
// +kubebuilder:validation:Enum=release;bootstrap
type RenderType string

// The sorts of chart.
const (
	RenderRelease   RenderType = "release"
	RenderBootstrap RenderType = "bootstrap"
)

// RenderTaskSpec says what was pushed, and where.
type RenderTaskSpec struct {
	// Type is release or bootstrap.
	Type RenderType `json:"type"`
	// Registry received the chart.
	Registry common.ObjectRef `json:"registry"`
	// Hostname was that Registry's at the time.
	Hostname string `json:"hostname"`
	// Repository is the path below the host.
	Repository string `json:"repository"`
	// Tag is the chart's version. It is empty while a Target's first chart is being pushed.
	Tag string `json:"tag"`

	// Copy is <repository>:<tag> of the application's chart, if that was copied here for a release chart.
	// +optional
	Copy string `json:"copy,omitempty"`
	// Retiring marks a release chart that no kept bootstrap chart names, or that is still being pushed. The next sweep deletes it.
	// +optional
	Retiring bool `json:"retiring,omitempty"`

	// Content is a digest of all that a bootstrap chart is made of.
	// +optional
	Content string `json:"content,omitempty"`
	// Releases are those in a bootstrap chart.
	// +optional
	Releases []PublishedRelease `json:"releases,omitempty"`
	// Earlier lists the bootstrap charts before this one that are still in the registry, oldest first.
	// +optional
	Earlier []EarlierBootstrap `json:"earlier,omitempty"`
	// Pushing is the next bootstrap chart, which the registry may or may not have.
	// +optional
	Pushing *NextBootstrap `json:"pushing,omitempty"`
	// Uncollected says why old charts could not be deleted.
	// +optional
	Uncollected string `json:"uncollected,omitempty"`
}

// PublishedRelease is one Release in a bootstrap chart.
type PublishedRelease struct {
	// UniqueName is the slot.
	UniqueName string `json:"uniqueName"`
	// Binding is the ReleaseBinding, as <namespace>/<name>.
	Binding string `json:"binding"`
	// Revision is the Revision's id.
	Revision string `json:"revision"`
	// Version is the ComponentVersion's tag.
	Version string `json:"version"`
	// Repository of the release chart, below the host.
	Repository string `json:"repository"`
	// Tag of the release chart.
	Tag string `json:"tag"`
	// Overrides are the values taken from the Target's userdata, as JSON.
	// +optional
	Overrides string `json:"overrides,omitempty"`
}

// NextBootstrap is a bootstrap chart as it is recorded before it is pushed.
type NextBootstrap struct {
	// Hostname is where it goes.
	Hostname string `json:"hostname"`
	// Tag of the chart.
	Tag string `json:"tag"`
	// Content is a digest of all that it is made of.
	Content string `json:"content"`
	// Releases are those in it.
	// +optional
	Releases []PublishedRelease `json:"releases,omitempty"`
}

// EarlierBootstrap is a bootstrap chart that has been superseded.
type EarlierBootstrap struct {
	// Tag of the chart.
	Tag string `json:"tag"`
	// ReleaseTags are those of the release charts that it names.
	// +optional
	ReleaseTags []string `json:"releaseTags,omitempty"`
}
