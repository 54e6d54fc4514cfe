package helm

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	releasecommon "helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/client-go/rest"
)

const ours = `"meta.helm.sh/release-name":"code","meta.helm.sh/release-namespace":"shop"`

// configMaps is an API server that has only those, each as its annotations.
type configMaps struct {
	mu         sync.Mutex
	held       map[string]string
	unreadable string
}

func (c *configMaps) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	document, fixed := map[string]string{
		"/version": `{}`, "/api": `{"versions":["v1"]}`, "/apis": `{}`,
		"/api/v1": `{"groupVersion":"v1","resources":[{"name":"configmaps","kind":"ConfigMap","namespaced":true}]}`,
	}[r.URL.Path]
	var name string
	_, _ = fmt.Sscanf(r.URL.Path, "/api/v1/namespaces/shop/configmaps/%s", &name)
	switch {
	case fixed:
		fmt.Fprint(w, document)
	case c.held[name] == "":
		w.WriteHeader(http.StatusNotFound)
	case name == c.unreadable:
		w.WriteHeader(http.StatusInternalServerError)
	default:
		fmt.Fprintf(w, `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":%q,"namespace":"shop","labels":{"app.kubernetes.io/managed-by":"Helm"},"annotations":{%s}}}`, name, c.held[name])
		if r.Method == http.MethodDelete {
			delete(c.held, name)
		}
	}
}

func (c *configMaps) spoil(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unreadable = name
}

func (c *configMaps) names() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.held))
}

func manifestOf(names ...string) (text string) {
	for _, name := range names {
		text += "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\n"
	}
	return text
}

// interrupted returns a release whose second revision was cut short.
func interrupted(t *testing.T) (*Session, *configMaps, []*releasev1.Release) {
	cluster := &configMaps{held: map[string]string{
		"current": ours, "old": ours, "half-made": ours, "theirs": `"a":"b"`, "precious": ours + `,"helm.sh/resource-policy":"keep"`,
	}}
	server := httptest.NewServer(cluster)
	t.Cleanup(server.Close)
	s, err := Connect(t.Context(), &rest.Config{Host: server.URL, QPS: -1}, "shop")
	require.NoError(t, err)
	s.config.Releases = storage.Init(driver.NewMemory())
	revisions := []*releasev1.Release{
		{Manifest: manifestOf("current", "old", "precious") + "---\napiVersion: gone/v1\nkind: Gone\nmetadata: {name: a}\n", Info: &releasev1.Info{Status: releasecommon.StatusDeployed}},
		{Manifest: manifestOf("current", "half-made", "never-made", "theirs"), Info: &releasev1.Info{Status: releasecommon.StatusFailed}},
	}
	for i, revision := range revisions {
		revision.Name, revision.Namespace, revision.Version = "code", "shop", i+1
		require.NoError(t, s.config.Releases.Create(revision))
	}
	return s, cluster, revisions
}

func TestAnUpgradeClearsWhatAnInterruptedOneMade(t *testing.T) {
	s, cluster, revisions := interrupted(t)
	cluster.spoil("old")
	require.ErrorContains(t, s.prune(revisions, manifestOf("current")), "deleting configmaps/old")
	cluster.spoil("")
	require.NoError(t, s.prune(revisions, manifestOf("current")))
	assert.Equal(t, []string{"current", "precious", "theirs"}, cluster.names())
}

func TestUninstallingKeepsTheRecordsUntilEveryObjectIsGone(t *testing.T) {
	s, cluster, _ := interrupted(t)
	cluster.spoil("current")
	require.Error(t, s.uninstall("code"))
	cluster.spoil("")
	require.NoError(t, s.uninstall("code"))
	assert.Equal(t, []string{"precious", "theirs"}, cluster.names())
	left, err := s.history("code")
	require.NoError(t, err)
	assert.Empty(t, left)
}
