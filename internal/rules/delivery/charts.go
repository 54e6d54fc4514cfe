package delivery

import (
	"encoding/json"
	"strings"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// chartFormat goes into every tag. Raise it when the same input renders differently, so that no tag changes content.
	chartFormat = "1"
	// ChartMediaType is that of a chart's layer.
	ChartMediaType = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"

	releaseMark   = "delivery.windlass.dev/release"
	componentMark = "delivery.windlass.dev/component"
)

// Unit is one OCIRepository and HelmRelease of a chart. A chart holds its Units as data, beside one fixed
// template, so that nothing a user wrote is ever evaluated.
type Unit struct {
	// Suffix follows the enclosing Helm release's name in the objects' name.
	Suffix      string            `json:"suffix"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
	Source      Source            `json:"source"`
	// Values are the HelmRelease's, and Defaults is YAML that lies below them.
	Values          json.RawMessage `json:"values"`
	Defaults        string          `json:"defaults,omitempty"`
	TargetNamespace string          `json:"targetNamespace,omitempty"`
}

// Source is the spec of an OCIRepository.
type Source struct {
	URL string `json:"url"`
	Ref struct {
		Tag    string `json:"tag,omitempty"`
		Digest string `json:"digest,omitempty"`
	} `json:"ref"`
	Interval      string               `json:"interval"`
	Insecure      bool                 `json:"insecure,omitempty"`
	SecretRef     *deliveryv1.LocalRef `json:"secretRef,omitempty"`
	LayerSelector struct {
		MediaType string `json:"mediaType"`
		Operation string `json:"operation"`
	} `json:"layerSelector"`
}

func source(repository, tag string, insecure bool, pullSecret string) Source {
	s := Source{URL: "oci://" + repository, Interval: "10m", Insecure: insecure}
	s.LayerSelector.MediaType, s.LayerSelector.Operation = ChartMediaType, "copy"
	if digest, isDigest := strings.CutPrefix(tag, "@"); isDigest {
		s.Ref.Digest = digest
	} else {
		s.Ref.Tag = strings.ReplaceAll(tag, "+", "_")
	}
	if pullSecret != "" {
		s.SecretRef = &deliveryv1.LocalRef{Name: pullSecret}
	}
	return s
}

func sourceIn(registry *deliveryv1.Registry, repository, tag string) Source {
	return source(registry.Spec.Hostname+"/"+repository, tag, registry.Spec.PlainHTTP, registry.Spec.TargetPullSecretName)
}

// ReleaseChart is a revision as the Targets of one namespace and Registry get it.
type ReleaseChart struct {
	Revision *deliveryv1.Revision
	Unit     Unit
	// Record says where it goes. Its tag is a digest of its content.
	Record *deliveryv1.RenderTask
}

func releaseChart(revision *deliveryv1.Revision, namespace string, registry *deliveryv1.Registry, pullSecret string) *ReleaseChart {
	chart := revision.Chart
	unit := Unit{
		Suffix: revision.Component, Values: orEmpty(revision.Values), TargetNamespace: revision.TargetNamespace,
		Source: source(chart.Repository, chart.Tag, chart.Insecure, pullSecret),
		Labels: map[string]string{componentMark: labelValue(revision.Component), ApplicationLabel: "true"},
		Annotations: map[string]string{
			componentMark: revision.Component, EventAnnotationPrefix + UniqueNameKey: revision.UniqueName, EventAnnotationPrefix + RevisionKey: revision.ID,
		},
	}
	if chart.Helm != nil {
		unit.Defaults = chart.Helm.ValuesTemplate
	}
	spec := deliveryv1.RenderTaskSpec{Type: deliveryv1.RenderRelease, Repository: namespace + "/" + revision.Release.Namespace + "/release-" + revision.Release.Name}
	if chart.Archive != nil {
		// Each release chart has a copy of its own, so that the two can be deleted together.
		copyID := names.Digest(chartFormat, revision.ID, string(Encode(sourceIn(registry, "", ""))))[:16]
		repository := namespace + "/windlass-charts/" + copyID + "/" + strings.ToLower(chart.Helm.Name)
		unit.Source = sourceIn(registry, repository, chart.Helm.Version)
		spec.Copy = repository + ":" + unit.Source.Ref.Tag
	}
	spec.Tag = "v0.0.0-r" + names.Digest(chartFormat, string(Encode(unit)))[:20]
	return &ReleaseChart{revision, unit, record(object.RefTo("Registry", registry), namespace, ReleaseRecordName(registry.Spec.Hostname, spec.Repository, spec.Tag), registry, spec)}
}

func record(owner object.Ref, namespace, name string, registry *deliveryv1.Registry, spec deliveryv1.RenderTaskSpec) *deliveryv1.RenderTask {
	spec.Registry.Namespace, spec.Registry.Name, spec.Hostname = registry.Namespace, registry.Name, registry.Spec.Hostname
	task := &deliveryv1.RenderTask{ObjectMeta: owner.Derive(namespace, name), Spec: spec}
	task.Labels[RegistryLabel] = RefValue(registry.Namespace, registry.Name)
	return task
}

// ReleaseRecordName returns the name of a release chart's RenderTask.
func ReleaseRecordName(hostname, repository, tag string) string {
	return "release-" + names.Digest(hostname, repository, tag)
}

// BootstrapRecordName returns the name of the RenderTask of a Target's bootstrap chart.
func BootstrapRecordName(target string) string { return "bootstrap-" + target }

func bootstrapUnits(target *deliveryv1.Target, registry *deliveryv1.Registry, releases []deliveryv1.PublishedRelease) []Unit {
	units, userdata := []Unit{}, orEmpty(canonical(target.Spec.Userdata))
	for _, release := range releases {
		units = append(units, Unit{
			Suffix: release.UniqueName, Source: sourceIn(registry, release.Repository, release.Tag),
			Labels: map[string]string{releaseMark: labelValue(release.UniqueName)}, Annotations: map[string]string{releaseMark: release.UniqueName},
			Values: Encode(map[string]json.RawMessage{"userdata": userdata, "overrides": orEmpty(release.Overrides)}),
		})
	}
	return units
}

func orEmpty(object string) json.RawMessage {
	if object == "" {
		return json.RawMessage("{}")
	}
	return json.RawMessage(object)
}

func labelValue(text string) string {
	if len(text) <= 63 {
		return text
	}
	return text[:52] + "-" + names.Digest(text)[:10]
}
