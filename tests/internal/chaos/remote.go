package chaos

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// remoteCluster stands for the API server of an existing cluster. It keeps what is applied to it.
type remoteCluster struct {
	*httptest.Server

	mu      sync.Mutex
	applied map[string]string
}

func startRemoteCluster() *remoteCluster {
	c, mux := &remoteCluster{applied: map[string]string{}}, http.NewServeMux()
	var groups metav1.APIGroupList
	for group, resource := range map[string]metav1.APIResource{
		"source.toolkit.fluxcd.io":    {Name: "gitrepositories", Kind: "GitRepository", Namespaced: true},
		"kustomize.toolkit.fluxcd.io": {Name: "kustomizations", Kind: "Kustomization", Namespaced: true},
	} {
		version := metav1.GroupVersionForDiscovery{GroupVersion: group + "/v1", Version: "v1"}
		groups.Groups = append(groups.Groups, metav1.APIGroup{Name: group, Versions: []metav1.GroupVersionForDiscovery{version}, PreferredVersion: version})
		mux.Handle("GET /apis/"+version.GroupVersion, serving(metav1.APIResourceList{GroupVersion: version.GroupVersion, APIResources: []metav1.APIResource{resource}}))
	}
	mux.Handle("GET /apis", serving(groups))
	mux.Handle("GET /api", serving(metav1.APIVersions{Versions: []string{"v1"}}))
	mux.Handle("GET /api/v1", serving(metav1.APIResourceList{GroupVersion: "v1", APIResources: []metav1.APIResource{
		{Name: "namespaces", Kind: "Namespace"}, {Name: "secrets", Kind: "Secret", Namespaced: true},
	}}))
	mux.HandleFunc("PATCH /", c.apply)
	c.Server = httptest.NewUnstartedServer(mux)
	c.Config.ErrorLog = log.New(io.Discard, "", 0)
	c.StartTLS()
	return c
}

func serving[T any](document T) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(document) // The caller has gone.
	}
}

func (c *remoteCluster) apply(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.applied[r.URL.Path] = string(body)
	serving(json.RawMessage(body))(w, r)
}

func (c *remoteCluster) objects() map[string]string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.applied)
}

func (c *remoteCluster) kubeconfig(token string) string {
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Certificate().Raw})
	return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: edge
contexts: [{name: edge, context: {cluster: edge, user: edge}}]
clusters: [{name: edge, cluster: {server: %q, certificate-authority-data: %q}}]
users: [{name: edge, user: {token: %q}}]
`, c.URL, base64.StdEncoding.EncodeToString(authority), token)
}
