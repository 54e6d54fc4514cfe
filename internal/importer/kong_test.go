package importer

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

func planDrafts(t *testing.T, tag string) *Plan {
	kong, err := ReadKongDump(stdin(sample(t, "kong.yaml")))
	require.NoError(t, err)
	plan, err := FromKong(t.Context(), kong, nil, KongOptions{Namespace: "prod--shop--billing", Zone: "main", Email: "billing@example.com", Tag: tag})
	require.NoError(t, err)
	return plan
}

func TestRoversAreDraftedFromKong(t *testing.T) {
	plan, drafted := planDrafts(t, ""), map[string]roverv1.RoverSpec{}
	for _, step := range plan.Steps {
		assert.NotContains(t, fmt.Sprint(step.object), "hush")
		if step.Kind == "Rover" {
			drafted[step.Name] = typed[roverv1.Rover](step.object).Spec
		}
	}
	// The consumers till and Till must not share a Rover.
	var second string
	for name := range drafted {
		if strings.HasPrefix(name, "till-") {
			second = name
		}
	}
	var want map[string]roverv1.RoverSpec
	require.NoError(t, yaml.UnmarshalStrict([]byte(`
billing-api:
  zone: main
  exposures:
    - api:
        basePath: /invoices/v1
        upstreams: [{url: "http://a.example.com:8080/api/invoices", weight: 100}, {url: "http://b.example.com:8000/api/invoices", weight: 33}]
        visibility: Zone
        approval: {strategy: Simple}
        transformation: {request: {headers: {remove: [x-debug]}}}
        traffic: {rateLimit: {consumers: {default: {limits: {minute: 60}}, overrides: [{consumer: shop--billing--till, limits: {minute: 600}}]}}}
stock:
  zone: main
  exposures: [{api: {basePath: /stock/v3, upstreams: [{url: "https://stock.example.com"}], visibility: Zone, approval: {strategy: Simple}}}]
till: {zone: main, subscriptions: [{api: {basePath: /invoices/v1}}], ipRestrictions: {allow: [192.0.2.0/24]}}
`+second+`: {zone: main, subscriptions: [{api: {basePath: /stock/v3}}]}`), &want))
	assert.Equal(t, want, drafted)
	for _, kind := range [][2]string{{"Group", "shop"}, {"Team", "shop--billing"}, {"ApiSpecification", "invoices-v1"}, {"ApiSpecification", "stock-v3"}} {
		assert.GreaterOrEqual(t, find(plan, kind[0], kind[1]), 0, kind)
	}
	require.Len(t, plan.Losses, 1)
	assert.Contains(t, fmt.Sprint(plan.Losses), "route refunds it matches on methods")
	for _, saying := range []string{"cors is dropped", "only the removal of headers", "/invoices becomes /invoices/v1", "consumer shut-out left out"} {
		assert.Contains(t, fmt.Sprint(plan.Changes), saying)
	}

	tagged := planDrafts(t, "billing")
	assert.Equal(t, -1, find(tagged, "Rover", "stock"))
	assert.Len(t, planned[roverv1.Rover](t, tagged, "Rover", second).Spec.Subscriptions, 1, "another team's API is still subscribed to")
}

func TestATagThatNothingHasIsRefused(t *testing.T) {
	kong, err := ReadKongDump(stdin(sample(t, "kong.yaml")))
	require.NoError(t, err)
	_, err = FromKong(t.Context(), kong, nil, KongOptions{Namespace: "prod--shop--billing", Zone: "main", Tag: "biling"})
	assert.ErrorContains(t, err, `no service or consumer has the tag "biling"`)
}

func TestKongFilesAsPeopleWriteThem(t *testing.T) {
	for _, name := range []string{"B\u00fccher", "Bu\u0308cher"} {
		kong, err := ReadKongDump(stdin(sample(t, "kong.yaml", "Billing API", name)))
		require.NoError(t, err)
		plan, err := FromKong(t.Context(), kong, nil, KongOptions{Namespace: "prod--shop--billing", Zone: "main"})
		require.NoError(t, err)
		assert.Contains(t, plan.Changes, Note{"service " + name, "its Rover is called bucher"})
	}
	for saying, edits := range map[string][]string{
		"services.port must be a whole number, and is of the type string": {"port: 80", `port: "80"`},
		"services.routes.paths must be a list":                            {"[/invoices]", "/invoices"},
	} {
		_, err := ReadKongDump(stdin(sample(t, "kong.yaml", edits...)))
		assert.ErrorContains(t, err, saying)
	}
}

func TestWhatADeckFileSharesCounts(t *testing.T) {
	const shared = `
_info:
  defaults:
    service: {protocol: https, port: 8443, path: /api}
    route: {strip_path: false, preserve_host: true}
    upstream: {algorithm: least-connections}
    target: {weight: 10}
_plugin_configs:
  payers: {allow: [payers]}
  slow: {second: 1, minute: 5}
---
`
	const entities = `
services:
  - name: billing
    host: pool
    client_certificate: 0c1a
    plugins: [{name: acl, _config: payers}, {name: rate-limiting, _config: slow, config: {minute: 9}}]
    routes: [{name: invoices, paths: [/invoices/v1]}]
  - {name: stock, host: stock.example.com, port: 443, routes: [{name: stock, paths: [/stock/v1], strip_path: true, preserve_host: false}]}
  - {name: depot, url: "http://depot.example.com", routes: [{name: depot, paths: [/depot/v1], preserve_host: false}]}
consumers: [{username: till, acls: [{group: payers}]}]
consumer_groups: [{name: gold, consumers: [{username: till}], plugins: [{name: rate-limiting, config: {hour: 7}}]}]
upstreams: [{name: pool, targets: [{target: "a.example.com:1"}, {target: "b.example.com:1", weight: 90}]}]
`
	kong, err := ReadKongDump(stdin(shared + entities))
	require.NoError(t, err)
	plan, err := FromKong(t.Context(), kong, nil, KongOptions{Namespace: "prod--shop--billing", Zone: "main"})
	require.NoError(t, err)
	require.Empty(t, plan.Losses)
	exposure := func(rover string) *roverv1.APIExposure {
		return planned[roverv1.Rover](t, plan, "Rover", rover).Spec.Exposures[0].API
	}
	billing := exposure("billing")
	assert.Equal(t, []roverv1.Upstream{
		{URL: "https://a.example.com:1/api/invoices/v1", Weight: 10}, {URL: "https://b.example.com:1/api/invoices/v1", Weight: 90},
	}, billing.Upstreams)
	assert.Equal(t, roverv1.LeastConnections, billing.Traffic.LoadBalancing.Strategy)
	assert.Equal(t, roverv1.Limits{Second: 1, Minute: 9}, billing.Traffic.RateLimit.Consumers.Default.Limits)
	assert.Equal(t, "https://stock.example.com/api", exposure("stock").Upstreams[0].URL)
	assert.Equal(t, "http://depot.example.com/api/depot/v1", exposure("depot").Upstreams[0].URL)
	assert.Len(t, planned[roverv1.Rover](t, plan, "Rover", "till").Spec.Subscriptions, 1)
	for _, saying := range []string{"route invoices preserve_host is dropped", "service billing its client certificate", "consumer group gold the plugin rate-limiting"} {
		assert.Contains(t, fmt.Sprint(plan.Changes), saying)
	}
	assert.NotContains(t, fmt.Sprint(plan.Changes), "route stock preserve_host")

	for text, saying := range map[string]string{
		entities: `refers to "payers" in _plugin_configs, which the source lacks`,
		shared + strings.Replace(shared, "8443", "443", 1) + entities: "_info.defaults.service differs",
	} {
		_, err := ReadKongDump(stdin(text))
		assert.ErrorContains(t, err, saying)
	}
}

func TestKongIsOnlyReadPageByPage(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, http.MethodGet, r.Method)
		page := map[string]any{"data": []any{}}
		switch offset := r.URL.Query().Get("offset"); {
		case r.URL.Path == "/moved/plugins":
			http.Redirect(w, r, "/admin/plugins", http.StatusFound)
			return
		case r.Header.Get("Apikey") != "hush":
			w.WriteHeader(http.StatusUnauthorized)
		case !strings.HasPrefix(r.URL.Path, "/admin/"):
			page = map[string]any{"message": "hello"}
		case r.URL.Path == "/admin/services" && offset == "":
			page = map[string]any{"data": []any{map[string]string{"id": "1"}}, "offset": "a+b=", "next": "/services?offset=a%2Bb%3D"}
		case r.URL.Path == "/admin/services" && offset == "a+b=":
			page["data"] = []any{map[string]string{"id": "2"}}
		case r.URL.Path == "/admin/routes":
			page["data"] = []any{map[string]any{"id": "3", "service": map[string]string{"id": "2"}, "consumer": nil}}
		}
		assert.NoError(t, json.NewEncoder(w).Encode(page))
	}))
	defer server.Close()
	signed := http.Header{"Apikey": {"hush"}}
	kong, err := KongAdmin{URL: server.URL + "/admin/", Header: signed}.Read(t.Context())
	require.NoError(t, err)
	require.Len(t, kong.Services, 2)
	assert.Same(t, kong.Services[1], kong.Routes[0].Service.to)

	for saying, admin := range map[string]KongAdmin{
		"401 Unauthorized":      {URL: server.URL + "/admin"},
		"302 Found":             {URL: server.URL + "/moved", Header: signed},
		"no list of Kong's":     {URL: server.URL, Header: signed},
		"user name or password": {URL: strings.Replace(server.URL, "//", "//a:hush@", 1)},
	} {
		_, err := admin.Read(t.Context())
		require.ErrorContains(t, err, saying)
		assert.NotContains(t, err.Error(), "hush")
	}
	_, err = ReadKongDump(stdin(sample(t, "kong.yaml", "consumer: till", "consumer: nobody")))
	assert.ErrorContains(t, err, `the consumer "nobody", which the source lacks`)
}
