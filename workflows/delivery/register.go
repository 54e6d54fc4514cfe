// Package delivery holds the workflows of Releases, Targets, Profiles and Rollouts.
package delivery

import (
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/registry"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

// These only name the activities. The worker holds the ones that run.
var (
	kubernetes *kube.Delivery
	charts     *registry.Activities
)

// Register registers the domain's workflows.
func Register(r worker.WorkflowRegistry) {
	named := func(name string) workflow.RegisterOptions { return workflow.RegisterOptions{Name: name} }
	r.RegisterWorkflowWithOptions(reconcile.InOneStep("looking for referrers", kubernetes.ReleaseUnused), named("Component"))
	r.RegisterWorkflowWithOptions(reconcile.InOneStep("looking for referrers", kubernetes.ReleaseUnused), named("ComponentVersion"))
	r.RegisterWorkflowWithOptions(reconcile.InOneStep("resolving the Release", kubernetes.SettleRelease), named("Release"))
	r.RegisterWorkflowWithOptions(reconcile.InOneStep("binding Targets", kubernetes.SettleProfile), named("Profile"))
	r.RegisterWorkflowWithOptions(runTarget, named("Target"))
	r.RegisterWorkflowWithOptions(runRollout, named("Rollout"))
	r.RegisterWorkflowWithOptions(observe, named(delivery.ObserveWorkflow))
	r.RegisterWorkflowWithOptions(collect, named(delivery.CollectWorkflow))
}

// collect is not retried: the next sweep is never far.
func collect(ctx workflow.Context) error {
	return workflow.ExecuteActivity(step.Durable(ctx, "collecting charts", 1), charts.CollectCharts).Get(ctx, nil)
}
