package ociregistry

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type caller struct {
	*testing.T
	handler http.Handler
}

func open(t *testing.T, dir string) caller {
	handler, err := New(dir)
	require.NoError(t, err)
	return caller{t, handler}
}

func (c caller) call(status int, method, path, body string) *httptest.ResponseRecorder {
	c.Helper()
	response := httptest.NewRecorder()
	c.handler.ServeHTTP(response, httptest.NewRequestWithContext(c.Context(), method, path, strings.NewReader(body)))
	require.Equal(c, status, response.Code, response.Body.String())
	return response
}

func TestBlobsAreCheckedAndBelongToARepository(t *testing.T) {
	c, digest := open(t, ""), digestOf([]byte("chart"))
	location := c.call(202, http.MethodPost, "/v2/a/b/blobs/uploads/", "").Header().Get("Location")
	c.call(202, http.MethodPatch, location, "cha")
	c.call(201, http.MethodPut, location+"?digest="+digest, "rt")
	assert.Equal(t, "chart", c.call(200, http.MethodGet, "/v2/a/b/blobs/"+digest, "").Body.String())

	c.call(404, http.MethodHead, "/v2/other/blobs/"+digest, "")
	c.call(201, http.MethodPost, "/v2/other/blobs/uploads/?from=a/b&mount="+digest, "")
	assert.Equal(t, "5", c.call(200, http.MethodHead, "/v2/other/blobs/"+digest, "").Header().Get("Content-Length"))

	c.call(400, http.MethodPost, "/v2/a/blobs/uploads/?digest="+digest, "something else")
	c.call(400, http.MethodPost, "/v2/Upper/blobs/uploads/", "")
	c.call(413, http.MethodPut, "/v2/a/manifests/big", strings.Repeat(" ", maxManifestBytes+1))
}

func TestListsArePaged(t *testing.T) {
	c := open(t, "")
	for _, path := range []string{"c/manifests/1", "a/manifests/3", "a/manifests/1", "a/manifests/2", "b/x/manifests/1"} {
		c.call(201, http.MethodPut, "/v2/"+path, "{}")
	}
	first := c.call(200, http.MethodGet, "/v2/_catalog?n=2", "")
	assert.JSONEq(t, `{"repositories":["a","b/x"]}`, first.Body.String())
	assert.Equal(t, `</v2/_catalog?n=2&last=b%2Fx>; rel="next"`, first.Header().Get("Link"))
	last := c.call(200, http.MethodGet, "/v2/_catalog?n=2&last=b%2Fx", "")
	assert.JSONEq(t, `{"repositories":["c"]}`, last.Body.String())
	assert.Empty(t, last.Header().Get("Link"))
	assert.JSONEq(t, `{"name":"a","tags":["2"]}`, c.call(200, http.MethodGet, "/v2/a/tags/list?n=1&last=1", "").Body.String())
	c.call(404, http.MethodGet, "/v2/d/tags/list", "")
}

func TestPushesAndDeletesSurviveARestart(t *testing.T) {
	dir := t.TempDir()
	c := open(t, dir)
	for tag, manifest := range map[string]string{"old": "{}", "older": "{}", "new": "{ }", "latest": "{ }"} {
		c.call(201, http.MethodPut, "/v2/a/manifests/"+tag, manifest)
	}
	c.call(202, http.MethodDelete, "/v2/a/manifests/"+digestOf([]byte("{}")), "")
	c.call(202, http.MethodDelete, "/v2/a/manifests/latest", "")

	journal, err := os.ReadFile(filepath.Join(dir, journalFile))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, journalFile), append(journal, `{"repos`...), 0o600))
	open(t, dir).call(201, http.MethodPut, "/v2/a/manifests/newer", "{  }")

	c = open(t, dir)
	assert.JSONEq(t, `{"name":"a","tags":["new","newer"]}`, c.call(200, http.MethodGet, "/v2/a/tags/list", "").Body.String())
	assert.Equal(t, "{ }", c.call(200, http.MethodGet, "/v2/a/manifests/new", "").Body.String())
	c.call(404, http.MethodGet, "/v2/a/manifests/old", "")
}
