package preview

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestOnlyReadsAndLoginsReachKeycloak(t *testing.T) {
	var reached []string
	keycloak := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { reached = append(reached, r.Method+" "+r.URL.Path) }))
	defer keycloak.Close()
	r := &recorder{
		next: http.DefaultTransport, zone: object.Ref{Kind: "Zone", Namespace: "dev", Name: "main"}, owner: object.Ref{Kind: "Rover", Namespace: "dev--shop--web", Name: "front"},
	}
	passing := []string{"GET /admin/realms/dev", "POST /realms/master/protocol/openid-connect/token"}
	for _, call := range append(passing, "POST /auth/admin/realms", "PUT /admin/realms/dev/client-policies/policies", "DELETE /admin/realms/dev",
		"POST /admin/realms/dev/clients", "PUT /admin/realms/dev/clients/1", "DELETE /admin/realms/dev/clients/1/protocol-mappers/models/2", "DELETE /admin/realms/dev/clients/1") {
		method, path, _ := strings.Cut(call, " ")
		request, err := http.NewRequestWithContext(t.Context(), method, keycloak.URL+path, strings.NewReader("{}"))
		require.NoError(t, err)
		response, err := r.RoundTrip(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
	}
	assert.Equal(t, passing, reached)
	var noted []string
	for _, write := range r.writes {
		noted = append(noted, string(write.Action)+" "+write.Kind+" "+write.Name)
	}
	assert.Equal(t, []string{
		"create realm dev", "change realm dev", "delete realm dev",
		"create client shop--web--front", "change client shop--web--front", "change client shop--web--front", "delete client shop--web--front",
	}, noted)
}
