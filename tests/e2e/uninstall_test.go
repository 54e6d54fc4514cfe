package e2e

import (
	"net/http"
	"path/filepath"

	"github.com/stretchr/testify/assert"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// uninstall hands the stack's installation to Helm and has Helm remove it, while the worker still runs, as it
// does for a moment in a cluster. It is for a test that is not parallel, and ends by bringing the stack up again.
func (w *world) uninstall(consumer *roverv1.Rover) {
	chart, book := filepath.Join(w.TempDir(), "chart"), w.runbook("install.md")
	objects := func() string {
		return w.succeeds("kubectl", "get", "environments,zones,teams,rovers,approvals,secrets,namespaces", "-A", "-l", "windlass.dev/environment="+w.name,
			"-o", `jsonpath={range .items[*]}{.metadata.uid}{.metadata.deletionTimestamp} {end}`)
	}
	token, inKong, inKubernetes := w.token(consumer), w.kongCounts(), objects()
	w.succeeds("cp", "-RL", "../../deploy/chart", chart)
	// The stack's webhooks have a URL, with which the chart's Service cannot be merged.
	w.succeeds("kubectl", "delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "windlass")
	w.succeeds("helm", "install", "windlass", chart, "-n", "windlass-system", "--take-ownership", "--force-conflicts")

	calls := w.probe(token)
	book.run("Uninstalling")
	w.refuses("NotFound", "kubectl", "get", "clusterrole", "windlass-worker")
	w.succeeds("windlass", "dev", "stop", "operator")
	w.succeeds("windlass", "dev", "stop", "worker")
	statuses := calls()
	assert.Equal(w, map[int]int{http.StatusOK: max(statuses[http.StatusOK], 1)}, statuses)
	assert.Equal(w, http.StatusOK, w.call(ordersPath, w.token(consumer)).Status, "with a new token")
	assert.Equal(w, http.StatusUnauthorized, w.call(ordersPath, "").Status)
	assert.Equal(w, inKong, w.kongCounts())
	assert.Equal(w, inKubernetes, objects())
}
