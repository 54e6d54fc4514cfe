package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
)

// downloadTimeout keeps a host that trickles from holding up a scan.
const downloadTimeout = 2 * time.Minute

// fetchChart returns the .tgz file that an Archive names, and no other.
func (c *connection) fetchChart(ctx context.Context, archive *deliveryv1.Archive) ([]byte, error) {
	data, err := c.downloadArchive(ctx, archive)
	if err != nil {
		return nil, err
	}
	if digest := discovery.Digest(data); digest != archive.Digest {
		return nil, fmt.Errorf("the chart's archive has the digest %s, and not %s as the catalog says", digest, archive.Digest)
	}
	if _, err := discovery.DescribeArchive(data); err != nil {
		return nil, err
	}
	return data, nil
}

func (c *connection) downloadArchive(ctx context.Context, archive *deliveryv1.Archive) ([]byte, error) {
	const what = "the chart's archive"
	if archive.URL != "" {
		return c.download(ctx, archive.URL, what, discovery.MaxArchiveBytes)
	}
	from, err := c.shelfOf(discovery.Reference{Host: c.spec.Hostname, Repository: archive.Repository, Insecure: c.spec.PlainHTTP})
	if err != nil {
		return nil, err
	}
	data, err := from.blobs(ctx, what, discovery.MaxArchiveBytes, archive.Blobs...)
	if err != nil || !archive.Packed {
		return data, err
	}
	return discovery.Unpack(data)
}

// towards returns the connection as it words failures of another host.
func (c *connection) towards(host string) *connection {
	other := *c
	other.spec.Hostname = host
	return &other
}

// download gets a file. Credentials go only to the Registry's own scheme, host and port.
func (c *connection) download(ctx context.Context, address, what string, limit int64) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, fmt.Errorf("the URL of %s is malformed", what)
	}
	own := func(u *url.URL) bool { return u.Host == c.spec.Hostname && u.Scheme == discovery.Scheme(c.spec) }
	switch {
	case !own(request.URL) || c.credential.Username == "":
	case c.spec.Discovery.Source == deliveryv1.SourceS3:
		c.signForS3(request, time.Now())
	default:
		request.SetBasicAuth(c.credential.Username, c.credential.Password)
	}
	client := *c.http
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if !own(next.URL) {
			next.Header.Del("Authorization")
		}
		if len(via) > 5 {
			return errors.New("too many redirects")
		}
		return nil
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, c.towards(request.URL.Host).explain(err)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case own(request.URL) && (status == http.StatusUnauthorized || status == http.StatusForbidden):
		return nil, fmt.Errorf("%s refuses %s with %d; check the credentials in its Registry's spec.solarSecretRef", request.URL.Host, what, status)
	case status != http.StatusOK:
		return nil, fmt.Errorf("%s answers the request for %s with %d %s", request.URL.Host, what, status, http.StatusText(status))
	case response.ContentLength > limit:
		return nil, discovery.TooLarge(what, limit)
	}
	return discovery.ReadLimited(response.Body, what, limit)
}

// shelf reads from one OCI repository, checking sizes before and digests after.
type shelf struct {
	repository *remote.Repository
	explain    func(error) error
}

// shelfOf opens a repository on any host. Only the Registry's own is offered its credentials.
func (c *connection) shelfOf(reference discovery.Reference) (shelf, error) {
	repository, err := remote.NewRepository(reference.Host + "/" + reference.Repository)
	if err != nil {
		return shelf{}, err
	}
	repository.Client, repository.PlainHTTP = c.oci, reference.Insecure
	return shelf{repository, c.towards(reference.Host).explain}, nil
}

func (s shelf) resolve(ctx context.Context, tag string) (digest string, _ error) {
	described, err := s.repository.Resolve(ctx, tag)
	return described.Digest.String(), s.explain(err)
}

func (s shelf) manifest(ctx context.Context, version string) (m discovery.Manifest, digest string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	described, body, err := s.repository.FetchReference(ctx, version)
	if err != nil {
		return m, "", s.explain(err)
	}
	defer body.Close()
	if described.Size > discovery.MaxDocumentBytes {
		return m, "", discovery.TooLarge("the manifest", discovery.MaxDocumentBytes)
	}
	data, err := content.ReadAll(body, described)
	if err == nil {
		m, err = discovery.ParseManifest(data)
	}
	return m, described.Digest.String(), err
}

// blobs returns pieces joined together.
func (s shelf) blobs(ctx context.Context, what string, limit int64, digests ...string) (joined []byte, _ error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	for _, digest := range digests {
		described, body, err := s.repository.Blobs().FetchReference(ctx, digest)
		if err != nil {
			return nil, fmt.Errorf("fetching %s: %w", what, s.explain(err))
		}
		if described.Size > limit-int64(len(joined)) {
			_ = body.Close()
			return nil, discovery.TooLarge(what, limit)
		}
		piece, err := content.ReadAll(body, described)
		if _ = body.Close(); err != nil {
			return nil, fmt.Errorf("fetching %s: %w", what, err)
		}
		joined = append(joined, piece...)
	}
	return joined, nil
}

// describe reads a chart's metadata, without its archive.
func (s shelf) describe(ctx context.Context, manifest discovery.Manifest) (*deliveryv1.HelmChart, error) {
	layer, err := manifest.ChartLayer()
	if err != nil {
		return nil, err
	}
	if layer.Size > discovery.MaxArchiveBytes {
		return nil, discovery.TooLarge("the chart's archive", discovery.MaxArchiveBytes)
	}
	config, err := s.blobs(ctx, "the chart's metadata", discovery.MaxDocumentBytes, manifest.Config.Digest)
	if err != nil {
		return nil, err
	}
	return discovery.DescribeConfig(config)
}
