package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	etcd "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

// The delivery group must behave alike from the host's etcd and, with -isolated-storage, from its own.
func TestDeliveryStorage(t *testing.T) {
	if !*isolated {
		t.Parallel()
	}
	w := plainWorld(t)
	registry := &deliveryv1.Registry{ObjectMeta: w.fleetMeta("local"), Spec: deliveryv1.RegistrySpec{Hostname: stack.RegistryAddress(), PlainHTTP: true}}
	w.create(registry)
	w.ready(registry)

	host, err := etcd.New(etcd.Config{Endpoints: []string{stack.URL("etcd")}})
	require.NoError(t, err)
	defer host.Close()
	stored, err := host.Get(t.Context(), "/registry/"+deliveryv1.GroupVersion.Group+"/", etcd.WithPrefix(), etcd.WithCountOnly())
	require.NoError(t, err)
	assert.Equal(t, *isolated, stored.Count == 0, "the host's etcd holds %d delivery objects", stored.Count)

	// Columns, schemas, admission, policies and rights.
	assert.Contains(t, w.succeeds("kubectl", "get", "registries", "-n", w.name), stack.RegistryAddress())
	w.eventually(func(c *assert.CollectT) {
		output, _ := w.shell("", "kubectl", "explain", "target.spec")
		assert.Contains(c, output, "renderRegistryRef")
	})
	assert.Equal(t, w.name, registry.Labels[common.EnvironmentLabel])
	w.refuses("spec.hostname", "kubectl", "patch", "registry", "local", "-n", w.name, "--type=merge", "-p", `{"spec":{"hostname":null}}`)
	w.refuses("forbidden", "kubectl", "get", "registries", "-n", w.name, "--as", ann)
	output, _ := w.shell(`{"apiVersion":"delivery.windlass.dev/v1","kind":"DeploymentReport","metadata":{"name":"forged"},"spec":{}}`, "kubectl", "create", "-n", w.name, "-f", "-")
	assert.Contains(t, output, "only Windlass writes this")

	if *isolated {
		config, err := stack.Config()
		require.NoError(t, err)
		config.Host = stack.IsolatedStorageURL()
		err = apiextensions.NewForConfigOrDie(config).CustomResourceDefinitions().Delete(t.Context(), "registries."+deliveryv1.GroupVersion.Group, metav1.DeleteOptions{})
		assert.ErrorContains(t, err, "definitions are built in")

		w.succeeds("windlass", "dev", "stop", "isolated-storage", "--kill")
		w.succeeds("windlass", "dev", "start", "isolated-storage")
		w.ready(registry)
	}
	w.remove(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.name}})
	w.gone(registry)
}
