package chart

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

func renderText(t *testing.T, text string) ([]byte, error) {
	values := map[string]any{"crds": false}
	require.NoError(t, yaml.Unmarshal([]byte(text), &values))
	return Render(values)
}

// find returns the rendered object of a kind and name.
func find[T any](t *testing.T, rendered []byte, kind, name string) (found T) {
	for document := range bytes.SplitSeq(rendered, []byte("\n---\n")) {
		var head metav1.PartialObjectMetadata
		require.NoError(t, yaml.Unmarshal(document, &head))
		if head.Kind == kind && head.Name == name {
			require.NoError(t, yaml.UnmarshalStrict(document, &found))
			return found
		}
	}
	require.Fail(t, "not rendered", "%s %s", kind, name)
	return found
}

func TestWrongValuesAreRefusedByName(t *testing.T) {
	for values, saying := range map[string]string{
		`domains: {apis: false}`:                                                    "domains.apis: there is no such domain",
		`domains: {approval: false}`:                                                "the domain api needs approval",
		`domains: {api: "false"}`:                                                   "/domains/api",
		`temporal: {host: "temporal:7233"}`:                                         "'host' not allowed",
		`temporal: {address: "https://temporal:7233"}`:                              "/temporal/address",
		`{isolatedStorage: {enabled: true}, processes: {apiserver: {replicas: 2}}}`: "more than one needs isolatedStorage.etcd.servers",
		`temporal: {address: }`:                                                     "missing property 'address'",
		`domains: `:                                                                 "missing property 'domains'",
		`installation: Prod`:                                                        "/installation",
		`processes: {webhook: {replicas: 3}}`:                                       "processes.webhook: these values run no such process",
		`certificates: {source: existing}`:                                          "certificates.caBundle and certificates.source=existing go together",
		`certificates: {issuerRef: {name: internal}}`:                               "needs certificates.source=cert-manager",
		`certificates: {source: existing, caBundle: x}`:                             "/certificates/caBundle",
	} {
		_, err := renderText(t, values)
		assert.ErrorContains(t, err, saying, values)
	}
}

func TestADomainThatIsOffLeavesNoRightAndNoWebhook(t *testing.T) {
	rendered, err := renderText(t, `domains: {api: false}`)
	require.NoError(t, err)
	for _, role := range []string{"windlass-worker", "windlass-server", "windlass-team-member", "windlass-admin"} {
		for _, rule := range find[rbacv1.ClusterRole](t, rendered, "ClusterRole", role).Rules {
			assert.NotContains(t, rule.Resources, "rovers", role)
		}
	}
	assert.NotContains(t, string(rendered), "/api/mutate")
	assert.NotRegexp(t, `--domains=(.*,)?api\b`, string(rendered))
}

func TestAProcessesSettingsReplaceTheDefaultsForItAlone(t *testing.T) {
	rendered, err := renderText(t, `
defaults: {nodeSelector: {pool: system}, runAsUser: null}
processes:
  worker:
    replicas: 0
    nodeSelector: {}
    args: ["--allowed-networks=127.0.0.0/8"]
    serviceAccountAnnotations: {example.com/role: "a: b"}`)
	require.NoError(t, err)
	worker := find[appsv1.Deployment](t, rendered, "Deployment", "windlass-worker").Spec
	server := find[appsv1.Deployment](t, rendered, "Deployment", "windlass-server").Spec
	assert.Equal(t, []int32{0, 2}, []int32{*worker.Replicas, *server.Replicas})
	assert.Empty(t, worker.Template.Spec.NodeSelector)
	assert.Equal(t, map[string]string{"pool": "system"}, server.Template.Spec.NodeSelector)
	assert.Nil(t, server.Template.Spec.SecurityContext.RunAsUser)
	assert.Contains(t, worker.Template.Spec.Containers[0].Args, "--allowed-networks=127.0.0.0/8")
	assert.Equal(t, "a: b", find[corev1.ServiceAccount](t, rendered, "ServiceAccount", "windlass-worker").Annotations["example.com/role"])
}

func TestADomainsOwnWorkerAloneHasItsFlagsAndRights(t *testing.T) {
	rendered, err := renderText(t, `{domains: {code: true}, code: {domain: code.example.com}}`)
	require.NoError(t, err)
	for name, isOwn := range map[string]bool{"windlass-worker-code": true, "windlass-worker": false} {
		args := find[appsv1.Deployment](t, rendered, "Deployment", name).Spec.Template.Spec.Containers[0].Args
		assert.Equal(t, isOwn, slices.Contains(args, "--code-domain=code.example.com"), name)
		may := func(resource string) bool {
			return slices.ContainsFunc(find[rbacv1.ClusterRole](t, rendered, "ClusterRole", name).Rules, func(rule rbacv1.PolicyRule) bool {
				return slices.Contains(rule.Resources, resource)
			})
		}
		assert.Equal(t, isOwn, may("cronjobs"), name)
		assert.Equal(t, !isOwn, may("rolebindings"), name)
	}
}

func TestWithCertManagerTheChartHoldsNoKey(t *testing.T) {
	rendered, err := renderText(t, `certificates: {source: cert-manager}`)
	require.NoError(t, err)
	assert.NotContains(t, string(rendered), "kind: Secret")
	assert.NotContains(t, string(rendered), "caBundle")
	assert.Equal(t, 2, bytes.Count(rendered, []byte("cert-manager.io/inject-ca-from: windlass-system/windlass-webhook\n")))
	certificate := find[map[string]any](t, rendered, "Certificate", "windlass-webhook")
	assert.Subset(t, certificate["spec"], map[string]any{"secretName": "windlass-webhook-tls", "dnsNames": []any{"windlass-webhook.windlass-system.svc", "windlass-apiserver.windlass-system.svc"}})
}

func TestIsolatedStorageReachesTheWebhookUnderTightPolicies(t *testing.T) {
	rendered, err := renderText(t, `{isolatedStorage: {enabled: true}, networkPolicy: {egress: [], webhookFrom: [{ipBlock: {cidr: 192.0.2.0/24}}]}}`)
	require.NoError(t, err)
	operator := find[networkingv1.NetworkPolicy](t, rendered, "NetworkPolicy", "windlass-operator").Spec
	storage := find[networkingv1.NetworkPolicy](t, rendered, "NetworkPolicy", "windlass-apiserver").Spec
	in, out := operator.Ingress[len(operator.Ingress)-1], storage.Egress[len(storage.Egress)-1]
	assert.Equal(t, in.Ports, out.Ports)
	assert.Contains(t, in.From, networkingv1.NetworkPolicyPeer{PodSelector: &storage.PodSelector})
	assert.Contains(t, out.To, networkingv1.NetworkPolicyPeer{PodSelector: &operator.PodSelector})
}
