package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
)

func TestBootstrapObjectsFollowTheTargetAndItsRegistry(t *testing.T) {
	target := &deliveryv1.Target{Spec: deliveryv1.TargetSpec{Feedback: &deliveryv1.Feedback{NotificationSecretRef: &deliveryv1.LocalRef{Name: "signing"}}}}
	target.Namespace, target.Name = "fleet", "edge"
	registry := &deliveryv1.Registry{Spec: deliveryv1.RegistrySpec{Hostname: "registry.example.com", TargetPullSecretName: "pull"}}

	objects, notices := delivery.Follower{Name: "root"}.Objects(target, registry)
	assert.Len(t, objects, 2)
	assert.Contains(t, strings.Join(notices, "\n"), "add --server-url")

	objects, _ = delivery.Follower{Name: "root", ServerURL: "https://windlass.example.com/"}.Objects(target, registry)
	var printed strings.Builder
	require.NoError(t, new(format("yaml")).writeAll(&printed, objects))
	for _, want := range []string{
		"secretRef:\n    name: pull\n  url: oci://registry.example.com/fleet/bootstrap-edge\n", "chartRef:\n    kind: OCIRepository\n    name: root\n",
		"address: https://windlass.example.com/flux/fleet/edge\n  secretRef:\n    name: signing\n  type: generic-hmac\n", "providerRef:\n    name: root\n",
	} {
		assert.Contains(t, printed.String(), want)
	}
	assert.NotContains(t, printed.String(), "insecure")

	for _, bad := range []delivery.Follower{{Name: "Root"}, {Name: "a", Namespace: "a/b"}, {Name: "a", ServerURL: "example.com"}, {Name: "a", ServerURL: "https://me:pw@example.com"}} {
		assert.Error(t, checkFollower(bad), "%+v", bad)
	}
}
