package operator

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.temporal.io/sdk/client"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/wake"
)

const (
	// urgentDispatchers serve the urgent lane alone, so a revocation never waits for a free one.
	urgentDispatchers = 2
	callTimeout       = 10 * time.Second
	retryDelay        = time.Second
)

var wakeups = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "windlass_wakeups_total", Help: "Attempts to wake a workflow.",
}, []string{"kind", "lane", "outcome"})

// waker is the part of the operator that only the leader runs.
type waker struct {
	*watcher
	temporal      client.Client
	namespace     string
	concurrency   int
	driftInterval time.Duration
}

// Start wakes workflows until ctx ends.
func (w *waker) Start(ctx context.Context) error {
	if err := w.start(ctx); err != nil {
		return err
	}
	if err := metrics.Registry.Register(census{w.watcher}); err != nil {
		return err
	}
	var running sync.WaitGroup
	running.Go(func() { w.keepUp(ctx) })
	for range urgentDispatchers {
		running.Go(func() { w.dispatch(ctx, urgent) })
	}
	for range w.concurrency {
		running.Go(func() { w.dispatch(ctx, background) })
	}
	<-ctx.Done()
	w.queue.close()
	running.Wait()
	return nil
}

func (w *waker) dispatch(ctx context.Context, slowest lane) {
	for next, open := w.queue.take(slowest); open; next, open = w.queue.take(slowest) {
		outcome := "ok"
		if err := w.deliver(ctx, next); err != nil && ctx.Err() == nil {
			outcome = "failed"
			slog.Warn("cannot wake a workflow; retrying", "workflow", next.ref.WorkflowID(), "error", err)
			sleep(ctx, retryDelay)
			w.queue.add(next)
		}
		wakeups.WithLabelValues(next.ref.Kind, next.lane.String(), outcome).Inc()
	}
}

func (w *waker) deliver(ctx context.Context, next wakeup) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if next.change == nil {
		return wake.Start(ctx, w.temporal, next.taskQueue, next.ref)
	}
	change := *next.change
	change.Seen = w.marks()
	run, err := wake.Signal(ctx, w.temporal, next.taskQueue, next.ref, change)
	if err == nil && w.ends(next.ref) {
		wake.Pace(ctx, run)
	}
	return err
}

// ends reports whether ref's kind has runs that end by themselves. Those without conditions stay open.
func (w *waker) ends(ref object.Ref) bool {
	for _, k := range w.kinds {
		if _, hasConditions := k.prototype.(object.Reconciled); k.name == ref.Kind {
			return hasConditions
		}
	}
	return false
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

var objectsMetric = prometheus.NewDesc("windlass_objects", "Objects by the reason of their Ready condition.", []string{"kind", "reason"}, nil)

// census counts objects when metrics are read.
type census struct{ watcher *watcher }

func (census) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- objectsMetric }

func (c census) Collect(samples chan<- prometheus.Metric) {
	type group struct{ kind, reason string }
	counts := map[group]float64{}
	c.watcher.each(func(k watchedKind, o object.Object) {
		if withConditions, ok := o.(object.Reconciled); ok {
			reason := "Unreported"
			if ready := meta.FindStatusCondition(withConditions.CommonStatus().Conditions, common.Ready); ready != nil {
				reason = ready.Reason
			}
			counts[group{k.name, reason}]++
		}
	})
	for g, count := range counts {
		samples <- prometheus.MustNewConstMetric(objectsMetric, prometheus.GaugeValue, count, g.kind, g.reason)
	}
}
