package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/wake"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// addZone returns the world as seen from a new Zone.
func (w *world) addZone(name string, adjust ...func(*world)) *world {
	other := *w
	other.zone = w.newZone(name)
	for _, change := range adjust {
		change(&other)
	}
	w.create(other.zone)
	return &other
}

// withFailoverPreset gives the Zone a second address, which ends in /failover-<zone>.
func withFailoverPreset(w *world) {
	address := w.zone.Spec.Gateway.Presets[0].URLs[0]
	address.BasePath = "/failover-" + w.zone.Name
	w.zone.Spec.Gateway.Presets = append(w.zone.Spec.Gateway.Presets, adminv1.GatewayPreset{
		Name: "failover", URLs: []adminv1.GatewayURL{address}, Features: []adminv1.Feature{{Name: adminv1.ConsumerFailover, Enabled: true}},
	})
}

func (w *world) isEmpty() {
	w.Helper()
	w.eventually(func(c *assert.CollectT) {
		assert.Empty(c, w.kongCounts(), w.zone.Name)
		assert.Empty(c, w.inKong("upstreams"), w.zone.Name)
	})
}

// replan makes each Rover take a pass that trusts no cache, and waits for its end.
func (w *world) replan(rovers ...*roverv1.Rover) {
	for _, rover := range rovers {
		run, err := wake.Signal(w.Context(), temporal, wake.TaskQueue("api"), object.RefTo("Rover", rover), object.Change{})
		require.NoError(w, err)
		require.NoError(w, run.Get(w.Context(), nil))
	}
}

// The steps share their zones and take gateways down, so they run one after another.
func TestZones(t *testing.T) {
	t.Parallel()
	const propagation = 200 * time.Millisecond
	mainKong, eastKong, westKong := newPrivateKong(t), newPrivateKong(t), newPrivateKong(t)
	main := newWorld(t, mainKong.serving(true, propagation))
	twin := main.addZone("twin", mainKong.serving(true, propagation))
	east := main.addZone("east", eastKong.serving(false, propagation), withFailoverPreset)
	west := main.addZone("west", westKong.serving(true, propagation), withFailoverPreset)
	main.ready(twin.zone, east.zone, west.zone)

	provider := main.offering("stock", `traffic: {rateLimit: {consumers: {overrides: [{consumer: shop--web--stock-twin, limits: {hour: 2}}]}}}`)
	remote, neighbour := east.using(provider, "east", "security: {m2m: {scopes: [read]}}"), twin.using(provider, "twin", "")
	remote.Spec.IPRestrictions = &roverv1.IPRestrictions{Allow: []string{"127.0.0.2"}}
	callers := main.start(provider, remote, neighbour)
	fromEast, fromTwin := callers[0], callers[1]

	t.Log("a call across two zones")
	assert.Equal(t, api.Listeners(east.zone).URL+"/stock/v1", fromEast.url)
	assert.Equal(t, http.StatusForbidden, fromEast.send(nil).Status, "from an address that is not allowed")
	fromEast.from = "127.0.0.2"
	seen := fromEast.headersSeen(document{"X-Scopes": "write"})
	assert.Equal(t, main.name+":east:shop--web--stock-east", seen["x-consumer-username"])
	assert.Equal(t, "read", seen["x-scopes"])
	assert.NotContains(t, seen, "authorization")
	assert.Equal(t, http.StatusForbidden, main.call("/stock/v1", fromTwin.bearer).Status, "a caller must enter in its own zone")
	withinOneHour()
	assert.Equal(t, map[string]int{"200": 2, overLimit: 1}, fromTwin.tally(3), "from a zone on the same Kong")
	assert.Empty(t, west.kongCounts(), "a zone without subscribers gets no route")

	t.Log("each zone revokes and grants by itself")
	eastKong.down.Store(true)
	defer eastKong.down.Store(false)
	decide := func(verb string) {
		main.succeeds("windlass", verb, "shop--web--stock-east--stock-v1", "-n", main.orders, "--as", ann)
	}
	decide("suspend")
	main.eventually(func(c *assert.CollectT) { assert.Empty(c, main.inKong("acls")) })
	assert.NotEqual(t, http.StatusOK, fromEast.send(nil).Status)
	own := fixture.Rover(main.orders, "own", "west")
	own.Spec.Subscriptions = []roverv1.Subscription{fixture.Subscription("/stock/v1")}
	assert.Equal(t, http.StatusOK, main.start(own)[0].send(nil).Status, "a third zone gets its route meanwhile")
	main.remove(own)
	eastKong.down.Store(false)
	east.eventually(func(c *assert.CollectT) {
		assert.Empty(c, east.inKong("routes"), "the route goes with its last subscriber")
	})
	decide("resume")
	fromEast.gets(http.StatusOK)

	t.Log("provider failover")
	main.edit(provider, func() {
		provider.Spec.Exposures[0].API.Traffic.Failover = &roverv1.ProviderFailover{Zones: []string{"west", "north"}}
	})
	main.reports(provider, common.ReasonPreconditionNotMet, "without its failover Zone north")
	main.edit(provider, func() { provider.Spec.Exposures[0].API.Traffic.Failover.Zones = []string{"west"} })
	main.ready(provider)
	main.gone(own)
	main.eventually(func(c *assert.CollectT) { assert.Len(c, west.inKong("acls"), 2) })
	servedBy := func(kong *privateKong) {
		t.Helper()
		main.eventually(func(c *assert.CollectT) {
			before := kong.hops.Load()
			assert.Equal(c, map[string]int{"200": 10}, fromEast.tally(10))
			assert.EqualValues(c, 10, kong.hops.Load()-before)
		})
		fromEast.arrivesWith("x-scopes", "read")
	}
	servedBy(mainKong)
	mainKong.dark.Store(true)
	servedBy(westKong)
	mainKong.dark.Store(false)
	servedBy(mainKong)

	t.Log("consumer failover")
	main.edit(remote, func() {
		remote.Spec.Subscriptions[0].API.Traffic = &roverv1.SubscriptionTraffic{Failover: &roverv1.Switch{Enabled: true}}
	})
	main.ready(remote, provider)
	fromEast.url = remote.Status.APISubscriptions[0].URL
	require.Equal(t, eastKong.proxy.URL+"/failover-east/stock/v1", fromEast.url)
	assert.Equal(t, http.StatusOK, fromEast.send(nil).Status)
	switched := fromEast
	switched.url = strings.Replace(fromEast.url, eastKong.proxy.URL, westKong.proxy.URL, 1)
	assert.Equal(t, http.StatusOK, switched.send(nil).Status, "the address is switched to the other zone")

	t.Log("drift in a zone that only passes calls on")
	for _, kind := range []string{"routes", "upstreams"} {
		for _, e := range east.inKong(kind) {
			east.kongAdmin(http.MethodDelete, "/"+kind+"/"+e.ID, "")
		}
	}
	fromEast.gets(http.StatusOK)

	t.Log("no change, no write")
	main.ready(provider, remote, neighbour)
	writes := func() int32 { return mainKong.writes.Load() + eastKong.writes.Load() + westKong.writes.Load() }
	rovers := []*roverv1.Rover{provider, remote, neighbour}
	main.replan(rovers...) // It waits for what is still under way.
	before := writes()
	main.replan(rovers...)
	assert.Equal(t, before, writes())

	t.Log("moving the provider, and then a consumer")
	main.edit(provider, func() { provider.Spec.Zone, provider.Spec.Exposures[0].API.Traffic = "east", nil })
	main.ready(provider)
	main.eventually(func(c *assert.CollectT) {
		seen, err := fixture.Decode[devstack.Echo](fromEast.send(nil), nil)
		require.NoError(c, err)
		assert.Equal(c, "/failover-east/stock/v1", seen.Headers["x-forwarded-path"])
	})
	switched.gets(http.StatusOK)
	fromTwin.gets(http.StatusOK)
	main.isEmpty()
	main.edit(neighbour, func() { neighbour.Spec.Zone = "west" })
	main.ready(neighbour)
	assert.Equal(t, http.StatusOK, west.call("/stock/v1", main.token(neighbour)).Status)
	assert.Equal(t, http.StatusUnauthorized, west.call("/stock/v1", fromTwin.bearer).Status, "a token from before the move")
	twin.isEmpty()

	t.Log("a write that lands after its Rover has left the zone")
	twin.kongAdmin(http.MethodPost, "/upstreams", fmt.Sprintf(`{"name":"late.example.com","tags":["windlass:default","windlass-zone:default:%s:twin","windlass-rover:%s:%s"]}`,
		main.name, neighbour.Namespace, neighbour.Name))
	twin.isEmpty()

	t.Log("deleting a zone that others use")
	main.remove(west.zone)
	main.gone(west.zone)
	west.isEmpty()
	main.ready(provider, remote)
	assert.Equal(t, http.StatusOK, fromEast.send(nil).Status)
}

func TestManagedRoutes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, func(w *world) {
		w.environment.Spec.TeamTokens = &adminv1.TeamTokens{Zone: w.zone.Name}
		w.overlay(&w.zone.Spec, `managedRoutes: {routes: [{name: status, path: /status, url: %[1]q, type: Proxy}, {name: teams, path: /teams/api, url: %[1]q, type: TeamAPI}]},
			externalIdPolicies: [{scheme: icto, pattern: "^icto-[0-9]+$"}]`, stack.URL("echo"))
	})
	w.answers(http.StatusOK, "/status/x", "")
	w.answers(http.StatusUnauthorized, "/teams/api", "")
	teamToken, err := w.signInWith(w.nextTeamToken(credentials.TeamToken{}))
	require.NoError(t, err)
	w.upstreamSees("/teams/api/x", teamToken, func(c *assert.CollectT, seen devstack.Echo) {
		assert.Equal(c, "Bearer "+teamToken, seen.Headers["authorization"])
	})

	shadow := w.offering("status", "")
	consumer := w.using(shadow, "app", "")
	consumer.Spec.ExternalIDs = []roverv1.ExternalID{{Scheme: "icto", ID: "12"}}
	require.ErrorContains(t, kube.Create(t.Context(), consumer), "must match ^icto-[0-9]+$")
	consumer.Spec.ExternalIDs[0].ID = "icto-12"
	w.create(shadow, consumer)
	w.reports(shadow, common.ReasonValidationFailed, "keeps /status for its own route")
	w.settles(consumer)
	w.answers(http.StatusForbidden, "/teams/api", w.token(consumer))

	w.edit(w.zone, func() { w.zone.Spec.ManagedRoutes = nil })
	w.answers(http.StatusNotFound, "/status/x", "")
	w.ready(w.zone, shadow)
}
