package api

import (
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

// zoneFlow prepares a Zone's Kong and Keycloak for applications, and clears them at the end.
type zoneFlow struct {
	kong, managed propagation
	plan          api.ZonePlan
}

func runZone(ctx workflow.Context, ref object.Ref) error {
	return reconcile.Loop{Pass: new(zoneFlow).pass}.Run(ctx, ref)
}

func (f *zoneFlow) pass(ctx workflow.Context, request object.Request) (_ reconcile.Next, err error) {
	if f.plan, err = step.Run(ctx, step.Doing("planning"), kubernetes.PlanZone, request); err != nil {
		return reconcile.End, err
	}
	if f.plan.SetUp {
		if err := step.Parallel(ctx, f.setUpGateway, f.setUpRealm); err != nil {
			return reconcile.End, err
		}
		if f.plan.ManagedRoutes {
			if _, err := f.managed.see(ctx, step.Doing("writing the managed routes"), gateway.SyncManagedRoutes, f.task()); err != nil {
				return reconcile.End, err
			}
		}
		return reconcile.End, step.Do(ctx, step.Doing("reporting"), kubernetes.ReportZone, f.plan)
	}
	if f.plan.TearDown {
		if err := step.Parallel(ctx, f.clearGateway, f.removeRealm); err != nil {
			return reconcile.End, err
		}
	}
	return reconcile.End, step.Do(ctx, step.Doing("releasing the Zone"), kubernetes.ReleaseZone, request)
}

func (f *zoneFlow) task() api.ZoneTask {
	return api.ZoneTask{Request: f.plan.Request, Zone: f.plan.Request.Name}
}

func (f *zoneFlow) setUpGateway(ctx workflow.Context) error {
	if _, err := f.kong.see(ctx, step.Doing("setting up Kong"), gateway.GuardGateway, f.task()); err != nil {
		return err
	}
	return step.Do(ctx, step.Doing("recording the gateway"), kubernetes.RecordGateway, f.plan)
}

func (f *zoneFlow) setUpRealm(ctx workflow.Context) error {
	facts, err := step.Run(ctx, step.Step{Doing: "setting up Keycloak", Long: true}, identity.EnsureRealm, f.plan)
	if err != nil {
		return err
	}
	return step.Do(ctx, step.Doing("recording the realm"), kubernetes.RecordRealm, facts)
}

func (f *zoneFlow) clearGateway(ctx workflow.Context) error {
	_, err := f.kong.see(ctx, step.Step{Doing: "clearing Kong", BestEffort: f.plan.BestEffort}, gateway.ClearGateway, f.task())
	return err
}

func (f *zoneFlow) removeRealm(ctx workflow.Context) error {
	return step.Do(ctx, step.Step{Doing: "clearing Keycloak", Long: true, BestEffort: f.plan.BestEffort}, identity.RemoveRealm, f.plan)
}
