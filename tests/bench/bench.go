package main

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	temporalclient "go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	environment = "dev"
	zone        = "local"
	senders     = 16
)

type bench struct {
	*findings
	stack    *fixture.Stack
	kube     client.WithWatch
	temporal temporalclient.Client
	// first is the population of the first burst, which later figures are measured on, and firstTook is how long that took.
	first     population
	firstTook time.Duration
	// targets is the size of the fleet.
	targets int
	// scraper is the token for metrics. Making one for each read would count as writes.
	scraper string
	// profiles is the folder for profiles, if any are wanted.
	profiles string
}

func newBench(ctx context.Context, stack *fixture.Stack, s settings, found *findings) (b *bench, err error) {
	b = &bench{findings: found, stack: stack, first: population{"first", s.rovers / 2, stack.URL("echo")}, targets: s.targets, profiles: s.profiles}
	if b.kube, err = stack.Client(); err != nil {
		return nil, err
	}
	if b.scraper, err = stack.AccountToken(ctx, "prometheus", "windlass-metrics-reader"); err != nil {
		return nil, err
	}
	b.temporal, err = temporalclient.Dial(temporalclient.Options{
		HostPort: stack.TemporalAddress(), Logger: temporallog.NewStructuredLogger(slog.New(slog.DiscardHandler)),
	})
	return b, err
}

// inParallel does work for each item, as many at once as there are senders.
func inParallel[T any](items []T, work func(T) error) error {
	var group errgroup.Group
	group.SetLimit(senders)
	for _, item := range items {
		group.Go(func() error { return work(item) })
	}
	return group.Wait()
}

func (b *bench) createAll(ctx context.Context, objects []object.Reconciled) error {
	return inParallel(objects, func(o object.Reconciled) error { return b.kube.Create(ctx, o) })
}

// provisionAll makes the objects that an earlier suite has not, and waits until all are Ready.
func (b *bench) provisionAll(ctx context.Context, objects []object.Reconciled) error {
	if err := inParallel(objects, func(o object.Reconciled) error { return client.IgnoreAlreadyExists(b.kube.Create(ctx, o)) }); err != nil {
		return err
	}
	for _, o := range objects {
		if err := until(ctx, 50*time.Millisecond, func() (bool, error) { return devstack.CheckReady(ctx, b.kube, o) == nil, nil }); err != nil {
			return err
		}
	}
	return nil
}

// timeUntil returns how long it takes from act until a newer version of a Rover reports a reason.
func (b *bench) timeUntil(ctx context.Context, awaited *roverv1.Rover, reason common.Reason, act func() error) (time.Duration, error) {
	key := client.ObjectKeyFromObject(awaited)
	return timeWatch(ctx, b.kube, &roverv1.RoverList{}, 1, act, func(rover *roverv1.Rover) bool {
		return client.ObjectKeyFromObject(rover) == key && reports(rover, reason)
	})
}

func reports(rover *roverv1.Rover, reason common.Reason) bool {
	ready := meta.FindStatusCondition(rover.Status.Conditions, common.Ready)
	return ready != nil && ready.ObservedGeneration == rover.Generation && ready.Reason == string(reason)
}

// timeWatch returns how long it takes from act until count objects have changed to being done.
func timeWatch[P client.Object](ctx context.Context, kube client.WithWatch, list client.ObjectList, count int, act func() error, done func(P) bool) (time.Duration, error) {
	if err := kube.List(ctx, list, client.Limit(1)); err != nil {
		return 0, err
	}
	// The API server ends a watch that falls behind.
	changes, err := watchtools.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return kube.Watch(ctx, list, &client.ListOptions{Raw: &options})
		},
	})
	if err != nil {
		return 0, err
	}
	defer changes.Stop()
	began, acted := time.Now(), make(chan error, 1)
	go func() { acted <- act() }()
	for reached := map[client.ObjectKey]bool{}; len(reached) < count; {
		select {
		case err := <-acted:
			if err != nil {
				return 0, err
			}
		case change := <-changes.ResultChan():
			o, ok := change.Object.(P)
			if !ok {
				return 0, errors.Join(errors.New("the watch ended"), ctx.Err())
			}
			if done(o) {
				reached[client.ObjectKeyFromObject(o)] = true
			}
		}
	}
	return time.Since(began), nil
}

func (b *bench) grants(ctx context.Context) ([]fixture.KongEntity, error) {
	return fixture.KongList(ctx, b.stack.KongAdminURL(), "acls", environment, zone)
}

func until(ctx context.Context, interval time.Duration, done func() (bool, error)) error {
	return wait.PollUntilContextCancel(ctx, interval, true, func(context.Context) (bool, error) { return done() })
}

func median(samples []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}
