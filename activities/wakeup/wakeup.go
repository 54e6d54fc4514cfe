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

// Activities wake workflows on the caller's own task queue.
type Activities struct{ Temporal client.Client }

// WakeDrifted makes each object plan again from live reads.
func (a *Activities) WakeDrifted(ctx context.Context, objects []object.Ref) error {
	taskQueue := activity.GetInfo(ctx).TaskQueue
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRuns)
	for _, ref := range objects {
		group.Go(func() error {
			run, err := wake.Signal(ctx, a.Temporal, taskQueue, ref, object.Change{Cause: "drift"})
			if err == nil {
				wake.Pace(ctx, run)
			}
			return err
		})
	}
	return group.Wait()
}
