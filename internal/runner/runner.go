// Package runner makes Temporal workers, for the worker program and for the command line.
package runner

import (
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/worker"
)

// New returns a worker with the given options on top of those that all of Windlass's have.
func New(temporal client.Client, taskQueue string, options worker.Options) worker.Worker {
	options.Interceptors = append([]interceptor.WorkerInterceptor{&activityInterceptor{temporal: temporal}}, options.Interceptors...)
	options.MaxConcurrentWorkflowTaskPollers, options.MaxConcurrentActivityTaskPollers = 8, 4
	// An activity hears of its cancellation with a heartbeat, and the next pass waits for that.
	options.MaxHeartbeatThrottleInterval = heartbeatInterval
	// On a busy machine a workflow can go without a core for longer than the default second.
	options.DeadlockDetectionTimeout = 5 * time.Second
	return worker.New(temporal, taskQueue, options)
}
