package kong

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARefusedWriteHoldsBackOnlyWhatDependsOnIt(t *testing.T) {
	var written []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if written = append(written, r.Method+" "+r.URL.Path); r.URL.Path == "/plugins/refused" {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = w.Write([]byte(`{"message":"schema violation"}`))
	}))
	defer server.Close()
	client, err := dial(server.URL, server.Client())
	require.NoError(t, err)

	own, theirs, consumer := &foreignKey{"own"}, &foreignKey{"theirs"}, &foreignKey{"app"}
	_, err = (&convergence{admin: client}).run(t.Context(),
		[]entity{{kind: grants, ID: "ended", Consumer: consumer}},
		[]entity{
			{kind: services, ID: own.ID},
			{kind: plugins, ID: "refused", Service: own},
			{kind: plugins, ID: "acl", Service: own},
			{kind: routes, ID: "route", Service: own},
			{kind: plugins, ID: "scopes", Service: theirs, Consumer: consumer},
		})
	assert.ErrorContains(t, err, "Kong refuses the settings")
	assert.Equal(t, []string{"DELETE /consumers/app/acls/ended", "PUT /services/own", "PUT /plugins/refused", "PUT /plugins/scopes"}, written)
}
