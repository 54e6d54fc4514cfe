package e2e

import (
	"encoding/json"
	"strings"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
)

// useExisting turns the example into a Cluster that only has a kubeconfig, and one encrypted file.
func (l *lab) useExisting() {
	var config struct {
		SchemaVersion string         `json:"schema_version"`
		OpenCenter    map[string]any `json:"opencenter"`
		Secrets       map[string]any `json:"secrets"`
	}
	spec := &l.example.Spec
	require.NoError(l, json.Unmarshal(spec.Config.Raw, &config))
	delete(config.OpenCenter["cluster"].(map[string]any), "kubernetes")
	config.OpenCenter["infrastructure"] = json.RawMessage(`{"provider":"existing","existing":{"kubeconfig_data":"secret/edge-1/kubeconfig"}}`)
	config.OpenCenter["services"] = json.RawMessage(`{"kube-prometheus-stack":{"enabled":true}}`)
	config.Secrets = map[string]any{"grafana": json.RawMessage(`{"admin_password":"secret/edge-1/credential-secret"}`)}
	raw, err := json.Marshal(config)
	require.NoError(l, err)
	spec.Config.Raw, spec.Keys.SSH, spec.Target = raw, "", nil
	l.secrets["kubeconfig"] = readText(l, l.path("admin.yaml"))
}

func anExistingClusterRotatesItsKeyAndIsTakenOver(w *world, l *lab) {
	l.useExisting()
	l.example.Namespace = w.name
	first, credentials := l.example.DeepCopy(), &corev1.Secret{ObjectMeta: w.fleetMeta("edge-1"), StringData: l.secrets}
	w.create(credentials, first)
	w.ready(first)

	old, err := age.ParseX25519Identity(l.secrets["age"])
	require.NoError(w, err)
	next, err := age.GenerateX25519Identity()
	require.NoError(w, err)
	encryptedFor := func(identity *age.X25519Identity) bool {
		return strings.Contains(l.git("grep", "recipient: age1", "main"), identity.Recipient().String())
	}
	require.True(w, encryptedFor(old))
	w.edit(credentials, func() { credentials.Data["age"] = []byte(old.String() + "\n" + next.String()) })
	w.eventually(func(c *assert.CollectT) { assert.True(c, encryptedFor(old) && encryptedFor(next)) })
	w.edit(credentials, func() { credentials.Data["age"] = []byte(next.String()) })
	w.eventually(func(c *assert.CollectT) { assert.True(c, !encryptedFor(old) && encryptedFor(next)) })
	var keys corev1.Secret
	require.NoError(w, l.remote.Get(w.Context(), client.ObjectKey{Namespace: deploy.FluxNamespace, Name: "sops-age"}, &keys))
	assert.Contains(w, string(keys.Data["age.agekey"]), next.String())
	assert.NotContains(w, string(keys.Data["age.agekey"]), old.String())

	orphan := map[string]string{common.OrphanAnnotation: "true"}
	w.edit(first, func() { first.Spec.Approval, first.Annotations = approvalv1.StrategyFourEyes, orphan })
	w.remove(first)
	w.gone(first, &corev1.Secret{ObjectMeta: w.fleetMeta("edge-1-kubeconfig")})

	head, second := l.git("rev-parse", "main"), l.example.DeepCopy()
	w.create(second)
	w.ready(second)
	assert.Equal(w, head, l.git("rev-parse", "main"))
	w.remove(second)
	w.reports(second, common.ReasonApprovalPending, "deleting destroys 0 resources")
	request := &approvalv1.Approval{ObjectMeta: w.fleetMeta("cluster--edge-1")}
	w.reload(request)
	assert.Equal(w, approvalv1.StrategyFourEyes, request.Spec.Strategy, "leaving and coming back takes nothing back")
	w.edit(second, func() { second.Annotations = orphan })
	w.gone(second)
}
