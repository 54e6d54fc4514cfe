package e2e

import (
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
)

// codeWorld is a namespace with stand-ins for its stores, and a description of the example's CodeInstance.
// No controller runs workloads or volumes here, so the test plays their part.
type codeWorld struct {
	*world
	instance *codev1.CodeInstance
	stores   *corev1.Secret
}

func newCodeWorld(t *testing.T) *codeWorld {
	w := &codeWorld{world: bareWorld(t), instance: &codev1.CodeInstance{}, stores: &corev1.Secret{}}
	example, err := os.ReadFile("../../examples/code/instance.yaml")
	require.NoError(t, err)
	secret, instance, _ := strings.Cut(string(example), "---\n")
	require.NoError(t, yaml.UnmarshalStrict([]byte(secret), w.stores))
	require.NoError(t, yaml.UnmarshalStrict([]byte(instance), w.instance))
	w.stores.Namespace, w.instance.Namespace = w.name, w.name

	storages := &w.instance.Spec.Storages
	storages.Postgres.External.Host, storages.Postgres.External.Port = "127.0.0.1", answering(t, "N")
	storages.Redis.External.Host, storages.Redis.External.Port = "127.0.0.1", answering(t, "-NOAUTH\r\n")
	storages.S3.External.Endpoint = stack.URL("echo")
	return w
}

// answering returns a port on which every greeting gets the same answer.
func answering(t *testing.T, answer string) codev1.Port {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			_, _ = connection.Read(make([]byte, 64))
			_, _ = connection.Write([]byte(answer))
			_ = connection.Close()
		}
	}()
	return codev1.Port(netip.MustParseAddrPort(listener.Addr().String()).Port())
}

func (w *codeWorld) pushChart(name string) {
	folder := w.TempDir()
	w.succeeds("helm", "package", "testdata/charts/"+name, "-d", folder)
	archives, _ := filepath.Glob(folder + "/*.tgz")
	w.succeeds("helm", "push", archives[0], "oci://"+stack.RegistryAddress()+"/charts", "--plain-http")
}

// runPods reports every workload of the namespace as done. Whatever loses a race is put right by the next call.
func (w *codeWorld) runPods() {
	var (
		deployments  appsv1.DeploymentList
		statefulSets appsv1.StatefulSetList
		jobs         batchv1.JobList
	)
	for _, list := range []client.ObjectList{&deployments, &statefulSets, &jobs} {
		_ = kube.List(w.Context(), list, client.InNamespace(w.name))
	}
	for _, o := range deployments.Items {
		o.Status = appsv1.DeploymentStatus{ObservedGeneration: o.Generation, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1}
		_ = kube.Status().Update(w.Context(), &o)
	}
	for _, o := range statefulSets.Items {
		o.Status = appsv1.StatefulSetStatus{ObservedGeneration: o.Generation, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1}
		_ = kube.Status().Update(w.Context(), &o)
	}
	for _, o := range jobs.Items {
		if now := metav1.Now(); o.Status.CompletionTime == nil {
			o.Status = batchv1.JobStatus{StartTime: &now, CompletionTime: &now, Succeeded: 1, Conditions: []batchv1.JobCondition{
				{Type: batchv1.JobSuccessCriteriaMet, Status: corev1.ConditionTrue}, {Type: batchv1.JobComplete, Status: corev1.ConditionTrue},
			}}
			_ = kube.Status().Update(w.Context(), &o)
		}
	}
}

// settles runs the pods until the instance reports a reason, and says something.
func (w *codeWorld) settles(reason common.Reason, saying string) {
	w.Helper()
	require.EventuallyWithT(w, func(c *assert.CollectT) {
		w.runPods()
		require.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(w.instance), w.instance))
		ready := meta.FindStatusCondition(w.instance.Status.Conditions, common.Ready)
		require.NotNil(c, ready)
		assert.Equal(c, w.instance.Generation, ready.ObservedGeneration)
		assert.Contains(c, ready.Reason+": "+ready.Message, string(reason)+": ")
		assert.Contains(c, ready.Message, saying)
	}, patience, tick)
}

func (w *codeWorld) change(edit func(*codev1.CodeInstanceSpec)) {
	w.Helper()
	w.edit(w.instance, func() { edit(&w.instance.Spec) })
}

// letGo plays the controller that keeps a deleted claim until no pod uses it.
func (w *codeWorld) letGo(claim *corev1.PersistentVolumeClaim) {
	w.Helper()
	w.eventually(func(c *assert.CollectT) {
		require.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(claim), claim))
		assert.NotNil(c, claim.DeletionTimestamp)
	})
	w.edit(claim, func() { claim.Finalizers = nil })
}

func (w *codeWorld) secret(name string) *corev1.Secret {
	w.Helper()
	secret := &corev1.Secret{ObjectMeta: metaAt(w.name, name)}
	w.reload(secret)
	return secret
}
