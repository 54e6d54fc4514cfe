package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/chart"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

func TestHelmInstallsUpgradesAndUninstallsTheChart(t *testing.T) {
	t.Parallel()
	const namespace = "platform"
	w, copied := &world{T: t}, filepath.Join(t.TempDir(), "chart")
	cluster, err := stack.StartCluster(t.Context(), t.TempDir())
	require.NoError(t, err)
	defer cluster.Stop()
	helm := func(args ...string) {
		w.succeeds("helm", append(args, "--kube-apiserver", cluster.URL(), "-n", namespace)...)
	}
	get := func(kind, name, output string) string {
		return w.succeeds("kubectl", "--server", cluster.URL(), "get", kind, name, "-o", output)
	}
	require.NoError(t, cluster.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: namespace, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}))
	w.succeeds("cp", "-RL", "../../deploy/chart", copied)
	var names, switches []string
	for _, d := range chart.Domains() {
		names, switches = append(names, d.Name), append(switches, "domains."+d.Name+"=true")
	}
	helm("install", "windlass", copied, "-f", "../../examples/install/values.yaml", "--set", strings.Join(switches, ","))

	t.Run("every pod is restricted, and its program knows its flags", func(t *testing.T) {
		var deployments appsv1.DeploymentList
		require.NoError(t, cluster.List(t.Context(), &deployments, client.InNamespace(namespace)))
		assert.Len(t, deployments.Items, len(chart.Workers())+len([]string{"operator", "webhook", "server", "events"}))
		for _, deployment := range deployments.Items {
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: deployment.Name}, Spec: deployment.Spec.Template.Spec}
			assert.Equal(t, deployment.Name, pod.Spec.ServiceAccountName)
			assert.NoError(t, cluster.Create(t.Context(), pod.DeepCopy(), client.DryRunAll))
			pod.Spec.SecurityContext = nil
			assert.ErrorContains(t, cluster.Create(t.Context(), pod, client.DryRunAll), `violates PodSecurity "restricted`)

			program := fixture.Program(pod.Spec)
			help := (&world{T: t}).succeeds("windlass-dev", append(append([]string{"run", program}, pod.Spec.Containers[0].Args...), "--help")...)
			if program != "server" && program != "events" {
				assert.Contains(t, help, "(default ["+strings.Join(names, ",")+"])", "the domains of the %s and of the chart differ", program)
			}
		}
	})

	t.Run("isolated storage is restricted too, and cannot hide what the CRDs hold", func(t *testing.T) {
		w := &world{T: t}
		for _, servers := range [][]any{{}, {"https://etcd:2379"}} {
			spec := chartPods(t, map[string]any{"isolatedStorage": map[string]any{"enabled": true, "etcd": map[string]any{"servers": servers}}})["apiserver"]
			w.succeeds("windlass-dev", append(append([]string{"run", "isolated-storage"}, spec.Containers[0].Args...), "--help")...)
			spec.ServiceAccountName = "windlass-server"
			assert.NoError(t, cluster.Create(t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "apiserver"}, Spec: spec}, client.DryRunAll))
		}
		w.refuses("would hide the delivery objects", "helm", "upgrade", "windlass", copied, "--set", "isolatedStorage.enabled=true", "--kube-apiserver", cluster.URL(), "-n", namespace)
	})

	var certificate corev1.Secret
	require.NoError(t, cluster.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "windlass-webhook-tls"}, &certificate))
	trusted := func(t *testing.T) {
		var webhooks admissionv1.MutatingWebhookConfiguration
		require.NoError(t, json.Unmarshal([]byte(get("mutatingwebhookconfiguration", "windlass", "json")), &webhooks))
		pair, err := tls.X509KeyPair(certificate.Data["tls.crt"], certificate.Data["tls.key"])
		require.NoError(t, err)
		to, roots := webhooks.Webhooks[0].ClientConfig, x509.NewCertPool()
		roots.AppendCertsFromPEM(to.CABundle)
		_, err = pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: to.Service.Name + "." + to.Service.Namespace + ".svc"})
		assert.NoError(t, err)
	}
	t.Run("the webhooks trust the certificate", trusted)

	file := filepath.Join(copied, "definitions", "rover.windlass.dev_rovers.yaml")
	definition, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, []byte(strings.Replace(string(definition), "- windlass\n", "- windlass\n    - upgraded\n", 1)), 0o600))
	categories := func() string { return get("crd", "rovers.rover.windlass.dev", "jsonpath={.spec.names.categories}") }
	t.Run("nothing changes until the upgrade check has passed", func(t *testing.T) {
		// No pod runs here, so the Job never ends.
		(&world{T: t}).refuses("pre-upgrade hooks failed", "helm", "upgrade", "windlass", copied, "--set", "upgradeCheck.enabled=true", "--timeout", "2s", "--kube-apiserver", cluster.URL(), "-n", namespace)
		assert.NotContains(t, categories(), "upgraded")
		var job batchv1.Job
		require.NoError(t, cluster.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "windlass-upgrade-check"}, &job))
		assert.NoError(t, cluster.Create(t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: job.Name}, Spec: job.Spec.Template.Spec}, client.DryRunAll))
	})
	w.runbook("upgrade.md", "deploy/chart", copied+" --set domains.api=false", "windlass-system", namespace, "helm ", "helm --kube-apiserver "+cluster.URL()+" ",
		"kubectl rollout status", "kubectl --server "+cluster.URL()+" rollout status --watch=false", "kubectl ", "kubectl --server "+cluster.URL()+" ").run("Upgrade")
	assert.Contains(t, categories(), "upgraded")
	t.Run("an upgrade keeps the certificate", trusted)
	w.eventually(func(c *assert.CollectT) {
		assert.ErrorContains(c, cluster.Create(t.Context(), fixture.Rover(namespace, "orders", "main"), client.DryRunAll), "the domain api is off")
	})

	helm("uninstall", "windlass")
	assert.Contains(t, categories(), "upgraded", "the CRDs stay")

	t.Run("the plain manifests apply", func(t *testing.T) {
		data, err := os.ReadFile("../../deploy/manifests.yaml")
		require.NoError(t, err)
		objects, err := devstack.Decode(data)
		require.NoError(t, err)
		require.NotEmpty(t, objects)
		for _, o := range objects {
			if o.GroupVersionKind().Group != "cert-manager.io" { // This cluster has no cert-manager.
				assert.NoError(t, cluster.Create(t.Context(), o))
			}
		}
	})
}

func TestTheChartsRolesReachNoFurtherThanTheyShould(t *testing.T) {
	t.Parallel()
	w := sketchWorld(t)
	w.create(w.environment)
	w.addTeams()
	w.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.orders, Name: "private"}})
	admin, viewer := w.name+"-admin", w.name+"-viewer"
	for user, role := range map[string]string{admin: "windlass-admin", viewer: "windlass-viewer"} {
		w.succeeds("kubectl", "create", "clusterrolebinding", user, "--clusterrole", role, "--user", user)
	}
	config, err := stack.Config()
	require.NoError(t, err)
	as := func(user string) client.Client {
		config.Impersonate.UserName = user
		impersonating, err := client.New(config, client.Options{Scheme: kube.Scheme(), Mapper: kube.RESTMapper(), DryRun: new(true)})
		require.NoError(t, err)
		return impersonating
	}
	readSecret := func(user string) error {
		return as(user).Get(t.Context(), client.ObjectKey{Namespace: w.orders, Name: "private"}, &corev1.Secret{})
	}
	w.eventually(func(c *assert.CollectT) {
		assert.NoError(c, readSecret(ann))
		assert.NoError(c, as(admin).Create(t.Context(), fixture.Team(w.name, "new", ann)))
		assert.NoError(c, as(viewer).Get(t.Context(), client.ObjectKeyFromObject(w.environment), w.environment))
	})
	for _, user := range []string{cleo, admin, viewer} {
		assert.ErrorContains(t, readSecret(user), `cannot get resource "secrets"`, user)
	}
	assert.ErrorContains(t, as(viewer).Create(t.Context(), fixture.Team(w.name, "new", ann)), "cannot create")

	for _, d := range chart.Domains() {
		for _, kind := range d.Records {
			record := &unstructured.Unstructured{}
			plural, group, _ := strings.Cut(kind, ".")
			of, err := kube.RESTMapper().KindFor(schema.GroupVersionResource{Group: group + ".windlass.dev", Version: "v1", Resource: plural})
			require.NoError(t, err)
			record.SetGroupVersionKind(of)
			record.SetNamespace(w.orders)
			record.SetName("mine")
			assert.ErrorContains(t, as(ann).Create(t.Context(), record), "cannot create", kind)
			// An administrator may put a record back in a restore, and steer a Rollout.
			if of.Kind != "Rollout" {
				assert.ErrorContains(t, as(admin).Update(t.Context(), record), "cannot update", kind)
			}
		}
	}
}

// chartPods returns the pods that the chart makes with the given values, by process.
func chartPods(t *testing.T, values map[string]any) map[string]corev1.PodSpec {
	rendered, err := chart.Render(values)
	require.NoError(t, err)
	objects, err := devstack.Decode(rendered)
	require.NoError(t, err)
	pods := map[string]corev1.PodSpec{}
	for _, o := range objects {
		if o.GetKind() == "Deployment" {
			var deployment appsv1.Deployment
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &deployment))
			pods[strings.TrimPrefix(o.GetName(), "windlass-")] = deployment.Spec.Template.Spec
		}
	}
	return pods
}
