package registry

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
)

func (s *scan) readComponent(ctx context.Context, from shelf, p discovery.Package, manifest discovery.Manifest) (*discovery.Contents, error) {
	descriptor, err := from.descriptor(ctx, manifest)
	if err != nil || descriptor == nil {
		return nil, err
	}
	if !discovery.SameVersion(descriptor.Version, p.Version) {
		return nil, s.mistagged(p, descriptor.Version)
	}
	if descriptor.Name != p.Name {
		return nil, fmt.Errorf("the descriptor is that of another component, %s", descriptor.Name)
	}
	artifacts, err := descriptor.Artifacts(s.spec)
	if err != nil {
		return nil, err
	}
	contents := &discovery.Contents{Resources: map[string]deliveryv1.Resource{}}
	for key, artifact := range artifacts {
		contents.Resources[key] = artifact.Resource()
	}
	position, err := descriptor.Chart()
	if position < 0 {
		return contents, err
	}
	element := descriptor.Resources[position]
	chart, err := s.locateChart(ctx, from, element.Access)
	if err != nil {
		return nil, fmt.Errorf("chart %s: %w", element.Name, err)
	}
	if values, found := descriptor.ValuesFor(element.Name); found {
		if chart.Helm.ValuesTemplate, err = from.values(ctx, values.Access, descriptor, artifacts); err != nil {
			return nil, fmt.Errorf("resource %s: %w", values.Name, err)
		}
	}
	contents.Entrypoint = descriptor.Keys()[position]
	contents.Resources[contents.Entrypoint] = chart
	return contents, nil
}

// descriptor returns nil if the manifest is not a component's.
func (s shelf) descriptor(ctx context.Context, manifest discovery.Manifest) (*discovery.Descriptor, error) {
	if len(manifest.Manifests) > 0 {
		entry, err := manifest.DescriptorManifest()
		if err != nil {
			return nil, err
		}
		if manifest, _, err = s.manifest(ctx, entry.Digest); err != nil {
			return nil, err
		}
	}
	if !manifest.IsComponent() {
		return nil, nil
	}
	config, err := s.blobs(ctx, "the config", discovery.MaxDocumentBytes, manifest.Config.Digest)
	if err != nil {
		return nil, err
	}
	layer, err := discovery.DescriptorLayer(config)
	if err != nil {
		return nil, err
	}
	data, err := s.blobs(ctx, "the descriptor", discovery.MaxDocumentBytes, layer.Digest)
	if err != nil {
		return nil, err
	}
	return discovery.ParseDescriptor(data, layer.MediaType)
}

func (s shelf) values(ctx context.Context, access discovery.Access, descriptor *discovery.Descriptor, artifacts map[string]discovery.Reference) (string, error) {
	if access.Method() != discovery.ByLocalBlob {
		return "", errors.New("a values template must be a localBlob")
	}
	blobs, err := access.Blobs()
	if err != nil {
		return "", err
	}
	text, err := s.blobs(ctx, "the values template", discovery.MaxDocumentBytes, blobs...)
	if err != nil {
		return "", err
	}
	return discovery.RenderValues(text, descriptor, artifacts)
}

func (s *scan) locateChart(ctx context.Context, from shelf, access discovery.Access) (none deliveryv1.Resource, _ error) {
	if access.Method() == discovery.ByLocalBlob {
		return s.locateLocalChart(ctx, from.repository.Reference.Repository, access)
	}
	artifact, err := access.Artifact(s.spec)
	switch {
	case err != nil:
		return none, err
	case artifact != nil:
		return s.describeArtifact(ctx, *artifact)
	case access.Method() != discovery.ByHelm:
		return none, fmt.Errorf("its access type is %q, and not ociArtifact, relativeOciReference, localBlob or helm", access.Type)
	}
	folder, err := url.Parse(access.HelmRepository)
	if err != nil || folder.User != nil {
		return none, errors.New("helmRepository is malformed, or holds credentials")
	}
	index, err := s.indexAt(ctx, folder)
	if err != nil {
		return none, err
	}
	name, version := access.Chart()
	for _, entry := range index[name] {
		if entry.Version == version {
			return s.describeEntry(ctx, folder, entry)
		}
	}
	return none, fmt.Errorf("the Helm repository at %s has no version %q of %s", folder.Host, version, name)
}

func (s *scan) locateLocalChart(ctx context.Context, repository string, access discovery.Access) (deliveryv1.Resource, error) {
	blobs, err := access.Blobs()
	if err != nil {
		return deliveryv1.Resource{}, err
	}
	if access.IsManifest() {
		return s.describeArtifact(ctx, discovery.Reference{Host: s.spec.Hostname, Repository: repository, Digest: blobs[0], Insecure: s.spec.PlainHTTP})
	}
	return s.describeArchive(ctx, deliveryv1.Archive{Repository: repository, Blobs: blobs, Packed: access.IsPacked()})
}

// describeArchive downloads a chart, to learn its metadata and digest.
func (s *scan) describeArchive(ctx context.Context, archive deliveryv1.Archive) (deliveryv1.Resource, error) {
	data, err := s.downloadArchive(ctx, &archive)
	if err != nil {
		return deliveryv1.Resource{}, err
	}
	archive.RegistryRef.Name, archive.Digest = s.registry.Name, discovery.Digest(data)
	helm, err := discovery.DescribeArchive(data)
	return deliveryv1.Resource{Helm: helm, Archive: &archive}, err
}
