package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Component is a piece of software in the catalog. It cannot go while it has versions.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=comp
// +kubebuilder:printcolumn:name="Registry",type=string,JSONPath=`.spec.registry`
// +kubebuilder:printcolumn:name="Repository",type=string,JSONPath=`.spec.repository`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Component struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ComponentSpec `json:"spec"`
}

// ComponentList is a list of Component objects.
//
// +kubebuilder:object:root=true
type ComponentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Component `json:"items"`
}

// ComponentSpec says where a component was found. It is for people to read.
type ComponentSpec struct {
	// Scheme by which the registry is reached.
	// +optional
	Scheme string `json:"scheme,omitempty"`
	// Registry is host[:port].
	// +optional
	Registry string `json:"registry,omitempty"`
	// Repository is the component's path in the registry.
	// +optional
	Repository string `json:"repository,omitempty"`
}

// ComponentVersion is one installable version of a Component. It cannot go while a Release uses it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=cv
// +kubebuilder:printcolumn:name="Component",type=string,JSONPath=`.spec.componentRef.name`
// +kubebuilder:printcolumn:name="Tag",type=string,JSONPath=`.spec.tag`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ComponentVersion struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ComponentVersionSpec `json:"spec"`
}

// ComponentVersionList is a list of ComponentVersion objects.
//
// +kubebuilder:object:root=true
type ComponentVersionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ComponentVersion `json:"items"`
}

// ComponentVersionSpec says what a version consists of.
type ComponentVersionSpec struct {
	// ComponentRef is the Component, which need not exist.
	ComponentRef LocalRef `json:"componentRef"`
	// Tag is the version.
	// +kubebuilder:validation:MaxLength=128
	Tag string `json:"tag"`
	// Resources are the version's charts and images, by name.
	// +kubebuilder:validation:MaxProperties=500
	// +optional
	Resources map[string]Resource `json:"resources,omitempty"`
	// Entrypoint says which resource to install.
	// +optional
	Entrypoint Entrypoint `json:"entrypoint,omitzero"`
}

// Resource is a chart or an image.
type Resource struct {
	// Repository is host[:port]/path in an OCI registry. It is empty for a chart that has an archive.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Repository string `json:"repository,omitempty"`
	// Tag is a tag, or @sha256:<hex>.
	// +kubebuilder:validation:MaxLength=200
	// +optional
	Tag string `json:"tag,omitempty"`
	// Insecure means plain HTTP.
	// +optional
	Insecure bool `json:"insecure,omitempty"`
	// Helm describes a chart.
	// +optional
	Helm *HelmChart `json:"helm,omitempty"`
	// Archive says where a chart is that clusters cannot pull as an OCI artifact.
	// Windlass copies it into each render registry.
	// +optional
	Archive *Archive `json:"archive,omitempty"`
}

// HelmChart describes a chart.
type HelmChart struct {
	// Name of the chart.
	Name string `json:"name"`
	// Version of the chart.
	Version string `json:"version"`
	// Description of the chart.
	// +optional
	Description string `json:"description,omitempty"`
	// AppVersion is the version of what the chart installs.
	// +optional
	AppVersion string `json:"appVersion,omitempty"`
	// ValuesTemplate is YAML that lies between the chart's defaults and a Release's values.
	// +kubebuilder:validation:MaxLength=65536
	// +optional
	ValuesTemplate string `json:"valuesTemplate,omitempty"`
}

// Entrypoint says which resource to install.
type Entrypoint struct {
	// ResourceName is a key of resources. While it is empty the version cannot be released.
	// +optional
	ResourceName string `json:"resourceName,omitempty"`
	// Type is helm.
	// +kubebuilder:validation:Enum=helm
	// +optional
	Type string `json:"type,omitempty"`
}
