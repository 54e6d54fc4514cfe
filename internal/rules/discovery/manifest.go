package discovery

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Blob points at content in a repository.
type Blob struct {
	MediaType   string            `json:"mediaType"`
	Digest      string            `json:"digest"`
	Size        int64             `json:"size"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Manifest is an OCI manifest or index.
type Manifest struct {
	Config      Blob              `json:"config"`
	Layers      []Blob            `json:"layers"`
	Manifests   []Blob            `json:"manifests"`
	Annotations map[string]string `json:"annotations"`
}

// ParseManifest reads a manifest or an index.
func ParseManifest(data []byte) (m Manifest, _ error) {
	if err := json.Unmarshal(data, &m); err != nil {
		return m, fmt.Errorf("the manifest is malformed: %w", err)
	}
	return m, nil
}

// IsChart reports whether the manifest is a Helm chart's.
func (m Manifest) IsChart() bool {
	return m.Config.MediaType == "application/vnd.cncf.helm.config.v1+json"
}

// ChartLayer returns the chart's archive.
func (m Manifest) ChartLayer() (Blob, error) {
	for _, layer := range m.Layers {
		if layer.MediaType == "application/vnd.cncf.helm.chart.content.v1.tar+gzip" || layer.MediaType == "application/tar+gzip" {
			return layer, nil
		}
	}
	return Blob{}, errors.New("the artifact holds no Helm chart")
}

// IsComponent reports whether the manifest is an OCM component version's.
func (m Manifest) IsComponent() bool {
	return slices.Contains([]string{
		"application/vnd.ocm.software.component.config.v1+json",
		"application/vnd.gardener.cloud.cnudie.component.config.v1+json",
		"application/vnd.oci.gardener.cloud.cnudie.component-descriptor-metadata.config.v2+json",
	}, m.Config.MediaType)
}

// DescriptorManifest returns the entry of an index, which must have some, that holds the descriptor.
func (m Manifest) DescriptorManifest() (Blob, error) {
	marked := slices.DeleteFunc(slices.Clone(m.Manifests), func(b Blob) bool { return b.Annotations["software.ocm.descriptor"] != "true" })
	if len(marked) > 1 {
		return Blob{}, errors.New("the index marks several manifests as the descriptor")
	}
	return append(marked, m.Manifests...)[0], nil
}

// DescriptorLayer returns the layer that a component's config points at.
func DescriptorLayer(config []byte) (Blob, error) {
	var pointer struct{ ComponentDescriptorLayer Blob }
	if json.Unmarshal(config, &pointer) != nil || !strings.Contains(pointer.ComponentDescriptorLayer.MediaType, "component-descriptor") {
		return Blob{}, errors.New("the config names no descriptor layer")
	}
	return pointer.ComponentDescriptorLayer, nil
}
