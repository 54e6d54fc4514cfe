package v1

import "github.com/windlass-dev/windlass/api/common"

// Source is the sort of place that a Registry is.
// +kubebuilder:validation:Enum=OCI;HelmRepository;S3
type Source string

// The sources.
const (
	SourceOCI            Source = "OCI"
	SourceHelmRepository Source = "HelmRepository"
	SourceS3             Source = "S3"
)

// Discovery says what a scan of a Registry looks for.
type Discovery struct {
	// Source is OCI, the default, for OCM packages and Helm charts; HelmRepository for an index.yaml; or S3 for a bucket of charts.
	// +optional
	Source Source `json:"source,omitempty"`
	// Path is the folder of a Helm repository's index.yaml, or bucket[/folder] in S3.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Path string `json:"path,omitempty"`
	// Region is the bucket's region, us-east-1 by default.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9-]{1,64}$`
	// +optional
	Region string `json:"region,omitempty"`
	// Repositories replaces the registry's catalog call.
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=255
	// +optional
	Repositories []string `json:"repositories,omitempty"`
	// Include keeps only packages whose name matches one of these patterns, in which * stands for any text.
	// The name is an OCM component's name, an OCI chart's repository, or else the chart's name.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=255
	// +optional
	Include []string `json:"include,omitempty"`
	// Exclude drops packages whose name matches one of these patterns.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=255
	// +optional
	Exclude []string `json:"exclude,omitempty"`
	// Versions keeps only versions in a SemVer range, such as ">=1.2 <2".
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Versions string `json:"versions,omitempty"`
}

// Archive says where a chart's archive is: at a URL, or in blobs of a repository.
//
// +kubebuilder:validation:XValidation:rule="has(self.url) ? !has(self.repository) && !has(self.blobs) : has(self.repository) && has(self.blobs)",message="must have either a url, or a repository and blobs"
type Archive struct {
	// RegistryRef is the Registry, in the ComponentVersion's namespace, whose credentials fetch it.
	RegistryRef LocalRef `json:"registryRef"`
	// Digest is sha256:<hex> of the chart's .tgz file.
	// +kubebuilder:validation:Pattern=`^sha256:[0-9a-f]{64}$`
	Digest string `json:"digest"`
	// URL is where to download it. Credentials are sent only to the Registry's own host.
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	URL string `json:"url,omitempty"`
	// Repository is a path below the Registry's host.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Repository string `json:"repository,omitempty"`
	// Blobs are the digests of the pieces, in order.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=135
	// +optional
	Blobs []string `json:"blobs,omitempty"`
	// Packed means that the pieces make an OCM artifact set, which has the chart inside.
	// +optional
	Packed bool `json:"packed,omitempty"`
}

// RegistryStatus says what the last scan found.
type RegistryStatus struct {
	common.Status `json:",inline"`

	// Versions is how many ComponentVersions come from here.
	// +optional
	Versions int64 `json:"versions,omitempty"`
	// Problems are the first 50 packages that could not be read.
	// +optional
	Problems []ScanProblem `json:"problems,omitempty"`
}

// ScanProblem says why a package was left out.
type ScanProblem struct {
	// Location is a repository, a chart in a Helm repository, or a key in a bucket.
	Location string `json:"location"`
	// Version is empty if the whole location is concerned.
	// +optional
	Version string `json:"version,omitempty"`
	// Message names the cause.
	Message string `json:"message"`
}
