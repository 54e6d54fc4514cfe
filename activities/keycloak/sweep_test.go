package keycloak

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/Nerzal/gocloak/v13"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

func TestAClientThatSlipsOntoTheNextPageIsListedOnce(t *testing.T) {
	var clients []gocloak.Client
	for i := range 501 {
		clients = append(clients, gocloak.Client{ID: new(fmt.Sprint(i)), Attributes: &map[string]string{installationMark: "default", zoneMark: "main"}})
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		pages := map[string][]gocloak.Client{"0": clients[:500], "500": clients[499:]}
		assert.NoError(t, json.NewEncoder(w).Encode(pages[r.URL.Query().Get("first")]))
	}))
	defer server.Close()
	zone := &adminv1.Zone{}
	zone.Name = "main"

	listed, err := (&Activities{Installation: "default"}).listClients(t.Context(), session{GoCloak: gocloak.NewClient(server.URL)}, &realm{name: "dev", site: api.Site{Zone: zone}})
	require.NoError(t, err)
	assert.Len(t, listed, len(clients))
}
