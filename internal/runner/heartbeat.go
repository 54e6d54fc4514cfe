package runner

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
)

const heartbeatInterval = 500 * time.Millisecond

var errCutOff = errors.New("the worker has lost touch with Temporal")

// heartbeat keeps an attempt alive until ctx ends, and stops it once Temporal has not heard of it for its heartbeat timeout.
// By then another worker may have the step. The SDK's heartbeats hide their failures, and would let the attempt run on beside it.
func heartbeat(ctx context.Context, temporal client.Client, stop context.CancelCauseFunc) {
	info := activity.GetInfo(ctx)
	patience := cmp.Or(info.HeartbeatTimeout, info.StartToCloseTimeout)
	silence := time.AfterFunc(patience, func() { stop(errCutOff) })
	defer silence.Stop()
	for ticks := time.Tick(heartbeatInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		call, cancel := context.WithTimeout(ctx, patience/2)
		err := temporal.RecordActivityHeartbeat(call, info.TaskToken)
		if _, busy := errors.AsType[*serviceerror.ResourceExhausted](err); err == nil {
			silence.Reset(patience)
		} else if !busy && call.Err() == nil {
			// The attempt is cancelled, paused or forgotten. The SDK must hear that itself to report it as such.
			activity.RecordHeartbeat(context.WithoutCancel(ctx))
		}
		cancel()
	}
}
