package api

import (
	"time"

	"go.temporal.io/sdk/workflow"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

// roverFlow brings Kong, Keycloak and the brokers in line with one Rover. Deleting is the same as wanting nothing.
type roverFlow struct {
	// kongs holds each zone's propagation.
	kongs map[string]*propagation
	// signInPause is the wait after the last attempt to get tokens, if that failed.
	signInPause time.Duration

	// What the current pass has run into.
	overtaken bool
	written   []string
	obstacle  *object.Verdict
	secret    *roverv1.SecretStatus
	signIns   api.SignInOutcome
	// polls are the times at which to ask other installations, or an identity provider that has failed, again.
	polls []time.Time
}

func runRover(ctx workflow.Context, ref object.Ref) error {
	f := &roverFlow{kongs: map[string]*propagation{}}
	return reconcile.Loop{Pass: f.pass, DueIn: func() time.Duration { return max(f.nextDue().Sub(workflow.Now(ctx)), time.Second) }}.Run(ctx, ref)
}

func (f *roverFlow) pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	*f = roverFlow{kongs: f.kongs, signInPause: f.signInPause}
	itinerary, err := step.Run(ctx, step.Doing("planning"), kubernetes.PlanRover, request)
	if err != nil {
		return reconcile.End, err
	}

	if itinerary.SignsIn {
		if f.signIns, err = step.Run(ctx, step.Doing("preparing the credentials for upstreams"), upstreams.ReviewSignIns, itinerary.Request); err != nil {
			return reconcile.End, err
		}
	}

	var branches []func(workflow.Context) error
	if f.signIns.Due {
		branches = append(branches, func(ctx workflow.Context) error { return f.fetchTokens(ctx, itinerary.Request) })
	}
	for _, task := range itinerary.Partners {
		task.Request = itinerary.Request
		branches = append(branches, func(ctx workflow.Context) error { return f.askPartner(ctx, task) })
	}
	for _, stop := range itinerary.Stops {
		branches = append(branches, func(ctx workflow.Context) error { return f.revokeThenGrant(ctx, itinerary, stop) })
		if stop.Broker {
			branches = append(branches, func(ctx workflow.Context) error { return provisionEvents(ctx, itinerary.Request, stop) })
		}
	}
	branches = append(branches, func(ctx workflow.Context) error { return f.identify(ctx, itinerary) })
	if err := step.Parallel(ctx, branches...); err != nil {
		return reconcile.End, err
	}
	if f.overtaken {
		return reconcile.Again, nil
	}

	outcome := api.RoverOutcome{
		Request: itinerary.Request, Generation: itinerary.Generation, Revoked: itinerary.Revoked,
		Obstacle: f.obstacle, Secret: f.secret, FailedSignIns: f.signIns.Failed,
	}
	if again, err := step.Run(ctx, step.Doing("reporting"), kubernetes.ReportRover, outcome); again || err != nil {
		return reconcile.Again, err
	}
	if !f.nextDue().IsZero() {
		return reconcile.Wait, nil
	}
	return reconcile.End, nil
}

func (f *roverFlow) revokeThenGrant(ctx workflow.Context, itinerary api.Itinerary, stop api.Stop) error {
	if f.kongs[stop.Zone] == nil {
		f.kongs[stop.Zone] = &propagation{}
	}
	writing := step.Step{Doing: "writing to Kong in Zone " + stop.Zone, BestEffort: stop.BestEffort}
	progress, err := f.kongs[stop.Zone].see(ctx, writing, gateway.SyncGateway, api.ZoneTask{Request: itinerary.Request, Zone: stop.Zone})
	f.overtaken = f.overtaken || progress.Overtaken
	if err != nil || !itinerary.Spread {
		return err
	}
	f.written = append(f.written, stop.Zone)
	return step.Do(ctx, step.Doing("announcing the routes"), kubernetes.AnnounceRoutes, api.Written{Request: itinerary.Request, Zones: f.written})
}
