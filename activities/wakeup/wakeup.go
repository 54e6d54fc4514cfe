// Package wakeup lets a workflow wake the workflows of other objects.
package wakeup

import (
	"context"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"golang.org/x/sync/errgroup"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/wake"
)

const parallelRuns = 4

// Activities wake workflows on the caller's own task queue, or a Team's on that of its domain.
type Activities struct{ Temporal client.Client }

// Call asks for one workflow to be woken.
type Call struct {
	Ref   object.Ref `json:"ref"`
	Cause string     `json:"cause"`
}

// Wake makes one workflow plan again from live reads.
func (a *Activities) Wake(ctx context.Context, call Call) error {
	_, err := wake.Signal(ctx, a.Temporal, taskQueue(ctx, call.Ref), call.Ref, object.Change{Cause: call.Cause})
	return err
}

func taskQueue(ctx context.Context, ref object.Ref) string {
	if ref.Kind == "Team" {
		return wake.TaskQueue("organization")
	}
	return activity.GetInfo(ctx).TaskQueue
}

// WakeDrifted makes each object plan again from live reads.
func (a *Activities) WakeDrifted(ctx context.Context, objects []object.Ref) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRuns)
	for _, ref := range objects {
		group.Go(func() error {
			run, err := wake.Signal(ctx, a.Temporal, taskQueue(ctx, ref), ref, object.Change{Cause: "drift"})
			if err == nil {
				wake.Pace(ctx, run)
			}
			return err
		})
	}
	return group.Wait()
}
