package registry

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"oras.land/oras-go/v2/registry/remote/auth"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
)

func TestFetchChartChecksTheDigestAndKeepsCredentialsAtHome(t *testing.T) {
	const metadata = "name: app\nversion: 1.0.0\n"
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	require.NoError(t, files.WriteHeader(&tar.Header{Name: "app/Chart.yaml", Size: int64(len(metadata))}))
	_, _ = files.Write([]byte(metadata))
	require.NoError(t, files.Close())
	require.NoError(t, zipped.Close())

	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"))
		_, _ = w.Write(archive.Bytes())
	}))
	defer mirror.Close()
	home := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NotEmpty(t, r.Header.Get("Authorization"))
		http.Redirect(w, r, mirror.URL, http.StatusFound)
	}))
	defer home.Close()
	c := &connection{
		spec: deliveryv1.RegistrySpec{Hostname: home.Listener.Addr().String(), PlainHTTP: true},
		http: home.Client(), credential: auth.Credential{Username: "us", Password: "ours"},
	}
	for _, address := range []string{home.URL, mirror.URL} {
		data, err := c.fetchChart(t.Context(), &deliveryv1.Archive{URL: address, Digest: discovery.Digest(archive.Bytes())})
		require.NoError(t, err)
		assert.Equal(t, archive.Bytes(), data)
	}
	_, err := c.fetchChart(t.Context(), &deliveryv1.Archive{URL: home.URL, Digest: discovery.Digest(nil)})
	assert.ErrorContains(t, err, "as the catalog says")
}

// The keys, the request and the signature are the worked example in the S3 manual. Nothing is sent.
func TestSignForS3(t *testing.T) {
	c := &connection{credential: auth.Credential{Username: "example", Password: "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"}}
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "https://examplebucket.s3.amazonaws.com/?prefix=J&max-keys=2", nil)
	c.signForS3(request, time.Date(2013, 5, 24, 0, 0, 0, 0, time.UTC))
	assert.Equal(t, "AWS4-HMAC-SHA256 Credential=example/20130524/us-east-1/s3/aws4_request,SignedHeaders=host;x-amz-content-sha256;x-amz-date,"+
		"Signature=34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7", request.Header.Get("Authorization"))
}
