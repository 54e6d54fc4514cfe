package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/devstack/tools"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// It does with a generated repository what Flux does: decrypt with the key in the cluster, build, and apply.
func TestAnAPIServerAcceptsTheGeneratedRepositoryUnderARotatedKey(t *testing.T) {
	t.Parallel()
	target := startFluxCluster(t)
	for _, kind := range []string{"kustomize.toolkit.fluxcd.io_kustomizations", "source.toolkit.fluxcd.io_gitrepositories", "source.toolkit.fluxcd.io_helmrepositories"} {
		definition, err := os.ReadFile("../../../shared/samples/flux-crds/" + kind + ".yaml")
		require.NoError(t, err)
		require.NoError(t, target.Create(t.Context(), splitManifests(t, string(definition))[0]))
	}
	require.NoError(t, stack.BuildClusterPlugin(t.Context()))
	programs, err := fixture.Programs(t.Context(), tools.Kustomize, tools.SOPS)
	require.NoError(t, err)
	home := t.TempDir()
	run := func(command *exec.Cmd, env ...string) string {
		var complaints strings.Builder
		command.Env = append(append(command.Environ(), env...), "HOME="+home, "XDG_CONFIG_HOME="+home, "WINDLASS_CONFIG_DIR="+home, "WINDLASS_KEYRING=off", "EXAMPLE_SECRET=an-example-value")
		command.Stderr = &complaints
		output, err := command.Output()
		require.NoError(t, err, complaints.String())
		return string(output)
	}
	const example = "--config-file=../../examples/cluster/every-service.yaml"
	run(stack.Command(t.Context(), "windlass", "cluster", "generate", example))

	kubeconfig, err := target.Administrator()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(home, "kubeconfig"), kubeconfig, 0o600))
	require.NoError(t, target.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "flux-system"}}))
	rotate := []string{"secrets", "keys", "rotate", example, "--kubeconfig", filepath.Join(home, "kubeconfig")}
	run(stack.Command(t.Context(), "windlass", rotate...))
	var keys corev1.Secret
	require.NoError(t, target.Get(t.Context(), client.ObjectKey{Namespace: "flux-system", Name: "sops-age"}, &keys))
	run(stack.Command(t.Context(), "windlass", append(rotate, "--complete")...))

	repository := filepath.Join(home, "clusters/gitops/acme")
	roots := "resources:\n- clusters/showcase\n"
	generated, err := os.ReadFile(filepath.Join(repository, "applications/overlays/showcase/.generated"))
	require.NoError(t, err)
	for line := range strings.Lines(string(generated)) {
		digest, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if digest == "encrypted" {
			run(exec.CommandContext(t.Context(), programs["sops"], "decrypt", "--in-place", filepath.Join(repository, name)), "SOPS_AGE_KEY="+string(keys.Data["age.agekey"]))
		} else if dir, found := strings.CutSuffix(name, "/kustomization.yaml"); found && strings.Count(dir, "/") == 4 && !strings.HasSuffix(dir, "fluxcd") {
			roots += "- " + dir + "\n"
		}
	}
	require.NoError(t, os.WriteFile(filepath.Join(repository, "kustomization.yaml"), []byte(roots), 0o600))

	accepted := map[string]int{}
	for _, o := range splitManifests(t, run(exec.CommandContext(t.Context(), programs["kustomize"], "build", repository))) {
		// Most namespaces come from the base repository, and the services' own CRDs from their charts.
		if o.GetNamespace() != "" {
			o.SetNamespace("flux-system")
		}
		if strings.Contains(o.GetAPIVersion(), "fluxcd.io") {
			require.Eventually(t, func() bool { _, err := target.IsObjectNamespaced(o); return err == nil }, patience, tick)
		}
		err := target.Create(t.Context(), o, client.DryRunAll)
		if !meta.IsNoMatchError(err) && assert.NoError(t, err, "%s %s", o.GetKind(), o.GetName()) {
			accepted[o.GetKind()]++
		}
	}
	for kind, least := range map[string]int{"Kustomization": 50, "GitRepository": 15, "HelmRelease": 1, "HelmRepository": 1, "Secret": 25, "CronJob": 1, "HorizontalPodAutoscaler": 1} {
		assert.GreaterOrEqual(t, accepted[kind], least, kind)
	}
}
