package discovery

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

// Method is a way to get at a resource.
type Method int

// The methods that Windlass can follow, after the one for all others.
const (
	ByOther Method = iota
	ByArtifact
	ByRelativeReference
	ByLocalBlob
	ByHelm
)

var methods = map[string]Method{
	"ociartifact": ByArtifact, "ociimage": ByArtifact, "ociregistry": ByArtifact,
	"relativeocireference": ByRelativeReference, "localblob": ByLocalBlob, "helm": ByHelm,
}

// Access says where a resource's content is.
type Access struct {
	Type           string  `json:"type"`
	ImageReference string  `json:"imageReference,omitempty"`
	Reference      string  `json:"reference,omitempty"`
	LocalReference string  `json:"localReference,omitempty"`
	MediaType      string  `json:"mediaType,omitempty"`
	GlobalAccess   *Access `json:"globalAccess,omitempty"`
	HelmRepository string  `json:"helmRepository,omitempty"`
	HelmChart      string  `json:"helmChart,omitempty"`
	Version        string  `json:"version,omitempty"`
}

// UnmarshalJSON lets other methods use these field names in their own ways.
func (a *Access) UnmarshalJSON(data []byte) error {
	type fields Access
	if err := json.Unmarshal(data, (*fields)(a)); err != nil && a.Method() != ByOther {
		return err
	}
	return nil
}

// Method returns what the type stands for, in any of its spellings.
func (a Access) Method() Method { return methods[strings.ToLower(strings.TrimSuffix(a.Type, "/v1"))] }

// Artifact returns where a cluster can pull the resource, or nil. home holds the descriptor.
func (a Access) Artifact(home deliveryv1.RegistrySpec) (*Reference, error) {
	var text string
	switch method := a.Method(); {
	case method == ByArtifact:
		text = a.ImageReference
	case method == ByRelativeReference:
		text = Scheme(home) + "://" + home.Hostname + "/" + strings.TrimPrefix(a.Reference, "/")
	case method == ByHelm && strings.HasPrefix(a.HelmRepository, "oci://"):
		name, version := a.Chart()
		text = strings.TrimSuffix(a.HelmRepository, "/") + "/" + name + ":" + strings.ReplaceAll(version, "+", "_")
	case method == ByLocalBlob && a.GlobalAccess != nil:
		return a.GlobalAccess.Artifact(home)
	default:
		return nil, nil
	}
	reference, err := ParseReference(text)
	reference = reference.Near(home)
	return &reference, err
}

// Chart returns the name and version that a helm access asks for.
func (a Access) Chart() (name, version string) {
	name, version, _ = strings.Cut(a.HelmChart, ":")
	return name, cmp.Or(version, a.Version)
}

// Blobs returns the digests of a local blob's pieces.
func (a Access) Blobs() ([]string, error) {
	blobs := strings.Split(strings.ReplaceAll(a.LocalReference, "sha256.", "sha256:"), ",")
	if len(blobs) > maxBlobs {
		return nil, fmt.Errorf("the blob has %d pieces, and the limit is %d", len(blobs), maxBlobs)
	}
	return blobs, nil
}

// IsManifest reports whether a local blob is an artifact of its own in the component's repository.
func (a Access) IsManifest() bool { return a.MediaType == "application/vnd.oci.image.manifest.v1+json" }

// IsPacked reports whether a local blob is an artifact set.
func (a Access) IsPacked() bool {
	return strings.HasPrefix(a.MediaType, "application/vnd.oci.image.") && strings.Contains(a.MediaType, "+tar")
}

// Reference names an OCI artifact. Values templates use these field names.
type Reference struct {
	Host, Repository, Tag, Digest string
	Insecure                      bool `json:"-"`
}

var referenceParts = regexp.MustCompile(`^(?:(https?|oci)://)?([^@\s]+?)(?::(\w[\w.-]{0,127}))?(?:@(sha(?:256|512):[0-9a-f]{64,128}))?$`)

var referenceHost = regexp.MustCompile(`^(\w([\w.-]*\w)?|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?$`)

// ParseReference splits [scheme://][host/]path[:tag][@digest].
func ParseReference(text string) (Reference, error) {
	// The text is left out of the error, because what is wrong with it may be a password.
	malformed := errors.New("the reference is not of the form host/path[:tag][@digest]")
	match := referenceParts.FindStringSubmatch(text)
	if match == nil {
		return Reference{}, malformed
	}
	r := Reference{Tag: match[3], Digest: match[4], Insecure: match[1] == "http"}
	host, path, hasSlash := strings.Cut(match[2], "/")
	switch {
	case !hasSlash:
		r.Host, r.Repository = "docker.io", "library/"+host
	case match[1] == "" && !strings.ContainsAny(host, ".:") && host != "localhost":
		r.Host, r.Repository = "docker.io", match[2]
	default:
		r.Host, r.Repository = host, path
	}
	if !referenceHost.MatchString(r.Host) || !isRepository(r.Repository) {
		return Reference{}, malformed
	}
	return r, nil
}

// Near makes a reference to a Registry's own host follow its choice of TLS, as it gets its credentials.
func (r Reference) Near(home deliveryv1.RegistrySpec) Reference {
	if r.Host == home.Hostname {
		r.Insecure = home.PlainHTTP
	}
	return r
}

// Version returns the digest, or else the tag.
func (r Reference) Version() string { return cmp.Or(r.Digest, r.Tag, "latest") }

// Resource returns the reference as the catalog holds it.
func (r Reference) Resource() deliveryv1.Resource {
	resource := deliveryv1.Resource{Repository: r.Host + "/" + r.Repository, Tag: r.Version(), Insecure: r.Insecure}
	if r.Digest != "" {
		resource.Tag = "@" + r.Digest
	}
	return resource
}
