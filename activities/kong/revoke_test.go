package kong

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

func TestALateKeyDoesNotUndoARevocation(t *testing.T) {
	rover, order := object.Ref{Kind: "Rover", Namespace: "prod--shop--web", Name: "app"}, &roverv1.Revocation{}
	order.Namespace, order.Name, order.Labels = "prod", "leak", map[string]string{revocation.Label: rover.Digest()}
	kube := fake.NewClientBuilder().WithScheme(scheme.Scheme).Build()
	var writes []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			writes = append(writes, r.Method+" "+r.URL.Path)
		}
		if r.Method == http.MethodPut {
			assert.NoError(t, kube.Create(r.Context(), order), "the Revocation comes while the key is on its way")
		}
		if len(writes) == 1 {
			_, _ = w.Write([]byte(`{"data":[{"id":"key","consumer":{"id":"app"}}]}`))
		} else {
			_, _ = w.Write([]byte(`{}`))
		}
	}))
	defer server.Close()
	client, err := dial(server.URL, server.Client())
	require.NoError(t, err)
	a, g := &Activities{Store: store.New(kube, nil)}, &gateway{admin: client, site: api.Site{Zone: &adminv1.Zone{}}}

	// The second attempt stands for one that planned before the Revocation, and writes after it.
	for range 2 {
		_, err = a.convergeUnlessRevoked(t.Context(), g, api.ZoneTask{Request: object.Request{Ref: rover}}, nil, []entity{{kind: credentials, ID: "key", Consumer: &foreignKey{"app"}}})
		require.NoError(t, err)
		assert.Equal(t, []string{"PUT /consumers/app/jwt/key", "DELETE /consumers/app/jwt/key"}, writes)
	}
}
