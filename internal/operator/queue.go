package operator

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

// lane says how soon a wake-up is due.
type lane int

const (
	// urgent may take access away.
	urgent lane = iota
	// early is what others may be waiting for.
	early
	normal
	// background is not known to need anything.
	background
	laneCount
)

func (l lane) String() string { return [laneCount]string{"urgent", "early", "normal", "background"}[l] }

var queueDepth = promauto.With(metrics.Registry).NewGauge(prometheus.GaugeOpts{
	Name: "windlass_wakeups_waiting", Help: "Objects that wait for their workflow to be woken.",
})

// wakeup is one object's turn.
type wakeup struct {
	ref       object.Ref
	taskQueue string
	lane      lane
	// change is nil if the workflow only has to be running.
	change *object.Change
}

// queue orders wake-ups by lane and, within a lane, lets namespaces take turns, so that one team's burst
// does not hold up the others. An object waits in it at most once.
type queue struct {
	mu      sync.Mutex
	arrived *sync.Cond
	closed  bool
	waiting map[object.Ref]wakeup
	lanes   [laneCount]rota
}

// rota hands out refs one namespace at a time.
type rota struct {
	turns []string
	lines map[string][]object.Ref
}

func newQueue() *queue {
	q := &queue{waiting: map[object.Ref]wakeup{}}
	q.arrived = sync.NewCond(&q.mu)
	return q
}

func (q *queue) add(w wakeup) {
	q.mu.Lock()
	defer q.mu.Unlock()
	earlier, queued := q.waiting[w.ref]
	if w.change == nil {
		w.change = earlier.change
	}
	if queued && earlier.lane <= w.lane {
		w.lane = earlier.lane
	} else {
		// Its place in a slower lane stays behind, and is skipped when it comes up.
		q.lanes[w.lane].push(w.ref)
	}
	q.waiting[w.ref] = w
	queueDepth.Set(float64(len(q.waiting)))
	q.arrived.Broadcast()
}

// take waits for a wake-up in slowest or a faster lane. It returns false once the queue is closed.
func (q *queue) take(slowest lane) (wakeup, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for ; !q.closed; q.arrived.Wait() {
		for l := range slowest + 1 {
			for ref, ok := q.lanes[l].pop(); ok; ref, ok = q.lanes[l].pop() {
				if w, queued := q.waiting[ref]; queued && w.lane == l {
					delete(q.waiting, ref)
					queueDepth.Set(float64(len(q.waiting)))
					return w, true
				}
			}
		}
	}
	return wakeup{}, false
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.arrived.Broadcast()
}

func (r *rota) push(ref object.Ref) {
	if r.lines == nil {
		r.lines = map[string][]object.Ref{}
	}
	if len(r.lines[ref.Namespace]) == 0 {
		r.turns = append(r.turns, ref.Namespace)
	}
	r.lines[ref.Namespace] = append(r.lines[ref.Namespace], ref)
}

func (r *rota) pop() (object.Ref, bool) {
	if len(r.turns) == 0 {
		return object.Ref{}, false
	}
	namespace := r.turns[0]
	line := r.lines[namespace]
	r.turns, r.lines[namespace] = r.turns[1:], line[1:]
	if len(line) > 1 {
		r.turns = append(r.turns, namespace)
	} else {
		delete(r.lines, namespace)
	}
	return line[0], true
}
