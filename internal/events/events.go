// Package events is the program that takes events from their publishers and delivers them to their subscribers.
//
// It keeps nothing of its own. Who may publish and receive what, it learns from records in Kubernetes, and
// the events and each subscription's place in them are in JetStream. So any replica can do any of the work.
package events

import (
	"context"
	"errors"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/restore"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
)

const (
	requestTimeout = 30 * time.Second
	// idleTimeout outlasts that of Kong's pool, so that Kong never sends into a connection that is closing.
	idleTimeout = 2 * time.Minute
)

// settings are an administrator's choices for all callbacks.
type settings struct {
	timeout     time.Duration
	attempts    uint64
	backoff     time.Duration
	concurrency int
}

// Run runs the program until ctx ends.
func Run(ctx context.Context, args []string) error {
	var callbacks settings
	program := process.NewSettings("windlass-events")
	program.WithoutTemporal()
	address := program.Flags.String("address", "127.0.0.1:8090", "where to serve, without TLS")
	program.Flags.DurationVar(&callbacks.timeout, "callback-timeout", 15*time.Second, "time that a callback has to answer")
	program.Flags.Uint64Var(&callbacks.attempts, "callback-attempts", 12, "attempts after which an event becomes a dead letter")
	program.Flags.DurationVar(&callbacks.backoff, "callback-backoff", time.Second, "wait after the first failure, which doubles with each further one")
	program.Flags.IntVar(&callbacks.concurrency, "callback-concurrency", 32, "calls that each replica makes at once for one subscription")
	if err := program.Parse(args); err != nil {
		return err
	}
	if callbacks.timeout <= 0 || callbacks.attempts == 0 || callbacks.backoff <= 0 || callbacks.concurrency < 1 || callbacks.concurrency > 1000 {
		return errors.New("each --callback flag must be above zero, and --callback-concurrency at most 1000")
	}
	mgr, err := program.Manager(manager.Options{Cache: cache.Options{
		DefaultUnsafeDisableDeepCopy: new(true),
		ByObject:                     map[client.Object]cache.ByObject{&corev1.Secret{}: {Field: fields.OneTermEqualSelector("metadata.name", layout.StoreSecret)}},
	}})
	if err != nil {
		return err
	}
	s := newService(ctx, callbacks)
	defer s.close()
	server := &http.Server{Addr: *address, Handler: s.routes(), ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: idleTimeout}
	if err := errors.Join(
		mgr.Add(&manager.Server{Name: "http", ShutdownTimeout: new(requestTimeout), Server: server}),
		mgr.Add(manager.RunnableFunc(func(ctx context.Context) error { return follow(ctx, mgr.GetCache(), s) })),
		// One zone's broker being down is no reason to take the replica from the other zones.
		mgr.AddReadyzCheck("records", func(*http.Request) error { return s.informed() }),
	); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

// records are all that the service goes by. They are the cache's own, and must not be changed.
type records struct {
	stores      pubsubv1.EventStoreList
	secrets     corev1.SecretList
	publishers  pubsubv1.PublisherList
	subscribers pubsubv1.SubscriberList
	revocations roverv1.RevocationList
}

// follow gives the service the records whenever one has changed, until ctx ends.
func follow(ctx context.Context, from cache.Cache, s *service) (err error) {
	defer func() {
		if ctx.Err() != nil {
			err = nil
		}
	}()
	changed := make(chan struct{}, 1)
	notice := func(any) {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	for _, kind := range []client.Object{&pubsubv1.EventStore{}, &corev1.Secret{}, &pubsubv1.Publisher{}, &pubsubv1.Subscriber{}, &roverv1.Revocation{}, &adminv1.RestoreMode{}} {
		informer, err := from.GetInformer(ctx, kind)
		if err == nil {
			_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: notice, DeleteFunc: notice, UpdateFunc: func(_, o any) { notice(o) }})
		}
		if err != nil {
			return err
		}
	}
	for {
		var r records
		for _, list := range []client.ObjectList{&r.stores, &r.secrets, &r.publishers, &r.subscribers, &r.revocations} {
			if err := from.List(ctx, list); err != nil {
				return err
			}
		}
		// A restored grant may have ended since the backup. The events wait in the broker.
		if open, err := restore.Open(ctx, from); err != nil {
			return err
		} else if open {
			r.subscribers.Items = nil
		}
		s.apply(&r)
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
}
