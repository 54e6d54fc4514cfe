package worker

import (
	"context"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/recovery"
	"github.com/windlass-dev/windlass/internal/restore"
)

const comparisonTimeout = 10 * time.Minute

// changesTo returns a channel that has a value whenever an object of the kinds has changed since the last.
func changesTo(ctx context.Context, informers cache.Informers, kinds ...client.Object) (<-chan struct{}, error) {
	changed := make(chan struct{}, 1)
	notice := func(any) {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	for _, kind := range kinds {
		informer, err := informers.GetInformer(ctx, kind, cache.BlockUntilSynced(false))
		if err == nil {
			_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: notice, DeleteFunc: notice, UpdateFunc: func(_, o any) { notice(o) }})
		}
		if err != nil {
			return nil, err
		}
	}
	return changed, nil
}

// outsideRestores runs a poller only while restore mode is off. A worker that takes no task writes nothing, whatever
// the workflow, and Temporal keeps the tasks for afterwards.
type outsideRestores struct {
	cache  cache.Cache
	poller *poller
	held   atomic.Bool
}

// Start follows restore mode until ctx ends.
func (o *outsideRestores) Start(ctx context.Context) error {
	changed, err := changesTo(ctx, o.cache, &adminv1.RestoreMode{})
	// until waits for restore mode to be on or off. It reports false if the worker is to end.
	until := func(wanted bool) bool {
		for err == nil && ctx.Err() == nil {
			var open bool
			if open, err = restore.Open(ctx, o.cache); err == nil {
				if o.held.Store(open); open == wanted {
					return true
				}
				select {
				case <-changed:
				case <-ctx.Done():
				}
			}
		}
		return false
	}
	for until(false) {
		polling, stop := context.WithCancel(ctx)
		stopped := make(chan error)
		go func() { stopped <- o.poller.Start(polling) }()
		if until(true) {
			slog.Warn("restore mode is on; taking no work", "taskQueue", o.poller.taskQueue)
		}
		stop()
		if err := <-stopped; err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		err = nil
	}
	return err
}

// ready passes a worker that is held, so that an installation can finish in restore mode.
func (o *outsideRestores) ready(request *http.Request) error {
	if o.held.Load() {
		return nil
	}
	return o.poller.ready(request)
}

// restorer answers a RestoreMode. It is no workflow, as none runs in restore mode.
type restorer struct{ recovery.Examiner }

// addRecovery adds the restorer and the audit log's recorder, except to a worker whose domains all have accounts of
// their own. Those may not read everything.
func addRecovery(mgr manager.Manager, chosen map[string]domain, examiner recovery.Examiner) error {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(chosen)), func(name string) bool { return name != "cluster" && name != "code" }) {
		return nil
	}
	if examiner.Audit.Log != "" {
		if err := addRecorder(mgr, examiner.Audit); err != nil {
			return err
		}
	}
	return builder.ControllerManagedBy(mgr).For(&adminv1.RestoreMode{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).Complete(restorer{examiner})
}

// Reconcile answers each generation once. If the worker dies over it, the administrator asks again.
func (r restorer) Reconcile(ctx context.Context, _ reconcile.Request) (done reconcile.Result, _ error) {
	mode, err := restore.Mode(ctx, r.Cluster)
	if err != nil || mode == nil || mode.Status.EndedAt != nil || mode.Status.ClaimedGeneration == mode.Generation {
		return done, err
	}
	var status adminv1.RestoreModeStatus
	if mode.Spec.Comparison > 0 || mode.Spec.Accept != "" {
		mode.Status.ClaimedGeneration = mode.Generation
		if err := r.Cluster.Status().Update(ctx, mode); err != nil {
			return done, err
		}
		status = r.compare(ctx, mode)
	}
	status.ClaimedGeneration, status.ObservedGeneration = mode.Generation, mode.Generation
	mode.Status = status
	return done, r.Cluster.Status().Update(ctx, mode)
}

func (r restorer) compare(ctx context.Context, mode *adminv1.RestoreMode) adminv1.RestoreModeStatus {
	ctx, cancel := context.WithTimeout(ctx, comparisonTimeout)
	defer cancel()
	status, accepted, err := r.Answer(ctx, mode)
	if err != nil {
		return adminv1.RestoreModeStatus{Failure: err.Error()}
	}
	if accepted {
		status.EndedAt = new(metav1.Now())
	}
	return status
}
