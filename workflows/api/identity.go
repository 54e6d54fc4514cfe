package api

import (
	"cmp"
	"slices"

	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/wakeup"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
)

// identify keeps the application's secret and its clients. What halts that does not hold up the Rover's routes.
func (f *roverFlow) identify(ctx workflow.Context, itinerary api.Itinerary) error {
	left := slices.DeleteFunc(slices.Clone(itinerary.Stops), func(stop api.Stop) bool { return !stop.Keycloak || stop.Credentials })
	err := step.Parallel(ctx,
		func(ctx workflow.Context) error { return f.unlessHalted(f.keepSecret(ctx, itinerary)) },
		func(ctx workflow.Context) error { return f.unlessHalted(syncClients(ctx, itinerary.Request, left)) })
	if err != nil || !itinerary.Timed && (f.secret == nil || f.secret.ExpiresAt == nil) {
		return err
	}
	clock := itinerary.Request.Ref
	clock.Kind = credentials.ClockKind
	return step.Do(ctx, step.Doing("setting the secret's clock"), waker.Wake, wakeup.Call{Ref: clock, Cause: itinerary.Request.String()})
}

// keepSecret rotates in four steps, each of which starts from what the one before has stored. Until the
// third, callers are given the old secret and Keycloak takes it, however long that lasts.
func (f *roverFlow) keepSecret(ctx workflow.Context, itinerary api.Itinerary) error {
	request := itinerary.Request
	homes := slices.DeleteFunc(slices.Clone(itinerary.Stops), func(stop api.Stop) bool { return !stop.Credentials })
	if len(homes) == 0 {
		return nil
	}
	issue, err := step.Run(ctx, step.Doing("writing the credentials"), secrets.IssueCredentials, request)
	if err != nil {
		return err
	}
	f.obstacle = issue.Obstacle
	if err := syncClients(ctx, request, homes); err != nil {
		return err
	}
	if issue.Staged {
		if issue, err = step.Run(ctx, step.Doing("handing out the new secret"), secrets.PromoteSecret, request); err != nil {
			return err
		}
		if err := syncClients(ctx, request, homes); err != nil {
			return err
		}
	}
	f.secret = &issue.Status
	return nil
}

func syncClients(ctx workflow.Context, request object.Request, stops []api.Stop) error {
	var branches []func(workflow.Context) error
	for _, stop := range stops {
		writing := step.Step{Doing: "writing to Keycloak in Zone " + stop.Zone, BestEffort: stop.BestEffort}
		branches = append(branches, func(ctx workflow.Context) error {
			return step.Do(ctx, writing, identity.SyncClient, api.ZoneTask{Request: request, Zone: stop.Zone})
		})
	}
	return step.Parallel(ctx, branches...)
}

func (f *roverFlow) unlessHalted(err error) error {
	if verdict, halted := step.Halted(err); halted {
		f.obstacle = cmp.Or(f.obstacle, &verdict)
		return nil
	}
	return err
}
