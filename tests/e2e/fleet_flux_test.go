package e2e

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// fluxPlayer plays Flux's part on a second API server, where each Target has a namespace of its own name.
type fluxPlayer struct {
	*world
	cluster *fixture.Cluster
}

func startFluxCluster(t *testing.T) *fixture.Cluster {
	dir := filepath.Join("..", "..", "..", "shared", "samples", "flux-crds")
	if _, err := os.Stat(dir); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the samples are not beside the project")
	}
	cluster, err := stack.StartCluster(t.Context(), t.TempDir())
	require.NoError(t, err)
	t.Cleanup(cluster.Stop)
	for _, file := range []string{"helm.toolkit.fluxcd.io_helmreleases.yaml", "source.toolkit.fluxcd.io_ocirepositories.yaml"} {
		definition, err := os.ReadFile(filepath.Join(dir, file))
		require.NoError(t, err)
		require.NoError(t, cluster.Create(t.Context(), splitManifests(t, string(definition))[0]))
	}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		for _, o := range fluxPair("default", "none") {
			assert.NoError(c, cluster.List(t.Context(), &unstructured.UnstructuredList{Object: o.Object}))
		}
	}, patience, tick)
	return cluster
}

func splitManifests(t *testing.T, text string) []*unstructured.Unstructured {
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(text)); ; {
		o := &unstructured.Unstructured{}
		err := decoder.Decode(&o.Object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		require.NoError(t, err, text)
		if o.Object != nil {
			objects = append(objects, o)
		}
	}
}

// fluxPair returns an empty OCIRepository and HelmRelease.
func fluxPair(namespace, name string) [2]*unstructured.Unstructured {
	var pair [2]*unstructured.Unstructured
	for i, kind := range [][2]string{{"source.toolkit.fluxcd.io/v1", "OCIRepository"}, {"helm.toolkit.fluxcd.io/v2", "HelmRelease"}} {
		pair[i] = &unstructured.Unstructured{}
		pair[i].SetAPIVersion(kind[0])
		pair[i].SetKind(kind[1])
		pair[i].SetNamespace(namespace)
		pair[i].SetName(name)
	}
	return pair
}

func nestedText(o *unstructured.Unstructured, path ...string) string {
	text, _, _ := unstructured.NestedString(o.Object, path...)
	return text
}

// observedTarget describes a Target with a kubeconfig for its namespace on the cluster.
func (f fluxPlayer) observedTarget(name string) *deliveryv1.Target {
	require.NoError(f, f.cluster.Create(f.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
	kubeconfig, err := f.cluster.Observer(f.Context(), name)
	require.NoError(f, err)
	f.create(&corev1.Secret{ObjectMeta: f.fleetMeta(name), Data: map[string][]byte{"kubeconfig": kubeconfig}})
	return f.fleetTarget(name, deliveryv1.Feedback{KubeconfigSecretRef: &deliveryv1.LocalRef{Name: name}})
}

// install has real helm render a HelmRelease's chart, applies the result, and goes on with the HelmReleases in that.
func (f fluxPlayer) install(source, release *unstructured.Unstructured) {
	values, err := json.Marshal(release.Object["spec"].(map[string]any)["values"])
	require.NoError(f, err)
	insecure, _, _ := unstructured.NestedBool(source.Object, "spec", "insecure")
	namespace, tag := release.GetNamespace(), nestedText(source, "spec", "ref", "tag")
	if nestedText(source, "spec", "ref", "semver") != "" {
		// Unlike Flux, helm matches no range against tags that start with v.
		target := &deliveryv1.Target{ObjectMeta: f.fleetMeta(namespace)}
		f.reload(target)
		tag = target.Status.BootstrapTag
	}
	name := cmp.Or(nestedText(release, "spec", "releaseName"), release.GetName())
	helm := stack.Command(f.Context(), "helm", "template", name, nestedText(source, "spec", "url"),
		"--version", tag, "--namespace", namespace, "--values", "-", fmt.Sprint("--plain-http=", insecure))
	var complaints strings.Builder
	helm.Stdin, helm.Stderr = strings.NewReader(string(values)), &complaints
	rendered, err := helm.Output()
	require.NoError(f, err, complaints.String())
	// Helm prints what it pulled before the manifests.
	_, manifests, _ := strings.Cut(string(rendered), "---\n")
	f.apply(namespace, manifests)
	require.NoError(f, f.conclude(source, release, metav1.ConditionTrue, "TestSucceeded"))
}

// apply creates objects, and installs the HelmReleases among them.
func (f fluxPlayer) apply(namespace, manifests string) {
	objects := splitManifests(f.T, manifests)
	for _, o := range objects {
		o.SetNamespace(namespace)
		require.NoError(f, f.cluster.Create(f.Context(), o))
	}
	for _, release := range objects {
		if release.GetKind() == "HelmRelease" {
			source := fluxPair(namespace, nestedText(release, "spec", "chartRef", "name"))[0]
			require.NoError(f, f.cluster.Get(f.Context(), client.ObjectKeyFromObject(source), source))
			f.install(source, release)
		}
	}
}

// conclude writes the statuses of a chart that was pulled and tried.
func (f fluxPlayer) conclude(source, release *unstructured.Unstructured, ready metav1.ConditionStatus, reason string) error {
	tag, now := nestedText(source, "spec", "ref", "tag"), time.Now().UTC().Format(time.RFC3339)
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(tag)))
	write := func(o *unstructured.Unstructured, ready metav1.ConditionStatus, reason, more string) error {
		return f.cluster.Status().Patch(f.Context(), o, client.RawPatch(types.MergePatchType, fmt.Appendf(nil,
			`{"status":{"observedGeneration":%[1]d,"conditions":[{"type":"Ready","status":%[2]q,"reason":%[3]q,"message":"Flux says %[3]s","observedGeneration":%[1]d,"lastTransitionTime":%[4]q}],%[5]s}}`,
			o.GetGeneration(), ready, reason, now, more)))
	}
	return errors.Join(
		write(source, metav1.ConditionTrue, "Succeeded", fmt.Sprintf(`"artifact":{"revision":%q,"digest":"sha256:0","path":"chart.tgz","url":"chart.tgz","lastUpdateTime":%q}`, tag+"@"+digest, now)),
		write(release, ready, reason, fmt.Sprintf(`"lastAttemptedGeneration":%d,"lastAttemptedRevisionDigest":%q`, release.GetGeneration(), digest)))
}

// pretend writes the application's objects that the charts would, without running helm.
func (f fluxPlayer) pretend(namespace string, published deliveryv1.TargetRelease, ready metav1.ConditionStatus, reason string) error {
	pair := fluxPair(namespace, published.UniqueName)
	pair[0].Object["spec"] = map[string]any{"interval": "10m", "url": "oci://" + stack.RegistryAddress() + "/shop", "ref": map[string]any{"tag": published.Version}}
	pair[1].Object["spec"] = map[string]any{"interval": "10m", "chartRef": map[string]any{"kind": "OCIRepository", "name": published.UniqueName}}
	for _, o := range pair {
		o.SetLabels(map[string]string{delivery.ApplicationLabel: "true"})
		o.SetAnnotations(map[string]string{
			delivery.EventAnnotationPrefix + delivery.UniqueNameKey: published.UniqueName, delivery.EventAnnotationPrefix + delivery.RevisionKey: published.Revision,
		})
		if err := f.cluster.Apply(f.Context(), client.ApplyConfigurationFromUnstructured(o), client.FieldOwner("flux")); err != nil {
			return err
		}
	}
	return f.conclude(pair[0], pair[1], ready, reason)
}
