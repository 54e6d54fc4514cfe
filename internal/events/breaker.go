package events

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/windlass-dev/windlass/internal/process"
)

const (
	// failuresToOpen is how many calls in a row must fail for the circuit to open.
	failuresToOpen = 10
	maxProbePause  = 30 * time.Second
)

// breaker stops the calls to a callback that keeps failing, until it answers a probe. Events wait
// meanwhile, and use up no attempts.
type breaker struct {
	probe      func() (healthy bool)
	firstPause time.Duration
	gauge      prometheus.Gauge

	mutex sync.Mutex
	// failures and probes count from the last call that got through.
	failures, probes uint64
	// closing is set while the circuit is open, and closed with it.
	closing  chan struct{}
	closedAt time.Time
}

// wait returns once the circuit is closed, with the time at which it last closed.
func (b *breaker) wait(ctx context.Context) (time.Time, error) {
	for {
		b.mutex.Lock()
		closing, closedAt := b.closing, b.closedAt
		b.mutex.Unlock()
		if closing == nil {
			return closedAt, ctx.Err()
		}
		select {
		case <-closing:
		case <-ctx.Done():
			return closedAt, ctx.Err()
		}
	}
}

// record takes note of a call.
func (b *breaker) record(ctx context.Context, failed bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !failed {
		b.failures, b.probes = 0, 0
		return
	}
	if b.failures++; b.failures >= failuresToOpen && b.closing == nil {
		b.closing = make(chan struct{})
		b.gauge.Set(1)
		go b.recover(ctx)
	}
}

// recover leaves the counts as they are. A server that answers probes but fails calls opens the circuit
// again with its next failure, and for longer.
func (b *breaker) recover(ctx context.Context) {
	for healthy := false; !healthy; healthy = b.probe() {
		b.mutex.Lock()
		b.probes++
		pause := backoff(b.firstPause, b.probes, maxProbePause)
		b.mutex.Unlock()
		if process.Sleep(ctx, pause); ctx.Err() != nil {
			return
		}
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.gauge.Set(0)
	close(b.closing)
	b.closing, b.closedAt = nil, time.Now()
}

// backoff doubles with each attempt up to a limit. A fifth of it is left to chance, so that retries spread out.
func backoff(first time.Duration, attempt uint64, limit time.Duration) time.Duration {
	pause := first
	for ; attempt > 1 && pause < limit; attempt-- {
		pause *= 2
	}
	pause = min(pause, limit)
	return pause - rand.N(pause/5+1) //nolint:gosec // Nothing rests on it being unpredictable.
}
