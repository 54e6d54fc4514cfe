package e2e

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/internal/devstack/tools"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const fluxController = `---
{apiVersion: v1, kind: Namespace, metadata: {name: flux-system}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: source-controller, namespace: flux-system}
spec:
  selector: {matchLabels: {app: source-controller}}
  template:
    metadata: {labels: {app: source-controller}}
    spec: {containers: [{name: manager, image: source-controller}]}
`

// lab is what one cluster is deployed with: real OpenTofu on modules that only write a journal, a Git server,
// and a second API server that stands for the cluster which the modules would build.
type lab struct {
	*testing.T
	dir    string
	remote *fixture.Cluster
	// example is the Cluster from the manual, pointed at the Git server.
	example *clusterv1.Cluster
	// secrets are the values that the example refers to, by key.
	secrets map[string]string
	sources deploy.Sources
}

func newLab(t *testing.T, remote *fixture.Cluster) *lab {
	identity, err := age.GenerateX25519Identity()
	require.NoError(t, err)
	l := &lab{T: t, dir: t.TempDir(), remote: remote, example: &clusterv1.Cluster{}, secrets: map[string]string{"age": identity.String()}}
	for _, key := range []string{"ssh", "credential-id", "credential-secret", "git-token"} {
		l.secrets[key] = rand.Text()
	}
	git, err := fixture.StartGitServer(l.dir, l.secrets["git-token"])
	require.NoError(t, err)
	t.Cleanup(git.Close)
	l.git("init", "--bare", "--initial-branch=main")

	manifest := strings.Replace(readText(t, "../../examples/cluster/cluster.yaml"), "https://git.example.com/acme", git.URL, 1)
	require.NoError(t, yaml.UnmarshalStrict([]byte(manifest), l.example))
	l.example.Spec.RepositoryCABundle = git.Authority()

	programs, err := fixture.Programs(t.Context(), tools.Tofu)
	require.NoError(t, err)
	kubeconfig, err := remote.Administrator()
	require.NoError(t, err)
	l.write("admin.yaml", string(kubeconfig))
	require.NoError(t, os.CopyFS(l.path("sources"), os.DirFS("testdata/cluster")))
	l.sources = deploy.Sources{
		Tofu: programs[tools.Tofu.Name], MachinesModule: l.path("sources/machines"), KubernetesModule: l.path("sources/kubernetes"),
		Charts: map[string]string{"calico": l.path("sources/calico")}, Flux: l.path("flux.yaml"),
		Clouds: []string{"https://keystone.example.com/v3"},
	}
	l.declareInputs()
	manifests := fluxController
	for _, kind := range []string{"source.toolkit.fluxcd.io_gitrepositories", "kustomize.toolkit.fluxcd.io_kustomizations"} {
		manifests += readText(t, "../../../shared/samples/flux-crds/"+kind+".yaml")
	}
	l.write("flux.yaml", manifests)
	return l
}

// declareInputs makes the modules take whatever the tree gives them.
func (l *lab) declareInputs() {
	config, findings := deploy.LoadResource(l.example, func(_, key string) (string, error) { return l.secrets[key], nil })
	require.NoError(l, findings.Err())
	rendered, err := tree.Render(config, l.sources.Tree())
	require.NoError(l, err)
	for _, module := range rendered.Modules {
		text := fmt.Sprintf("locals { lab = %q }\n", l.dir)
		for _, input := range module.Inputs {
			text += fmt.Sprintf("variable %q {}\n", input)
		}
		require.NoError(l, os.WriteFile(filepath.Join(module.Source, "lab.tf"), []byte(text), 0o600))
	}
}

func readText(t require.TestingT, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) write(name, text string) {
	require.NoError(l, os.MkdirAll(filepath.Dir(l.path(name)), 0o700))
	require.NoError(l, os.WriteFile(l.path(name), []byte(text), 0o600))
}

func (l *lab) writeSources(path string) {
	data, err := yaml.Marshal(l.sources)
	require.NoError(l, err)
	require.NoError(l, os.WriteFile(path, data, 0o600))
}

// git runs git on the remote repository.
func (l *lab) git(args ...string) string {
	output, err := stack.Command(l.Context(), "git", append([]string{"--git-dir", l.path("clusters.git")}, args...)...).CombinedOutput()
	require.NoError(l, err, "%s", output)
	return string(output)
}

// journal returns what the modules have done, in order.
func (l *lab) journal() string {
	data, _ := os.ReadFile(l.path("journal"))
	return strings.Join(strings.Fields(string(data)), " ")
}

func (l *lab) awaitJournal(want string) {
	l.Helper()
	require.EventuallyWithT(l, func(c *assert.CollectT) { assert.Equal(c, want, l.journal()) }, patience, tick)
}

// awaitInstallersEnd waits until no process of the installer is left.
func (l *lab) awaitInstallersEnd() {
	l.Helper()
	file, err := os.Open(l.path("installing"))
	require.NoError(l, err)
	defer file.Close()
	require.Eventually(l, func() bool { return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil }, patience, tick)
}

// startFluxController plays the part of the cluster that would run it.
func (l *lab) startFluxController() {
	l.Helper()
	deployment := &unstructured.Unstructured{}
	deployment.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("Deployment"))
	deployment.SetNamespace(deploy.FluxNamespace)
	deployment.SetName("source-controller")
	running := client.RawPatch(types.MergePatchType, []byte(`{"status":{"observedGeneration":1,"replicas":1,"updatedReplicas":1,"readyReplicas":1,"availableReplicas":1}}`))
	require.EventuallyWithT(l, func(c *assert.CollectT) { assert.NoError(c, l.remote.Status().Patch(l.Context(), deployment, running)) }, patience, tick)
}

// checkDeployed looks at the cluster and the repository.
func (l *lab) checkDeployed() {
	l.Helper()
	var network corev1.ConfigMap
	require.NoError(l, l.remote.Get(l.Context(), client.ObjectKey{Namespace: "tigera-operator", Name: "calico"}, &network))
	assert.Contains(l, network.Data["values"], `{"cidr":"10.42.0.0/16","encapsulation":"VXLAN","natOutgoing":"Enabled"}`)

	var keys, access corev1.Secret
	require.NoError(l, l.remote.Get(l.Context(), client.ObjectKey{Namespace: deploy.FluxNamespace, Name: "sops-age"}, &keys))
	assert.Contains(l, string(keys.Data["age.agekey"]), l.secrets["age"])
	source := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "GitRepository"}}
	require.NoError(l, l.remote.Get(l.Context(), client.ObjectKey{Namespace: deploy.FluxNamespace, Name: "flux-system"}, source))
	assert.Contains(l, string(l.example.Spec.Config.Raw), `"`+nestedText(source, "spec", "url")+`"`)
	require.NoError(l, l.remote.Get(l.Context(), client.ObjectKey{Namespace: deploy.FluxNamespace, Name: nestedText(source, "spec", "secretRef", "name")}, &access))
	assert.Equal(l, l.secrets["git-token"], string(access.Data["password"]))

	history := l.git("log", "--patch", "main")
	assert.Contains(l, history, "+++ b/clusters/edge-1/kustomization.yaml")
	assert.Contains(l, history, "ENC[AES256_GCM")
	assert.NotContains(l, history, "tfstate\n@@")
	l.checkNoSecretIn("the repository", history)
}

func (l *lab) checkNoSecretIn(place, text string) {
	l.Helper()
	_, clientKey, _ := strings.Cut(readText(l, l.path("admin.yaml")), "client-key-data: ")
	assert.Zero(l, strings.Count(text, strings.TrimSpace(clientKey)), "the kubeconfig is in %s", place)
	for key, secret := range l.secrets {
		assert.Zero(l, strings.Count(text, secret), "the secret %s is in %s", key, place)
	}
}
