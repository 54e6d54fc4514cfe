// Package notification holds the workflow that sends a Notification.
package notification

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/notify"
	"github.com/windlass-dev/windlass/internal/rules/notification"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

const (
	maxBackoff       = 15 * time.Minute
	attemptTimeout   = 2 * time.Minute
	heartbeatTimeout = 10 * time.Second
)

var activities *notify.Activities

// Register registers the domain's workflow.
func Register(registry worker.WorkflowRegistry) {
	registry.RegisterWorkflowWithOptions(reconcile.Loop{Pass: pass}.Run, workflow.RegisterOptions{Name: notification.Kind})
}

// pass gives each channel an activity of its own, so that each retries alone.
func pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	plan, err := step.Run(ctx, step.Doing("choosing channels"), activities.PlanNotification, request)
	if err != nil {
		return reconcile.End, err
	}
	var sends []workflow.Future
	for _, channel := range plan.Channels {
		sends = append(sends, workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
			Summary: "sending through " + channel.Name, WaitForCancellation: true,
			ScheduleToCloseTimeout: plan.TimeLeft, StartToCloseTimeout: attemptTimeout, HeartbeatTimeout: heartbeatTimeout,
			RetryPolicy: &temporal.RetryPolicy{InitialInterval: time.Second, MaximumInterval: maxBackoff},
		}), activities.SendNotification, notification.Delivery{Notification: request.Ref, Channel: channel}))
	}
	for _, send := range sends {
		_ = send.Get(ctx, nil) // Each has put its outcome on the Notification.
	}
	if err := ctx.Err(); err != nil {
		return reconcile.End, err
	}
	return reconcile.End, step.Do(ctx, step.Doing("reporting"), activities.ReportNotification, request.Ref)
}
