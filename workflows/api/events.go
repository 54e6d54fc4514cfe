package api

import (
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

// eventsFlow switches a zone's events on, and clears them away at the end.
type eventsFlow struct{ kong propagation }

func runEventConfig(ctx workflow.Context, ref object.Ref) error {
	return reconcile.Loop{Pass: new(eventsFlow).pass}.Run(ctx, ref)
}

func (f *eventsFlow) pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	plan, err := step.Run(ctx, step.Doing("planning"), events.PlanEventConfig, request)
	if err != nil {
		return reconcile.End, err
	}
	writeRoutes := func(ctx workflow.Context) error {
		_, err := f.kong.see(ctx, step.Step{Doing: "writing the event routes", BestEffort: plan.BestEffort}, gateway.SyncEventRoutes, plan.Task())
		return err
	}
	visitBroker := func(ctx workflow.Context) error {
		switch {
		case plan.TearDown:
			return step.Do(ctx, step.Step{Doing: "clearing the broker", BestEffort: plan.BestEffort}, brokers.ClearBroker, plan.Task())
		case plan.Verdict.OK():
			return step.Do(ctx, step.Doing("checking the broker"), brokers.CheckBroker, plan.Task())
		}
		return nil
	}
	if err := step.Parallel(ctx, writeRoutes, visitBroker); err != nil {
		return reconcile.End, err
	}
	if plan.TearDown {
		return reconcile.End, step.Do(ctx, step.Doing("releasing the EventConfig"), events.ReleaseEventConfig, plan.Request)
	}
	return reconcile.End, step.Do(ctx, step.Doing("reporting"), events.ReportEventConfig, plan)
}

// provisionEvents is a Rover's visit to one zone's broker.
func provisionEvents(ctx workflow.Context, request object.Request, stop api.Stop) error {
	writing := step.Step{Doing: "writing to the broker of Zone " + stop.Zone, BestEffort: stop.BestEffort}
	return step.Do(ctx, writing, brokers.SyncBroker, api.ZoneTask{Request: request, Zone: stop.Zone})
}

// brokerZones returns the Zones whose brokers a sweep covers. If that is not known, the next sweep will see to them.
func brokerZones(ctx workflow.Context) (zones []object.Ref) {
	if workflow.GetVersion(ctx, "sweep-brokers", workflow.DefaultVersion, 1) == workflow.DefaultVersion {
		return nil
	}
	if err := workflow.ExecuteActivity(step.Durable(ctx, "listing brokers", 1), events.ListBrokerZones).Get(ctx, &zones); err != nil {
		workflow.GetLogger(ctx).Warn("cannot list the brokers", "error", err)
	}
	return zones
}
