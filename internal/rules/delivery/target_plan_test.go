package delivery

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

func inFleet(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "fleet", Name: name} }

func bind(name, component, version string) Bound {
	return Bound{
		Binding: &deliveryv1.ReleaseBinding{ObjectMeta: inFleet(name)},
		Release: &deliveryv1.Release{ObjectMeta: metav1.ObjectMeta{Namespace: "fleet", Name: name, Labels: map[string]string{"app": component}}},
		Version: &deliveryv1.ComponentVersion{Spec: deliveryv1.ComponentVersionSpec{
			ComponentRef: deliveryv1.LocalRef{Name: component}, Tag: version, Entrypoint: deliveryv1.Entrypoint{ResourceName: "chart"},
			Resources: map[string]deliveryv1.Resource{"chart": {Repository: "Charts.example.com/" + component, Tag: version}},
		}},
	}
}

// upgrading has published db and web at version 1, and asks for version 2 of both.
func upgrading() TargetWorld {
	world := TargetWorld{
		Target: &deliveryv1.Target{ObjectMeta: inFleet("edge")}, Registry: &deliveryv1.Registry{ObjectMeta: inFleet("render")},
		Bound: []Bound{bind("db", "db", "1"), bind("web", "web", "1")},
	}
	world.Published, world.Bound = PlanTarget(world).Bootstrap, []Bound{bind("db", "db", "2"), bind("web", "web", "2")}
	return world
}

func pullFrom(secret string) Pull {
	return Pull{&deliveryv1.RegistryBinding{ObjectMeta: inFleet(secret)}, &deliveryv1.Registry{Spec: deliveryv1.RegistrySpec{Hostname: "charts.example.com", TargetPullSecretName: secret}}}
}

func TestWhatATargetPublishes(t *testing.T) {
	for name, c := range map[string]struct {
		change    func(*TargetWorld)
		published []string
		ok        bool
	}{
		"both upgrade":         {func(*TargetWorld) {}, []string{"db 2", "web 2"}, true},
		"a binding is removed": {func(w *TargetWorld) { w.Bound = w.Bound[1:] }, []string{"web 2"}, true},
		"a Release is missing": {func(w *TargetWorld) { w.Bound[0].Release = nil }, []string{"db 1", "web 2"}, false},
		"a version is missing": {func(w *TargetWorld) { w.Bound[0].Version = nil }, []string{"db 1", "web 2"}, false},
		"a render fails": {
			func(w *TargetWorld) { w.Obstacles = []Obstacle{{Chart: PlanTarget(*w).Charts[0].Record.Name}} }, []string{"db 1", "web 2"}, false,
		},
		"userdata is missing": {
			func(w *TargetWorld) {
				w.Bound[0].Release.Spec.UserdataValues = []deliveryv1.UserdataValue{{From: "a", To: "b"}}
			}, []string{"db 1", "web 2"}, false,
		},
		"a slot is pinned":       {func(w *TargetWorld) { w.Target.Spec.Pinned = []string{"db"} }, []string{"db 1", "web 2"}, true},
		"its stage has not come": {func(w *TargetWorld) { w.Bound[0].Staged = true }, []string{"db 1", "web 2"}, true},
		"pull Secrets conflict":  {func(w *TargetWorld) { w.Pulls = []Pull{pullFrom("a"), pullFrom("b")} }, []string{"db 1", "web 1"}, false},
		"a binding has no grant": {func(w *TargetWorld) { w.Bound[0].Binding.Namespace = "other" }, []string{"web 2"}, true},
		"an earlier name wins":   {func(w *TargetWorld) { w.Bound = append(w.Bound, bind("a", "db", "3")) }, []string{"db 3", "web 2"}, true},
		"a higher priority wins": {func(w *TargetWorld) {
			w.Bound = append(w.Bound, bind("a", "db", "3"))
			w.Bound[0].Release.Spec.Priority = 1
		}, []string{"db 2", "web 2"}, true},
		"an anti-affinity repels":           {func(w *TargetWorld) { w.Bound[1].Release.Spec.AntiAffinity = &metav1.LabelSelector{} }, []string{"db 2"}, true},
		"a pinned slot cannot change hosts": {func(w *TargetWorld) { w.Target.Spec.Pinned, w.Registry.Spec.Hostname = []string{"db"}, "new" }, nil, false},
		"the Target is frozen":              {func(w *TargetWorld) { w.Target.Spec.Frozen = true }, nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			world := upgrading()
			c.change(&world)
			plan := PlanTarget(world)
			var published []string
			if plan.Bootstrap != nil {
				for _, release := range plan.Bootstrap.Spec.Releases {
					published = append(published, release.UniqueName+" "+release.Version)
				}
			}
			assert.Equal(t, c.published, published)
			assert.Equal(t, c.ok, plan.Verdict.OK(), plan.Verdict.Message)
		})
	}
}

func TestAReleaseChartDependsOnContentAndNotOnTheTarget(t *testing.T) {
	planFor := func(userdata, values string, pulls ...Pull) TargetPlan {
		world := upgrading()
		world.Target.Spec.Userdata, world.Pulls = &runtime.RawExtension{Raw: []byte(userdata)}, pulls
		spec := &world.Bound[0].Release.Spec
		spec.Values, spec.UserdataValues = &runtime.RawExtension{Raw: []byte(values)}, []deliveryv1.UserdataValue{{From: "site.id", To: "global.site"}}
		plan := PlanTarget(world)
		require.True(t, plan.Verdict.OK(), plan.Verdict.Message)
		return plan
	}
	tag := func(plan TargetPlan) string { return plan.Charts[0].Record.Spec.Tag }
	first := planFor(`{"site":{"id":9007199254740993}}`, `{"a":1,"b":2}`)
	assert.Equal(t, `{"global":{"site":9007199254740993}}`, first.Bootstrap.Spec.Releases[0].Overrides) //nolint:testifylint // JSONEq would round the number.
	assert.Equal(t, tag(first), tag(planFor(`{"site":{"id":false}}`, `{"b": 2, "a": 1}`)))
	assert.NotEqual(t, tag(first), tag(planFor(`{"site":{"id":1}}`, `{"a":1,"b":3}`)))
	assert.NotEqual(t, tag(first), tag(planFor(`{"site":{"id":1}}`, `{"a":1,"b":2}`, pullFrom("regcred"))))
}

func TestAFirstChartKnowsWhatItWouldLeaveOut(t *testing.T) {
	world := upgrading()
	world.Published, world.Bound[0].Staged = nil, true
	world.Profiles = []*deliveryv1.Profile{{ObjectMeta: inFleet("late")}, {ObjectMeta: metav1.ObjectMeta{Namespace: "ungranted", Name: "other"}}}
	assert.Equal(t, []string{"fleet/db", "fleet/" + BindingName("late", world.Target)}, PlanTarget(world).LeftOut)
}

func TestNoGrantCrossesAnEnvironment(t *testing.T) {
	grants := Grants{Environments: []string{"prod"}}
	for _, from := range []string{"prod--shop--web", "loose"} {
		grants.All = append(grants.All, &deliveryv1.ReferenceGrant{ObjectMeta: metav1.ObjectMeta{Namespace: "prod--shop--ops"}, Spec: deliveryv1.ReferenceGrantSpec{
			From: []deliveryv1.GrantFrom{{Kind: "Profile", Namespace: from}}, To: []deliveryv1.GrantTo{{Kind: "Target"}},
		}})
	}
	assert.Equal(t, []string{"prod--shop--web", "prod--shop--ops"}, grants.TargetNamespaces("prod--shop--web"))
	assert.Equal(t, []string{"loose"}, grants.TargetNamespaces("loose"))
	assert.False(t, grants.Allow("ReleaseBinding", "prod--shop--web", "Target", "prod--shop--ops"))
}
