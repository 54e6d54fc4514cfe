package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// guardedTemporal is the stack's Temporal behind a door like Temporal Cloud's: it demands a client certificate and
// an API key, and lets nobody through to the operator service.
type guardedTemporal struct {
	*httptest.Server
	mounts  string
	lastKey atomic.Value
}

// guardTemporal puts what a client needs into mounts, as the chart would mount it.
func guardTemporal(t *testing.T, mounts string) *guardedTemporal {
	g := &guardedTemporal{mounts: mounts}
	var plainHTTP2 http.Protocols
	plainHTTP2.SetUnencryptedHTTP2(true)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: stack.TemporalAddress()})
	proxy.Transport, proxy.ErrorLog = &http.Transport{Protocols: &plainHTTP2}, log.New(io.Discard, "", 0)
	proxy.ModifyResponse = keepStatusAsTrailer
	g.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key, given := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !given || strings.Contains(r.URL.Path, "OperatorService") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		g.lastKey.Store(key)
		proxy.ServeHTTP(w, r)
	}))

	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{DNSNames: []string{"windlass"}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	g.EnableHTTP2, g.TLS = true, &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	g.TLS.ClientCAs.AppendCertsFromPEM(certificate)
	g.StartTLS()
	t.Cleanup(g.Close)

	g.mount(t, "temporal-client/tls.crt", certificate)
	g.mount(t, "temporal-client/tls.key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	g.mount(t, "temporal-ca/ca.crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: g.Certificate().Raw}))
	g.mount(t, "temporal-api-key/api-key", []byte("first\n"))
	return g
}

// keepStatusAsTrailer mends gRPC's errors. They are headers that end the stream, which the proxy cannot pass on as such.
func keepStatusAsTrailer(response *http.Response) error {
	if response.Header.Get("Grpc-Status") == "" {
		return nil
	}
	response.Trailer = http.Header{}
	for name, values := range response.Header {
		if strings.HasPrefix(name, "Grpc-") {
			response.Trailer[name] = values
			delete(response.Header, name)
		}
	}
	return nil
}

// mount replaces a file at once, as the kubelet does.
func (g *guardedTemporal) mount(t *testing.T, name string, content []byte) {
	file := filepath.Join(g.mounts, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
	require.NoError(t, os.WriteFile(file+".new", content, 0o600))
	require.NoError(t, os.Rename(file+".new", file))
}

// values point the chart at the door.
func (g *guardedTemporal) values(namespace string) map[string]any {
	return map[string]any{
		"address": g.Listener.Addr().String(), "namespace": namespace, "apiKeySecret": "key",
		"tls": map[string]any{"caSecret": "authority", "clientSecret": "client", "serverName": g.Certificate().DNSNames[0]},
	}
}
