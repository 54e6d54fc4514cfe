package wake

import (
	"context"

	"go.temporal.io/sdk/client"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Ask sends ref's workflow a signal of its own kind, and starts it if need be.
func Ask[T any](ctx context.Context, temporal client.Client, taskQueue string, ref object.Ref, signal string, payload T) error {
	_, err := temporal.SignalWithStartWorkflow(ctx, ref.WorkflowID(), signal, payload, options(taskQueue, ref), ref.Kind, ref)
	return err
}
