package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"sync"

	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/wake"
)

const (
	topicIndex = "topic"
	relayIndex = "relay"
)

// watcher turns changes in the cluster into wake-ups.
type watcher struct {
	informers cache.Cache
	domains   map[string]domain
	queue     *queue
	// kinds and relays are complete before the first event is handled.
	kinds  []watchedKind
	relays []watchedRelay

	mu   sync.Mutex
	seen object.Marks
}

type watchedKind struct {
	kind
	name      string
	taskQueue string
	objects   toolscache.Indexer
}

type watchedRelay struct {
	relay
	objects toolscache.Indexer
}

func newWatcher(informers cache.Cache, domains map[string]domain, queue *queue) *watcher {
	return &watcher{informers: informers, domains: domains, queue: queue, seen: object.Marks{}}
}

// start returns once every object that exists has been seen.
func (w *watcher) start(ctx context.Context) error {
	watches := []watch{w.pauseWatch()}
	for name, d := range w.domains {
		watches = append(watches, d.watches...)
		for _, r := range d.relays {
			objects, err := w.index(ctx, r.kind, relayIndex)
			if err != nil {
				return err
			}
			w.relays = append(w.relays, watchedRelay{r, objects})
		}
		for _, k := range d.kinds {
			objects, err := w.index(ctx, k, topicIndex)
			if err != nil {
				return err
			}
			watched := watchedKind{k, scheme.Kind(k.prototype), wake.TaskQueue(name), objects}
			w.kinds = append(w.kinds, watched)
			watches = append(watches, watch{watched.name, k.prototype, w.wakeItself(watched)})
		}
	}
	var synced []toolscache.InformerSynced
	for _, watch := range watches {
		informer, err := w.informer(ctx, watch.prototype)
		if err != nil {
			return err
		}
		registration, err := informer.AddEventHandler(w.handler(watch, informer.GetStore()))
		if err != nil {
			return err
		}
		synced = append(synced, registration.HasSynced)
	}
	if !toolscache.WaitForCacheSync(ctx.Done(), synced...) {
		return ctx.Err()
	}
	return nil
}

func (w *watcher) informer(ctx context.Context, prototype object.Object) (toolscache.SharedIndexInformer, error) {
	generic, err := w.informers.GetInformer(ctx, prototype, cache.BlockUntilSynced(false))
	if err != nil {
		return nil, fmt.Errorf("watching the cluster (are the CRDs installed?): %w", err)
	}
	informer, ok := generic.(toolscache.SharedIndexInformer)
	if !ok {
		return nil, errors.New("the cache has no index")
	}
	return informer, nil
}

func (w *watcher) index(ctx context.Context, k kind, name string) (toolscache.Indexer, error) {
	informer, err := w.informer(ctx, k.prototype)
	if err != nil {
		return nil, err
	}
	return informer.GetIndexer(), informer.AddIndexers(toolscache.Indexers{
		name: func(item any) ([]string, error) {
			var keys []string
			for _, t := range k.dependsOn(item.(object.Object)) {
				keys = append(keys, string(t))
			}
			return keys, nil
		},
	})
}

// handler notes how far the watch has come before it wakes anyone, so that a wake-up's marks always
// cover its cause. Objects that exist at the start wake nobody: everything is woken once then.
func (w *watcher) handler(watch watch, objects toolscache.Store) toolscache.ResourceEventHandler {
	handle := func(before, after any, initial bool) {
		if tombstone, ok := before.(toolscache.DeletedFinalStateUnknown); ok {
			// The deletion came after that version, and before the list that lacks the object.
			before = tombstone.Obj
			w.mark(watch.kind, objects.LastStoreSyncResourceVersion())
		}
		previous, _ := before.(object.Object)
		current, _ := after.(object.Object)
		latest := current
		if latest == nil {
			latest = previous
		}
		w.mark(watch.kind, latest.GetResourceVersion())
		if initial || previous != nil && current != nil && previous.GetResourceVersion() == current.GetResourceVersion() {
			return
		}
		change := &object.Change{Cause: object.RefTo(watch.kind, latest).String(), ResourceVersion: latest.GetResourceVersion()}
		for _, t := range watch.triggers(previous, current) {
			w.pull(t, latest.GetNamespace(), change)
		}
	}
	return toolscache.ResourceEventHandlerDetailedFuncs{
		AddFunc:    func(after any, initial bool) { handle(nil, after, initial) },
		UpdateFunc: func(before, after any) { handle(before, after, false) },
		DeleteFunc: func(before any) { handle(before, nil, false) },
	}
}

// wakeItself wakes an object for its own changes, but not for the status that its workflow writes.
// It does so after the object is gone too, in case somebody removed the finalizer.
func (w *watcher) wakeItself(k watchedKind) func(before, after object.Object) []trigger {
	return func(before, after object.Object) []trigger {
		latest, l := before, normal
		if after != nil {
			latest, l = after, k.lane(before, after)
		}
		unchanged := before != nil && after != nil && before.GetUID() == after.GetUID() &&
			before.GetGeneration() == after.GetGeneration() && !steered(before, after)
		if !unchanged && (k.needsWorkflow(latest) || before != nil && k.needsWorkflow(before)) {
			ref := object.RefTo(k.name, latest)
			w.queue.add(wakeup{ref, k.taskQueue, spot{l, ref.Namespace}, &object.Change{Cause: ref.String(), ResourceVersion: latest.GetResourceVersion()}})
		}
		return nil
	}
}

// pull wakes what depends on a topic. Without an origin, each object takes a turn of its own namespace.
func (w *watcher) pull(t trigger, origin string, change *object.Change) {
	for _, r := range w.relays {
		referrers, _ := r.objects.ByIndex(relayIndex, string(t.topic))
		for _, item := range referrers {
			w.pull(trigger{r.to(item.(object.Object)), t.lane}, origin, change)
		}
	}
	for _, k := range w.kinds {
		dependents, _ := k.objects.ByIndex(topicIndex, string(t.topic)) // Only an unknown index is an error.
		for _, item := range dependents {
			ref := object.RefTo(k.name, item.(object.Object))
			w.queue.add(wakeup{ref, k.taskQueue, spot{t.lane, cmp.Or(origin, ref.Namespace)}, change})
		}
	}
}

// wakeAll has every object make a pass, the unsettled ones first.
func (w *watcher) wakeAll(cause string) {
	w.each(func(k watchedKind, o object.Object) {
		l := background
		if k.unsettled(o) {
			l = normal
		}
		if k.needsWorkflow(o) {
			w.queue.add(wakeup{object.RefTo(k.name, o), k.taskQueue, spot{l, o.GetNamespace()}, &object.Change{Cause: cause}})
		}
	})
}

// nudgeUnsettled starts the workflows that should be running, in case one was terminated or lost.
func (w *watcher) nudgeUnsettled(ctx context.Context) {
	for _, d := range w.domains {
		if d.overdue == nil {
			continue
		}
		triggers, err := d.overdue(ctx, w.informers)
		if err != nil {
			slog.Warn("cannot look for overdue work", "error", err)
		}
		for _, t := range triggers {
			w.pull(t, "", &object.Change{Cause: "overdue"})
		}
	}
	w.each(func(k watchedKind, o object.Object) {
		if k.unsettled(o) {
			w.queue.add(wakeup{object.RefTo(k.name, o), k.taskQueue, spot{background, o.GetNamespace()}, nil})
		}
	})
}

// obsolete reports whether a nudge's object has settled while it waited. Its run would read everything live, for nothing.
func (w *watcher) obsolete(next wakeup) bool {
	if next.change != nil {
		return false
	}
	k := w.kindOf(next.ref)
	item, exists, _ := k.objects.GetByKey(toolscache.NewObjectName(next.ref.Namespace, next.ref.Name).String())
	return !exists || !k.unsettled(item.(object.Object))
}

// kindOf returns the kind of a queued object. Only watched kinds are queued.
func (w *watcher) kindOf(ref object.Ref) watchedKind {
	return w.kinds[slices.IndexFunc(w.kinds, func(k watchedKind) bool { return k.name == ref.Kind })]
}

func (w *watcher) each(visit func(watchedKind, object.Object)) {
	for _, k := range w.kinds {
		for _, item := range k.objects.List() {
			visit(k, item.(object.Object))
		}
	}
}

func (w *watcher) mark(kind, resourceVersion string) {
	version, _ := strconv.ParseUint(resourceVersion, 10, 64)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen[kind] = max(w.seen[kind], version)
}

func (w *watcher) marks() object.Marks {
	w.mu.Lock()
	defer w.mu.Unlock()
	return maps.Clone(w.seen)
}
