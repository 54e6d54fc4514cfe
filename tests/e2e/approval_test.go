package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

func (w *world) approvalWorkflow(consumer *roverv1.Rover) string {
	return "approval/" + w.orders + "/" + approvalOf(consumer)
}

func (w *world) decisions() []approvalv1.Decision {
	var list approvalv1.DecisionList
	require.NoError(w, kube.List(w.Context(), &list, client.InNamespace(w.orders)))
	return list.Items
}

func (w *world) approvalState(consumer *roverv1.Rover, check func(*assert.CollectT, approval.State)) {
	w.Helper()
	w.eventually(func(c *assert.CollectT) {
		answer, err := temporal.QueryWorkflow(w.Context(), w.approvalWorkflow(consumer), "", approval.StateQuery)
		require.NoError(c, err)
		var state approval.State
		require.NoError(c, answer.Get(&state))
		require.NotNil(c, state.Summary)
		check(c, state)
	})
}

func (w *world) signal(consumer *roverv1.Rover, args ...string) {
	w.Helper()
	w.approvalState(consumer, func(*assert.CollectT, approval.State) {})
	w.succeeds("temporal", append([]string{"workflow", "signal", "--workflow-id", w.approvalWorkflow(consumer), "--name", approval.DecideSignal}, args...)...)
}

func TestOnlyTheProviderDecides(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategySimple)
	token := w.token(consumer)
	manifest := fmt.Sprintf(`{"apiVersion":"approval.windlass.dev/v1","kind":"Decision","metadata":{"generateName":"d-"},"spec":{"approval":%q,"action":"Allow","by":%q}}`, approvalOf(consumer), bob)

	assert.Contains(t, w.succeeds("windlass", "approvals", "--as", cleo), "Nothing waits for you")
	assert.Contains(t, w.succeeds("windlass", "approvals", "--as", ann), w.orders)
	w.refuses("only the approvers", "windlass", w.decision("approve", cleo, consumer)...)
	output, _ := w.shell(manifest, "kubectl", "create", "-n", w.web, "--as", cleo, "-f", "-")
	assert.Contains(t, output, "there is no Approval")
	w.refuses("only Windlass writes this kind", "kubectl", "patch", "approval", approvalOf(consumer), "-n", w.orders, "--type=merge", "-p", `{"spec":{"state":"Granted"}}`)
	w.refuses("Resume is not possible while the Approval is Pending; possible: Allow, Deny", "windlass", w.decision("resume", ann, consumer)...)
	w.answers(http.StatusForbidden, ordersPath, token)

	output, code := w.shell(manifest, "kubectl", "create", "-n", w.orders, "--as", ann, "-f", "-")
	require.Zero(t, code, output)
	w.answers(http.StatusOK, ordersPath, token)
	decision := w.decisions()[0]
	assert.Equal(t, ann, decision.Spec.By, "the name in the file must not count")
	w.refuses("forbidden", "kubectl", "delete", "decision", decision.Name, "-n", w.orders, "--as", ann)
	w.refuses("cannot be changed", "kubectl", "patch", "decision", decision.Name, "-n", w.orders, "--type=merge", "-p", `{"spec":{"action":"Deny"}}`)

	assert.Contains(t, w.decide("deny", bob, consumer), "is Rejected")
	w.reports(consumer, common.ReasonAccessDenied, "has denied the request")
	assert.Equal(t, http.StatusForbidden, w.call(ordersPath, token).Status)
}

func TestSeparateApproversAndOtherPrincipals(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategySimple)
	team := fixture.Team(w.name, "orders")
	w.edit(team, func() {
		team.Spec.ServiceAccounts = []organizationv1.ServiceAccount{{Name: "deployer"}}
		team.Spec.Approvers = &organizationv1.Approvers{Principals: organizationv1.Principals{OIDCGroups: []string{"oidc:security"}}}
	})
	w.ready(team)
	w.eventually(func(c *assert.CollectT) {
		answer, _ := w.shell("", "kubectl", "auth", "can-i", "create", "decisions", "-n", w.orders, "--as", ann)
		assert.Equal(c, "no\n", answer)
	})
	w.succeeds("kubectl", "auth", "can-i", "create", "rovers", "-n", w.orders, "--as", "system:serviceaccount:"+w.orders+":deployer")
	w.refuses("no", "kubectl", "auth", "can-i", "get", "secrets", "-n", w.orders, "--as", "dora@example.com", "--as-group", "oidc:security")
	w.decide("approve", "dora@example.com", consumer, "--as-group", "oidc:security")
	w.ready(consumer)
}

func TestFourEyesNeedsTwoPeople(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategyFourEyes)
	token := w.token(consumer)

	assert.Contains(t, w.decide("approve", ann, consumer), "is Semigranted")
	w.refuses("needs a second person", "windlass", w.decision("approve", ann, consumer)...)
	w.refuses("FourEyes needs people", "windlass", w.decision("approve", "system:serviceaccount:ci:robot", consumer, "--as-group", "system:masters")...)
	assert.Contains(t, w.succeeds("windlass", "approvals", "-n", w.orders, "--as", ann), "Nothing waits for you")
	assert.Contains(t, w.succeeds("windlass", "approvals", "-n", w.orders, "--as", bob), "Semigranted")
	w.signal(consumer, "--input", `{"action":"Allow","by":"bob@example.com"}`)
	w.approvalState(consumer, func(c *assert.CollectT, state approval.State) {
		assert.Contains(c, strings.Join(state.RefusedSignals, ""), "a signal cannot decide this FourEyes Approval")
	})
	w.reports(consumer, common.ReasonApprovalPending, "a second person")
	w.answers(http.StatusForbidden, ordersPath, token)

	w.edit(w.environment, func() { w.environment.Spec.Approvals.Signals = adminv1.SignalsAll })
	w.signal(consumer, "--input", `{"action":"Allow","by":" ANN@example.com"}`)
	w.approvalState(consumer, func(c *assert.CollectT, state approval.State) {
		assert.Contains(c, strings.Join(state.RefusedSignals, ""), "needs a second person")
	})
	assert.Contains(t, w.decide("approve", bob, consumer), "is Granted")
	w.answers(http.StatusOK, ordersPath, token)
}

func TestASuspensionOutlastsEveryNewRequest(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategyAuto, "read")
	assert.Empty(t, w.decisions(), "an Auto grant writes no Decision")
	_, err := temporal.DescribeWorkflow(t.Context(), w.approvalWorkflow(consumer), "")
	require.ErrorContains(t, err, "not found", "and has no workflow")

	w.decide("suspend", ann, consumer)
	suspended := func(rover *roverv1.Rover) {
		t.Helper()
		w.reports(rover, common.ReasonAccessDenied, "has suspended your team's access")
		assert.Empty(t, w.inKong("acls"))
		w.answers(http.StatusForbidden, ordersPath, w.token(rover))
	}
	suspended(consumer)
	w.edit(consumer, func() { consumer.Spec.Subscriptions[0] = fixture.Subscription(ordersPath, "write") })
	suspended(consumer)

	w.remove(consumer)
	w.gone(consumer)
	consumer, renamed := w.consumer("storefront"), w.consumer("renamed")
	w.create(consumer, renamed)
	suspended(consumer)
	suspended(renamed)

	w.decide("resume", ann, consumer)
	w.answers(http.StatusOK, ordersPath, w.token(consumer))
	w.answers(http.StatusOK, ordersPath, w.token(renamed))
}

func TestChangedScopesNeedANewApproval(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategySimple, "read")
	token := w.token(consumer)
	w.decide("approve", ann, consumer)
	w.hasScopes(token, "read")

	w.edit(consumer, func() { consumer.Spec.Subscriptions[0] = fixture.Subscription(ordersPath, "write", "read") })
	w.reports(consumer, common.ReasonApprovalPending, "--revision 2")
	w.hasScopes(token, "read")
	w.refuses("to allow that, name revision 2", "windlass", w.decision("approve", ann, consumer)...)
	w.decide("deny", ann, consumer)
	w.reports(consumer, common.ReasonAccessDenied, "with scopes read stays")
	w.hasScopes(token, "read")

	w.decide("approve", ann, consumer, "--revision", "2")
	w.hasScopes(token, "read write")
}

func TestTrustedTeamsNeedNoApproval(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	provider, consumer := w.pair(approvalv1.StrategyFourEyes)
	w.edit(provider, func() {
		provider.Spec.Exposures[0].API.Approval.TrustedTeams = []roverv1.TrustedTeam{{Group: "Shop", Team: "web"}}
	})
	w.ready(consumer)
	w.answers(http.StatusOK, ordersPath, w.token(consumer))
	assert.Empty(t, w.decisions())
}

func TestSignals(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategySimple, "read")

	w.eventually(func(c *assert.CollectT) {
		found, err := temporal.ListWorkflow(t.Context(), &workflowservice.ListWorkflowExecutionsRequest{
			Query: `WindlassEnvironment="` + w.name + `" AND WindlassTeam="shop--orders" AND WindlassState="Pending"`,
		})
		require.NoError(c, err)
		require.Len(c, found.GetExecutions(), 1)
		memo := found.GetExecutions()[0].GetMemo().GetFields()
		assert.Contains(c, string(memo["request"].GetData()), "storefront of team shop--web asks to subscribe: /shop/orders/v1 with scopes read")
		assert.Contains(c, string(memo["commands"].GetData()), "windlass approve "+approvalOf(consumer))
	})
	assert.Contains(t, w.succeeds("temporal", "workflow", "metadata", "--workflow-id", w.approvalWorkflow(consumer)), "windlass approve")

	for i, bad := range []struct {
		saying string
		args   []string
	}{
		{"not a JSON object", nil},
		{"not a JSON object", []string{"--input", `"Allow"`}},
		{`"action" must be Allow`, []string{"--input", `{"action":"yes","by":"ann@example.com"}`}},
		{`"by" must name the decider`, []string{"--input", `{"action":"Allow"}`}},
		{`unknown field "coment"`, []string{"--input", `{"action":"Allow","by":"ann@example.com","coment":""}`}},
		{"Suspend is not possible", []string{"--input", `{"action":"Suspend","by":"ann@example.com"}`}},
	} {
		w.signal(consumer, bad.args...)
		w.approvalState(consumer, func(c *assert.CollectT, state approval.State) {
			require.Len(c, state.RefusedSignals, i+1)
			assert.Contains(c, state.RefusedSignals[i], bad.saying)
			assert.Equal(c, "Pending", state.State)
		})
	}
	assert.Empty(t, w.decisions())
	assert.Contains(t, w.succeeds("kubectl", "get", "events", "-n", w.orders, "--as", ann), `unknown field "coment"`)

	w.signal(consumer, "--input", `{"action":"Allow","by":"ann@example.com","comment":"fine"}`)
	w.ready(consumer)
	stored := w.decisions()[0].Spec
	assert.Equal(t, []string{ann, "fine"}, []string{stored.By, stored.Comment})
	assert.True(t, stored.Unverified)

	w.edit(w.environment, func() { w.environment.Spec.Approvals.Signals = adminv1.SignalsNone })
	w.signal(consumer, "--input", `{"action":"Deny","by":"ann@example.com"}`)
	w.approvalState(consumer, func(c *assert.CollectT, state approval.State) {
		assert.Contains(c, strings.Join(state.RefusedSignals, ""), "spec.approvals.signals is None")
	})
	assert.Len(t, w.decisions(), 1)
}
