package e2e

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"golang.org/x/oauth2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/tests/compat"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// shuffleBackup also checks that a backup leans on nothing that belongs to one cluster.
func shuffleBackup(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var backup unstructured.UnstructuredList
	require.NoError(t, backup.UnmarshalJSON(data))
	for _, o := range backup.Items {
		require.NotContains(t, o.Object, "status")
		require.Empty(t, o.GetUID())
	}
	if *recording {
		require.NoError(t, compat.RecordBackup(compatDir, &backup))
	}
	rand.Shuffle(len(backup.Items), func(i, j int) { backup.Items[i], backup.Items[j] = backup.Items[j], backup.Items[i] })
	data, err = json.Marshal(&backup)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, data, 0o600))
}

func (w *world) secretsByName() map[string]map[string][]byte {
	var secrets corev1.SecretList
	require.NoError(w, kube.List(w.Context(), &secrets, client.MatchingLabels{common.EnvironmentLabel: w.name}))
	contents := map[string]map[string][]byte{}
	for _, secret := range secrets.Items {
		contents[secret.Namespace+"/"+secret.Name] = secret.Data
	}
	return contents
}

// linesAbout returns the lines of a difference that start with an action and name the world.
func (w *world) linesAbout(difference, action string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(difference, "\n"), func(line string) bool {
		return !strings.HasPrefix(line, action) || !strings.Contains(line, w.name)
	}), "\n")
}

// eventPair has one application call another back. It returns a way to publish, and the number of events that have arrived.
func (w *world) eventPair() (publish func() error, arrived *atomic.Int32) {
	const eventType = "shop.order.restored.v1"
	arrived = new(atomic.Int32)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			arrived.Add(1)
		}
	}))
	w.Cleanup(receiver.Close)
	publisher, listener := fixture.Rover(w.orders, "publisher", w.zone.Name), fixture.Rover(w.web, "listener", w.zone.Name)
	publisher.Spec.Exposures = []roverv1.Exposure{fixture.EventExposure(eventType, approvalv1.StrategyAuto)}
	listener.Spec.Subscriptions = []roverv1.Subscription{fixture.EventSubscription(eventType, receiver.URL)}
	w.create(stack.EventConfig(w.name, w.zone.Name), fixture.EventSpecification(w.orders, eventType, ""), publisher, listener)
	w.ready(publisher, listener)
	credentials := w.credentials(publisher)
	return func() error {
		token, err := requestToken(w.Context(), credentials)
		if err != nil {
			return err
		}
		events := eventapi.Client{HTTP: oauth2.NewClient(w.Context(), oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token})), URL: api.Listeners(w.zone).URL}
		_, err = events.Publish(w.Context(), []json.RawMessage{json.RawMessage(`{"specversion":"1.0","id":"1","source":"/test","type":"` + eventType + `","data":{}}`)})
		return err
	}, arrived
}

// This test replaces the stack's API server and Temporal, so it is not parallel.
func TestARestoreIntoANewClusterLosesAndRegrantsNothing(t *testing.T) {
	kong := newPrivateKong(t)
	w := newWorld(t, kong.serving(true, 0))
	mode := &adminv1.RestoreMode{}
	mode.Name = adminv1.RestoreModeName
	t.Cleanup(func() {
		if t.Failed() {
			log, _ := stack.Command(context.Background(), "tail", "-n", "30", stack.LogFile("worker")).CombinedOutput()
			t.Logf("%s", log)
			assert.NoError(t, client.IgnoreNotFound(kube.Delete(context.Background(), mode)))
		}
	})

	// The rival sorts before the path's owner, and would win a race.
	specification, provider := w.provider(approvalv1.StrategySimple)
	w.create(specification, provider)
	w.ready(specification, provider)
	rivalTeam, rival := fixture.Team(w.name, "a", cleo), fixture.Specification(w.namespace("a"), ordersPath)
	w.create(rivalTeam)
	w.ready(rivalTeam)
	w.create(rival)
	w.reports(rival, common.ReasonPreconditionNotMet, "shop--orders")

	publish, arrived := w.eventPair()
	fleet := plainWorld(t)
	registry, _, _ := newGuardedRegistry(fleet)
	release, target := fixture.ChartRelease(fleet.name, "app"), fixture.PullTarget(fleet.name, "edge")
	profile := fixture.ProfileOf(release)
	fleet.create(fixture.ChartVersion(fleet.name, "app"), release, profile, target)
	fleet.publishes(target, release)
	fleet.edit(profile, func() { profile.Spec.Rollout = &deliveryv1.RolloutPolicy{Stages: []deliveryv1.Stage{{Name: "all"}}} })

	kept, deniedBefore, deniedAfter, revokedAfter, goneAfter := w.consumer("kept"), w.consumer("early"), w.consumer("late"), w.consumer("leaked"), w.consumer("gone")
	ended := []*roverv1.Rover{deniedBefore, deniedAfter, revokedAfter, goneAfter}
	w.approved(append(ended, kept)...)
	w.audited("granted", append(ended, kept)...)
	tokens := map[*roverv1.Rover]string{}
	for _, consumer := range append(ended, kept) {
		tokens[consumer] = w.token(consumer)
	}
	w.decide("deny", bob, deniedBefore)
	page := w.runbook("restore.md")
	page.run("Back up")
	secrets, keptCredentials := w.secretsByName(), w.credentials(kept)
	require.GreaterOrEqual(t, len(secrets), len(tokens))
	shuffleBackup(t, filepath.Join(page.dir, "windlass.json"))

	// Only the audit log knows of these.
	w.decide("deny", bob, deniedAfter)
	w.succeeds("windlass", "revoke", revokedAfter.Name, "-n", w.web, "--as", cleo)
	w.reports(revokedAfter, common.ReasonAccessDenied, "revoked by")
	w.remove(goneAfter)
	w.gone(goneAfter)
	w.audited("ended", ended...)
	for _, denied := range []*roverv1.Rover{deniedBefore, deniedAfter} {
		w.reports(denied, common.ReasonAccessDenied, "denied")
	}

	page.run("Practise")
	writes, deletes, inKong := kong.writes.Load(), kong.deletes.Load(), w.inKong("acls")
	pushes := registry.manifestPuts.Load()
	assert.Equal(t, http.StatusOK, w.call(ordersPath, tokens[kept]).Status)
	require.Error(t, kube.Get(t.Context(), client.ObjectKeyFromObject(w.environment), &adminv1.Environment{}), "the cluster is new")
	w.refuses("restore mode is off", "windlass", "restore", "load", filepath.Join(page.dir, "windlass.json"))

	difference := page.run("Restore")
	t.Log(difference)
	revoked := w.linesAbout(difference, "revoke")
	assert.Contains(t, revoked, approvalOf(deniedAfter)+": Deny by "+bob)
	assert.Contains(t, revoked, revokedAfter.Name+": revoked by "+cleo)
	assert.Contains(t, revoked, approvalOf(goneAfter)+": it ended at")
	assert.Contains(t, w.linesAbout(difference, "create"), "client shop--web--gone")
	for _, action := range []string{"delete", "change", "lose", "unchecked"} {
		assert.Empty(t, w.linesAbout(difference, action))
	}
	assert.NotContains(t, difference, fleet.name)

	w.eventually(func(c *assert.CollectT) { assert.NoError(c, publish()) })
	// The work has reached Temporal, and waits there for the right digest.
	w.eventually(func(c *assert.CollectT) {
		found, err := temporal.CountWorkflow(t.Context(), &workflowservice.CountWorkflowExecutionsRequest{Query: `ExecutionStatus="Running" AND WorkflowType!="Drift"`})
		require.NoError(c, err)
		assert.Positive(c, found.GetCount())
	})
	w.refuses("restore mode stays on", "windlass", "restore", "accept", "0123456789")
	w.refuses("forbidden", "windlass", "restore", "accept", "0123456789", "--as", ann)
	assert.Equal(t, writes, kong.writes.Load())
	assert.Zero(t, arrived.Load())
	assert.Empty(t, w.succeeds("kubectl", "get", "environments,zones,teams,rovers", "-A", "-o", "jsonpath={..conditions}"))

	digest := regexp.MustCompile(`restore accept (\w+)`).FindStringSubmatch(difference)
	require.Len(t, digest, 2)
	w.runbook("restore.md", "DIGEST", digest[1]).run("Accept")
	w.ready(w.zone, specification, provider, kept)
	for _, consumer := range ended {
		w.reports(consumer, common.ReasonAccessDenied, "")
		assert.Contains(t, []int{http.StatusUnauthorized, http.StatusForbidden}, w.call(ordersPath, tokens[consumer]).Status, consumer.Name)
	}
	assert.Equal(t, http.StatusForbidden, w.call(ordersPath, w.token(goneAfter)).Status)

	assert.Equal(t, secrets, w.secretsByName())
	token, err := requestToken(t.Context(), keptCredentials)
	require.NoError(t, err)
	assert.Equal(t, http.StatusOK, w.call(ordersPath, token).Status)

	w.reports(rival, common.ReasonPreconditionNotMet, "shop--orders")
	var claim apiv1.Api
	require.NoError(t, kube.Get(t.Context(), client.ObjectKey{Namespace: w.name, Name: names.API(ordersPath)}, &claim))
	assert.Equal(t, "shop--orders", claim.Spec.Team)

	assert.Equal(t, deletes, kong.deletes.Load())
	assert.ElementsMatch(t, inKong, w.inKong("acls"))
	w.eventually(func(c *assert.CollectT) { assert.Positive(c, arrived.Load(), "the event has waited") })
	fleet.publishes(target, release)
	assert.Equal(t, pushes, registry.manifestPuts.Load())
	assert.Regexp(t, `rollout +Complete`, w.succeeds("windlass", "audit", "list", "-n", fleet.name))

	deciders := func(kind, path string, more ...string) string {
		return w.succeeds("kubectl", append([]string{"get", kind, "-o", "jsonpath=" + path}, more...)...)
	}
	assert.Equal(t, ann+" "+bob, deciders("approval/"+approvalOf(deniedAfter), "{.spec.decisions[*].by}", "-n", w.orders))
	assert.ElementsMatch(t, []string{ann, ann, ann, ann, ann, bob}, strings.Fields(deciders("decisions", "{.items[*].spec.by}", "-n", w.orders)))
	assert.Equal(t, cleo, deciders("revocations", "{.items[*].spec.by}", "-n", w.name))

	// The new cluster continues the log, and the grant that never stopped has one record.
	w.eventually(func(c *assert.CollectT) {
		assert.Contains(c, w.succeeds("windlass", "audit", "list", "--type", "cluster"), "restored")
	})
	assert.Equal(t, 1, strings.Count(w.succeeds("windlass", "audit", "list", "--type", "grant", "-n", w.name), w.orders+"/"+approvalOf(kept)))
}
