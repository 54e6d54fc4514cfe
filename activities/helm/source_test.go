package helm

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
)

func TestLoadTakesOnlyThePinnedVersion(t *testing.T) {
	folder := t.TempDir()
	archive, err := chartutil.Save(&chartv2.Chart{Metadata: &chartv2.Metadata{APIVersion: "v2", Name: "app", Version: "1.0.0"}}, folder)
	require.NoError(t, err)
	index := "entries: {app: [{version: 2.0.0, urls: [app-1.0.0.tgz]}, {version: 1.0.0, urls: [app-1.0.0.tgz]}]}"
	require.NoError(t, os.WriteFile(filepath.Join(folder, "index.yaml"), []byte(index), 0o600))
	server := httptest.NewServer(http.StripPrefix("/stable", http.FileServer(http.Dir(folder))))
	defer server.Close()
	repository := strings.Replace(server.URL, "://", "://me:hush@", 1) + "/stable"

	var charts Charts
	for source, saying := range map[Source]string{
		{repository, "app", "2.0.0"}:           "has the version 1.0.0",
		{repository, "app", "3.0.0"}:           "does not list it",
		{repository + "/none", "app", "1.0.0"}: "answers 404",
		{archive, "app", "1.0.1"}:              "has the version 1.0.0",
	} {
		_, err := charts.Load(t.Context(), source)
		require.ErrorContains(t, err, saying)
		assert.NotContains(t, err.Error(), "hush")
	}
	// The second load needs no repository.
	for range 2 {
		chart, err := charts.Load(t.Context(), Source{repository, "app", "1.0.0"})
		require.NoError(t, err)
		assert.Equal(t, "app", chart.Name())
		server.Close()
	}
}
