package flux

import (
	"errors"
	"net/http"
	"net/url"

	"k8s.io/client-go/rest"

	"github.com/windlass-dev/windlass/activities/internal/kubeconfig"
)

// connect returns the cluster of a kubeconfig's current context. Its errors quote nothing, as any part may be a secret.
func connect(file []byte, base *http.Transport) (*cluster, error) {
	config, namespace, err := kubeconfig.Restricted(file)
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	transport := base.Clone()
	if transport.TLSClientConfig, err = rest.TLSConfigFor(config); err != nil {
		return nil, errors.New("the kubeconfig's certificates, key and insecure-skip-tls-verify are malformed or do not go together")
	}
	authenticated, err := rest.HTTPWrappersForConfig(config, transport)
	if err != nil {
		return nil, errors.New("the kubeconfig's user must have a token or a password, not both")
	}
	return &cluster{address: address, namespace: namespace, transport: transport, client: &http.Client{
		Transport: authenticated,
		// The credentials would follow a redirect to any host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}
