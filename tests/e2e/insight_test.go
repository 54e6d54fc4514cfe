package e2e

import (
	"encoding/csv"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/api/common"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// asMember gives the flags of somebody who has a team's rights, and cannot reach Temporal.
func asMember(user string) []string { return []string{"--as", user, "--temporal-address="} }

// asks runs a command until its JSON passes a check.
func asks[Answer any](w *world, check func(*assert.CollectT, *Answer), args ...string) (answer *Answer) {
	w.Helper()
	require.EventuallyWithT(w, func(c *assert.CollectT) {
		output, err := stack.Command(w.Context(), "windlass", append(args, "-o", "json")...).CombinedOutput()
		require.NoError(c, err, "%s", output)
		answer = new(Answer)
		require.NoError(c, json.Unmarshal(output, answer), "%s", output)
		check(c, answer)
	}, patience/2, 5*tick)
	return answer
}

// why waits until the way from an object to its first root cause is as wanted, and returns the text that people get.
func (w *world) why(object, namespace, want string, flags ...string) (*insight.Explanation, string) {
	w.Helper()
	var text strings.Builder
	answer := asks(w, func(c *assert.CollectT, e *insight.Explanation) {
		n, way := e.Tree, e.Tree.Title
		for ; len(n.Causes) > 0; n = n.Causes[0] {
			way += " > " + n.Causes[0].Title
		}
		text.Reset()
		require.NoError(c, e.Write(&text))
		assert.Equal(c, want, way+": "+string(n.State), text.String())
	}, append([]string{"why", object, "-n", namespace}, flags...)...)
	w.Log("\n" + text.String())
	return answer, text.String()
}

// fixes runs the first command that why offers, with more arguments.
func (w *world) fixes(e *insight.Explanation, more string) {
	w.Helper()
	require.NotEmpty(w, e.Fixes)
	w.succeeds("sh", "-c", e.Fixes[0].Command+" "+more)
}

// manual runs the commands of a section of the manual's page.
func (w *world) manual(heading string) string {
	w.Helper()
	output := w.runbook("insight.md").run(heading)
	w.Log("\n" + output)
	return output
}

// step runs a subtest in a copy of the world.
func (w *world) step(name string, run func(*world)) {
	w.Run(name, func(t *testing.T) {
		own := *w
		own.T = t
		run(&own)
	})
}

func TestInsightInAnEnvironment(t *testing.T) {
	t.Parallel()
	kong, hooks := newPrivateKong(t), newReceiver(t)
	w := newWorld(t, kong.serving(true, 0))
	dead := &notificationv1.NotificationChannel{ObjectMeta: metaAt(w.orders, "chat")}
	dead.Spec.Webhook = &notificationv1.Webhook{URL: hooks.url + "/dead"}
	w.create(dead)
	_, consumer := w.pair(approvalv1.StrategySimple, "read")
	subscriber := func(name, basePath string) *roverv1.Rover {
		rover := fixture.Rover(w.web, name, w.zone.Name)
		rover.Spec.Subscriptions = []roverv1.Subscription{fixture.Subscription(basePath)}
		return rover
	}

	const stockPath, placed = "/shop/stock/v1", "shop.order.placed.v1"
	dark, stock, orphans := w.newZone("dark"), fixture.Rover(w.orders, "stock", "dark"), fixture.Team(w.name, "orphans", ann)
	dark.Spec.IdentityProvider.Admin.Password = "secret/dark/password"
	stock.Spec.Exposures = []roverv1.Exposure{fixture.Exposure(stockPath, stack.URL("echo"), approvalv1.StrategyAuto)}
	orphans.Name, orphans.Spec.Group = "lost--orphans", "lost"
	shelf, listener := subscriber("shelf", stockPath), fixture.Rover(w.web, "listener", w.zone.Name)
	listener.Spec.Subscriptions = []roverv1.Subscription{fixture.EventSubscription(placed, "")}
	w.create(dark, stock, orphans, shelf, listener, fixture.Specification(w.orders, stockPath),
		subscriber("typo", "/shop/order/v1"), fixture.Specification(w.web, ordersPath))

	w.step("an API that nobody has registered", func(w *world) {
		_, text := w.why("rover/typo", w.web, "Rover typo > subscription to /shop/order/v1 > API /shop/order/v1: Missing", asMember(cleo)...)
		assert.Contains(w, text, "The nearest that exist: "+ordersPath)
	})
	w.step("a base path of another team", func(w *world) {
		_, text := w.why("apispec/shop-orders-v1", w.web, "ApiSpecification shop-orders-v1 > Api shop-orders-v1: Blocked", asMember(cleo)...)
		assert.Contains(w, text, "team shop--orders holds "+ordersPath)
	})
	w.step("a Team without its Group", func(w *world) {
		w.why("teams.organization.windlass.dev/lost--orphans", w.name, "Team lost--orphans > Group lost: Missing")
	})
	w.step("events in a zone without a broker", func(w *world) {
		w.why("rover/listener", w.web, "Rover listener > subscription to "+placed+" > EventConfig of Zone main: Missing")
	})
	w.create(stack.EventConfig(w.name, w.zone.Name), fixture.EventSpecification(w.orders, placed, ""))
	w.step("a type of event that nobody exposes", func(w *world) {
		w.why("rover/listener", w.web, "Rover listener > subscription to "+placed+" > exposure of "+placed+": Missing")
		publisher := fixture.Rover(w.orders, "publisher", w.zone.Name)
		publisher.Spec.Exposures = []roverv1.Exposure{fixture.EventExposure(placed, approvalv1.StrategyAuto)}
		w.create(publisher)
		w.ready(listener)
	})
	w.step("a webhook that fails", func(w *world) {
		var all notificationv1.NotificationList
		w.eventually(func(c *assert.CollectT) {
			require.NoError(c, kube.List(w.Context(), &all, client.InNamespace(w.orders)))
			all.Items = slices.DeleteFunc(all.Items, func(n notificationv1.Notification) bool { return !strings.Contains(n.Name, "--created--") })
			require.NotEmpty(c, all.Items)
		})
		_, text := w.why("notification/"+all.Items[0].Name, w.orders, "Notification "+all.Items[0].Name+" > sending through chat: Failing")
		assert.Contains(w, text, "502 Bad Gateway")
	})
	w.step("a provider whose Zone lacks a Secret", func(w *world) {
		_, text := w.why("rover/shelf", w.web, "Rover shelf > subscription to "+stockPath+" > exposure of "+stockPath+": Hidden", asMember(cleo)...)
		assert.NotContains(w, text, "dark", "the provider's Rover is not Cleo's to see")
		w.why("rover/stock", w.orders, "Rover stock > Zone dark: Hidden", asMember(ann)...)
		e, _ := w.why("apisubscription/shelf--shop-stock-v1", w.web,
			"ApiSubscription shelf--shop-stock-v1 > Rover shelf > subscription to "+stockPath+" > Rover stock > Zone dark > Secret dark: Missing")
		assert.Equal(w, "kubectl create secret generic dark -n "+w.name+" --from-file=password=FILE", e.Fixes[0].Command)
		w.edit(stock, func() { stock.Spec.Zone = w.zone.Name })
		w.ready(shelf)
	})
	w.create(&corev1.Secret{ObjectMeta: metaAt(w.name, "dark"), StringData: map[string]string{"password": stack.KeycloakPassword}})
	w.step("an Approval", func(w *world) {
		e, text := w.why("rover/storefront", w.web, "Rover storefront > subscription to "+ordersPath+" > Approval "+approvalOf(consumer)+": Waiting", asMember(cleo)...)
		assert.Contains(w, text, "Who may decide: "+ann+", "+bob)
		assert.Equal(w, stack.URL("temporal-ui")+"/namespaces/default/workflows/rover%2F"+w.web+"%2Fstorefront", e.TemporalURL)
		assert.Contains(w, w.manual("Why"), e.Fixes[0].Command)
		w.fixes(e, "--as "+ann+" -m '=welcome'")
		w.ready(consumer)
		w.why("rover/storefront", w.web, "Rover storefront: Ready", asMember(cleo)...)
	})
	w.step("access", func(w *world) { w.showsAccess() })
	w.step("a call that keeps failing", func(w *world) {
		kong.down.Store(true)
		defer kong.down.Store(false)
		w.edit(consumer, func() { consumer.Spec.IPRestrictions = &roverv1.IPRestrictions{Allow: []string{"127.0.0.1"}} })
		const way = "Rover storefront > writing to Kong in Zone main"
		_, text := w.why("rover/storefront", w.web, way+": Failing", asMember(cleo)...)
		assert.Regexp(w, `no answer from Kong's Admin API(?s:.*)At least \d+ attempts? ha.* failed; the next comes within 10s`, text)
		asks(w, func(c *assert.CollectT, e *insight.Explanation) {
			require.NotEmpty(c, e.Tree.Causes)
			retry := e.Tree.Causes[0].Retry
			require.NotNil(c, retry)
			assert.Greater(c, retry.Attempts, 2)
			assert.False(c, retry.Next.IsZero())
		}, "why", "rover", "storefront", "-n", w.web)
		assert.Contains(w, w.manual("Retries and Temporal"), "attempts have failed")
	})
	w.step("history", func(w *world) {
		w.ready(consumer)
		w.showsHistory()
	})
	w.step("a revoked application", func(w *world) {
		w.create(&roverv1.Revocation{ObjectMeta: metaAt(w.name, "leak"), Spec: roverv1.RevocationSpec{Team: "shop--web", Application: "shelf"}})
		e, _ := w.why("rover/shelf", w.web, "Rover shelf > Revocation leak: Denied", asMember(cleo)...)
		w.why("revocation/leak", w.name, "Revocation leak: Ready", asMember(cleo)...)
		assert.NotContains(w, w.succeeds("windlass", "access", "-n", w.name), stockPath)
		w.fixes(e, "--keep-secret --reason cleaned")
		w.ready(shelf)
		assert.Regexp(w, `(?s)Decision .* revoked shelf.*Decision .* lifted the revocation of shelf: “cleaned”`, w.succeeds("windlass", "history", "rover/shelf", "-n", w.web))
	})
	w.step("a paused Zone", func(w *world) {
		w.succeeds("windlass", "pause", "zone", w.zone.Name, "-n", w.name, "--reason", "Kong upgrade")
		w.edit(consumer, func() { consumer.Spec.IPRestrictions = nil })
		e, text := w.why("rover/storefront", w.web, "Rover storefront > Zone main: Paused", asMember(cleo)...)
		assert.Contains(w, text, "(Kong upgrade)")
		w.fixes(e, "")
		w.ready(consumer)
	})
	w.step("a deletion that is held for an Approval", func(w *world) {
		protect := func(by string) {
			w.succeeds("kubectl", "patch", "environment", w.name, "-n", w.name, "--type=merge", "-p", `{"spec":{"deletionProtection":"`+by+`"}}`)
		}
		protect("Approval")
		defer protect("None")
		refusal := kube.Delete(w.Context(), stock)
		require.ErrorContains(w, refusal, "windlass approve")
		question := regexp.MustCompile(`delete-rover-\w+`).FindString(refusal.Error())
		e, text := w.why("rover/stock", w.orders, "Rover stock > a deletion > Approval "+question+": Waiting")
		assert.Contains(w, text, "would lose access: shop--web/shelf")
		w.why("rover/shelf", w.web, "Rover shelf: Ready")
		w.fixes(e, "")
		_, text = w.why("rover/stock", w.orders, "Rover stock: Ready")
		assert.Contains(w, text, "passes when it is made again")
		w.remove(stock)
	})
	w.step("mistakes", func(w *world) {
		w.refuses(`"nobody" not found in namespace `+w.web, "windlass", "why", "rover/nobody", "-n", w.web)
		w.refuses("there is no Environment nowhere", "windlass", "access", "-n", "nowhere")
		w.refuses("forbidden", "windlass", "history", "rover/orders", "-n", w.orders, "--as", cleo)
		assert.Contains(w, w.succeeds("windlass", "__complete", "why", "-n", w.web, "rovers/"), "rovers/storefront\n")
	})
}

func (w *world) showsAccess() {
	w.answers(http.StatusOK, ordersPath, w.token(w.consumer("storefront")))
	rows := func(flags ...string) (all []string) {
		output, err := stack.Command(w.Context(), "windlass", append([]string{"access", "-n", w.name, "-o", "csv"}, flags...)...).Output()
		require.NoError(w, err)
		table, err := csv.NewReader(strings.NewReader(string(output))).ReadAll()
		require.NoError(w, err)
		for _, row := range table[1:] {
			all = append(all, strings.Join(slices.Concat(row[2:7], row[10:12]), "|"))
		}
		return all
	}
	decided := []string{
		"storefront|API|" + ordersPath + "|read|shop--orders|Simple|" + ann, "shelf|API|/shop/stock/v1||shop--orders|Auto|",
		"listener|Event|shop.order.placed.v1||shop--orders|Auto|",
	}
	assert.Equal(w, decided, rows())
	assert.Equal(w, decided, rows("--as", bob), "the provider has the Approvals")
	assert.Equal(w, []string{"storefront|API|" + ordersPath + "|read|shop--orders||"}, rows("--as", cleo, "--resource", "/shop/orders"), "the caller has not")
	assert.Empty(w, rows("--as", "stranger@example.com"))
	assert.Regexp(w, `shop--web--storefront +API +`+ordersPath+` +read +shop--orders .* `+ann, w.manual("Access"))
}

func (w *world) showsHistory() {
	tells := func(c *assert.CollectT, timeline *insight.Timeline, pattern string) {
		var text strings.Builder
		require.NoError(c, timeline.Write(&text))
		assert.Regexp(c, "(?s)"+pattern, text.String())
	}
	asks(w, func(c *assert.CollectT, timeline *insight.Timeline) {
		tells(c, timeline, `Change .* created.*asks to subscribe.*Decision +`+ann+` +Allow .*=welcome.*changed the spec.*`+
			`Retry .*writing to Kong in Zone main failed.*writing to Kong in Zone main succeeded.*Ready: `)
	}, "history", "rover/storefront", "-n", w.web)
	assert.Contains(w, w.manual("History"), "=welcome")

	// Who decided is the provider's to show.
	text := w.succeeds("windlass", "history", "rover/storefront", "-n", w.web, "--as", cleo)
	assert.Contains(w, text, "which only team shop--orders can show you")
	assert.NotContains(w, text, ann)
	assert.Contains(w, w.succeeds("windlass", append([]string{"history", "rover/orders", "-n", w.orders}, asMember(bob)...)...), "=welcome")
}

func TestInsightOutsideEnvironments(t *testing.T) {
	t.Parallel()
	w, catalog, code := fleetWorld(t), plainWorld(t), newCodeWorld(t)
	release, profile := w.fleetRelease("shop")
	profile.Spec.Rollout = &deliveryv1.RolloutPolicy{Stages: []deliveryv1.Stage{{Name: "all", Approval: approvalv1.StrategySimple}}}
	unbuilt := &deliveryv1.Release{ObjectMeta: w.fleetMeta("unbuilt"), Spec: deliveryv1.ReleaseSpec{ComponentVersionRef: deliveryv1.Ref{Name: "shop-2-0-0"}}}
	borrowed := &deliveryv1.Release{ObjectMeta: w.fleetMeta("borrowed"), Spec: deliveryv1.ReleaseSpec{ComponentVersionRef: catalog.fleetVersion("stock", "1.0.0")}}
	borrowed.Spec.ComponentVersionRef.Namespace = catalog.name
	target := &deliveryv1.Target{ObjectMeta: w.fleetMeta("edge"), Spec: deliveryv1.TargetSpec{RenderRegistryRef: deliveryv1.Ref{Name: "local"}}}
	binding := &deliveryv1.ReleaseBinding{ObjectMeta: w.fleetMeta("next"), Spec: deliveryv1.ReleaseBindingSpec{
		TargetRef: deliveryv1.Ref{Name: "edge"}, ReleaseRef: deliveryv1.LocalRef{Name: "unbuilt"},
	}}
	bundle := &configv1.ConfigBundle{ObjectMeta: w.fleetMeta("app"), Spec: configv1.ConfigBundleSpec{Data: map[string]string{"level": "info"}}}
	cluster := &clusterv1.Cluster{}
	require.NoError(t, yaml.UnmarshalStrict([]byte(readText(t, "../../examples/cluster/cluster.yaml")), cluster))
	cluster.Namespace, cluster.Name = w.name, "edge-1"
	w.create(target, release, profile, unbuilt, borrowed, binding, &corev1.ConfigMap{ObjectMeta: w.fleetMeta("app")}, bundle, cluster, code.instance)

	w.step("a version that the catalog lacks", func(w *world) {
		_, text := w.why("tgt/edge", w.name, "Target edge > ReleaseBinding next > Release unbuilt > ComponentVersion shop-2-0-0: Missing")
		assert.Contains(w, text, "The nearest that exist: shop-1-0-0")
	})
	w.step("a reference without a grant", func(w *world) {
		e, _ := w.why("rel/borrowed", w.name, "Release borrowed > ReferenceGrant in namespace "+catalog.name+": Missing")
		w.fixes(e, "")
		w.ready(borrowed)
	})
	w.step("a stage that waits for approval", func(w *world) {
		e, _ := w.why("profile/shop", w.name, "Profile shop > Rollout shop > Approval rollout--shop--all: Waiting")
		assert.Equal(w, "windlass approve rollout--shop--all -n "+w.name, e.Fixes[0].Command)
	})
	w.step("a deletion that something holds up", func(w *world) {
		w.remove(unbuilt)
		w.why("release/unbuilt", w.name, "Release unbuilt > ReleaseBinding next: Blocked")
	})
	w.step("somebody else's ConfigMap", func(w *world) {
		e, _ := w.why("cb/app", w.name, "ConfigBundle app > ConfigMap app: Blocked")
		w.fixes(e, "")
		w.ready(bundle)
	})
	w.step("a pause", func(w *world) {
		w.edit(bundle, func() { bundle.Annotations = map[string]string{common.PausedAnnotation: "audit"} })
		e, text := w.why("cb/app", w.name, "ConfigBundle app: Paused")
		assert.Contains(w, text, "(audit)")
		assert.Contains(w, w.succeeds("windlass", "history", "cb/app", "-n", w.name), "is paused (audit)")
		w.fixes(e, "")
		w.why("cb/app", w.name, "ConfigBundle app: Ready")
	})
	w.step("a Cluster without its credentials", func(w *world) {
		w.why("wlc/edge-1", w.name, "Cluster edge-1 > Secret edge-1: Missing")
	})
	w.step("a CodeInstance whose Secret lacks a key", func(w *world) {
		w.create(&corev1.Secret{ObjectMeta: code.stores.ObjectMeta, StringData: map[string]string{"redis": "hush"}})
		_, text := w.why("code/code", code.name, "CodeInstance code > Secret stores: Missing")
		assert.Contains(w, text, "it lacks the key")
		assert.NotContains(w, text, "hush")
	})
}
