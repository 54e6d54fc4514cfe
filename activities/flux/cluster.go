package flux

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
)

const (
	clusterTimeout = 5 * time.Second
	maxListMiB     = 16
	maxProblem     = 500
)

// cluster is a way to one API server. Its errors read the same each time, so that a lasting fault causes one write.
type cluster struct {
	address   *url.URL
	namespace string
	transport *http.Transport
	client    *http.Client
}

func (c *cluster) applications(ctx context.Context) ([]deliveryv1.Observation, error) {
	ctx, cancel := context.WithTimeout(ctx, clusterTimeout)
	defer cancel()
	releases, err := c.list(ctx, "helm.toolkit.fluxcd.io/v2", "helmreleases")
	if err != nil {
		return nil, fmt.Errorf("listing HelmReleases at %s: %w", c.address.Host, err)
	}
	sources, err := c.list(ctx, "source.toolkit.fluxcd.io/v1", "ocirepositories")
	if err != nil {
		return nil, fmt.Errorf("listing OCIRepositories at %s: %w", c.address.Host, err)
	}
	return delivery.ObserveFlux(releases, sources)
}

func (c *cluster) list(ctx context.Context, groupVersion, resource string) ([]delivery.FluxObject, error) {
	address := c.address.JoinPath("apis", groupVersion)
	if c.namespace != "" {
		address = address.JoinPath("namespaces", c.namespace)
	}
	address = address.JoinPath(resource)
	address.RawQuery = url.Values{"labelSelector": {delivery.ApplicationLabel + "=true"}}.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, errors.New("the server's address is not valid")
	}
	request.Header.Set("Accept", "application/json")
	response, err := c.client.Do(request)
	if err != nil {
		return nil, steady(ctx, err, "the connection failed")
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, refusal(response.StatusCode, groupVersion)
	}
	const malformed = "the answer is not a Kubernetes list"
	var list struct {
		APIVersion string                `json:"apiVersion"`
		Items      []delivery.FluxObject `json:"items"`
	}
	if err := json.NewDecoder(http.MaxBytesReader(nil, response.Body, maxListMiB<<20)).Decode(&list); err != nil {
		return nil, steady(ctx, err, malformed)
	}
	if list.APIVersion != groupVersion {
		return nil, errors.New(malformed)
	}
	return list.Items, nil
}

func refusal(status int, groupVersion string) error {
	switch status {
	case http.StatusUnauthorized:
		return errors.New("the cluster refuses the kubeconfig's credentials")
	case http.StatusForbidden:
		return errors.New("the kubeconfig's user may not list them; grant that, or give the context a namespace")
	case http.StatusNotFound:
		return fmt.Errorf("the cluster does not serve %s; install Flux 2.6 or later", groupVersion)
	}
	return fmt.Errorf("the cluster answers with status %d", status)
}

// steady words an error without the ports, times and bytes of the answer that it may hold.
func steady(ctx context.Context, err error, otherwise string) error {
	if ctx.Err() != nil {
		return fmt.Errorf("no answer within %s", clusterTimeout)
	}
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return fmt.Errorf("the answer is larger than %d MiB", maxListMiB)
	}
	if _, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return errors.New("the server's certificate has expired, is for another name or is not from the kubeconfig's authority")
	}
	if _, is := errors.AsType[*net.DNSError](err); is {
		return errors.New("the name does not resolve")
	}
	if failure, is := errors.AsType[*net.OpError](err); is && (failure.Op == "dial" || failure.Op == "remote error") {
		return failure.Err
	}
	return errors.New(otherwise)
}
