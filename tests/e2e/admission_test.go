package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
)

func TestBadInputIsRefusedAndChangesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.pair(approvalv1.StrategyAuto)
	manifest := func(domain, kind, namespace, name, spec string) string {
		return fmt.Sprintf("{apiVersion: %s.windlass.dev/v1, kind: %s, metadata: {namespace: %s, name: %s}, spec: {%s}}", domain, kind, namespace, name, spec)
	}
	rover := func(spec string) string { return manifest("rover", "Rover", w.orders, "orders", "zone: main, "+spec) }
	exposure := func(basePath, upstream string) string {
		return fmt.Sprintf("{api: {basePath: %q, upstreams: [{url: %q}]}}", basePath, upstream)
	}
	exposing := func(entries ...string) string { return rover("exposures: [" + strings.Join(entries, ",") + "]") }
	document := func(text string) string {
		return manifest("rover", "ApiSpecification", w.orders, "shop-orders-v1", fmt.Sprintf("specification: %q", text))
	}
	const upstream = "https://orders.example.com"
	versions := func() string {
		return w.succeeds("kubectl", "get", "environments,teams,apispecs,rovers", "-A", "-l", common.EnvironmentLabel+"="+w.name, "-o", "jsonpath={.items[*].metadata.generation}")
	}
	before := versions()

	for _, bad := range []struct{ manifest, field, fix string }{
		{exposing(exposure("shop/orders/v1", upstream)), "spec.exposures[0].api.basePath", "starts with a slash"},
		{exposing(exposure("/shop/(.*)/v1", upstream)), "spec.exposures[0].api.basePath", "use letters, digits"},
		{exposing(exposure(ordersPath, "ftp://orders.example.com")), "spec.exposures[0].api.upstreams[0].url", "must be an http or https URL"},
		{exposing(exposure(ordersPath, "http://orders.shop.svc")), "spec.exposures[0].api.upstreams[0].url", "add it to spec.allowedUpstreams"},
		{exposing(exposure(ordersPath, stack.KongAdminURL())), "spec.exposures[0].api.upstreams[0].url", "the platform's own Kong or Keycloak"},
		{exposing(exposure(ordersPath, upstream), exposure(ordersPath, upstream)), "spec.exposures[1].api.basePath", "remove one of them"},
		{exposing(strings.Repeat(exposure(ordersPath, upstream)+",", 150) + "{}"), "spec.exposures", "must have at most 150 items"},
		{exposing("{event: {eventType: a}}"), "spec.exposures[0].event.eventType", "ending in the major version"},
		{rover("subscriptions: [{api: {basePath: /a/v1, security: {m2m: {scopes: ['$(1)']}}}}]"), "spec.subscriptions[0].api.security.m2m.scopes[0]", "must be at most 128 letters"},
		{rover("subscriptions: nope"), "spec.subscriptions", "expected list"},
		{rover("subscription: []"), "spec.subscription", "field not declared in schema"},
		{rover("clientSecret: secret/only-a-name"), "spec.clientSecret", "secret/<name>/<key>"},
		{document("openapi: 3.0.0\ninfo: [unclosed"), "spec.specification", "cannot be read as YAML or JSON: line"},
		{document("openapi: 3.0.0\ninfo: {version: 2.0.0}\nservers: [{url: /shop/orders/v1}]"), "spec.specification", "must end in /v2"},
		{document(strings.Repeat("#", 1<<20+1)), "spec.specification", "the limit is 1048576"},
		{manifest("rover", "Rover", w.name, "astray", "zone: main"), "metadata.namespace", "apply this in <environment>--<group>--<team>"},
		{manifest("rover", "Rover", w.orders, "a--b", "zone: main"), "metadata.name", "single dashes"},
		{manifest("rover", "Rover", w.orders, "x, labels: {windlass.dev/environment: prod}", "zone: main"), "metadata.labels[windlass.dev/environment]", "remove the label"},
		{manifest("organization", "Team", w.name, "orders", "group: shop, name: orders, email: a@example.com, members: [{name: A, email: a@example.com}]"), "metadata.name", "name this one shop--orders"},
		{manifest("admin", "Environment", w.name, w.name, "realmName: another"), "realmName", "cannot change"},
	} {
		output, code := w.shell("# YAML\n"+bad.manifest, "kubectl", "apply", "--server-side", "--force-conflicts", "-f", "-")
		output = output[:min(len(output), 2000)]
		assert.Equal(t, 1, code, output)
		assert.Contains(t, output, bad.field)
		assert.Contains(t, output, bad.fix)
	}
	assert.Equal(t, before, versions())

	for _, usage := range [][]string{{"approve"}, {"approvals", "-o", "xml"}, {"nonsense"}, {"dev", "stop", "nothing"}} {
		output, code := w.shell("", "windlass", usage...)
		assert.Equal(t, 2, code, output)
	}
}
