package registry

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/windlass-dev/windlass/activities/internal/records"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

const bootstrapCharts, releaseCharts = "fleet/bootstrap-edge", "fleet/fleet/release-app"

// shakyRegistry keeps the digests of manifests, by repository and tag.
type shakyRegistry struct {
	// losesReplies is of the pushes that it takes.
	losesReplies, failsPushes, failsDeletes atomic.Bool

	mu      sync.Mutex
	digests map[string]map[string]string
}

func (g *shakyRegistry) tags(repository string) []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Sorted(maps.Keys(g.digests[repository]))
}

func (g *shakyRegistry) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	repository, reference := strings.TrimPrefix(path.Dir(path.Dir(r.URL.Path)), "/v2/"), path.Base(r.URL.Path)
	if reference == "list" {
		fmt.Fprintf(w, `{"tags":%s}`, delivery.Encode(g.tags(repository)))
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch digest := g.digests[repository][reference]; {
	case r.Method == http.MethodPost:
		w.Header().Set("Location", "/upload")
		w.WriteHeader(http.StatusAccepted)
	case reference == "upload":
		w.WriteHeader(http.StatusCreated)
	case r.Method == http.MethodPut && g.failsPushes.Load(), r.Method == http.MethodDelete && g.failsDeletes.Load():
		w.WriteHeader(http.StatusServiceUnavailable)
	case r.Method == http.MethodPut:
		if g.digests[repository][reference] = discovery.Digest(body); g.losesReplies.Load() {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(http.StatusCreated)
	case r.Method == http.MethodDelete:
		maps.DeleteFunc(g.digests[repository], func(_, held string) bool { return held == reference })
		w.WriteHeader(http.StatusAccepted)
	case digest == "":
		w.WriteHeader(http.StatusNotFound)
	default:
		w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
		w.Header().Set("Docker-Content-Digest", digest)
		w.Header().Set("Content-Length", "0")
	}
}

// lab is a Target with one Release.
type lab struct {
	*testing.T
	*Activities
	registry *shakyRegistry
	kube     client.Client
	target   *deliveryv1.Target
	binding  *deliveryv1.ReleaseBinding
	task     delivery.TargetTask
}

func newLab(t *testing.T) *lab {
	l := &lab{T: t, registry: &shakyRegistry{digests: map[string]map[string]string{bootstrapCharts: {}, releaseCharts: {}}}}
	server := httptest.NewServer(l.registry)
	t.Cleanup(server.Close)
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "fleet", Name: name} }
	l.target = &deliveryv1.Target{ObjectMeta: named("edge"), Spec: deliveryv1.TargetSpec{RenderRegistryRef: deliveryv1.Ref{Name: "render"}}}
	l.binding = &deliveryv1.ReleaseBinding{ObjectMeta: named("app"), Spec: deliveryv1.ReleaseBindingSpec{ReleaseRef: deliveryv1.LocalRef{Name: "app"}}}
	l.binding.Labels = map[string]string{delivery.TargetLabel: delivery.RefValue("fleet", "edge")}
	l.kube = fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(l.target, l.binding,
		&deliveryv1.Registry{ObjectMeta: named("render"), Spec: deliveryv1.RegistrySpec{Hostname: server.Listener.Addr().String(), PlainHTTP: true, KeepRevisions: 2}},
		&deliveryv1.Release{ObjectMeta: named("app"), Spec: deliveryv1.ReleaseSpec{ComponentVersionRef: deliveryv1.Ref{Name: "app"}}},
		&deliveryv1.ComponentVersion{ObjectMeta: named("app"), Spec: deliveryv1.ComponentVersionSpec{
			ComponentRef: deliveryv1.LocalRef{Name: "app"}, Entrypoint: deliveryv1.Entrypoint{ResourceName: "chart"},
			Resources: map[string]deliveryv1.Resource{"chart": {Repository: "charts.example.com/app", Tag: "1.0.0"}},
		}}).Build()
	l.Activities = &Activities{Store: store.New(l.kube, nil), Connections: &Connections{Transport: &http.Transport{}}}
	l.task.Request.Ref = object.RefTo("Target", l.target)
	return l
}

func (l *lab) world() delivery.TargetWorld {
	world, err := store.Compute(l.Context(), l.Store, l.task.Request, func(view *store.View) (delivery.TargetWorld, error) {
		return records.TargetWorld(view.Everywhere(), l.task.Request.Ref, nil), nil
	})
	require.NoError(l, err)
	return world
}

func (l *lab) render() error {
	return l.RenderRelease(l.Context(), delivery.Render{TargetTask: l.task, Chart: delivery.PlanTarget(l.world()).Charts[0].Record.Name})
}

// publish edits the Target, and publishes it.
func (l *lab) publish(region string) (untidy bool, _ error) {
	l.target.Spec.Userdata = &runtime.RawExtension{Raw: fmt.Appendf(nil, `{"region":%q}`, region)}
	require.NoError(l, l.kube.Update(l.Context(), l.target))
	return l.PublishTarget(l.Context(), l.task)
}

func (l *lab) publishes(region string, tags ...string) {
	l.Helper()
	untidy, err := l.publish(region)
	require.NoError(l, err)
	assert.False(l, untidy)
	assert.Equal(l, tags, l.registry.tags(bootstrapCharts))
	world := l.world()
	assert.Equal(l, tags[len(tags)-1], world.Published.Spec.Tag)
	assert.False(l, delivery.PlanTarget(world).Outdated(world.Current()))
}

func (l *lab) failsToPublish(region string, fault *atomic.Bool) {
	l.Helper()
	fault.Store(true)
	defer fault.Store(false)
	_, err := l.publish(region)
	require.Error(l, err)
}

func TestAnEditThatIsTakenBackSupersedesAChartWhoseReplyWasLost(t *testing.T) {
	l := newLab(t)
	require.NoError(t, l.render())
	l.publishes("eu", "v0.0.0")
	l.failsToPublish("us", &l.registry.failsPushes)
	l.publishes("eu", "v0.0.0")
	l.failsToPublish("us", &l.registry.losesReplies)
	l.publishes("eu", "v0.0.1", "v0.0.2")
	l.failsToPublish("us", &l.registry.losesReplies)
	l.publishes("us", "v0.0.2", "v0.0.3")
}

func TestAFirstChartWhoseReplyWasLostGoesWithItsTarget(t *testing.T) {
	l := newLab(t)
	require.NoError(t, l.render())
	l.failsToPublish("eu", &l.registry.losesReplies)
	require.Len(t, l.registry.tags(bootstrapCharts), 1)
	require.NoError(t, l.RetireTarget(t.Context(), l.task.Request))
	assert.Empty(t, l.registry.tags(bootstrapCharts))
}

func TestAFirstChartThatNeverArrivedIsNotFollowedByAnEmptyOne(t *testing.T) {
	l := newLab(t)
	require.NoError(t, l.render())
	l.failsToPublish("eu", &l.registry.failsPushes)
	require.NoError(t, l.kube.Delete(t.Context(), l.binding))
	_, err := l.publish("eu")
	require.NoError(t, err)
	assert.Empty(t, l.registry.tags(bootstrapCharts))
	assert.Nil(t, l.world().Record)
}

func TestADeletionThatFailsForNowIsTriedAgain(t *testing.T) {
	l := newLab(t)
	require.NoError(t, l.render())
	l.publishes("eu", "v0.0.0")
	l.publishes("us", "v0.0.0", "v0.0.1")
	l.registry.failsDeletes.Store(true)
	untidy, err := l.publish("eu")
	require.NoError(t, err)
	assert.True(t, untidy)
	l.registry.failsDeletes.Store(false)
	l.publishes("eu", "v0.0.1", "v0.0.2")
}

func TestAReleaseChartWhoseReplyWasLostIsCollected(t *testing.T) {
	l := newLab(t)
	l.registry.losesReplies.Store(true)
	require.Error(t, l.render())
	require.Len(t, l.registry.tags(releaseCharts), 1)
	require.NoError(t, l.CollectCharts(t.Context()))
	assert.Empty(t, l.registry.tags(releaseCharts))
}
