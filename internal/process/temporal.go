package process

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/pflag"
	"go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"
	certutil "k8s.io/client-go/util/cert"
)

// temporalSettings say where Temporal is, and how to get in.
type temporalSettings struct {
	address, namespace        string
	tls                       bool
	caFile, certFile, keyFile string
	serverName, apiKeyFile    string
}

func (t *temporalSettings) declare(flags *pflag.FlagSet) {
	flags.StringVar(&t.address, "temporal-address", client.DefaultHostPort, "host:port of Temporal")
	flags.StringVar(&t.namespace, "temporal-namespace", client.DefaultNamespace, "Temporal namespace")
	flags.BoolVar(&t.tls, "temporal-tls", false, "reach Temporal over TLS; the other --temporal-tls flags and an API key imply it")
	flags.StringVar(&t.caFile, "temporal-tls-ca", "", "PEM file of the authorities that vouch for Temporal (default: the system's)")
	flags.StringVar(&t.certFile, "temporal-tls-cert", "", "PEM file of the client certificate, for mTLS")
	flags.StringVar(&t.keyFile, "temporal-tls-key", "", "PEM file of its key")
	flags.StringVar(&t.serverName, "temporal-tls-server-name", "", "name in Temporal's certificate (default: the host of the address)")
	flags.StringVar(&t.apiKeyFile, "temporal-api-key-file", "", "file with an API key, which is sent as a bearer token")
}

// Temporal returns a client that connects on first use, so a program starts while Temporal is down.
func (s *Settings) Temporal() (client.Client, error) {
	options, err := s.temporal.options()
	if err != nil {
		return nil, err
	}
	return client.NewLazyClient(options)
}

// TemporalNamespace is the namespace that Temporal's client works in.
func (s *Settings) TemporalNamespace() string { return s.temporal.namespace }

// options checks every file now. The client reads its certificate and API key again as it needs them, so they can be rotated.
func (t *temporalSettings) options() (client.Options, error) {
	options := client.Options{HostPort: t.address, Namespace: t.namespace, Logger: temporallog.NewStructuredLogger(slog.Default())}
	// Only references pass through Temporal, and compressing those costs more than it saves.
	options.ConnectionOptions.GrpcCompression = &client.GrpcCompressionNone{}
	if !t.tls && t.caFile+t.certFile+t.keyFile+t.serverName+t.apiKeyFile == "" {
		return options, nil
	}
	config := &tls.Config{ServerName: t.serverName, MinVersion: tls.VersionTLS12}
	options.ConnectionOptions.TLS = config
	if t.caFile != "" {
		var err error
		if config.RootCAs, err = certutil.NewPool(t.caFile); err != nil {
			return options, fmt.Errorf("--temporal-tls-ca: %w", err)
		}
	}
	if t.certFile != "" || t.keyFile != "" {
		if _, err := t.certificate(nil); err != nil {
			return options, err
		}
		config.GetClientCertificate = t.certificate
	}
	if t.apiKeyFile != "" {
		if _, err := t.apiKey(context.Background()); err != nil {
			return options, err
		}
		options.Credentials = client.NewAPIKeyDynamicCredentials(t.apiKey)
	}
	return options, nil
}

func (t *temporalSettings) certificate(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
	if t.certFile == "" || t.keyFile == "" {
		return nil, errors.New("--temporal-tls-cert and --temporal-tls-key go together")
	}
	certificate, err := tls.LoadX509KeyPair(t.certFile, t.keyFile)
	if err != nil {
		return nil, fmt.Errorf("--temporal-tls-cert and --temporal-tls-key: %w", err)
	}
	return &certificate, nil
}

func (t *temporalSettings) apiKey(context.Context) (string, error) {
	data, err := os.ReadFile(t.apiKeyFile)
	if err != nil {
		return "", fmt.Errorf("--temporal-api-key-file: %w", err)
	}
	key := strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF"))
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
		return "", fmt.Errorf("--temporal-api-key-file: %s must hold the key alone, as one word of ASCII", t.apiKeyFile)
	}
	return key, nil
}
