package discovery

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

const (
	valuesLabel     = "opendefense.cloud/helm/values-for"
	entrypointLabel = "windlass.dev/entrypoint"
)

// Descriptor is an OCM component version of either schema. Values templates use these field names.
type Descriptor struct {
	Name       string    `json:"name"`
	Version    string    `json:"version"`
	Provider   Provider  `json:"provider"`
	Labels     []Label   `json:"labels"`
	Resources  []Element `json:"resources"`
	Sources    []Element `json:"sources"`
	References []Element `json:"componentReferences"`
}

// Provider is who made a component.
type Provider struct {
	Name   string  `json:"name"`
	Labels []Label `json:"labels"`
}

// UnmarshalJSON takes an object, a name, or an object inside a string.
func (p *Provider) UnmarshalJSON(data []byte) error {
	type fields Provider
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, (*fields)(p))
	}
	if json.Unmarshal([]byte(text), (*fields)(p)) != nil {
		p.Name = text
	}
	return nil
}

// Label holds any JSON under a name.
type Label struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
}

// Element is a resource, a source or a reference.
type Element struct {
	Name          string            `json:"name"`
	Version       string            `json:"version"`
	Type          string            `json:"type,omitempty"`
	Relation      string            `json:"relation,omitempty"`
	ComponentName string            `json:"componentName,omitempty"`
	ExtraIdentity map[string]string `json:"extraIdentity,omitempty"`
	Labels        []Label           `json:"labels,omitempty"`
	Access        Access            `json:"access,omitzero"`
}

func (e Element) labelled(name, value string) bool {
	return slices.ContainsFunc(e.Labels, func(l Label) bool { return l.Name == name && strings.Trim(string(l.Value), `"`) == value })
}

// ParseDescriptor reads the descriptor in a layer of the given media type.
func ParseDescriptor(layer []byte, mediaType string) (_ *Descriptor, err error) {
	if strings.HasSuffix(mediaType, "+tar") {
		const file = "component-descriptor.yaml"
		if layer, err = extract(bytes.NewReader(layer), file, MaxDocumentBytes, func(name string) bool { return name == "/"+file }); err != nil {
			return nil, err
		}
	}
	var document struct {
		Meta             struct{ SchemaVersion string }
		Component        Descriptor
		APIVersion, Kind string
		Metadata         Descriptor
		Spec             struct{ Resources, Sources, References []Element }
	}
	if err := yaml.Unmarshal(layer, &document); err != nil {
		return nil, fmt.Errorf("the descriptor is malformed: %w", err)
	}
	var d Descriptor
	switch {
	case document.Meta.SchemaVersion == "v2":
		d = document.Component
	case document.Kind == "ComponentVersion" && (document.APIVersion == "ocm.software/v3alpha1" || document.APIVersion == "ocm.gardener.cloud/v3alpha1"):
		d = document.Metadata
		d.Resources, d.Sources, d.References = document.Spec.Resources, document.Spec.Sources, document.Spec.References
	default:
		return nil, errors.New("the descriptor's schema is neither v2 nor v3alpha1")
	}
	if d.Name == "" || d.Version == "" {
		return nil, errors.New("the descriptor lacks a name or a version")
	}
	if len(d.Resources) > maxResources {
		return nil, fmt.Errorf("the descriptor has %d resources, and the limit is %d", len(d.Resources), maxResources)
	}
	return &d, nil
}

// Keys returns a distinct name for each resource. Namesakes of an earlier one add their extra identity.
func (d *Descriptor) Keys() []string {
	keys := make([]string, 0, len(d.Resources))
	for i, resource := range d.Resources {
		key := resource.Name
		if slices.Contains(keys, key) {
			var identity []string
			for _, name := range slices.Sorted(maps.Keys(resource.ExtraIdentity)) {
				identity = append(identity, resource.ExtraIdentity[name])
			}
			key += "-" + clean(cmp.Or(strings.Join(identity, "-"), resource.Version))
		}
		for slices.Contains(keys, key) {
			key = fmt.Sprintf("%s-%d", key, i)
		}
		keys = append(keys, key)
	}
	return keys
}

// Chart returns the position of the resource to install, or -1 if there is no chart.
func (d *Descriptor) Chart() (int, error) {
	var charts, marked []int
	for i, resource := range d.Resources {
		if resource.Type == "helmChart" {
			if charts = append(charts, i); resource.labelled(entrypointLabel, "true") {
				marked = append(marked, i)
			}
		}
	}
	switch {
	case len(charts) == 0:
		return -1, nil
	case len(charts) == 1:
		return charts[0], nil
	case len(marked) == 1:
		return marked[0], nil
	}
	return -1, fmt.Errorf("the package has %d charts; give one of them the label %s with the value true", len(charts), entrypointLabel)
}

// ValuesFor returns the resource that holds a chart's values template, if there is one.
func (d *Descriptor) ValuesFor(chart string) (Element, bool) {
	for _, resource := range d.Resources {
		if resource.labelled(valuesLabel, chart) {
			return resource, true
		}
	}
	return Element{}, false
}

// Artifacts returns the resources that a cluster can pull, by key.
func (d *Descriptor) Artifacts(home deliveryv1.RegistrySpec) (map[string]Reference, error) {
	artifacts := map[string]Reference{}
	for i, key := range d.Keys() {
		reference, err := d.Resources[i].Access.Artifact(home)
		if err != nil {
			return nil, fmt.Errorf("resource %s: %w", key, err)
		}
		if reference != nil {
			artifacts[key] = *reference
		}
	}
	return artifacts, nil
}
