// Package registry holds the activities that read from and write to registries.
package registry

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/errcode"
	"oras.land/oras-go/v2/registry/remote/retry"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

const (
	answerTimeout = 30 * time.Second
	// maxRetryAfter is the longest that one request waits when a registry asks it to.
	maxRetryAfter = time.Minute
)

// Connections keeps one connection for each Registry, so that its tokens and its limit are shared.
type Connections struct {
	// Transport refuses addresses that tenants may not make Windlass dial.
	Transport *http.Transport

	mu   sync.Mutex
	open map[object.Ref]*connection
}

// connection is the way into one Registry.
type connection struct {
	spec       deliveryv1.RegistrySpec
	credential auth.Credential
	// http honours the Registry's authority, its limit and Retry-After. It sends no credentials.
	http *http.Client
	// oci adds basic and token authentication.
	oci *auth.Client
	// settings is a digest of all that the connection was made from.
	settings string
}

// connect reads a Registry's credentials, and halts if they are missing.
func (c *Connections) connect(view *store.View, registry *deliveryv1.Registry) (*connection, error) {
	spec := registry.Spec
	credential, err := readCredential(view, registry)
	if err != nil {
		return nil, err
	}
	settings := names.Digest(spec.Hostname, strconv.FormatBool(spec.PlainHTTP), spec.CABundle, strconv.Itoa(int(spec.MaxConcurrency)),
		credential.Username, credential.Password, credential.RefreshToken, credential.AccessToken)
	c.mu.Lock()
	defer c.mu.Unlock()
	ref := object.RefTo("Registry", registry)
	if kept := c.open[ref]; kept != nil && kept.settings == settings {
		current := *kept
		current.spec = spec
		return &current, nil
	}

	transport := c.Transport.Clone()
	transport.ResponseHeaderTimeout = answerTimeout
	transport.MaxConnsPerHost, transport.MaxIdleConnsPerHost = int(spec.MaxConcurrency), int(spec.MaxConcurrency)
	// Over HTTP/1 a connection carries one request, so the limit on connections is one on requests.
	transport.Protocols = new(http.Protocols)
	transport.Protocols.SetHTTP1(true)
	transport.TLSClientConfig = &tls.Config{MinVersion: tls.VersionTLS12}
	if spec.CABundle != "" {
		transport.TLSClientConfig.RootCAs = x509.NewCertPool()
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM([]byte(spec.CABundle)) {
			return nil, object.Blocked("spec.caBundle of Registry %s holds no PEM certificate", registry.Name).Halt()
		}
	}
	made := &connection{spec: spec, credential: credential, settings: settings}
	made.http = &http.Client{Transport: &retry.Transport{Base: transport, Policy: func() retry.Policy { return whenAsked }}}
	made.oci = &auth.Client{Client: made.http, Cache: auth.NewCache(), Credential: auth.StaticCredential(spec.Hostname, credential)}
	if c.open == nil {
		c.open = map[object.Ref]*connection{}
	}
	c.open[ref] = made
	return made, nil
}

// whenAsked retries only a 429. Other failures go to the workflow, which reports their cause.
var whenAsked = &retry.GenericPolicy{
	Retryable: func(response *http.Response, err error) (bool, error) {
		return err == nil && response.StatusCode == http.StatusTooManyRequests, nil
	},
	Backoff: retry.DefaultBackoff, MinWait: 100 * time.Millisecond, MaxWait: maxRetryAfter, MaxRetry: 5,
}

func readCredential(view *store.View, registry *deliveryv1.Registry) (auth.Credential, error) {
	ref := registry.Spec.SolarSecretRef
	if ref == nil {
		return auth.EmptyCredential, nil
	}
	secret := store.Get[corev1.Secret](view, registry.Namespace, ref.Name)
	if secret == nil {
		return auth.EmptyCredential, fmt.Errorf("the Secret %s of Registry %s/%s does not exist", ref.Name, registry.Namespace, registry.Name)
	}
	credential := auth.Credential{Username: string(secret.Data[corev1.BasicAuthUsernameKey]), Password: string(secret.Data[corev1.BasicAuthPasswordKey])}
	if config := secret.Data[corev1.DockerConfigJsonKey]; json.Valid(config) {
		// This store reads only the text. The library's other one would run the helpers that the text names.
		if logins, err := credentials.NewMemoryStoreFromDockerConfig(config); err == nil {
			credential, _ = logins.Get(context.Background(), registry.Spec.Hostname)
		}
	}
	if credential == auth.EmptyCredential {
		return credential, fmt.Errorf("the Secret %s of Registry %s/%s has neither username and password nor a .dockerconfigjson entry for %s",
			ref.Name, registry.Namespace, registry.Name, registry.Spec.Hostname)
	}
	return credential, nil
}

// repository returns the repository at a path below the Registry's host.
func (c *connection) repository(path string) (*remote.Repository, error) {
	repository, err := remote.NewRepository(c.spec.Hostname + "/" + path)
	if err != nil {
		return nil, object.Invalid("%s/%s is not a name that a registry takes", c.spec.Hostname, path).Halt()
	}
	repository.Client, repository.PlainHTTP = c.oci, c.spec.PlainHTTP
	// Saying so spares a request for referrers, which charts do not have, before each deletion.
	return repository, repository.SetReferrersCapability(true)
}

// explain names the cause of a failed request, without the addresses of uploads, which differ each time.
func (c *connection) explain(err error) error {
	if errors.Is(err, auth.ErrBasicCredentialNotFound) {
		return fmt.Errorf("%s asks for credentials; give its Registry a spec.solarSecretRef", c.spec.Hostname)
	}
	if refusal, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		if refusal.StatusCode == http.StatusUnauthorized {
			return fmt.Errorf("%s refuses the credentials in its Registry's spec.solarSecretRef", c.spec.Hostname)
		}
		detail := ""
		if len(refusal.Errors) > 0 {
			detail = refusal.Errors[0].Message
		}
		return fmt.Errorf("%s answers a %s with %d: %s", c.spec.Hostname, refusal.Method, refusal.StatusCode,
			object.Shorten(cmp.Or(detail, http.StatusText(refusal.StatusCode)), 200))
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("no answer from %s: %w", c.spec.Hostname, failure.Err)
	}
	return err
}
