// Package api holds the workflows of Zones, EventConfigs, specifications and Rovers, and the drift sweep.
package api

import (
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/broker"
	"github.com/windlass-dev/windlass/activities/keycloak"
	"github.com/windlass-dev/windlass/activities/kong"
	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/upstream"
	"github.com/windlass-dev/windlass/activities/wakeup"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

// These only name the activities. The worker holds the ones that run.
var (
	kubernetes *kube.API
	secrets    *kube.Credentials
	gateway    *kong.Activities
	identity   *keycloak.Activities
	upstreams  *upstream.Activities
	events     *kube.Events
	brokers    *broker.Activities
	waker      *wakeup.Activities
)

// Register registers the domain's workflows.
func Register(registry worker.WorkflowRegistry) {
	registry.RegisterWorkflowWithOptions(runZone, workflow.RegisterOptions{Name: "Zone"})
	registry.RegisterWorkflowWithOptions(reconcile.InOneStep("claiming the base path", kubernetes.SettleSpecification), workflow.RegisterOptions{Name: "ApiSpecification"})
	registry.RegisterWorkflowWithOptions(runEventConfig, workflow.RegisterOptions{Name: "EventConfig"})
	registry.RegisterWorkflowWithOptions(reconcile.InOneStep("claiming the type", events.SettleEventSpecification), workflow.RegisterOptions{Name: "EventSpecification"})
	registry.RegisterWorkflowWithOptions(runRover, workflow.RegisterOptions{Name: "Rover"})
	registry.RegisterWorkflowWithOptions(runSecretClock, workflow.RegisterOptions{Name: credentials.ClockKind})
	registry.RegisterWorkflowWithOptions(sweep, workflow.RegisterOptions{Name: api.DriftWorkflow})
}
