package e2e

import (
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/devstack/ociregistry"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// plainWorld is a namespace that belongs to no Environment.
func plainWorld(t *testing.T) *world {
	w := &world{T: t, name: "d" + strings.ToLower(rand.Text()[:8])}
	namespace := &corev1.Namespace{}
	namespace.Name = w.name
	w.create(namespace)
	return w
}

// guardedRegistry is a registry with a private authority and bearer tokens, which a test can make misbehave.
type guardedRegistry struct {
	*httptest.Server
	content                  atomic.Pointer[http.Handler]
	down, keeps, throttleOne atomic.Bool
	manifestPuts             atomic.Int32
}

const registryPassword = "right-password"

func newGuardedRegistry(w *world) (*guardedRegistry, *deliveryv1.Registry, *corev1.Secret) {
	g := &guardedRegistry{}
	g.wipe(w)
	g.Server = httptest.NewTLSServer(g)
	w.Cleanup(g.Close)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.name, Name: "push"}, StringData: map[string]string{"username": "windlass", "password": registryPassword}}
	registry := fixture.RenderRegistry(w.name, g.Listener.Addr().String())
	registry.Spec.PlainHTTP, registry.Spec.SolarSecretRef, registry.Spec.KeepRevisions = false, &deliveryv1.LocalRef{Name: secret.Name}, 2
	registry.Spec.CABundle = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: g.Certificate().Raw}))
	w.create(secret, registry)
	return g, registry, secret
}

func (g *guardedRegistry) wipe(w *world) {
	empty, err := ociregistry.New("")
	require.NoError(w, err)
	g.content.Store(&empty)
}

func (g *guardedRegistry) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, password, _ := r.BasicAuth()
	switch {
	case g.down.Load():
		panic(http.ErrAbortHandler)
	case r.URL.Path == "/token" && password == registryPassword:
		fmt.Fprint(w, `{"token":"granted"}`)
	case r.Header.Get("Authorization") != "Bearer granted":
		w.Header().Set("WWW-Authenticate", `Bearer realm="`+g.URL+`/token",service="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	case g.throttleOne.CompareAndSwap(true, false):
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	case r.Method == http.MethodDelete && g.keeps.Load():
		w.WriteHeader(http.StatusMethodNotAllowed)
	default:
		if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/manifests/") {
			g.manifestPuts.Add(1)
		}
		(*g.content.Load()).ServeHTTP(w, r)
	}
}

func (g *guardedRegistry) tags(w *world, repository string) []string {
	response := httptest.NewRecorder()
	(*g.content.Load()).ServeHTTP(response, httptest.NewRequestWithContext(w.Context(), http.MethodGet, "/v2/"+repository+"/tags/list", nil))
	listed, _ := fixture.Decode[struct{ Tags []string }](fixture.Response{Status: response.Code, Body: response.Body.Bytes()}, nil)
	return listed.Tags
}

// publishes waits until a Target has published exactly these Releases, at their current revisions.
func (w *world) publishes(target *deliveryv1.Target, releases ...*deliveryv1.Release) {
	w.Helper()
	wanted := []string{}
	for _, release := range releases {
		w.ready(release)
		wanted = append(wanted, release.Status.Revision)
	}
	w.eventually(func(c *assert.CollectT) {
		current := &deliveryv1.Target{}
		require.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(target), current))
		published := []string{}
		for _, release := range current.Status.Releases {
			published = append(published, release.Revision)
		}
		assert.ElementsMatch(c, wanted, published, "%v", current.Status)
		current.DeepCopyInto(target)
	})
}

func (w *world) changeValues(release *deliveryv1.Release) {
	w.Helper()
	w.edit(release, func() { release.Spec.Values = &runtime.RawExtension{Raw: []byte(`{"edit":"` + rand.Text() + `"}`)} })
}

func TestPublishingOutlastsARegistrysFaults(t *testing.T) {
	t.Parallel()
	w := plainWorld(t)
	g, _, secret := newGuardedRegistry(w)
	release, target := fixture.ChartRelease(w.name, "app"), fixture.PullTarget(w.name, "edge")
	bootstrap, releaseCharts := delivery.BootstrapRepository(w.name, target.Name), w.name+"/"+w.name+"/release-app"
	// The cluster moves over from another system, which has published up to this tag.
	earlier := httptest.NewRequestWithContext(t.Context(), http.MethodPut, "/v2/"+bootstrap+"/manifests/v0.0.41",
		strings.NewReader(`{"schemaVersion":2,"mediaType":"application/vnd.oci.image.index.v1+json","manifests":[]}`))
	earlier.Header.Set("Content-Type", "application/vnd.oci.image.index.v1+json")
	(*g.content.Load()).ServeHTTP(httptest.NewRecorder(), earlier)

	w.edit(secret, func() { secret.Data["password"] = []byte("wrong") })
	w.create(fixture.ChartVersion(w.name, "app"), release, fixture.Binding(release, target), target)
	w.reports(target, common.ReasonError, "refuses the credentials")
	g.throttleOne.Store(true)
	w.edit(secret, func() { secret.Data["password"] = []byte(registryPassword) })
	w.publishes(target, release)
	assert.Equal(t, "v0.0.42", target.Status.BootstrapTag)
	assert.Equal(t, "PullOnly", meta.FindStatusCondition(target.Status.Conditions, deliveryv1.Deployed).Reason)
	assert.EqualValues(t, 2, g.manifestPuts.Load())

	g.down.Store(true)
	w.changeValues(release)
	w.reports(target, common.ReasonError, "no answer from "+g.Listener.Addr().String())
	assert.Equal(t, []string{"v0.0.41", "v0.0.42"}, g.tags(w, bootstrap))
	g.keeps.Store(true)
	g.down.Store(false)
	w.publishes(target, release)
	w.changeValues(release)
	w.publishes(target, release)
	w.ready(target)
	assert.Contains(t, meta.FindStatusCondition(target.Status.Conditions, delivery.Collected).Message, "answers a DELETE with 405")

	g.keeps.Store(false)
	w.changeValues(release)
	w.publishes(target, release)
	assert.Equal(t, []string{"v0.0.41", "v0.0.44", "v0.0.45"}, g.tags(w, bootstrap), "only Windlass's own old charts go")
	assert.Nil(t, meta.FindStatusCondition(target.Status.Conditions, delivery.Collected))
	w.eventually(func(c *assert.CollectT) { assert.Len(c, g.tags(w, releaseCharts), 2) })

	g.wipe(w)
	w.eventually(func(c *assert.CollectT) { assert.Equal(c, []string{"v0.0.46"}, g.tags(w, bootstrap)) })
	assert.Len(t, g.tags(w, releaseCharts), 1)
}

func TestBindingsBreakAloneAndDeletingFinishes(t *testing.T) {
	t.Parallel()
	w, catalog := plainWorld(t), plainWorld(t)
	g, registry, _ := newGuardedRegistry(w)
	w.edit(registry, func() { registry.Spec.RequireBinding = true })
	target, own, foreign := fixture.PullTarget(w.name, "edge"), fixture.ChartRelease(w.name, "own"), fixture.ChartRelease(w.name, "foreign")
	foreign.Spec.ComponentVersionRef.Namespace = catalog.name
	ownVersion, ownBinding, foreignBinding := fixture.ChartVersion(w.name, "own"), fixture.Binding(own, target), fixture.Binding(foreign, target)
	component := &deliveryv1.Component{ObjectMeta: metav1.ObjectMeta{Namespace: w.name, Name: "own"}}
	w.create(component, ownVersion, fixture.ChartVersion(catalog.name, "foreign"), own, foreign, ownBinding, foreignBinding, target)
	w.reports(target, common.ReasonAccessDenied, "requires a RegistryBinding")
	w.create(&deliveryv1.RegistryBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.name, Name: "edge"},
		Spec:       deliveryv1.RegistryBindingSpec{TargetRef: deliveryv1.Ref{Name: target.Name}, RegistryRef: deliveryv1.LocalRef{Name: registry.Name}},
	})
	w.reports(target, common.ReasonAccessDenied, "needs a ReferenceGrant from Release")
	w.publishes(target, own)

	group := deliveryv1.GroupVersion.Group
	grant := &deliveryv1.ReferenceGrant{ObjectMeta: metav1.ObjectMeta{Namespace: catalog.name, Name: "catalog"}, Spec: deliveryv1.ReferenceGrantSpec{
		From: []deliveryv1.GrantFrom{{Group: group, Kind: "Release", Namespace: w.name}}, To: []deliveryv1.GrantTo{{Group: group, Kind: "ComponentVersion"}},
	}}
	w.create(grant)
	w.publishes(target, own, foreign)
	w.remove(grant)
	w.changeValues(own)
	w.ready(own)
	w.eventually(func(c *assert.CollectT) {
		require.NoError(c, kube.Get(t.Context(), client.ObjectKeyFromObject(target), target))
		require.Len(c, target.Status.Releases, 2)
		assert.Equal(c, []string{foreign.Status.Revision, own.Status.Revision}, []string{target.Status.Releases[0].Revision, target.Status.Releases[1].Revision})
	})

	w.remove(component, ownVersion, own)
	w.reports(own, common.ReasonSubResourceNotReady, "the deletion waits for ReleaseBinding")
	w.reload(ownVersion)
	last := target.Status.BootstrapVersion
	w.remove(ownBinding, foreignBinding)
	w.publishes(target)
	assert.Contains(t, g.tags(w, delivery.BootstrapRepository(w.name, target.Name)), target.Status.BootstrapTag, "an empty chart uninstalls what ran")
	assert.Greater(t, target.Status.BootstrapVersion, last)
	w.gone(own, ownVersion, component)

	w.remove(target)
	w.gone(target)
	assert.Empty(t, g.tags(w, delivery.BootstrapRepository(w.name, target.Name)))
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.name}}
	w.remove(namespace)
	w.gone(registry, foreign, namespace)
}

func TestUnbindingManyTargetsNeedsAnApproval(t *testing.T) {
	t.Parallel()
	w := plainWorld(t)
	g, _, _ := newGuardedRegistry(w)
	release := fixture.ChartRelease(w.name, "app")
	profile := fixture.ProfileOf(release)
	profile.Spec.MaxUnbind = new(int32(1))
	targets := []*deliveryv1.Target{fixture.PullTarget(w.name, "a"), fixture.PullTarget(w.name, "b"), fixture.PullTarget(w.name, "c")}
	targets[0].Labels = map[string]string{"stays": "true"}
	w.create(fixture.ChartVersion(w.name, "app"), release, profile, targets[0], targets[1], targets[2])
	for _, target := range targets {
		w.publishes(target, release)
	}
	assert.EqualValues(t, len(targets)+1, g.manifestPuts.Load(), "the Targets share one release chart")

	w.edit(profile, func() { profile.Spec.TargetSelector.MatchLabels = targets[0].Labels })
	w.reports(profile, common.ReasonApprovalPending, "2 Targets no longer match")
	assert.Len(t, strings.Fields(w.succeeds("kubectl", "get", "releasebindings", "-n", w.name, "-o", "name")), 3)
	w.succeeds("windlass", "approve", "unbind--app", "-n", w.name)
	w.publishes(targets[1])
	w.publishes(targets[2])
	w.publishes(targets[0], release)

	// Stages that come with another Release hold that back too.
	next := fixture.ChartRelease(w.name, "next")
	next.Spec.UniqueName = "app"
	w.create(fixture.ChartVersion(w.name, "next"), next)
	w.edit(profile, func() {
		profile.Spec.ReleaseRef.Name = next.Name
		profile.Spec.Rollout = &deliveryv1.RolloutPolicy{Stages: []deliveryv1.Stage{{Name: "all", Approval: "Simple"}}}
	})
	w.eventually(func(c *assert.CollectT) {
		assert.Contains(c, w.succeeds("windlass", "approvals", "-n", w.name), "rollout--app--all")
	})
	w.publishes(targets[0], release)
	w.succeeds("windlass", "approve", "rollout--app--all", "-n", w.name)
	w.publishes(targets[0], next)

	w.remove(profile)
	w.publishes(targets[0])
}
