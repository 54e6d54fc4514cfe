package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	fleetNamespace = "fleet"
	fleetReleases  = 10
)

// fleet binds every Release to every Target by Profiles, and then changes one Release.
func (b *bench) fleet(ctx context.Context) error {
	setUp := []client.Object{&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: fleetNamespace}}, fixture.RenderRegistry(fleetNamespace, b.stack.RegistryAddress())}
	var profiles, targets []object.Reconciled
	var changed *deliveryv1.Release
	for i := range fleetReleases {
		changed = fixture.ChartRelease(fleetNamespace, fmt.Sprint("app", i))
		setUp, profiles = append(setUp, fixture.ChartVersion(fleetNamespace, changed.Name), changed), append(profiles, fixture.ProfileOf(changed))
	}
	for _, o := range setUp {
		if err := b.kube.Create(ctx, o); err != nil {
			return err
		}
	}
	for i := range b.targets {
		targets = append(targets, fixture.PullTarget(fleetNamespace, fmt.Sprint("cluster", i)))
	}
	if _, err := b.timeFleet(ctx, func() error { return b.createAll(ctx, targets) }, func(t *deliveryv1.Target) bool { return object.Settled(t) }); err != nil {
		return err
	}

	before, err := b.count(ctx)
	if err != nil {
		return err
	}
	took, err := b.timeFleet(ctx, func() error { return b.createAll(ctx, profiles) }, func(t *deliveryv1.Target) bool { return len(t.Status.Releases) == fleetReleases })
	if err != nil {
		return err
	}
	after, err := b.count(ctx)
	b.report(fmt.Sprintf("%d Targets x %d Releases, until published", b.targets, fleetReleases), seconds(took), number(after.runs-before.runs, "workflow runs"))
	b.reportUsage(before, after)
	return errors.Join(err, b.changeRelease(ctx, changed))
}

func (b *bench) changeRelease(ctx context.Context, release *deliveryv1.Release) error {
	if err := b.quiet(ctx); err != nil {
		return err
	}
	before, err := b.releaseRenders(ctx)
	if err = errors.Join(err, b.kube.Get(ctx, client.ObjectKeyFromObject(release), release)); err != nil {
		return err
	}
	used, err := b.count(ctx)
	if err != nil {
		return err
	}
	old := release.Status.Revision
	release.Spec.Values = &runtime.RawExtension{Raw: []byte(`{"replicas":2}`)}
	took, err := b.timeFleet(ctx, func() error { return b.kube.Update(ctx, release) }, func(t *deliveryv1.Target) bool {
		return len(t.Status.Releases) == fleetReleases && !slices.ContainsFunc(t.Status.Releases, func(r deliveryv1.TargetRelease) bool { return r.Revision == old })
	})
	if err != nil {
		return err
	}
	after, err := b.releaseRenders(ctx)
	b.report("One Release changed, until all have it", seconds(took), number(after-before, "release renders"))
	usedAfter, countErr := b.count(ctx)
	b.reportUsage(used, usedAfter)
	return errors.Join(err, countErr)
}

func (b *bench) releaseRenders(ctx context.Context) (int, error) {
	return b.metric(ctx, `windlass_renders_total{type="release"}`, b.workers()...)
}

// timeFleet returns how long it takes from act until every Target has been seen done.
func (b *bench) timeFleet(ctx context.Context, act func() error, done func(*deliveryv1.Target) bool) (time.Duration, error) {
	return timeWatch(ctx, b.kube, &deliveryv1.TargetList{}, b.targets, act, done)
}
