package e2e

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

// TestFleet is not parallel, because its rollout kills the worker.
func TestFleet(t *testing.T) {
	cluster := startFluxCluster(t)
	for name, test := range map[string]func(fluxPlayer){"charts": helmInstallsWhatIsPublished, "rollout": aRolloutHaltsSurvivesAndRollsBack} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(fluxPlayer{fleetWorld(t), cluster})
		})
	}
}

// fleetWorld has the stack's registry. It deletes its Targets at the end, so that their clusters are not asked any more.
func fleetWorld(t *testing.T) *world {
	w := plainWorld(t)
	w.create(&deliveryv1.Registry{ObjectMeta: w.fleetMeta("local"), Spec: deliveryv1.RegistrySpec{Hostname: stack.RegistryAddress(), PlainHTTP: true}})
	t.Cleanup(func() {
		ctx := context.Background()
		if t.Failed() {
			state, _ := stack.Command(ctx, "kubectl", "get", "releases,profiles,rollouts,approvals,targets,deploymentreports", "-n", w.name).CombinedOutput()
			t.Logf("%s", state)
		}
		if !t.Failed() || !*keep {
			require.NoError(t, kube.DeleteAllOf(ctx, &deliveryv1.Target{}, client.InNamespace(w.name)))
		}
	})
	return w
}

func (w *world) fleetMeta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: w.name, Name: name}
}

func (w *world) fleetTarget(name string, feedback deliveryv1.Feedback) *deliveryv1.Target {
	return &deliveryv1.Target{ObjectMeta: w.fleetMeta(name), Spec: deliveryv1.TargetSpec{RenderRegistryRef: deliveryv1.Ref{Name: "local"}, Feedback: &feedback}}
}

// fleetVersion adds a version of a component to the catalog. All components have the chart shop.
func (w *world) fleetVersion(component, tag string) deliveryv1.Ref {
	name := component + "-" + strings.ReplaceAll(tag, ".", "-")
	w.create(&deliveryv1.ComponentVersion{ObjectMeta: w.fleetMeta(name), Spec: deliveryv1.ComponentVersionSpec{
		ComponentRef: deliveryv1.LocalRef{Name: component}, Tag: tag, Entrypoint: deliveryv1.Entrypoint{ResourceName: "chart", Type: "helm"},
		Resources: map[string]deliveryv1.Resource{"chart": {Repository: stack.RegistryAddress() + "/" + w.name + "/shop", Tag: tag, Insecure: true}},
	}})
	return deliveryv1.Ref{Name: name}
}

// fleetRelease returns a Release of a component, and a Profile that puts it on every Target. Neither is created.
func (w *world) fleetRelease(component string) (*deliveryv1.Release, *deliveryv1.Profile) {
	return &deliveryv1.Release{ObjectMeta: w.fleetMeta(component), Spec: deliveryv1.ReleaseSpec{ComponentVersionRef: w.fleetVersion(component, "1.0.0")}},
		&deliveryv1.Profile{ObjectMeta: w.fleetMeta(component), Spec: deliveryv1.ProfileSpec{ReleaseRef: deliveryv1.LocalRef{Name: component}}}
}

// showsDeployed waits until a Target has a number of Releases, and its Deployed condition a status and reason.
func (w *world) showsDeployed(target *deliveryv1.Target, releases int, want string) {
	w.Helper()
	w.eventually(func(c *assert.CollectT) {
		require.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(target), target))
		require.Len(c, target.Status.Releases, releases)
		deployed := meta.FindStatusCondition(target.Status.Conditions, deliveryv1.Deployed)
		require.NotNil(c, deployed)
		assert.Equal(c, want, string(deployed.Status)+" "+deployed.Reason, deployed.Message)
	})
}

// pushShopChart pushes a chart that puts its values into a ConfigMap.
func (w *world) pushShopChart() {
	dir := w.TempDir()
	require.NoError(w, os.Mkdir(filepath.Join(dir, "templates"), 0o700))
	for file, text := range map[string]string{
		"Chart.yaml":            "{apiVersion: v2, name: shop, version: 1.0.0}",
		"templates/values.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\ndata:\n  values: {{ toJson .Values | quote }}\n",
	} {
		require.NoError(w, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600))
	}
	w.succeeds("helm", "package", dir, "--destination", dir)
	w.succeeds("helm", "push", filepath.Join(dir, "shop-1.0.0.tgz"), "oci://"+stack.RegistryAddress()+"/"+w.name, "--plain-http")
}

func helmInstallsWhatIsPublished(f fluxPlayer) {
	f.pushShopChart()
	target := f.observedTarget("edge")
	target.Spec.Userdata = &runtime.RawExtension{Raw: []byte(`{"site":{"region":"north {{ .Release.Name }}"},"unused":true}`)}
	shop, shopProfile := f.fleetRelease("shop")
	shop.Spec.Values = &runtime.RawExtension{Raw: []byte(`{"greeting":"{{ fail \"evaluated\" }}","replicas":3,"global":{"region":"none","tier":"gold"}}`)}
	shop.Spec.UserdataValues = []deliveryv1.UserdataValue{{From: "site.region", To: "global.region"}}
	// This name is too long for a Helm release, at both levels.
	long, longProfile := f.fleetRelease("stock.with-a-name-that-needs-to-be-cut-short")
	long.Spec.TargetNamespace = "stock"
	f.create(target, shop, shopProfile, long, longProfile)
	f.eventually(func(c *assert.CollectT) {
		require.NoError(c, kube.Get(f.Context(), client.ObjectKeyFromObject(target), target))
		assert.Len(c, target.Status.Releases, 2)
	})
	assert.False(f, meta.IsStatusConditionTrue(target.Status.Conditions, deliveryv1.Deployed))

	f.apply(target.Name, f.succeeds("windlass", "target", "bootstrap", target.Name, "-n", f.name))
	var installed corev1.ConfigMapList
	require.NoError(f, f.cluster.List(f.Context(), &installed, client.InNamespace(target.Name)))
	require.Len(f, installed.Items, 2)
	assert.Equal(f, "solar-bootstrap-shop-shop", installed.Items[0].Name)
	assert.JSONEq(f, `{"greeting":"{{ fail \"evaluated\" }}","replicas":3,"global":{"region":"north {{ .Release.Name }}","tier":"gold"}}`, installed.Items[0].Data["values"])
	assert.JSONEq(f, `{}`, installed.Items[1].Data["values"])
	f.showsDeployed(target, 2, "True Healthy")
}
