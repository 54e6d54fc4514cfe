// Package organization holds the workflows of Environments, Groups and Teams.
package organization

import (
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

var kubernetes *kube.Organization

// Register registers the domain's workflows.
func Register(registry worker.WorkflowRegistry) {
	registry.RegisterWorkflowWithOptions(reconcile.InOneStep("settling the Environment", kubernetes.SettleEnvironment), workflow.RegisterOptions{Name: "Environment"})
	registry.RegisterWorkflowWithOptions(reconcile.InOneStep("settling the Group", kubernetes.SettleGroup), workflow.RegisterOptions{Name: "Group"})
	registry.RegisterWorkflowWithOptions(reconcile.Loop{Pass: teamPass}.Run, workflow.RegisterOptions{Name: "Team"})
}
