package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack/kongstandin"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// The tests in this file disturb the shared stack, so they are not parallel.

func TestCrashesLoseNothing(t *testing.T) {
	kong := newPrivateKong(t)
	w := newWorld(t, kong.serving(true, 0))
	provider, waiting := w.pair(approvalv1.StrategySimple)
	own := func(name string) *roverv1.Rover {
		rover := w.consumer(name)
		rover.Namespace = provider.Namespace
		return rover
	}
	granted := 0

	for i, crash := range []struct {
		part string
		wipe bool
	}{{"worker", false}, {"operator", false}, {"temporal", false}, {"temporal", true}} {
		t.Logf("killing %s, wipe: %t", crash.part, crash.wipe)
		approved, leaving := w.consumer(fmt.Sprint("approved", i)), own(fmt.Sprint("leaving", i))
		w.create(approved, leaving)
		w.reports(approved, common.ReasonApprovalPending, "")
		w.ready(leaving)

		// With Kong hanging, the crash is sure to find all of this in mid-flight.
		kong.hung.Store(true)
		var arriving []*roverv1.Rover
		for j := range 3 {
			arriving = append(arriving, own(fmt.Sprintf("arriving%d-%d", i, j)))
			w.create(arriving[j])
		}
		w.remove(leaving)
		w.reports(arriving[0], common.ReasonProvisioning, "writing to Kong")
		decision := &approvalv1.Decision{Spec: approvalv1.DecisionSpec{Approval: approvalOf(approved), Action: approvalv1.ActionAllow}}
		decision.Namespace, decision.Name = w.orders, approved.Name
		w.create(decision)

		require.NoError(t, stack.Stop(t.Context(), crash.part, true))
		kong.hung.Store(false)
		if crash.wipe {
			require.NoError(t, os.RemoveAll(stack.TemporalDir()))
		}
		require.NoError(t, stack.Start(t.Context(), crash.part))

		for _, rover := range append(arriving, approved) {
			w.ready(rover)
			w.answers(http.StatusOK, ordersPath, w.token(rover))
			granted++
		}
		w.gone(leaving)
		assert.Len(t, w.inKong("acls"), granted)
		assert.Len(t, w.clients(), granted+1)
	}

	// What only Temporal held is back: the waiting workflow, its search attributes and the Schedule.
	w.approvalState(waiting, func(c *assert.CollectT, state approval.State) { assert.Equal(c, "Pending", state.State) })
	w.eventually(func(c *assert.CollectT) {
		found, err := temporal.CountWorkflow(t.Context(), &workflowservice.CountWorkflowExecutionsRequest{Query: `WindlassState="Pending" AND WindlassEnvironment="` + w.name + `"`})
		require.NoError(c, err)
		assert.EqualValues(c, 1, found.GetCount())
		_, err = temporal.ScheduleClient().GetHandle(t.Context(), api.DriftSchedule).Describe(t.Context())
		assert.NoError(c, err)
	})
	w.signal(waiting, "--input", `{"action":"Allow","by":"ann@example.com"}`)
	w.ready(waiting)
}

func TestARevocationNeedsNoTemporalAndASuspensionNoWakeUp(t *testing.T) {
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategyAuto)
	token, leaky := w.token(consumer), w.consumer("leaky")
	leaky.Namespace = w.orders
	w.create(leaky)
	w.ready(leaky)
	require.NoError(t, stack.Stop(t.Context(), "temporal", true))
	defer w.revokeWithoutTemporal(leaky)()
	w.refuses("is stored, but has not taken effect", "windlass", w.decision("suspend", ann, consumer, "--timeout", "1s")...)
	require.NoError(t, stack.Stop(t.Context(), "operator", true))
	require.NoError(t, stack.Start(t.Context(), "operator"))
	require.NoError(t, stack.Start(t.Context(), "temporal"))
	w.answers(http.StatusForbidden, ordersPath, token)
}

func TestARestartOrAReappliedFileWritesNothing(t *testing.T) {
	kong := newPrivateKong(t)
	w := newWorld(t, kong.serving(true, 0))
	_, consumer := w.pair(approvalv1.StrategySimple, "read")
	w.decide("approve", ann, consumer)
	announcer := fixture.Rover(w.orders, "announcer", w.zone.Name)
	announcer.Spec.Exposures = []roverv1.Exposure{fixture.EventExposure(shipped, approvalv1.StrategyAuto)}
	announcer.Spec.Subscriptions = []roverv1.Subscription{fixture.EventSubscription(shipped, "")}
	w.create(stack.EventConfig(w.name, w.zone.Name), fixture.EventSpecification(w.orders, shipped, ""), announcer)
	w.ready(consumer, announcer)
	response, err := stack.KeycloakAdmin(t.Context(), http.MethodPut, "/"+w.name+"/events/config", `{"adminEventsEnabled":true}`)
	require.NoError(t, err)
	require.Equal(t, http.StatusNoContent, response.Status)

	writes := func() map[string]string {
		calls, err := fixture.Decode[kongstandin.Calls](fixture.Send(t.Context(), http.MethodGet, kong.admin.URL+kongstandin.CallsPath, "", ""))
		require.NoError(t, err)
		events, err := stack.KeycloakAdmin(t.Context(), http.MethodGet, "/"+w.name+"/admin-events", "")
		require.NoError(t, err)
		return map[string]string{
			"Kong": fmt.Sprint(calls.Writes), "Keycloak": string(events.Body),
			"Kubernetes": w.succeeds("kubectl", "get", "windlass,secrets,rolebindings,namespaces", "-A", "-l", common.EnvironmentLabel+"="+w.name,
				"-o", `jsonpath={range .items[*]}{.kind}/{.metadata.name}={.metadata.resourceVersion}{"\n"}{end}`),
		}
	}
	before, restarted := writes(), time.Now()
	for _, part := range []string{"operator", "worker"} {
		require.NoError(t, stack.Stop(t.Context(), part, false))
		require.NoError(t, stack.Start(t.Context(), part))
	}
	w.edit(consumer, func() { consumer.Finalizers, consumer.Labels = nil, nil })

	// The objects have made a pass, and a sweep has looked too.
	for condition, runs := range map[string]int64{
		`WorkflowId STARTS_WITH "rover/` + w.name + `"`: 3, `WorkflowId STARTS_WITH "team/` + w.name + `"`: 2, `WorkflowId STARTS_WITH "eventconfig/` + w.name + `"`: 1,
		`WorkflowId="zone/` + w.name + `/main"`: 1, `WorkflowId STARTS_WITH "apispecification/` + w.name + `"`: 1, `WorkflowType="Drift"`: 1,
	} {
		w.eventually(func(c *assert.CollectT) {
			query := strings.Join([]string{condition, `ExecutionStatus="Completed"`, `StartTime>"` + restarted.Format(time.RFC3339Nano) + `"`}, " AND ")
			found, err := temporal.CountWorkflow(t.Context(), &workflowservice.CountWorkflowExecutionsRequest{Query: query})
			require.NoError(c, err)
			assert.GreaterOrEqual(c, found.GetCount(), runs, query)
		})
	}
	assert.Equal(t, before, writes())
}

func TestStateSurvivesUninstallingAndDownAndUp(t *testing.T) {
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategyAuto)
	token := w.token(consumer)
	w.step("uninstalling leaves traffic flowing", func(w *world) { w.uninstall(consumer) })
	w.succeeds("windlass", "dev", "down")
	w.refuses("not running: keycloak", "windlass", "dev", "status")
	w.succeeds("windlass", "dev", "up")
	w.succeeds("windlass", "dev", "status")
	assert.Equal(t, http.StatusOK, w.call(ordersPath, token).Status)
	assert.Equal(t, http.StatusOK, w.call(ordersPath, w.token(consumer)).Status)
}
