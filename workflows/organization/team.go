package organization

import (
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/keycloak"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

var identity *keycloak.Activities

// teamPass is one step, unless the Team has or had a token.
func teamPass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	plan, err := step.Run(ctx, step.Doing("setting up the namespace"), kubernetes.SettleTeam, request)
	if err != nil || len(plan.Zones) == 0 {
		return reconcile.End, err
	}
	var branches []func(workflow.Context) error
	for _, zone := range plan.Zones {
		writing := step.Step{Doing: "writing to Keycloak in Zone " + zone, BestEffort: plan.BestEffort}
		branches = append(branches, func(ctx workflow.Context) error {
			return step.Do(ctx, writing, identity.SyncClient, api.ZoneTask{Request: plan.Request, Zone: zone})
		})
	}
	if err := step.Parallel(ctx, branches...); err != nil {
		return reconcile.End, err
	}
	if again, err := step.Run(ctx, step.Doing("reporting"), kubernetes.ReportTeam, plan); again || err != nil {
		return reconcile.Again, err
	}
	return reconcile.End, nil
}
