package registry

import (
	"context"
	"net/url"
	"strings"
	"sync"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// addressOf returns the URL of a path on the Registry's host.
func (c *connection) addressOf(path string) *url.URL {
	return &url.URL{Scheme: discovery.Scheme(c.spec), Host: c.spec.Hostname, Path: "/" + strings.Trim(path, "/")}
}

// indexAt downloads a Helm repository's index once for each scan.
func (s *scan) indexAt(ctx context.Context, folder *url.URL) (discovery.Index, error) {
	address := folder.JoinPath("index.yaml").String()
	s.mu.Lock()
	if s.indexes[address] == nil {
		s.indexes[address] = sync.OnceValues(func() (discovery.Index, error) {
			data, err := s.download(ctx, address, "index.yaml", discovery.MaxIndexBytes)
			if err != nil {
				return nil, err
			}
			return discovery.ParseIndex(data)
		})
	}
	load := s.indexes[address]
	s.mu.Unlock()
	return load()
}

func (s *scan) listIndex(ctx context.Context) (listed []discovery.Package, _ error) {
	index, err := s.indexAt(ctx, s.addressOf(s.spec.Discovery.Path))
	for name, entries := range index {
		for _, entry := range entries {
			if s.filter.Name(name) && s.filter.Version(entry.Version) {
				// Some repositories renew the time with every index, so it counts only where there is no digest.
				stamp := entry.Checksum()
				if stamp == "" {
					stamp = entry.Created
				}
				listed = append(listed, discovery.Package{
					Location: name, Name: name, Version: entry.Version, Entry: &entry, Stamp: names.Digest(append([]string{stamp}, entry.URLs...)...),
				})
			}
		}
	}
	if len(listed) > discovery.MaxListed {
		return nil, errTooManyListed
	}
	return listed, err
}

func (s *scan) readIndexed(ctx context.Context, p *discovery.Package) (*discovery.Contents, error) {
	chart, err := s.describeEntry(ctx, s.addressOf(s.spec.Discovery.Path), *p.Entry)
	return discovery.OneChart(chart), err
}

// describeEntry downloads a chart only if the index does not give its digest.
func (s *scan) describeEntry(ctx context.Context, folder *url.URL, entry discovery.IndexEntry) (none deliveryv1.Resource, _ error) {
	address, err := entry.Address(folder)
	if err != nil {
		return none, err
	}
	if address.Scheme == "oci" {
		reference, err := discovery.ParseReference(address.String())
		if err != nil {
			return none, err
		}
		return s.describeArtifact(ctx, reference.Near(s.spec))
	}
	archive := deliveryv1.Archive{RegistryRef: deliveryv1.LocalRef{Name: s.registry.Name}, URL: address.String(), Digest: entry.Checksum()}
	if archive.Digest == "" {
		return s.describeArchive(ctx, archive)
	}
	helm, err := entry.Helm()
	return deliveryv1.Resource{Helm: helm, Archive: &archive}, err
}
