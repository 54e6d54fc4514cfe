package apply

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/scheme"
)

func TestASecretLeavesWithTheFileThatGaveIt(t *testing.T) {
	kube := fake.NewClientBuilder().WithScheme(scheme.Scheme).WithReturnManagedFields().Build()
	var stored *unstructured.Unstructured
	applied := func(spec map[string]any) string {
		rover := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
		rover.SetGroupVersionKind(roverv1.GroupVersion.WithKind("Rover"))
		rover.SetNamespace("dev--shop--web")
		rover.SetName("app")
		outcome, err := Put(t.Context(), kube, rover, false)
		require.NoError(t, err)
		stored = outcome.Stored
		secret, _, _ := unstructured.NestedString(stored.Object, "spec", "clientSecret")
		return secret
	}
	plain := map[string]any{"zone": "main"}
	applied(plain)
	byHand := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"clientSecret": "secret/theirs/key"}}`))
	require.NoError(t, kube.Patch(t.Context(), stored, byHand, client.FieldOwner("kubectl")))

	assert.Equal(t, "secret/theirs/key", applied(plain))
	assert.Equal(t, "secret/ours/key", applied(map[string]any{"zone": "main", "clientSecret": "secret/ours/key"}))
	assert.Empty(t, applied(plain))
}
