package api

import (
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

// roverFlow brings Kong and Keycloak in line with one Rover. Deleting is the same as wanting nothing.
type roverFlow struct {
	// kongs holds each zone's propagation.
	kongs map[string]*propagation

	// What the current pass has run into.
	overtaken bool
	obstacle  *object.Verdict
}

func runRover(ctx workflow.Context, ref object.Ref) error {
	f := &roverFlow{kongs: map[string]*propagation{}}
	return reconcile.Loop{Pass: f.pass}.Run(ctx, ref)
}

func (f *roverFlow) pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	f.overtaken, f.obstacle = false, nil
	itinerary, err := step.Run(ctx, step.Doing("planning"), kubernetes.PlanRover, request)
	if err != nil {
		return reconcile.End, err
	}

	var branches []func(workflow.Context) error
	for _, stop := range itinerary.Stops {
		task := api.ZoneTask{Request: itinerary.Request, Zone: stop.Zone}
		branches = append(branches, func(ctx workflow.Context) error { return f.revokeThenGrant(ctx, stop, task) })
		if stop.Keycloak {
			branches = append(branches, func(ctx workflow.Context) error { return f.identify(ctx, stop, task) })
		}
	}
	if err := step.Parallel(ctx, branches...); err != nil {
		return reconcile.End, err
	}
	if f.overtaken {
		return reconcile.Again, nil
	}

	outcome := api.RoverOutcome{Request: itinerary.Request, Generation: itinerary.Generation, Obstacle: f.obstacle}
	if again, err := step.Run(ctx, step.Doing("reporting"), kubernetes.ReportRover, outcome); again || err != nil {
		return reconcile.Again, err
	}
	return reconcile.End, nil
}

func (f *roverFlow) revokeThenGrant(ctx workflow.Context, stop api.Stop, task api.ZoneTask) error {
	if f.kongs[stop.Zone] == nil {
		f.kongs[stop.Zone] = &propagation{}
	}
	writing := step.Step{Doing: "writing to Kong in Zone " + stop.Zone, BestEffort: stop.BestEffort}
	progress, err := f.kongs[stop.Zone].see(ctx, writing, gateway.SyncGateway, task)
	f.overtaken = f.overtaken || progress.Overtaken
	return err
}

// identify keeps the application's client. What halts that does not hold up the Rover's routes.
func (f *roverFlow) identify(ctx workflow.Context, stop api.Stop, task api.ZoneTask) (err error) {
	if stop.Credentials {
		err = step.Do(ctx, step.Doing("writing the credentials"), kubernetes.IssueCredentials, task)
	}
	if err == nil {
		err = step.Do(ctx, step.Step{Doing: "writing to Keycloak in Zone " + stop.Zone, BestEffort: stop.BestEffort}, identity.SyncClient, task)
	}
	if verdict, halted := step.Halted(err); halted {
		f.obstacle = &verdict
		return nil
	}
	return err
}
