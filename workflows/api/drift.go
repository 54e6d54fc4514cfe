package api

import (
	"context"
	"slices"

	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
)

// sweep compares each zone's Kong, Keycloak and broker with the records, and wakes the owners of what differs.
// Nothing is retried: the next sweep is never far.
func sweep(ctx workflow.Context) error {
	var zones []object.Request
	if err := workflow.ExecuteActivity(step.Durable(ctx, "listing Zones", 1), kubernetes.ListZones).Get(ctx, &zones); err != nil {
		return err
	}
	withBroker := brokerZones(ctx)
	var branches []func(workflow.Context) error
	for _, zone := range zones {
		branches = append(branches, func(ctx workflow.Context) error { return sweepZone(ctx, zone, slices.Contains(withBroker, zone.Ref)) })
	}
	return step.Parallel(ctx, branches...)
}

func sweepZone(ctx workflow.Context, zone object.Request, hasBroker bool) error {
	drift := api.Drift{Zone: zone, Began: workflow.Now(ctx)}
	compare := func(activity func(context.Context, object.Request) ([]object.Ref, error)) func(workflow.Context) error {
		return func(ctx workflow.Context) error {
			var owners []object.Ref
			if err := workflow.ExecuteActivity(step.Durable(ctx, zone.String(), 1), activity, zone).Get(ctx, &owners); err != nil {
				// The Zone's own workflow runs into the same fault, and reports it where people look.
				owners = []object.Ref{zone.Ref}
			}
			drift.Owners = append(drift.Owners, owners...)
			return nil
		}
	}
	systems := []func(workflow.Context) error{compare(gateway.SweepGateway), compare(identity.SweepRealm)}
	if hasBroker {
		systems = append(systems, compare(brokers.SweepBroker))
	}
	if err := step.Parallel(ctx, systems...); err != nil {
		return err
	}
	ctx = step.Durable(ctx, zone.String(), 1)
	var drifted []object.Ref
	if err := workflow.ExecuteActivity(ctx, kubernetes.TriageDrift, drift).Get(ctx, &drifted); err != nil || len(drifted) == 0 {
		return err
	}
	return workflow.ExecuteActivity(ctx, waker.WakeDrifted, drifted).Get(ctx, nil)
}
