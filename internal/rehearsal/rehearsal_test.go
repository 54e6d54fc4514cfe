package rehearsal

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/validate"
)

// bench is a cluster, itself in memory. tests/e2e holds plans against the real one.
type bench struct {
	*testing.T
	cluster *Rehearsal
	// home, if set, is the one namespace in which the asker has rights.
	home string
}

func manifest(kind, namespace, name, spec string) string {
	return fmt.Sprintf("{kind: %s, metadata: {namespace: %q, name: %s}, spec: {%s}}", kind, namespace, name, spec)
}

func zone(name string) string {
	return manifest("Zone", "dev", name, `visibility: Enterprise,
		identityProvider: {url: "https://login.example.com", admin: {clientId: admin-cli, userName: admin, password: secret/admin/password}},
		gateway: {admin: {url: "https://kong-`+name+`.example.com"}, presets: [{name: default, default: true, urls: [{hostname: `+name+`.example.com, basePath: /}]}]}`)
}

func specification(team, api string) string {
	return manifest("ApiSpecification", "dev--shop--"+team, api, `specification: '{"openapi": "3.0.3", "info": {"title": "T", "version": "1.0"},
		"servers": [{"url": "https://example.com/`+api+`/v1"}], "components": {"securitySchemes": {"oauth2": {"type": "oauth2", "flows": {"clientCredentials": {"scopes": {"read": ""}}}}}}}'`)
}

func rover(team, name, zone, more string) string {
	return manifest("Rover", "dev--shop--"+team, name, "zone: "+zone+", "+more)
}

func exposing(api, strategy string) string {
	return `exposures: [{api: {basePath: /` + api + `/v1, upstreams: [{url: "https://backend.example.com"}], approval: {strategy: ` + strategy + `}}}], `
}

func subscribing(api string) string { return "subscriptions: [{api: {basePath: /" + api + "/v1}}], " }

func newBench(t *testing.T) *bench {
	b := &bench{T: t, cluster: of(nil, Scope{})}
	all := []string{
		manifest("Namespace", "", "dev", ""), manifest("Environment", "dev", "dev", ""), manifest("Group", "dev", "shop", "displayName: Shop"), zone("east"), zone("west"),
	}
	for _, team := range []string{"orders", "web", "app"} {
		all = append(all, manifest("Team", "dev", "shop--"+team, "group: shop, name: "+team+", email: t@example.com, members: [{name: A, email: a@example.com}]"), specification(team, team))
	}
	b.apply(planv1.PlanReviewSpec{}, all...)
	return b
}

func (b *bench) spec(spec planv1.PlanReviewSpec, manifests []string) planv1.PlanReviewSpec {
	for _, text := range manifests {
		o := &unstructured.Unstructured{}
		require.NoError(b, yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", " ")), &o.Object), text)
		empty, err := scheme.New(o.GetKind())
		require.NoError(b, err)
		o.SetGroupVersionKind(scheme.GroupVersionKind(empty))
		raw, err := json.Marshal(validate.Completed(o))
		require.NoError(b, err)
		spec.Objects = append(spec.Objects, runtime.RawExtension{Raw: raw})
	}
	return spec
}

func (b *bench) reviewer() Reviewer {
	return Reviewer{
		Cluster: b.cluster.memory,
		May: func(_ context.Context, _ string, on object.Ref) (bool, error) {
			return b.home == "" || on.Namespace == b.home, nil
		},
		Admit: func(_ context.Context, _ client.Reader, o, _ object.Object) (object.Object, error) {
			if o.GetNamespace() == "" {
				return o, nil
			}
			labels := map[string]string{common.EnvironmentLabel: names.Environment(o.GetNamespace())}
			maps.Copy(labels, o.GetLabels())
			for _, to := range delivery.References(o) {
				labels[delivery.Labels[to.Kind]] = delivery.RefValue(to.Namespace, to.Name)
			}
			if decision, isDecision := o.(*approvalv1.Decision); isDecision {
				labels[approval.ApprovalLabel], decision.Spec.By, decision.Spec.At = names.Digest(decision.Spec.Approval), "ann@example.com", metav1.NowMicro()
			}
			o.SetLabels(labels)
			o.SetFinalizers([]string{common.Finalizer})
			return o, nil
		},
		Protect: func(context.Context, client.Reader, object.Object, object.Object) (string, error) { return "", nil },
	}
}

func (b *bench) plan(spec planv1.PlanReviewSpec, manifests ...string) planv1.Plan {
	writes := b.cluster.memory.version
	plan, err := b.reviewer().Review(b.Context(), b.spec(spec, manifests))
	require.NoError(b, err)
	require.Empty(b, plan.Refused)
	require.Equal(b, writes, b.cluster.memory.version, "a plan writes nothing")
	return plan
}

// apply has no use for who reads what: it passes over every object until no pass writes.
func (b *bench) apply(spec planv1.PlanReviewSpec, manifests ...string) {
	objects, err := b.reviewer().decode(b.Context(), b.spec(spec, manifests))
	require.NoError(b, err)
	b.cluster.loaded = maps.Clone(b.cluster.memory.objects)
	for _, o := range objects {
		if spec.Delete {
			b.cluster.memory.delete(refOf(o))
		} else {
			o, err = b.reviewer().admit(b.Context(), b.cluster, o)
			require.NoError(b, err)
			b.cluster.memory.write(o)
			require.NoError(b, standIns{b.cluster.memory, refSet{}}.supply(o))
		}
		for writes := -1; writes != b.cluster.memory.version; {
			writes = b.cluster.memory.version
			for _, ref := range slices.Collect(maps.Keys(b.cluster.memory.objects)) {
				if i := slices.IndexFunc(b.cluster.passes, func(p pass) bool { return p.kind == ref.Kind }); i >= 0 {
					require.NoError(b, b.cluster.run(b.Context(), ref, b.cluster.passes[i].run))
				}
			}
		}
	}
}

func told(plan planv1.Plan) (lines []string) {
	for _, e := range plan.Effects {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(e.Action, e.Type, e.Name, e.Owner[strings.LastIndex(e.Owner, "/")+1:], e.Zone, e.From, e.Stage)), " "))
	}
	return lines
}

func TestAPlanEqualsPassingOverEverything(t *testing.T) {
	teams, seen := []string{"orders", "web", "app"}, map[string]bool{}
	for seed := range uint64(5) {
		b, random := newBench(t), rand.New(rand.NewPCG(seed, 0))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		for step := range 25 {
			team := pick(teams...)
			name, offer := pick("one", "two"), ""
			// Two Rovers that wait for the same specification race for it, and no plan can tell the winner.
			if name == "one" {
				offer = pick("", exposing(team, "Auto"), exposing(team, pick("Auto", "Simple")))
			}
			change := rover(team, name, pick("east", "west"), offer+pick("", subscribing(pick(teams...)), subscribing(pick(teams...))))
			if random.IntN(8) == 0 {
				change = specification(team, team)
			}
			spec := planv1.PlanReviewSpec{Delete: random.IntN(6) == 0}
			before, plan := b.cluster.picture(t.Context(), nil), b.plan(spec, change)
			b.apply(spec, change)
			var happened planv1.Plan
			require.NoError(t, b.reviewer().compare(t.Context(), before, b.cluster.picture(t.Context(), nil), "", &happened))
			assert.Subset(t, plan.NotReady, happened.NotReady)
			plan.NotReady = happened.NotReady
			require.Equal(t, happened, plan, "seed %d, step %d, delete %t: %s", seed, step, spec.Delete, change)
			for _, effect := range plan.Effects {
				seen[string(effect.Action)+" "+string(effect.Type)] = true
			}
		}
	}
	assert.Subset(t, slices.Collect(maps.Keys(seen)), []string{
		"add route", "change route", "remove route", "add grant", "remove grant", "add client", "remove client", "add approval", "remove approval",
	})
}

func TestATeamSeesItsSubscribersAndNothingElse(t *testing.T) {
	b := newBench(t)
	b.apply(planv1.PlanReviewSpec{}, rover("orders", "orders", "east", exposing("orders", "Auto")))
	subscriber := rover("web", "front", "west", subscribing("orders"))

	b.home = "dev--shop--web"
	plan := b.plan(planv1.PlanReviewSpec{}, subscriber)
	assert.Equal(t, []string{"add client shop--web--front front west", "add grant /orders/v1 front east", "add grant /orders/v1 front west"}, told(plan))
	assert.Equal(t, 2, plan.Hidden, "the provider's routes in both zones")
	_, err := b.reviewer().Review(t.Context(), b.spec(planv1.PlanReviewSpec{}, []string{rover("orders", "orders", "east", "")}))
	assert.ErrorContains(t, err, "you may not patch Rover/dev--shop--orders/orders")
	b.apply(planv1.PlanReviewSpec{}, subscriber)

	b.home = "dev--shop--orders"
	withdrawal := rover("orders", "orders", "east", "")
	plan = b.plan(planv1.PlanReviewSpec{}, withdrawal)
	assert.Equal(t, []planv1.Loss{{Subscriber: "Rover/dev--shop--web/front", Resource: "/orders/v1"}}, plan.LosingAccess)
	assert.Empty(t, plan.NotReady, "how the subscriber's Rover stands is its own team's to see")

	b.home = ""
	assert.Equal(t, plan, b.plan(planv1.PlanReviewSpec{Namespace: "dev--shop--orders"}, withdrawal))
	assert.Len(t, b.plan(planv1.PlanReviewSpec{}, withdrawal).NotReady, 1)
}

func TestDeletingTakesAllThatIsInside(t *testing.T) {
	b := newBench(t)
	b.apply(planv1.PlanReviewSpec{}, rover("orders", "orders", "east", exposing("orders", "Auto")), rover("web", "front", "east", subscribing("orders")))
	gone := []string{"remove grant /orders/v1 front east", "remove route /orders/v1 orders east"}
	assert.Equal(t, gone, told(b.plan(planv1.PlanReviewSpec{Delete: true}, manifest("Team", "dev", "shop--orders", ""))))
	gone = append([]string{"remove client shop--web--front front east"}, gone...)
	assert.Equal(t, gone, told(b.plan(planv1.PlanReviewSpec{Delete: true}, zone("east"))))
	assert.Equal(t, gone, told(b.plan(planv1.PlanReviewSpec{Delete: true}, manifest("Environment", "dev", "dev", ""))))
}

func TestAMissingSecretMeansNoClient(t *testing.T) {
	b := newBench(t)
	b.apply(planv1.PlanReviewSpec{}, rover("orders", "orders", "east", exposing("orders", "Auto")))
	subscriber := rover("web", "front", "east", subscribing("orders")+"clientSecret: secret/own/key")
	assert.Contains(t, told(b.plan(planv1.PlanReviewSpec{}, subscriber)), "add client shop--web--front front east")
	plan := b.plan(planv1.PlanReviewSpec{Secrets: []planv1.SecretKeys{{Namespace: "dev--shop--web", Name: "own"}}}, subscriber)
	assert.NotContains(t, told(plan), "add client shop--web--front front east")
	require.Len(t, plan.NotReady, 1)
	assert.Contains(t, plan.NotReady[0].Message, "waiting for the key key of Secret own")
}

func TestARolloutIsPlannedToItsEnd(t *testing.T) {
	b := newBench(t)
	version := func(tag string) string {
		return manifest("ComponentVersion", "dev", "v"+tag, "componentRef: {name: shop}, tag: "+tag+".0.0, entrypoint: {resourceName: chart, type: helm}, "+
			"resources: {chart: {repository: example.com/shop, tag: "+tag+".0.0}}")
	}
	release := func(tag string) string {
		return manifest("Release", "dev", "shop", "uniqueName: shop, componentVersionRef: {name: v"+tag+"}")
	}
	target := func(name, more string) string {
		return strings.Replace(manifest("Target", "dev", name, "renderRegistryRef: {name: local}, "+more), "metadata: {", "metadata: {labels: {ring: "+name+"}, ", 1)
	}
	b.apply(planv1.PlanReviewSpec{}, manifest("Registry", "dev", "local", "hostname: example.com"), version("1"), version("2"), release("1"),
		manifest("Profile", "dev", "shop", "releaseRef: {name: shop}, rollout: {stages: [{name: canary, selector: {matchLabels: {ring: canary}}}, {name: rest, approval: Simple}]}"),
		target("canary", ""), target("edge", ""), target("held", ""))
	assert.Empty(t, told(b.plan(planv1.PlanReviewSpec{}, version("3"))), "what is under way does not show")
	_, err := b.cluster.finishRollouts(t.Context())
	require.NoError(t, err)

	plan := b.plan(planv1.PlanReviewSpec{}, release("2"), target("held", "pinned: [shop]"))
	assert.Equal(t, []string{"add approval dev/rollout--shop--rest shop rest", "change release shop canary 1.0.0 canary", "change release shop edge 1.0.0 rest"}, told(plan))
	assert.Equal(t, "2.0.0", plan.Effects[1].To)

	paused := All[deliveryv1.Rollout](b.cluster)[0].DeepCopy()
	paused.Spec.Paused = true
	b.cluster.memory.write(paused)
	assert.Empty(t, told(b.plan(planv1.PlanReviewSpec{}, release("2"))))
}
