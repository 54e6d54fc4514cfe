package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/chart"
)

func TestTheProgramsCannotTakeOtherAccountsRights(t *testing.T) {
	t.Parallel()
	w := sketchWorld(t)
	w.create(w.environment)
	w.addTeams()
	const account = "system:serviceaccount:" + chart.Namespace + ":windlass-"
	const token = `{"apiVersion":"v1","kind":"Secret","type":"kubernetes.io/service-account-token",
		"metadata":{"name":"token","annotations":{"kubernetes.io/service-account.name":"default"}}}`
	for _, c := range []struct{ account, command, saying string }{
		{"worker", "create -f - -n " + w.name, "makes no tokens"},
		{"server", "create -f - -n " + w.web, "makes no tokens"},
		{"server", "create secret generic s -n " + w.name, "only in teams' namespaces"},
		{"server", "create secret generic s -n " + w.web, "secret/s created"},
		{"worker", "delete namespace " + w.name, "only the namespaces that it made"},
		{"worker", "create rolebinding b --clusterrole windlass-team-member --user eve -n " + w.name, "binds only windlass-catalog"},
	} {
		args := append(strings.Fields(c.command), "--dry-run=server", "--as", account+c.account)
		output, _ := w.shell(token, "kubectl", args...)
		assert.Contains(t, output, c.saying, "%s: %s", c.account, c.command)
	}

	w.succeeds("kubectl", "create", "deployment", "app", "--image=app", "-n", w.name)
	config, err := stack.Config()
	require.NoError(t, err)
	config.Impersonate.UserName = account + "worker"
	worker, err := client.New(config, client.Options{Scheme: kube.Scheme(), Mapper: kube.RESTMapper()})
	require.NoError(t, err)
	patch := func(template string) error {
		app := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: w.name, Name: "app"}}
		return worker.Patch(t.Context(), app, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"template":`+template+`}}`)))
	}
	require.NoError(t, patch(`{"metadata":{"annotations":{"a":"b"}}}`))
	assert.ErrorContains(t, patch(`{"spec":{"serviceAccountName":"other"}}`), "does not change what it runs")
}
