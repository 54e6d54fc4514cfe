package e2e

import (
	"crypto/rand"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	corev1 "k8s.io/api/core/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

func TestNoSecretLeavesItsSecret(t *testing.T) {
	t.Parallel()
	kong := newPrivateKong(t)
	w := newWorld(t, kong.serving(true, 0))
	_, generated := w.pair(approvalv1.StrategyAuto)
	marker := "marker" + rand.Text()
	literal, referring := w.consumer("literal"), w.consumer("referring")
	literal.Spec.ClientSecret, referring.Spec.ClientSecret = common.SecretValue(marker+"literal"), "secret/mine/value"

	// Failing steps leave the most behind: causes, retries and their inputs.
	kong.down.Store(true)
	w.create(literal, referring)
	w.reports(literal, common.ReasonError, "Kong")
	kong.down.Store(false)
	w.reports(referring, common.ReasonPreconditionNotMet, "waiting for the key value of Secret mine")
	mine := &corev1.Secret{StringData: map[string]string{"value": marker + "first\n"}}
	mine.Namespace, mine.Name = w.web, "mine"
	w.create(mine)
	w.ready(literal, referring)
	w.edit(mine, func() { mine.Data["value"] = []byte(marker + "second") })
	w.eventually(func(c *assert.CollectT) {
		credentials := w.credentials(referring)
		require.Equal(c, marker+"second", string(credentials.Data[api.ClientSecretKey]))
		token, err := requestToken(t.Context(), credentials)
		require.NoError(c, err)
		assert.Equal(c, http.StatusOK, w.call(ordersPath, token).Status)
	})
	password := w.zone.Spec.IdentityProvider.Admin.Password
	w.edit(w.zone, func() { w.zone.Spec.IdentityProvider.Admin.Password = common.SecretValue(marker + "wrong") })
	w.reports(w.zone, common.ReasonError, "login was refused")
	w.edit(w.zone, func() { w.zone.Spec.IdentityProvider.Admin.Password = password })
	w.ready(w.zone)

	ours := []string{"-A", "-l", common.EnvironmentLabel + "=" + w.name}
	places := map[string]string{
		"statuses": w.succeeds("kubectl", append([]string{"get", "windlass", "-o", "jsonpath={.items[*].status}"}, ours...)...),
		"records":  w.succeeds("kubectl", append([]string{"get", "applications,clients,consumers,consumeroutes,apisubscriptions,approvals,realms,identityproviders", "-o", "yaml"}, ours...)...),
		"events":   w.succeeds("kubectl", "get", "events", "-A", "-o", "yaml"),
	}
	for _, part := range []string{"operator", "worker", "temporal"} {
		log, err := os.ReadFile(stack.LogFile(part))
		require.NoError(t, err)
		places["the log of "+part] = string(log)
	}
	runs, err := histories(t.Context(), `WorkflowId STARTS_WITH "rover/`+w.name+`" OR WorkflowId STARTS_WITH "zone/`+w.name+`" OR WorkflowType="Drift"`)
	require.NoError(t, err)
	for _, run := range runs {
		// In this encoding, unlike in JSON, payloads stand as they are.
		encoded, err := proto.Marshal(run)
		require.NoError(t, err)
		places["histories"] += string(encoded)
	}
	require.Contains(t, places["histories"], `"name":"referring"`, "the search must see into payloads")
	for place, text := range places {
		for _, secret := range []string{marker, stack.KeycloakPassword, string(w.credentials(generated).Data[api.ClientSecretKey])} {
			assert.NotContains(t, text, secret, "a secret is in %s", place)
		}
	}
}
