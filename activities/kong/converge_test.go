package kong

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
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

// converge runs against a Kong that refuses the given path, and returns the other writes.
func converge(t *testing.T, settled []string, refused string, have, want []entity) (written []string, progress api.Progress) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == refused {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		written = append(written, r.Method+" "+r.URL.Path)
		var stored entity
		_ = json.NewDecoder(r.Body).Decode(&stored) // A DELETE has no body.
		assert.NoError(t, json.NewEncoder(w).Encode(stored))
	}))
	defer server.Close()
	client, err := dial(server.URL, server.Client())
	require.NoError(t, err)
	progress, err = (&convergence{admin: client, delay: time.Second, guarded: true, settled: settled}).run(t.Context(), have, want)
	require.Equal(t, refused != "", err != nil, err)
	return written, progress
}

func TestAGrantWaitsForTheSubscribersOwnCredentials(t *testing.T) {
	secret := &common.ObjectRef{Name: "sign-in"}
	d := &draft{site: api.Site{Zone: &adminv1.Zone{}}, secrets: map[common.ObjectRef]*corev1.Secret{*secret: nil}}
	route := &gatewayv1.Route{Spec: gatewayv1.RouteSpec{Type: gatewayv1.RoutePrimary, Backend: &gatewayv1.Backend{Authorization: secret}}}
	record := &gatewayv1.ConsumeRoute{Spec: gatewayv1.ConsumeRouteSpec{Entry: true, Authorization: secret}}
	consumer := d.consumer(gatewayv1.ConsumerSpec{}, nil)
	want := slices.Concat(consumer, d.grant(record, route))
	plugin, grant := want[1].path(), want[2].path()

	written, progress := converge(t, nil, "", consumer, want)
	assert.Equal(t, []string{"PUT " + plugin}, written)
	written, _ = converge(t, progress.Settling, plugin, consumer, want)
	assert.Empty(t, written, "the plugin is refused")
	written, _ = converge(t, progress.Settling, "", want[:2], want)
	assert.Equal(t, []string{"PUT " + grant}, written)

	route.Spec.Backend.Authorization = nil
	written, _ = converge(t, nil, "", consumer, slices.Concat(consumer, d.grant(record, route)))
	assert.Equal(t, []string{"PUT " + plugin, "PUT " + grant}, written, "the provider has no credentials that could stand in")
}

func TestAnEntranceWaitsForTheAddressesThatAnotherZoneRestricts(t *testing.T) {
	app := &foreignKey{"app"}
	want := []entity{{kind: grants, ID: "entry", Consumer: app, Group: "api"}, {kind: grants, ID: "hop", Consumer: app, Group: "api" + hopSuffix}}
	written, progress := converge(t, nil, "", nil, want)
	assert.Equal(t, []string{"PUT /consumers/app/acls/hop"}, written)
	written, _ = converge(t, progress.Settling, "", want[1:], want)
	assert.Equal(t, []string{"PUT /consumers/app/acls/entry"}, written)
}

func TestARouteLeavesItsHopAsTheHopGoes(t *testing.T) {
	backend := &foreignKey{"backend"}
	kept := []entity{{kind: services, ID: backend.ID}, {kind: plugins, ID: "acl", Service: backend}}
	written, _ := converge(t, nil, "",
		slices.Concat(kept, []entity{{kind: routes, ID: "hop", Service: backend}, {kind: routes, ID: "route", Service: &foreignKey{"relay"}}}),
		slices.Concat(kept, []entity{{kind: routes, ID: "route", Service: backend}}))
	assert.Equal(t, []string{"DELETE /routes/hop", "PUT /routes/route"}, written)
}

func TestAnOpenManagedRouteSharesNoServiceWithAClosedOne(t *testing.T) {
	serviceOf := func(routeType adminv1.ManagedRouteType) string {
		site := api.Site{Zone: &adminv1.Zone{}, Gateway: &gatewayv1.Gateway{}, Provider: &identityv1.IdentityProvider{}, Realm: &identityv1.Realm{}}
		site.Zone.Spec.ManagedRoutes = &adminv1.ManagedRoutes{Routes: []adminv1.ManagedRoute{{Name: "status", URL: "https://status.example.com", Type: routeType}}}
		entities, err := (&draft{site: site}).managedRoutes()
		require.NoError(t, err)
		return ofKinds(entities, services)[0].ID
	}
	assert.NotEqual(t, serviceOf(adminv1.RouteProxy), serviceOf(adminv1.RouteTeamAPI))
}

func TestKongsComplaintAboutASecretIsWithheld(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		_, _ = w.Write([]byte(`{"message":"schema violation (value 'hunter2' is not in supported format)"}`))
	}))
	defer server.Close()
	client, err := dial(server.URL, server.Client())
	require.NoError(t, err)
	_, err = client.put(t.Context(), entity{kind: plugins, ID: "a", confidential: true}, false)
	require.ErrorContains(t, err, "Kong refuses the settings")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestWeightsBecomePercentages(t *testing.T) {
	for want, weights := range map[string][]int{"75 25": {3, 1}, "33 34 33": {1, 1, 1}, "98 1 1": {1000, 1, 1}, "1 99": {1, 1000}} {
		var shares []share
		for _, weight := range weights {
			shares = append(shares, share{weight: weight})
		}
		var got []string
		for _, match := range regexp.MustCompile(`\{ (\d+),`).FindAllStringSubmatch(pickByWeight(shares), -1) {
			got = append(got, match[1])
		}
		assert.Equal(t, want, strings.Join(got, " "))
	}
}

func TestAPoolThatAnInterruptedAttemptLeftGoesAfterTheWait(t *testing.T) {
	want := []entity{{kind: services, ID: "service", Host: "upstream.example.com"}}
	assert.True(t, mayHavePools(want, want), "the service has left the pool")
	assert.True(t, mayHavePools(nil, nil), "the service is gone")
	assert.False(t, mayHavePools(nil, want), "the Rover is new")

	have := append([]entity{{kind: pools, ID: "pool", Name: "left" + api.PoolDomain}}, want...)
	written, progress := converge(t, nil, "", have, want)
	assert.Empty(t, written)
	written, _ = converge(t, progress.Settling, "", have, want)
	assert.Equal(t, []string{"DELETE /upstreams/pool"}, written)
}
