package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/examples"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// upstream is a server that answers with its name, or with 503 while it is sick.
type upstream struct {
	*httptest.Server
	sick atomic.Bool
}

func newUpstream(t *testing.T, name string) *upstream {
	u := &upstream{}
	u.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if u.sick.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_ = json.NewEncoder(w).Encode(document{"message": name + " " + r.URL.Path})
	}))
	t.Cleanup(u.Close)
	return u
}

type document = map[string]string

// run gives a parallel subtest its own view of the world.
func (w *world) run(name string, test func(*world)) {
	w.Run(name, func(t *testing.T) {
		t.Parallel()
		own := *w
		own.T = t
		test(&own)
	})
}

func (w *world) overlay(onto any, settings string, args ...any) {
	w.Helper()
	require.NoError(w, yaml.UnmarshalStrict(fmt.Appendf(nil, "{"+settings+"}", args...), onto))
}

// offering describes a Rover that exposes /<name>/v1 with settings in YAML. The API is registered.
func (w *world) offering(name, settings string, args ...any) *roverv1.Rover {
	w.Helper()
	path, rover := "/"+name+"/v1", fixture.Rover(w.orders, name, w.zone.Name)
	rover.Spec.Exposures = []roverv1.Exposure{fixture.Exposure(path, stack.URL("echo"), approvalv1.StrategyAuto)}
	w.overlay(rover.Spec.Exposures[0].API, settings, args...)
	require.NoError(w, client.IgnoreAlreadyExists(kube.Create(w.Context(), fixture.Specification(w.orders, path, "read", "write"))))
	return rover
}

// using describes a Rover that subscribes to a provider's API with settings in YAML.
func (w *world) using(provider *roverv1.Rover, name, settings string, args ...any) *roverv1.Rover {
	w.Helper()
	rover := fixture.Rover(w.web, provider.Name+"-"+name, w.zone.Name)
	rover.Spec.Subscriptions = []roverv1.Subscription{fixture.Subscription(provider.Spec.Exposures[0].API.BasePath)}
	w.overlay(rover.Spec.Subscriptions[0].API, settings, args...)
	return rover
}

// caller calls a Rover's first subscription at the address in its status.
type caller struct {
	*world
	url, bearer string
	// from is the address to call from.
	from string
}

// start creates Rovers, and returns a caller for each that subscribes.
func (w *world) start(rovers ...*roverv1.Rover) (callers []caller) {
	w.Helper()
	for _, rover := range rovers {
		w.create(rover)
	}
	for _, rover := range rovers {
		if w.ready(rover); len(rover.Spec.Subscriptions) > 0 {
			callers = append(callers, caller{w, rover.Status.APISubscriptions[0].URL, w.token(rover), "127.0.0.1"})
		}
	}
	return callers
}

func (c caller) send(headers document) fixture.Response {
	request, err := http.NewRequestWithContext(c.Context(), http.MethodGet, c.url, nil)
	require.NoError(c, err)
	request.Header.Set("Authorization", "Bearer "+c.bearer)
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(c.from)}}
	response, err := fixture.DoWith(&http.Client{Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}}, request)
	assert.NoError(c, err)
	return response
}

// tally counts the outcomes of some calls: the status, and the message if there is one.
func (c caller) tally(calls int) map[string]int {
	counts := map[string]int{}
	for range calls {
		response := c.send(nil)
		var body struct{ Message string }
		_ = json.Unmarshal(response.Body, &body)
		counts[strings.TrimSpace(fmt.Sprint(response.Status, " ", body.Message))]++
	}
	return counts
}

func (c caller) gets(status int) {
	c.Helper()
	c.eventually(func(t *assert.CollectT) { assert.Equal(t, status, c.send(nil).Status) })
}

func (c caller) headersSeen(sent document) document {
	seen, err := fixture.Decode[devstack.Echo](c.send(sent), nil)
	assert.NoError(c, err)
	return seen.Headers
}

func (c caller) arrivesWith(header, value string) {
	c.Helper()
	c.eventually(func(t *assert.CollectT) {
		seen, err := fixture.Decode[devstack.Echo](c.send(nil), nil)
		require.NoError(t, err)
		assert.Equal(t, value, seen.Headers[header])
	})
}

// withinOneHour keeps the counts of a test from being reset halfway.
func withinOneHour() {
	if left := time.Until(time.Now().Truncate(time.Hour).Add(time.Hour)); left < 10*time.Second {
		time.Sleep(left)
	}
}

const overLimit = "429 API rate limit exceeded"

func TestTraffic(t *testing.T) {
	t.Parallel()
	kong := newPrivateKong(t)
	w := newWorld(t, kong.serving(true, 200*time.Millisecond))
	w.run("the example", runsTheTrafficExample)
	w.run("weights", splitsByWeight)
	w.run("circuit breaker", breaksTheCircuit)
	w.run("limits", holdsBothLimits)
	w.run("headers", changesHeaders)
	w.run("addresses", restrictsAddresses)
	w.run("basic auth", sendsBasicAuth)
	w.run("external identity provider", keepsTokensFresh)
}

func runsTheTrafficExample(w *world) {
	example, err := examples.Files.ReadFile("traffic/prices.yaml")
	require.NoError(w, err)
	local := strings.NewReplacer("zone: local", "zone: main", "${WINDLASS_ECHO_URL}", stack.URL("echo"))
	output, code := w.shell(local.Replace(string(example)), "windlass", "apply", "-n", w.orders, "-f", "-")
	require.Zero(w, code, output)
	basket := fixture.Rover(w.orders, "basket", "")
	w.ready(basket)
	c := caller{w, basket.Status.APISubscriptions[0].URL, w.token(basket), "127.0.0.1"}
	withinOneHour()
	assert.Equal(w, "main", c.headersSeen(nil)["x-shop"])
	assert.Equal(w, map[string]int{"200": 4, overLimit: 1}, c.tally(5))
}

func splitsByWeight(w *world) {
	a, b := newUpstream(w.T, "a"), newUpstream(w.T, "b")
	provider := w.offering("split", `upstreams: [{url: "%s/x", weight: 75}, {url: "%s/x", weight: 25}]`, a.URL, b.URL)
	c := w.start(provider, w.using(provider, "app", ""))[0]
	assert.Equal(w, map[string]int{"200 a /x": 75, "200 b /x": 25}, c.tally(100))

	// Drift: a target has gone, and somebody has added another.
	pool := w.poolOf("split")
	w.kongAdmin(http.MethodDelete, pool+"/targets/"+b.Listener.Addr().String(), "")
	w.kongAdmin(http.MethodPost, pool+"/targets", fmt.Sprintf(`{"target":%q}`, newUpstream(w.T, "thief").Listener.Addr()))
	w.eventually(func(t *assert.CollectT) { assert.Equal(t, map[string]int{"200 a /x": 6, "200 b /x": 2}, c.tally(8)) })

	// With paths of their own, the choice is random.
	w.edit(provider, func() { provider.Spec.Exposures[0].API.Upstreams[1].URL = b.URL })
	w.ready(provider)
	counts := c.tally(200)
	assert.Equal(w, 200, counts["200 a /x"]+counts["200 b /"], counts)
	assert.InDelta(w, 50, counts["200 b /"], 33)
	response, err := fixture.Send(w.Context(), http.MethodGet, w.zone.Spec.Gateway.Admin.URL+pool, "", "")
	require.NoError(w, err)
	assert.Equal(w, http.StatusNotFound, response.Status, "the pool is left over")
}

// poolOf returns the Admin API's path for the pool of a Rover of the orders team.
func (w *world) poolOf(rover string) string {
	pools, err := fixture.Decode[struct{ Data []fixture.KongEntity }](
		fixture.Send(w.Context(), http.MethodGet, w.zone.Spec.Gateway.Admin.URL+"/upstreams?tags=windlass-rover:"+w.orders+":"+rover, "", ""))
	require.NoError(w, err)
	require.Len(w, pools.Data, 1)
	return "/upstreams/" + pools.Data[0].ID
}

func breaksTheCircuit(w *world) {
	a := newUpstream(w.T, "a")
	provider := w.offering("breaker", `upstreams: [{url: %q}], traffic: {circuitBreaker: {enabled: true}}`, a.URL)
	c := w.start(provider, w.using(provider, "app", ""))[0]
	a.sick.Store(true)
	assert.Equal(w, map[string]int{"503 a /": 10, "503 failure to get a peer from the ring-balancer": 5}, c.tally(15))
	a.sick.Store(false)
	c.gets(http.StatusOK)
}

func holdsBothLimits(w *world) {
	provider := w.offering("limited", `traffic: {rateLimit: {provider: {limits: {hour: 8}},
		consumers: {default: {limits: {hour: 3}}, overrides: [{consumer: shop--web--limited-big, limits: {hour: 100}}]}}}`)
	callers := w.start(provider, w.using(provider, "small", ""), w.using(provider, "big", "security: {m2m: {scopes: [read]}}"))
	withinOneHour()
	assert.Equal(w, map[string]int{"200": 3, overLimit: 7}, callers[0].tally(10), "the consumer's limit")
	seen := callers[1].headersSeen(document{"X-Windlass-Hop": "guess"})
	assert.Equal(w, map[string]int{"200": 4, overLimit: 6}, callers[1].tally(10), "what is left of the provider's limit")
	assert.Equal(w, w.name+":main:shop--web--limited-big", seen["x-consumer-username"])
	assert.Equal(w, "read", seen["x-scopes"])
	assert.NotContains(w, seen, "authorization")
	assert.NotContains(w, seen, "x-windlass-hop")

	hop := callers[0]
	hop.url = strings.TrimSuffix(api.Listeners(w.zone).URL, "/"+w.name+"-main") + seen["x-forwarded-path"]
	assert.Equal(w, http.StatusNotFound, hop.send(nil).Status, "the hop must be of no use without its password")

	// One limit needs no hop.
	w.edit(provider, func() { provider.Spec.Exposures[0].API.Traffic.RateLimit.Provider = nil })
	w.ready(provider)
	assert.NotContains(w, callers[1].headersSeen(nil)["x-forwarded-path"], api.HopPrefix)
}

func changesHeaders(w *world) {
	for _, header := range []string{`x-sum:$(1+1)`, `x-scopes:admin`, "x-line:a\r\nx-b: 1"} {
		refused := w.offering("shaped", `transformation: {request: {headers: {add: [%q]}}}`, header)
		assert.ErrorContains(w, kube.Create(w.Context(), refused), "transformation.request.headers.add[0]", header)
	}
	const text = `a:b, # "q" \ %s ${a} $5 {vault://env/a}`
	provider := w.offering("shaped", `transformation: {request: {headers: {add: [%q], remove: [X-Debug]}}}`, "X-Team: "+text)
	own := w.using(provider, "own", `transformation: {request: {headers: {add: ["x-mine:1", "x-debug:1", "x_team:mine"], remove: [x-noise]}}}`)
	callers := w.start(provider, w.using(provider, "plain", ""), own)
	for _, c := range callers {
		seen := c.headersSeen(document{"X-Team": "forged", "X_Team": "forged", "X-Debug": "forged"})
		assert.Equal(w, text, seen["x-team"])
		assert.NotContains(w, fmt.Sprint(seen), "forged")
		assert.NotContains(w, seen, "x-debug")
	}
	seen := callers[1].headersSeen(document{"X-Noise": "1"})
	assert.Equal(w, "1", seen["x-mine"])
	assert.NotContains(w, seen, "x-noise")

	w.edit(provider, func() { provider.Spec.Exposures[0].API.Transformation.Request.Headers.Add = []string{"x-team:new"} })
	callers[1].arrivesWith("x-team", "new")

	flood := document{}
	for i := range 101 {
		flood[fmt.Sprint("X-Filler-", i)] = "1"
	}
	assert.Equal(w, http.StatusBadRequest, callers[0].send(flood).Status)
	assert.Equal(w, http.StatusBadRequest, callers[0].send(document{"Connection": "x-consumer-username"}).Status)
}

func restrictsAddresses(w *world) {
	provider := w.offering("fenced", `traffic: {rateLimit: {provider: {limits: {hour: 1000}}, consumers: {default: {limits: {hour: 1000}}}}}`)
	consumer := w.using(provider, "app", "")
	consumer.Spec.IPRestrictions = &roverv1.IPRestrictions{Allow: []string{"127.0.0.2/31"}, Deny: []string{"127.0.0.3"}}
	c := w.start(provider, consumer)[0]
	for from, status := range map[string]int{"127.0.0.1": http.StatusForbidden, "127.0.0.2": http.StatusOK, "127.0.0.3": http.StatusForbidden} {
		c.from = from
		assert.Equal(w, status, c.send(nil).Status, from)
	}
	w.edit(consumer, func() { consumer.Spec.IPRestrictions = nil })
	c.from = "127.0.0.1"
	c.gets(http.StatusOK)
}
