package restore

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

const (
	secretJSON = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", "uid": "1", "ownerReferences": [{"uid": "2"}]}, "data": {"key": "hunter2"}, "status": {}}`
	secretYAML = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n  resourceVersion: '7'\ndata:\n  key: hunter2\n"
)

func TestABackupIsReadHoweverItWasSaved(t *testing.T) {
	for _, text := range []string{
		secretJSON, "\ufeff" + strings.ReplaceAll(secretYAML, "\n", "\r\n"), "---\n# nothing\n---\n" + secretYAML + "---\n",
		`{"apiVersion": "v1", "kind": "List", "items": [` + secretJSON + `]}`,
		secretYAML + "---\n{apiVersion: admin.windlass.dev/v1, kind: RestoreMode, metadata: {name: windlass}}",
		secretYAML + "---\n{apiVersion: v1, kind: Namespace, metadata: {name: old, deletionTimestamp: '2026-01-01T00:00:00Z'}}\n" +
			"---\n{apiVersion: v1, kind: Secret, metadata: {name: b, namespace: old}}",
	} {
		objects, err := Parse([]byte(text))
		require.NoError(t, err, text)
		require.Len(t, objects, 1, text)
		data, err := objects[0].MarshalJSON()
		require.NoError(t, err)
		assert.JSONEq(t, `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "data": {"key": "hunter2"}}`, string(data), text)
	}
}

func TestADamagedBackupIsRefusedWithoutItsSecrets(t *testing.T) {
	for text, saying := range map[string]string{
		"\n":                           "no object",
		secretJSON[:len(secretJSON)-5]: "cut short",
		secretYAML + secretYAML:        `line 8 repeats the key "apiVersion"`,
		"data: {key: hunter2}":         "no Kubernetes object",
		`{"backupVersion": 2}`:         "format version 2, and this program reads version 1",
		"kind: Secret\napiVersion: v1": "lacks an apiVersion, a kind or a name",
	} {
		_, err := Parse([]byte(text))
		require.ErrorContains(t, err, saying, text)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestABackupHasItsVersionAndTheStateOfClusters(t *testing.T) {
	const home = "windlass-system"
	edge, existing := object.Ref{Kind: "Cluster", Namespace: "fleet", Name: "edge"}, object.Ref{Kind: "Cluster", Namespace: "fleet", Name: "existing"}
	cluster := fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "fleet"}},
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: home}},
		&clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "fleet", Name: "edge"}},
		&corev1.Secret{ObjectMeta: edge.Derive("fleet", "edge-kubeconfig")},
		&corev1.Secret{ObjectMeta: edge.Derive(home, "cluster-"+edge.Digest())},
		&corev1.Secret{ObjectMeta: existing.Derive(home, "cluster-"+existing.Digest())},
		&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: "tfstate-default-" + edge.Digest()}},
		&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: "windlass-audit"}},
	).Build()
	objects, err := Export(t.Context(), cluster)
	require.NoError(t, err)
	file, err := Encode(objects)
	require.NoError(t, err)
	assert.Contains(t, string(file), `"backupVersion": 1,`)
	objects, err = Parse(file)
	require.NoError(t, err)
	var held []string
	for _, o := range objects {
		held = append(held, o.GetName())
	}
	assert.ElementsMatch(t, []string{
		"fleet", "edge", "edge-kubeconfig", "cluster-" + edge.Digest(), "cluster-" + existing.Digest(), "tfstate-default-" + edge.Digest(),
	}, held)
}
