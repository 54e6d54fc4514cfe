package operator

import (
	"slices"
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
	// broad may too, but wakes all who rely on something. A revocation must not queue behind those.
	broad
	// early is what others may be waiting for.
	early
	normal
	// background is not known to need anything.
	background
	laneCount
)

func (l lane) String() string {
	return [laneCount]string{"urgent", "broad", "early", "normal", "background"}[l]
}

var queueDepth = promauto.With(metrics.Registry).NewGauge(prometheus.GaugeOpts{
	Name: "windlass_wakeups_waiting", Help: "Objects that wait for their workflow to be woken.",
})

// wakeup is one object's turn.
type wakeup struct {
	ref       object.Ref
	taskQueue string
	spot
	// change is nil if the workflow only has to be running.
	change *object.Change
}

// spot is where a wake-up stands in the queue.
type spot struct {
	lane lane
	// origin is the namespace of the cause. So an edit that wakes a thousand subscribers takes its own team's turns, not theirs.
	origin string
}

// due is an object that waits. It has a spot for each of its causes, and the first to come up serves them all.
type due struct {
	wakeup
	spots []spot
}

// queue orders wake-ups by lane and, within a lane, lets origins take turns, so that one team's burst
// does not hold up the others. An object is with one taker at a time.
type queue struct {
	// share is the number of takers beyond which an origin gives way to the others, even to slower lanes.
	share int

	mu      sync.Mutex
	changed *sync.Cond
	closed  bool
	waiting map[object.Ref]due
	lanes   [laneCount]rota
	// taken holds the objects that takers have, and load counts those by origin.
	taken map[object.Ref]bool
	load  map[string]int
}

func newQueue(share int) *queue {
	q := &queue{share: share, waiting: map[object.Ref]due{}, taken: map[object.Ref]bool{}, load: map[string]int{}}
	q.changed = sync.NewCond(&q.mu)
	return q
}

func (q *queue) add(w wakeup) {
	q.mu.Lock()
	defer q.mu.Unlock()
	d := q.waiting[w.ref]
	if w.change == nil {
		w.change = d.change
	}
	d.wakeup = w
	if !slices.ContainsFunc(d.spots, func(p spot) bool { return p.origin == w.origin && p.lane <= w.lane }) {
		d.spots = append(d.spots, w.spot)
		if !q.taken[w.ref] {
			q.lanes[w.lane].push(w.origin, w.ref)
			q.changed.Broadcast()
		}
	}
	q.waiting[w.ref] = d
	queueDepth.Set(float64(len(q.waiting)))
}

// take waits for a wake-up in slowest or a faster lane, which the caller must release. It returns false once the queue is closed.
func (q *queue) take(slowest lane) (wakeup, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for ; !q.closed; q.changed.Wait() {
		w, found := q.next(min(slowest, normal), func(origin string) bool { return q.load[origin] < q.share })
		if !found {
			w, found = q.next(slowest, func(string) bool { return true })
		}
		if found {
			q.taken[w.ref] = true
			q.load[w.origin]++
			return w, true
		}
	}
	return wakeup{}, false
}

func (q *queue) next(slowest lane, eligible func(origin string) bool) (wakeup, bool) {
	for l := range slowest + 1 {
		for origin, ref, ok := q.lanes[l].pop(eligible); ok; origin, ref, ok = q.lanes[l].pop(eligible) {
			// The other spots of an object that was served stay behind, and are skipped here.
			if at := (spot{l, origin}); !q.taken[ref] && slices.Contains(q.waiting[ref].spots, at) {
				return q.serve(ref, at), true
			}
		}
	}
	return wakeup{}, false
}

func (q *queue) serve(ref object.Ref, at spot) wakeup {
	w := q.waiting[ref].wakeup
	w.spot = at
	delete(q.waiting, ref)
	queueDepth.Set(float64(len(q.waiting)))
	return w
}

// sequel returns, as one wake-up, all that has come for an object that the caller has taken.
func (q *queue) sequel(ref object.Ref) (wakeup, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	d, waits := q.waiting[ref]
	if !waits {
		return wakeup{}, false
	}
	return q.serve(ref, slices.MinFunc(d.spots, func(a, b spot) int { return int(a.lane - b.lane) })), true
}

// release hands back what take returned.
func (q *queue) release(w wakeup) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.taken, w.ref)
	if q.load[w.origin]--; q.load[w.origin] == 0 {
		delete(q.load, w.origin)
	}
	for _, p := range q.waiting[w.ref].spots {
		q.lanes[p.lane].push(p.origin, w.ref)
		q.changed.Broadcast()
	}
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Broadcast()
}

// rota hands out refs one origin at a time.
type rota struct {
	turns []string
	lines map[string][]object.Ref
}

func (r *rota) push(origin string, ref object.Ref) {
	if r.lines == nil {
		r.lines = map[string][]object.Ref{}
	}
	if len(r.lines[origin]) == 0 {
		r.turns = append(r.turns, origin)
	}
	r.lines[origin] = append(r.lines[origin], ref)
}

func (r *rota) pop(eligible func(origin string) bool) (origin string, _ object.Ref, ok bool) {
	i := slices.IndexFunc(r.turns, eligible)
	if i < 0 {
		return "", object.Ref{}, false
	}
	origin = r.turns[i]
	line := r.lines[origin]
	r.turns, r.lines[origin] = slices.Delete(r.turns, i, i+1), line[1:]
	if len(line) > 1 {
		r.turns = append(r.turns, origin)
	} else {
		delete(r.lines, origin)
	}
	return origin, line[0], true
}
