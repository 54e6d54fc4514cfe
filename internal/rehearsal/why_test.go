package rehearsal

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// why knows many causes by the wording of a message alone. Here the activities word those messages themselves,
// so a new wording that why does not follow fails this test.
func TestWhyUnderstandsWhatTheActivitiesSay(t *testing.T) {
	const (
		ofFront   = "Rover/dev--shop--web/front"
		ofOrders  = "Rover/dev--shop--orders/orders"
		toOrders  = "subscription to /orders/v1 > "
		toPlaced  = "subscription to shop.placed.v1 > "
		onOrders  = "shop--web--front--orders-v1 -n dev--shop--orders"
		anyBroker = `local: {admin: {url: "nats://ZONE.example.com", domain: ZONE}, publishEventUrl: "https://events.example.com"}, `
	)
	offer := func(strategy, more string) string {
		return rover("orders", "orders", "east", strings.Replace(exposing("orders", strategy), "approval:", more+"approval:", 1))
	}
	decide := func(action string) string {
		return manifest("Decision", "dev--shop--orders", "answer", "approval: shop--web--front--orders-v1, action: "+action)
	}
	broker := func(zone, more string) string {
		return manifest("EventConfig", "dev--"+zone, "dev", "zone: {name: "+zone+"}, "+strings.ReplaceAll(more, "ZONE", zone))
	}
	events := func(mesh, visibility string) []string {
		return []string{
			broker("east", anyBroker+mesh), broker("west", anyBroker),
			manifest("EventSpecification", "dev--shop--orders", "shop-placed-v1", "type: shop.placed.v1, version: 1.0.0"),
			rover("orders", "orders", "east", "exposures: [{event: {eventType: shop.placed.v1, visibility: "+visibility+", approval: {strategy: Simple}}}]"),
			rover("web", "front", "west", "subscriptions: [{event: {eventType: shop.placed.v1, delivery: {type: ServerSentEvent}}}]"),
		}
	}
	fleet := func(registry, release, target string, more ...string) []string {
		return append([]string{
			manifest("Registry", "dev", "local", "hostname: example.com, "+registry),
			manifest("ComponentVersion", "dev", "v1", "componentRef: {name: shop}, tag: 1.0.0, entrypoint: {resourceName: chart, type: helm}, "+
				"resources: {chart: {repository: example.com/shop, tag: 1.0.0}}"),
			manifest("Release", "dev", "shop", "uniqueName: shop, componentVersionRef: {name: v1}, "+release),
			manifest("ReleaseBinding", "dev", "shop", "releaseRef: {name: shop}, targetRef: {name: edge}"),
			manifest("Target", "dev", "edge", "renderRegistryRef: {name: local}, "+target),
		}, more...)
	}

	for _, c := range []struct {
		manifests []string
		// deleted, if set, goes after the manifests are applied.
		about, deleted string
		// way leads to the first root cause, and command is part of a fix.
		way, command string
	}{
		{[]string{rover("web", "front", "north", "")}, ofFront, "", "Zone north: Missing", "windlass apply -n dev"},
		{[]string{offer("Auto", "traffic: {failover: {zones: [north]}}, ")}, ofOrders, "", "exposure of /orders/v1 > Zone north: Missing", "windlass apply -n dev"},
		{[]string{offer("Auto", ""), paused(zone("east")), front}, ofFront, "", "Zone east: Paused", "windlass unpause zone east -n dev"},
		{
			[]string{rover("web", "front", "east", subscribing("orders")+"clientSecret: secret/own/key")},
			ofFront, "Secret/dev--shop--web/own", "Secret own: Missing", "kubectl create secret generic own -n dev--shop--web",
		},
		{
			[]string{manifest("Secret", "dev--shop--web", "front-credentials", ""), front},
			ofFront, "", "Secret front-credentials: Blocked", "kubectl delete secret/front-credentials",
		},
		{[]string{manifest("Application", "dev--shop--web", "front", ""), front}, ofFront, "", "Application front: Blocked", "kubectl delete application"},
		{[]string{front}, ofFront, "", toOrders + "exposure of /orders/v1: Missing", "windlass apply -n dev--shop--orders"},
		{[]string{offer("Simple", ""), front}, ofFront, "", toOrders + "Approval shop--web--front--orders-v1: Waiting", "windlass approve " + onOrders},
		{[]string{offer("Auto", ""), front, decide("Deny")}, ofFront, "", toOrders + "Approval shop--web--front--orders-v1: Denied", "windlass approve " + onOrders},
		{[]string{offer("Auto", ""), front, decide("Suspend")}, ofFront, "", toOrders + "Approval shop--web--front--orders-v1: Denied", "windlass resume " + onOrders},
		{
			[]string{offer("Auto", "visibility: Zone, "), rover("web", "front", "west", subscribing("orders"))},
			ofFront, "", toOrders + "exposure of team shop--orders: Denied", "windlass apply -n dev--shop--orders",
		},
		{
			[]string{rover("web", "front", "east", "subscriptions: [{api: {basePath: /orders/v1, organization: acme}}]")},
			ofFront, "", toOrders + "RemoteOrganization with the id acme: Missing", "windlass apply -n dev",
		},
		{
			[]string{manifest("ApiCategory", "dev", "other", "labelValue: other, active: true, allowTeams: {names: [shop--web]}")},
			"ApiSpecification/dev--shop--orders/orders", "", "ApiCategory other: Denied", "kubectl edit apicategory",
		},
		{
			[]string{strings.Replace(specification("web", "orders"), "name: orders", "name: rival", 1)},
			"ApiSpecification/dev--shop--web/rival", "", "Api orders-v1: Blocked", "kubectl delete apispecification",
		},
		{events("", "World"), ofFront, "", toPlaced + "Approval shop--web--front--shop.placed.v1: Waiting", "windlass approve"},
		{events("", "Zone"), ofFront, "", toPlaced + "exposure of team shop--orders: Denied", "windlass apply -n dev--shop--orders"},
		{events("mesh: {zoneNames: [north]}", "World"), ofFront, "", toPlaced + "EventConfig dev: Denied", "kubectl edit eventconfig"},
		{events("", "World"), ofFront, "EventConfig/dev--west/dev", toPlaced + "EventConfig of Zone west: Missing", "windlass apply -n dev--west"},
		{[]string{broker("west", "proxy: {targetZone: {name: east}}")}, "EventConfig/dev--west/dev", "", "EventConfig of Zone east: Missing", "windlass apply -n dev--east"},
		{fleet("requireBinding: true", "", ""), "Target/dev/edge", "", "RegistryBinding in namespace dev: Missing", "kubectl create -n dev"},
		{fleet("", "", "frozen: true"), "Target/dev/edge", "", ": Paused", `"frozen":false`},
		{fleet("", "userdataValues: [{from: site, to: site}]", ""), "Target/dev/edge", "", "ReleaseBinding shop: Blocked", "kubectl edit target"},
		{
			fleet("", "", "", manifest("Target", "dev", "edge", "renderRegistryRef: {name: local}, pinned: [shop]")),
			"ReleaseBinding/dev/shop", "", ": Paused", "kubectl edit target",
		},
	} {
		t.Run(c.way, func(t *testing.T) {
			b := newBench(t)
			b.apply(applying, c.manifests...)
			if deleted, given := object.ParseRef(c.deleted); given {
				b.cluster.memory.delete(deleted)
				require.NoError(t, b.cluster.Settle(t.Context()))
			}
			about, _ := object.ParseRef(c.about)
			e, err := insight.Inspector{Kube: b.cluster.memory}.Why(t.Context(), about)
			require.NoError(t, err)
			var text strings.Builder
			require.NoError(t, e.Write(&text))

			var way []string
			n := e.Tree
			for ; len(n.Causes) > 0; n = n.Causes[0] {
				way = append(way, n.Causes[0].Title)
			}
			assert.Equal(t, c.way, strings.Join(way, " > ")+": "+string(n.State), text.String())
			assert.True(t, slices.ContainsFunc(e.Fixes, func(fix insight.Fix) bool { return strings.Contains(fix.Command, c.command) }), text.String())
		})
	}
}
