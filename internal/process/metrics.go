package process

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"path/filepath"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	_ "sigs.k8s.io/controller-runtime/pkg/controller" // It registers the Go and process collectors, which no program may do twice.
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// metrics are served over TLS, to those whom the API server lets get /metrics.
func (s *Settings) metrics() (metricsserver.Options, error) {
	options := metricsserver.Options{BindAddress: s.metricsAddress, SecureServing: true, CertDir: s.metricsCertDir, FilterProvider: guardMetrics}
	if s.metricsCertDir == "" {
		return options, nil
	}
	// The server would quietly fall back on a certificate of its own.
	if _, err := tls.LoadX509KeyPair(filepath.Join(s.metricsCertDir, "tls.crt"), filepath.Join(s.metricsCertDir, "tls.key")); err != nil {
		return options, fmt.Errorf("--metrics-cert-dir: %w", err)
	}
	return options, nil
}

func guardMetrics(config *rest.Config, client *http.Client) (metricsserver.Filter, error) {
	filter, err := filters.WithAuthenticationAndAuthorization(config, client)
	return func(log logr.Logger, next http.Handler) (http.Handler, error) {
		guarded, err := filter(log, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w.(refusal).ResponseWriter, r) }))
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { guarded.ServeHTTP(refusal{w}, r) }), err
	}, err
}

// refusal is what the filter answers through. By itself, it would answer an expired or unknown token with 500.
type refusal struct{ http.ResponseWriter }

func (r refusal) WriteHeader(status int) {
	if status == http.StatusInternalServerError {
		status = http.StatusUnauthorized
	}
	r.ResponseWriter.WriteHeader(status)
}
