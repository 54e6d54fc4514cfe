package helm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/registry"
	"sigs.k8s.io/yaml"
)

const (
	downloadTimeout  = 2 * time.Minute
	maxDownloadBytes = 64 << 20
)

// Source is where a chart comes from. Only an administrator may give one.
type Source struct {
	// Location is oci://host/path/to/chart, the URL of a Helm repository, or the path of an archive or a folder.
	Location string
	// Name is the chart's, in a Helm repository.
	Name string
	// Version is the one that the chart must have.
	Version string
}

// Charts loads charts, and keeps what it has downloaded. The zero value works.
type Charts struct{ archives sync.Map }

// Load returns a chart of the caller's own, since Helm changes the one that it installs.
func (c *Charts) Load(ctx context.Context, source Source) (*chartv2.Chart, error) {
	chart, err := c.load(ctx, source)
	if err == nil && source.Version != "" && strings.TrimPrefix(chart.Metadata.Version, "v") != strings.TrimPrefix(source.Version, "v") {
		c.archives.Delete(source)
		err = fmt.Errorf("the chart there has the version %s", chart.Metadata.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("loading the chart %s %s: %w", source.Name, source.Version, err)
	}
	return chart, nil
}

func (c *Charts) load(ctx context.Context, source Source) (*chartv2.Chart, error) {
	if !strings.Contains(source.Location, "://") {
		return loader.Load(source.Location)
	}
	if archive, kept := c.archives.Load(source); kept {
		return loader.LoadArchive(bytes.NewReader(archive.([]byte)))
	}
	location, err := url.Parse(source.Location)
	if err != nil {
		// The error would repeat a password in the URL.
		return nil, errors.New("its location is not a URL")
	}
	fetch := fromRepository
	if location.Scheme == registry.OCIScheme {
		fetch = fromRegistry
	}
	archive, err := fetch(ctx, location, source)
	if err != nil {
		return nil, err
	}
	chart, err := loader.LoadArchive(bytes.NewReader(archive))
	if err == nil {
		c.archives.Store(source, archive)
	}
	return chart, err
}

// fromRegistry signs in with the logins in $DOCKER_CONFIG. A registry on loopback needs no TLS.
func fromRegistry(ctx context.Context, location *url.URL, source Source) ([]byte, error) {
	options := []registry.ClientOption{registry.ClientOptHTTPClient(&http.Client{Timeout: downloadTimeout, Transport: untilDone{ctx, http.DefaultTransport}})}
	if address, err := netip.ParseAddr(location.Hostname()); err == nil && address.IsLoopback() {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	client, err := registry.NewClient(options...)
	if err != nil {
		return nil, err
	}
	pulled, err := client.Pull(location.Host + location.Path + ":" + source.Version)
	if err != nil {
		return nil, err
	}
	return pulled.Chart.Data, nil
}

func fromRepository(ctx context.Context, location *url.URL, source Source) ([]byte, error) {
	at := location.JoinPath("index.yaml")
	text, err := download(ctx, at)
	if err != nil {
		return nil, err
	}
	var index struct {
		Entries map[string][]struct {
			Version string
			URLs    []string
		}
	}
	if err := yaml.Unmarshal(text, &index); err != nil {
		return nil, fmt.Errorf("%s is not the index of a Helm repository", at.Redacted())
	}
	for _, entry := range index.Entries[source.Name] {
		if entry.Version != source.Version || len(entry.URLs) == 0 {
			continue
		}
		archive, err := at.Parse(entry.URLs[0])
		if err != nil {
			return nil, err
		}
		return download(ctx, archive)
	}
	return nil, fmt.Errorf("%s does not list it", at.Redacted())
}

func download(ctx context.Context, location *url.URL) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %d", location.Redacted(), response.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxDownloadBytes+1))
	if len(data) > maxDownloadBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", location.Redacted(), maxDownloadBytes>>20)
	}
	return data, err
}
