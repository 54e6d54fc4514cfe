package delivery

import (
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/flux"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/workflows/internal/step"
)

var clusters *flux.Activities

// observe asks every cluster that has a kubeconfig what it runs. Nothing is retried: the next run is never far.
func observe(ctx workflow.Context) error {
	return workflow.ExecuteActivity(step.Durable(ctx, "reading clusters", 1), clusters.ObserveClusters, delivery.Survey{}).Get(ctx, nil)
}
