package runner

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

var activitySeconds = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
	Name: "windlass_activity_duration_seconds", Help: "How long attempts of activities took.",
	Buckets: prometheus.ExponentialBuckets(0.005, 3, 9),
}, []string{"activity", "mode", "outcome"})

// activityInterceptor does for every activity what none should have to: heartbeats, metrics, and telling
// Temporal which errors not to retry.
type activityInterceptor struct {
	interceptor.WorkerInterceptorBase
	temporal client.Client
}

func (i *activityInterceptor) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &attempt{interceptor.ActivityInboundInterceptorBase{Next: next}, i.temporal}
}

type attempt struct {
	interceptor.ActivityInboundInterceptorBase
	temporal client.Client
}

func (a *attempt) ExecuteActivity(ctx context.Context, input *interceptor.ExecuteActivityInput) (any, error) {
	info, started, mode, outcome := activity.GetInfo(ctx), time.Now(), "fast", "ok"
	if !info.IsLocalActivity {
		mode = "durable"
		var stop context.CancelCauseFunc
		ctx, stop = context.WithCancelCause(ctx)
		defer stop(nil)
		go heartbeat(ctx, a.temporal, stop)
	}
	result, err := a.Next.ExecuteActivity(ctx, input)
	halt, halted := errors.AsType[*object.HaltError](err)
	switch {
	case err == nil:
	case errors.Is(context.Cause(ctx), errCutOff):
		outcome, err = "interrupted", errCutOff
	case ctx.Err() != nil:
		outcome, err = "interrupted", ctx.Err()
	case halted:
		outcome, err = "halted", temporal.NewApplicationErrorWithOptions(halt.Message, object.HaltErrorType, temporal.ApplicationErrorOptions{
			NonRetryable: true, Details: []any{halt.Verdict}, Category: temporal.ApplicationErrorCategoryBenign,
		})
	default:
		if outcome = "failed"; info.IsLocalActivity { // The SDK logs the others.
			activity.GetLogger(ctx).Warn("fast attempt failed", "error", err)
		}
	}
	activitySeconds.WithLabelValues(info.ActivityType.Name, mode, outcome).Observe(time.Since(started).Seconds())
	return result, err
}
