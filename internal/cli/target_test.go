package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

func TestBootstrapObjectsFollowTheTargetAndItsRegistry(t *testing.T) {
	target := &deliveryv1.Target{Spec: deliveryv1.TargetSpec{Feedback: &deliveryv1.Feedback{NotificationSecretRef: &deliveryv1.LocalRef{Name: "signing"}}}}
	target.Namespace, target.Name = "fleet", "edge"
	registry := &deliveryv1.Registry{Spec: deliveryv1.RegistrySpec{Hostname: "registry.example.com", TargetPullSecretName: "pull"}}

	objects, notices := bootstrap{name: "root"}.objects(target, registry)
	assert.Len(t, objects, 2)
	assert.Contains(t, strings.Join(notices, "\n"), "add --server-url")

	objects, _ = bootstrap{name: "root", serverURL: "https://windlass.example.com/"}.objects(target, registry)
	var printed strings.Builder
	require.NoError(t, new(format("yaml")).writeAll(&printed, objects))
	for _, want := range []string{
		"secretRef:\n    name: pull\n  url: oci://registry.example.com/fleet/bootstrap-edge\n", "chartRef:\n    kind: OCIRepository\n    name: root\n",
		"address: https://windlass.example.com/flux/fleet/edge\n  secretRef:\n    name: signing\n  type: generic-hmac\n", "providerRef:\n    name: root\n",
	} {
		assert.Contains(t, printed.String(), want)
	}
	assert.NotContains(t, printed.String(), "insecure")

	for _, bad := range []bootstrap{{name: "Root"}, {name: "a", namespace: "a/b"}, {name: "a", serverURL: "example.com"}, {name: "a", serverURL: "https://me:pw@example.com"}} {
		assert.Error(t, bad.check(), "%+v", bad)
	}
}
