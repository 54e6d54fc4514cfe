// Package wake starts and signals the workflows of objects.
package wake

import (
	"context"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

// patience is how long a waker waits for a run. One that takes longer is waiting, not working.
const patience = 2 * time.Second

// TaskQueue returns the task queue of a domain.
func TaskQueue(domain string) string { return "windlass-" + domain }

// Signal makes ref's workflow plan again, and starts it if need be.
func Signal(ctx context.Context, temporal client.Client, taskQueue string, ref object.Ref, change object.Change) (client.WorkflowRun, error) {
	return Ask(ctx, temporal, taskQueue, ref, object.ChangedSignal, change)
}

// Ask sends ref's workflow any signal, and starts it if need be.
func Ask[T any](ctx context.Context, temporal client.Client, taskQueue string, ref object.Ref, signal string, payload T) (client.WorkflowRun, error) {
	return temporal.SignalWithStartWorkflow(ctx, ref.WorkflowID(), signal, payload, options(taskQueue, ref), ref.Kind, ref)
}

// Start starts ref's workflow unless it is running, and leaves a running one undisturbed.
func Start(ctx context.Context, temporal client.Client, taskQueue string, ref object.Ref) error {
	_, err := temporal.ExecuteWorkflow(ctx, options(taskQueue, ref), ref.Kind, ref)
	return err
}

// Pace waits a short while for a run to end. Callers that do so never start more work than the workers
// can do, which keeps Temporal's own queue short enough for a revocation to get through.
func Pace(ctx context.Context, run client.WorkflowRun) {
	// Temporal must not see a deadline: in the last second before one it answers each poll at once, and the SDK polls again.
	waiting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	defer time.AfterFunc(patience, cancel).Stop()
	_ = run.Get(waiting, nil) // The run reports its own outcome, on the object.
}

func options(taskQueue string, ref object.Ref) client.StartWorkflowOptions {
	return client.StartWorkflowOptions{
		ID: ref.WorkflowID(), TaskQueue: taskQueue,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}
}
