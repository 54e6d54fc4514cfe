package reconcile

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

// fakes are the activities of a workflow with one step.
type fakes struct {
	work     func(context.Context, object.Request) error
	verdicts []string
}

func (f *fakes) Work(ctx context.Context, request object.Request) error { return f.work(ctx, request) }

func (f *fakes) ReportVerdict(_ context.Context, report object.Report) error {
	f.verdicts = append(f.verdicts, report.Ref.String()+" "+string(report.Verdict.Reason)+" "+report.Verdict.Message)
	return nil
}

func run(f *fakes, arrange func(*testsuite.TestWorkflowEnvironment)) error {
	ref := object.Ref{Kind: "Rover", Namespace: "dev", Name: "app"}
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestWorkflowEnvironment()
	env.RegisterActivity(f)
	env.RegisterWorkflowWithOptions(InOneStep("working", f.Work), workflow.RegisterOptions{Name: ref.Kind})
	env.SetStartWorkflowOptions(client.StartWorkflowOptions{ID: ref.WorkflowID()})
	arrange(env)
	env.ExecuteWorkflow(ref.Kind, ref)
	return env.GetWorkflowError()
}

func TestAStepIsFastThenDurableAndSaysWhy(t *testing.T) {
	var local []bool
	f := &fakes{work: func(ctx context.Context, _ object.Request) error {
		if local = append(local, activity.GetInfo(ctx).IsLocalActivity); len(local) < 3 {
			return errors.New("no answer")
		}
		return nil
	}}
	require.NoError(t, run(f, func(*testsuite.TestWorkflowEnvironment) {}))
	assert.Equal(t, []bool{true, false, false}, local)
	require.Len(t, f.verdicts, 1)
	assert.Regexp(t, "^Rover/dev/app Error working: .*no answer; retrying$", f.verdicts[0])
}

func TestAHaltEndsTheRunWithItsVerdict(t *testing.T) {
	attempts := 0
	f := &fakes{work: func(context.Context, object.Request) error {
		attempts++
		return temporal.NewNonRetryableApplicationError("", object.HaltErrorType, nil, object.Blocked("no Zone"))
	}}
	require.NoError(t, run(f, func(*testsuite.TestWorkflowEnvironment) {}))
	assert.Equal(t, 1, attempts)
	assert.Equal(t, []string{"Rover/dev/app PreconditionNotMet no Zone"}, f.verdicts)
}

func TestAChangeInterruptsRetriesAndBringsItsMarks(t *testing.T) {
	f := &fakes{work: func(_ context.Context, request object.Request) error {
		if request.Seen["Rover"] != 7 {
			return errors.New("the old spec never works")
		}
		return nil
	}}
	require.NoError(t, run(f, func(env *testsuite.TestWorkflowEnvironment) {
		env.SetWorkflowRunTimeout(time.Hour)
		env.RegisterDelayedCallback(func() { env.SignalWorkflow(object.ChangedSignal, "not a Change") }, time.Minute)
		env.RegisterDelayedCallback(func() { env.SignalWorkflow(object.ChangedSignal, object.Change{Seen: object.Marks{"Rover": 7}}) }, 2*time.Minute)
	}))
}

func TestALongOutageContinuesAsNew(t *testing.T) {
	f := &fakes{work: func(context.Context, object.Request) error { return errors.New("down") }}
	err := run(f, func(env *testsuite.TestWorkflowEnvironment) {
		env.SetWorkflowRunTimeout(time.Hour)
		env.RegisterDelayedCallback(func() { env.SetContinueAsNewSuggested(true) }, time.Minute)
	})
	assert.True(t, workflow.IsContinueAsNewError(err), "%v", err)
}
