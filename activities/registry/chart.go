package registry

import (
	"bytes"
	"context"
	_ "embed" // For the template.
	"os"
	"path"
	"time"

	"github.com/opencontainers/image-spec/specs-go"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	helmcommon "helm.sh/helm/v4/pkg/chart/common"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote"

	"github.com/windlass-dev/windlass/internal/rules/delivery"
)

const (
	chartConfigType = "application/vnd.cncf.helm.config.v1+json"
	// contentAnnotation on a bootstrap chart's manifest holds the digest of what it was made of.
	contentAnnotation = "dev.windlass.content"
)

//go:embed chart_template.yaml
var chartTemplate []byte

// packedChart is a chart as a registry holds it.
type packedChart struct {
	metadata    *helmchart.Metadata
	archive     []byte
	annotations map[string]string
}

// packUnits builds a chart. The same input gives the same bytes.
func packUnits(repository, tag string, units []delivery.Unit) (packedChart, error) {
	chart := &helmchart.Chart{
		Metadata:  &helmchart.Metadata{APIVersion: helmchart.APIVersionV2, Type: "application", Name: path.Base(repository), Version: tag, AppVersion: tag},
		Templates: []*helmcommon.File{{Name: "templates/flux.yaml", Data: chartTemplate}},
		Files:     []*helmcommon.File{{Name: "units.json", Data: delivery.Encode(units)}},
	}
	chart.StampModTimes(time.Unix(0, 0))
	scratch, err := os.MkdirTemp("", "windlass-chart-")
	if err != nil {
		return packedChart{}, err
	}
	defer os.RemoveAll(scratch)
	file, err := chartutil.Save(chart, scratch)
	if err != nil {
		return packedChart{}, err
	}
	archive, err := os.ReadFile(file)
	return packedChart{metadata: chart.Metadata, archive: archive}, err
}

// push uploads the manifest last, so that a tag never names something that is missing.
func (p packedChart) push(ctx context.Context, repository *remote.Repository, tag string) error {
	config := delivery.Encode(p.metadata)
	manifest := ocispec.Manifest{
		Versioned: specs.Versioned{SchemaVersion: 2}, MediaType: ocispec.MediaTypeImageManifest, Annotations: p.annotations,
		Config: content.NewDescriptorFromBytes(chartConfigType, config),
		Layers: []ocispec.Descriptor{content.NewDescriptorFromBytes(delivery.ChartMediaType, p.archive)},
	}
	if err := repository.Push(ctx, manifest.Config, bytes.NewReader(config)); err != nil {
		return err
	}
	if err := repository.Push(ctx, manifest.Layers[0], bytes.NewReader(p.archive)); err != nil {
		return err
	}
	encoded := delivery.Encode(manifest)
	return repository.PushReference(ctx, content.NewDescriptorFromBytes(ocispec.MediaTypeImageManifest, encoded), bytes.NewReader(encoded), tag)
}
