package e2e

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

// A dry run meets the schemas and admission but stores nothing, so nothing connects to the samples' hosts.
func TestEverySolArManifestApplies(t *testing.T) {
	t.Parallel()
	dir := filepath.Join("..", "..", "..", "shared", "samples", "solar")
	if _, err := os.Stat(dir); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the samples are not beside the project")
	}
	w := &world{T: t}
	for _, name := range []string{"app-catalog-maintainer", "k8s-cluster-user"} {
		w.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	files, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	require.NoError(t, err)
	args := []string{"apply", "--dry-run=server"}
	for _, file := range files {
		// The others are OCM descriptors, and Flux objects for a Target's cluster.
		if name := filepath.Base(file); !strings.HasPrefix(name, "ocm-") && !strings.HasPrefix(name, "bootstrap-") {
			args = append(args, "-f", file)
		}
	}
	output := w.succeeds("windlass", args...)
	assert.Equal(t, 21, strings.Count(output, " created (server dry run)\n"), output)
	assert.Contains(t, output, "clusterrole.rbac.authorization.k8s.io/solar:k8s-cluster-user created")

	var registries deliveryv1.RegistryList
	require.NoError(t, kube.List(t.Context(), &registries, client.InNamespace("default")))
	assert.Empty(t, registries.Items)
}

// solarFleet is in the worst order. It takes the namespace, the registry and a line of the Release's spec.
const solarFleet = `apiVersion: v1
kind: List
items:
  - {apiVersion: &solar solar.opendefense.cloud/v1alpha1, kind: Target, metadata: {name: edge, labels: {solar.opendefense.cloud/ring: one}}, spec: {renderRegistryRef: {name: local}}}
  - apiVersion: *solar
    kind: Profile
    metadata: {name: all}
    spec: {releaseRef: {name: app}, targetSelector: {matchLabels: {solar.opendefense.cloud/ring: one}}}
  - apiVersion: *solar
    kind: ComponentVersion
    metadata: {name: app-1}
    spec: {componentRef: {name: app}, tag: 1.0.0, resources: {chart: {repository: "%[2]s/app", tag: 1.0.0}}, entrypoint: {resourceName: chart, type: helm}}
  - apiVersion: *solar
    kind: Release
    metadata: {name: app}
    spec:
      componentVersionRef: {name: app-1}
      %[3]s
  - {apiVersion: *solar, kind: Registry, metadata: {name: local}, spec: {hostname: "%[2]s", plainHTTP: true}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}
`

func TestSolArFilesAreAppliedAndDeleted(t *testing.T) {
	t.Parallel()
	w := &world{T: t, name: "s" + strings.ToLower(rand.Text()[:8])}
	manifests := solarFleet
	run := func(code int, line string, args ...string) string {
		t.Helper()
		output, got := w.shell(fmt.Sprintf(manifests, w.name, stack.RegistryAddress(), line), "windlass", append(args, "-n", w.name, "-f", "-")...)
		require.Equal(t, code, got, output)
		return output
	}
	assert.Contains(t, run(0, "priority: 1", "apply", "--dry-run=server"), "edge not checked, as its namespace is new")

	refused := run(1, "priorty: 1", "apply")
	assert.Contains(t, refused, `error: standard input:18: spec.priorty: there is no such field; did you mean priority?`)
	assert.Contains(t, refused, "(Target edge): held back")
	assert.Contains(t, refused, "registry.delivery.windlass.dev/local created")

	assert.Regexp(t, `(?s)^namespace/.*all unchanged.*/app created.*/edge created\n$`, run(0, "priority: 1", "apply"))
	target := &deliveryv1.Target{ObjectMeta: metav1.ObjectMeta{Namespace: w.name, Name: "edge"}}
	w.eventually(func(c *assert.CollectT) {
		require.NoError(c, kube.Get(t.Context(), client.ObjectKeyFromObject(target), target))
		assert.Len(c, target.Status.Releases, 1)
	})
	assert.Contains(t, w.succeeds("windlass", "target", "bootstrap", "edge", "-n", w.name), "url: "+target.Status.BootstrapURL+"\n")
	assert.Regexp(t, `(?s)/app configured.*/edge unchanged`, run(0, "priority: 2", "apply"))

	// The Registry stays until its charts are collected, and the Namespace with it.
	assert.Regexp(t, `^target.delivery.windlass.dev/edge deleted\n`, run(0, "", "delete", "--wait=false"))
	w.gone(target)
	manifests = "{apiVersion: solar.opendefense.cloud/v1alpha1, kind: Target, metadata: {name: edge, namespace: %[1]s}}"
	assert.Empty(t, run(0, "", "delete", "--ignore-not-found"))
	assert.Contains(t, run(1, "", "delete"), `"edge" not found`)
}
