// Package config holds the workflow of ConfigBundles.
package config

import (
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/internal/rules/config"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

// Register adds this package's workflows to a worker.
func Register(r worker.WorkflowRegistry) {
	var kubernetes *kube.Config
	r.RegisterWorkflowWithOptions(reconcile.InOneStep("writing the ConfigMaps", kubernetes.SettleBundle), workflow.RegisterOptions{Name: config.Kind})
}
