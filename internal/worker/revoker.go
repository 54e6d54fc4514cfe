package worker

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/windlass-dev/windlass/activities/keycloak"
	"github.com/windlass-dev/windlass/activities/kong"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/restore"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
	"github.com/windlass-dev/windlass/internal/store"
)

const (
	// blockTimeout is how long a silent system holds up the report on the others.
	blockTimeout = 5 * time.Second
	blockRetry   = time.Second
	// blockRecheck stands in for the drift sweep, which needs Temporal.
	blockRecheck = 30 * time.Second
)

// revoker enforces Revocations. It is no workflow, so that a leak can be stopped
// while Temporal is down. It only ever takes away, so every worker may run it at once.
type revoker struct {
	live     client.Reader
	store    *store.Store
	gateway  *kong.Activities
	identity *keycloak.Activities
}

func addRevoker(mgr manager.Manager, d dependencies) error {
	return builder.ControllerManagedBy(mgr).
		For(&roverv1.Revocation{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 16,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](100*time.Millisecond, blockTimeout),
		}).
		Complete(&revoker{
			live: mgr.GetAPIReader(), store: d.store,
			gateway:  &kong.Activities{Store: d.store, HTTP: d.http, Installation: d.installation},
			identity: &keycloak.Activities{Store: d.store, HTTP: d.http, Installation: d.installation},
		})
}

// Reconcile blocks a revoked application in all zones side by side, and reports on each.
func (r *revoker) Reconcile(ctx context.Context, key reconcile.Request) (next reconcile.Result, _ error) {
	request := object.Request{Ref: object.Ref{Kind: "Revocation", Namespace: key.Namespace, Name: key.Name}}
	err := r.store.With(ctx, request, func(view *store.View) error {
		order := store.Get[roverv1.Revocation](view, key.Namespace, key.Name)
		if order == nil {
			return nil
		}
		var blocks []roverv1.ZoneBlock
		var verdict object.Verdict
		switch mode, err := restore.Mode(ctx, r.live); {
		case err != nil:
			return err
		case order.Spec.Lifted != nil:
			verdict = object.Provisioned("lifted by %s", order.Spec.Lifted.By)
		case mode != nil && mode.Status.EndedAt == nil && order.Spec.At.Time.Before(mode.CreationTimestamp.Time):
			// It may have been lifted since the backup. One that is made during a restore is meant now.
			verdict, next.RequeueAfter = object.Blocked("waiting for an administrator to accept the restore"), blockTimeout
		default:
			blocks = r.block(ctx, revocation.Subject(order), store.All[adminv1.Zone](view))
			if verdict, next.RequeueAfter = revocation.Confirm(blocks), blockRecheck; !verdict.OK() {
				next.RequeueAfter = blockRetry
			}
		}
		return view.SetSharedStatus(order, func() {
			order.Status.Zones = blocks
			verdict.Apply(order)
		})
	})
	if err != nil {
		return reconcile.Result{}, err
	}
	// While a zone is silent, the old Revocations keep every slot busy. A new one must not queue behind them.
	next.Priority = new(handler.LowPriority)
	return next, nil
}

func (r *revoker) block(ctx context.Context, rover object.Ref, zones []*adminv1.Zone) []roverv1.ZoneBlock {
	ctx, cancel := context.WithTimeout(ctx, blockTimeout)
	defer cancel()
	var group sync.WaitGroup
	gateways, providers := make([]error, len(zones)), make([]error, len(zones))
	for i, zone := range zones {
		task := api.ZoneTask{Request: object.Request{Ref: rover}, Zone: zone.Name}
		group.Go(func() { gateways[i] = r.gateway.RefuseTokens(ctx, task) })
		group.Go(func() { providers[i] = r.identity.DisableClient(ctx, task) })
	}
	group.Wait()
	var blocks []roverv1.ZoneBlock
	for i, zone := range zones {
		block := roverv1.ZoneBlock{Name: zone.Name, Gateway: gateways[i] == nil, IdentityProvider: providers[i] == nil}
		if err := errors.Join(gateways[i], providers[i]); err != nil {
			block.Message = object.Shorten(strings.ReplaceAll(err.Error(), "\n", "; "), 500)
		}
		blocks = append(blocks, block)
	}
	return blocks
}
