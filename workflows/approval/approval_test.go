package approval

import (
	"context"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const day = 24 * time.Hour

// memory runs the rules on an Approval in memory, by the workflow's clock, and notes what is sent on which day.
type memory struct {
	env    *testsuite.TestWorkflowEnvironment
	began  time.Time
	stored *approvalv1.Approval
	log    []string
}

func (m *memory) ApplyDecisions(context.Context, object.Request) (approval.Standing, error) {
	of := func(days time.Duration) *metav1.Duration { return &metav1.Duration{Duration: days * day} }
	clock := approval.ClockOf(&adminv1.Environment{Spec: adminv1.EnvironmentSpec{Approvals: adminv1.ApprovalSettings{
		ExpireAfter: of(360), PendingTimeout: of(14),
		Reminders: []adminv1.NotificationThreshold{{Before: *of(30), Repeat: of(7)}, {Before: *of(2), Repeat: of(1)}},
	}}}, m.env.Now())
	clock.Advance(m.stored)
	for _, message := range clock.Announce(m.stored) {
		m.log = append(m.log, fmt.Sprintf("%d %s %s", m.env.Now().Sub(m.began)/day, m.stored.Spec.State, message.Spec.Purpose))
	}
	return clock.Standing(m.stored), nil
}

func TestTimersDriveAnApprovalThroughAYear(t *testing.T) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestWorkflowEnvironment()
	m := &memory{env: env, began: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), stored: approval.Case{}.Ask(approval.Question{
		Action: approval.Subscribe, Strategy: approvalv1.StrategySimple, Terms: approvalv1.Terms{Resource: "/a/v1"},
	})}
	env.SetStartTime(m.began)
	env.OnActivity(kubernetes.ApplyDecisions, mock.Anything, mock.Anything).Return(m.ApplyDecisions)
	Register(env)
	env.RegisterDelayedCallback(func() {
		require.NoError(t, approval.Decide(m.stored, &approvalv1.Decision{Spec: approvalv1.DecisionSpec{Action: approvalv1.ActionAllow}}))
		env.SignalWorkflow(object.ChangedSignal, nil)
	}, 20*day)
	env.RegisterDelayedCallback(env.CancelWorkflow, 1000*day)
	env.ExecuteWorkflow(approval.Kind, object.Ref{Kind: approval.Kind, Namespace: "dev", Name: "a"})

	const reminder = " Granted approvalexpiration--subscribe--reminder--decider"
	assert.Equal(t, []string{
		"0 Pending approvalrequest--subscribe--created--decider",
		"14 Rejected approvalrequest--subscribe--updated--decider",
		"20 Granted approvalrequest--subscribe--updated--decider",
		"350" + reminder, "357" + reminder, "364" + reminder, "371" + reminder, "378" + reminder, "379" + reminder,
		"380 Expired approval--subscribe--updated--decider",
	}, m.log)
}
