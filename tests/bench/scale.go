package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const scaleFactor = 5

// largeBurst applies five times the first burst. Meanwhile, grants of the first are suspended.
func (b *bench) largeBurst(ctx context.Context) error {
	var revocations []time.Duration
	took, err := b.burst(ctx, population{"large", scaleFactor * b.first.pairs, b.first.upstream}, func(over <-chan struct{}) error {
		// The suite apis has used the consumers before these, and the last.
		for i := maxSamples; i < b.first.pairs-1; i++ {
			select {
			case <-over:
				return nil
			case <-time.After(3 * time.Second):
			}
			took, err := b.timeSuspension(ctx, i)
			if err != nil {
				return err
			}
			revocations = append(revocations, took)
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.report("  against the first burst", number(took.Seconds()/b.firstTook.Seconds(), "times as long"))
	if len(revocations) == 0 {
		return errors.New("the burst was over before the first suspension; raise -rovers")
	}
	b.report("Suspension meanwhile, until gone from Kong", spread(revocations)...)
	return nil
}

func (b *bench) timeSuspension(ctx context.Context, i int) (time.Duration, error) {
	consumer := b.first.consumer(i)
	if err := b.kube.Get(ctx, client.ObjectKeyFromObject(consumer), consumer); err != nil {
		return 0, err
	}
	caller := names.Caller(environment, zone, names.ClientID(consumer.Namespace, consumer.Name))
	holds := func(count int) (bool, error) {
		grants, err := fixture.Decode[struct{ Data []fixture.KongEntity }](fixture.Send(ctx, http.MethodGet, b.stack.KongAdminURL()+"/consumers/"+caller+"/acls", "", ""))
		return len(grants.Data) == count, err
	}
	if whole, err := holds(subscriptions); !whole || err != nil {
		return 0, errors.Join(fmt.Errorf("%s does not have its %d grants", caller, subscriptions), err)
	}
	began := time.Now()
	if err := b.suspend(ctx, consumer); err != nil {
		return 0, err
	}
	err := until(ctx, 50*time.Millisecond, func() (bool, error) { return holds(subscriptions - 1) })
	return time.Since(began), err
}

// idle measures two sweeps' worth of time in which nothing changes.
func (b *bench) idle(ctx context.Context) error {
	const settling, length = 15 * time.Second, time.Minute
	time.Sleep(settling)
	before, err := b.usage()
	if err != nil {
		return err
	}
	began := time.Now()
	if err := b.profile(ctx, "idle", length); err != nil {
		return err
	}
	time.Sleep(length - time.Since(began))
	after, err := b.usage()
	share := func(parts ...string) []quantity {
		var total usage
		for _, part := range parts {
			total = total.plus(after[part].since(before[part]))
		}
		return append([]quantity{number(100*total.cpuSeconds/time.Since(began).Seconds(), "% of a core")}, total.memory()...)
	}
	b.report(fmt.Sprintf("Idle with %d Rovers, operator and worker", (scaleFactor+1)*2*b.first.pairs), share(append(b.workers(), "operator")...)...)
	for _, part := range slices.Sorted(maps.Keys(after)) {
		b.report("  "+part, share(part)...)
	}
	return err
}

// restart counts the writes from stopping the operator and the workers until each object has had its pass.
func (b *bench) restart(ctx context.Context) error {
	keycloakWrites, err := b.keycloakWrites(ctx)
	if err != nil {
		return err
	}
	before, err := b.count(ctx)
	if err != nil {
		return err
	}
	began := time.Now()
	for _, part := range slices.DeleteFunc(b.stack.PartNames(), func(part string) bool { return part != "operator" && !strings.HasPrefix(part, "worker") }) {
		if err := errors.Join(b.stack.Stop(ctx, part, false), b.stack.Start(ctx, part)); err != nil {
			return err
		}
	}
	if err := until(ctx, time.Second, func() (bool, error) {
		runs, err := b.runs(ctx)
		return runs-before.runs >= (scaleFactor+1)*2*b.first.pairs, err
	}); err != nil {
		return err
	}
	if err := b.quiet(ctx); err != nil {
		return err
	}
	took := time.Since(began)
	after, countErr := b.count(ctx)
	inKeycloak, err := keycloakWrites()
	b.report("Restart with nothing changed", number(after.apiWrites-before.apiWrites, "API server writes"),
		number(after.kong.Writes-before.kong.Writes, "Kong writes"), number(inKeycloak, "Keycloak writes"))
	b.report("  until all have had a pass", seconds(took), number(after.runs-before.runs, "workflow runs"))
	return errors.Join(err, countErr)
}
