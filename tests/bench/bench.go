package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	temporalclient "go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	environment = "dev"
	zone        = "local"
	senders     = 16
)

type bench struct {
	stack    *fixture.Stack
	kube     client.WithWatch
	temporal temporalclient.Client
	// pairs is the number of providers, and of consumers.
	pairs int
	// targets is the size of the fleet.
	targets int
}

func newBench(stack *fixture.Stack, pairs, targets int) (b *bench, err error) {
	b = &bench{stack: stack, pairs: pairs, targets: targets}
	if b.kube, err = stack.Client(); err != nil {
		return nil, err
	}
	b.temporal, err = temporalclient.Dial(temporalclient.Options{
		HostPort: stack.TemporalAddress(), Logger: temporallog.NewStructuredLogger(slog.New(slog.DiscardHandler)),
	})
	return b, err
}

func teamName(i int) string  { return fmt.Sprint("team", i%teams) }
func namespace(i int) string { return names.Join(environment, fixture.GroupName, teamName(i)) }

func (b *bench) basePath(i int) string { return fmt.Sprintf("/api%d/v1", i%b.pairs) }

func (b *bench) provider(i int) *roverv1.Rover {
	rover := fixture.Rover(namespace(i), fmt.Sprint("provider", i), zone)
	rover.Spec.Exposures = []roverv1.Exposure{fixture.Exposure(b.basePath(i), b.stack.URL("echo"), approvalv1.StrategyAuto)}
	return rover
}

// consumer subscribes to APIs of other teams, spread over all providers.
func (b *bench) consumer(i int) *roverv1.Rover {
	rover := fixture.Rover(namespace(i), fmt.Sprint("consumer", i), zone)
	for j := range subscriptions {
		rover.Spec.Subscriptions = append(rover.Spec.Subscriptions, fixture.Subscription(b.basePath(i+1+j*(b.pairs/subscriptions))))
	}
	return rover
}

// prepare makes the teams and registers their APIs.
func (b *bench) prepare(ctx context.Context) error {
	organization, specifications := []object.Reconciled{fixture.Group(environment)}, []object.Reconciled{}
	for i := range teams {
		organization = append(organization, fixture.Team(environment, teamName(i), "ann@example.com"))
	}
	for i := range b.pairs {
		specifications = append(specifications, fixture.Specification(namespace(i), b.basePath(i)))
	}
	for _, objects := range [][]object.Reconciled{organization, specifications} {
		if err := b.createAll(ctx, objects); err != nil {
			return err
		}
		for _, o := range objects {
			if err := until(ctx, 20*time.Millisecond, func() (bool, error) { return devstack.CheckReady(ctx, b.kube, o) == nil, nil }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) createAll(ctx context.Context, objects []object.Reconciled) error {
	var group errgroup.Group
	group.SetLimit(senders)
	for _, o := range objects {
		group.Go(func() error { return b.kube.Create(ctx, o) })
	}
	return group.Wait()
}

// timeUntil returns how long it takes from act until count Rovers report a reason for a newer version of themselves.
func (b *bench) timeUntil(ctx context.Context, count int, reason common.Reason, act func() error) (time.Duration, error) {
	return timeWatch(ctx, b.kube, &roverv1.RoverList{}, count, act, func(rover *roverv1.Rover) bool {
		ready := meta.FindStatusCondition(rover.Status.Conditions, common.Ready)
		return ready != nil && ready.ObservedGeneration == rover.Generation && ready.Reason == string(reason)
	})
}

// timeWatch returns how long it takes from act until count objects have changed to being done.
func timeWatch[P client.Object](ctx context.Context, kube client.WithWatch, list client.ObjectList, count int, act func() error, done func(P) bool) (time.Duration, error) {
	if err := kube.List(ctx, list, client.Limit(1)); err != nil {
		return 0, err
	}
	changes, err := kube.Watch(ctx, list, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.GetResourceVersion()}})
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
