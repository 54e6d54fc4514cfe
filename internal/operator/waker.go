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
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/wake"
)

const (
	// urgentDispatchers serve the urgent and broad lanes alone, so a revocation never waits for other work.
	urgentDispatchers = 2
	callTimeout       = 10 * time.Second
	retryDelay        = time.Second
	// signalInterval spaces the signals to one run. Temporal fails a workflow task during which over 100 arrive.
	signalInterval = 100 * time.Millisecond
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
		running.Go(func() { w.dispatch(ctx, broad) })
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
		if run := w.deliver(ctx, next); run != nil && w.ends(next.ref) {
			w.accompany(ctx, next.ref, run)
		}
		w.queue.release(next)
	}
}

// accompany waits a short while for a run, and passes on the changes that come meanwhile.
func (w *waker) accompany(ctx context.Context, ref object.Ref, run client.WorkflowRun) {
	paced := make(chan struct{})
	go func() {
		defer close(paced)
		wake.Pace(ctx, run)
	}()
	for {
		select {
		case <-paced:
			return
		case <-time.After(signalInterval):
			if next, found := w.queue.sequel(ref); found {
				w.deliver(ctx, next)
			}
		}
	}
}

// deliver returns the run that it has signalled, if any. A wake-up that fails goes back into the queue.
func (w *waker) deliver(ctx context.Context, next wakeup) client.WorkflowRun {
	if w.obsolete(next) {
		return nil
	}
	outcome := "ok"
	run, err := w.call(ctx, next)
	if err != nil && ctx.Err() == nil {
		outcome = "failed"
		slog.Warn("cannot wake a workflow; retrying", "workflow", next.ref.WorkflowID(), "error", err)
		process.Sleep(ctx, retryDelay)
		w.queue.add(next)
	}
	wakeups.WithLabelValues(next.ref.Kind, next.lane.String(), outcome).Inc()
	return run
}

func (w *waker) call(ctx context.Context, next wakeup) (client.WorkflowRun, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if next.change == nil {
		return nil, wake.Start(ctx, w.temporal, next.taskQueue, next.ref)
	}
	change := *next.change
	change.Seen = w.marks()
	return wake.Signal(ctx, w.temporal, next.taskQueue, next.ref, change)
}

// ends reports whether ref's kind has runs that end by themselves. Those without conditions stay open.
func (w *waker) ends(ref object.Ref) bool {
	k := w.kindOf(ref)
	_, hasConditions := k.prototype.(object.Reconciled)
	return hasConditions && !k.unpaced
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
