package registry

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"oras.land/oras-go/v2/errdef"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/windlass-dev/windlass/activities/internal/records"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

var renders = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "windlass_renders_total", Help: "Charts that were built and pushed.",
}, []string{"type"})

// Activities render charts into registries, and delete them again.
type Activities struct {
	Store       *store.Store
	Connections *Connections

	// busy lets one of the Targets that need a chart render it, while the others wait and then find it done.
	busy [64]sync.Mutex
}

func (a *Activities) lock(record string) (unlock func()) {
	lock := &a.busy[int(crc32.ChecksumIEEE([]byte(record)))%len(a.busy)]
	lock.Lock()
	return lock.Unlock
}

// renderJob is a release chart that is missing, and the ways to where it goes and to its application's chart.
type renderJob struct {
	chart               *delivery.ReleaseChart
	destination, source *connection
	// stored is its record, if it has one that is retiring.
	stored *deliveryv1.RenderTask
}

// RenderRelease pushes one of a Target's release charts, unless that has been done for another Target.
func (a *Activities) RenderRelease(ctx context.Context, task delivery.Render) error {
	defer a.lock(task.Chart)()
	job, err := store.Compute(ctx, a.Store, task.Request, func(view *store.View) (*renderJob, error) { return a.prepareRender(view.Everywhere(), task) })
	if job == nil || err != nil {
		return err
	}
	record := job.chart.Record
	// A chart is recorded as retiring before it is pushed, so that one which an attempt leaves behind is collected.
	claim := func(chart packedChart, err error) (packedChart, error) {
		if err != nil || job.stored != nil {
			return chart, err
		}
		job.stored = record.DeepCopy()
		job.stored.Spec.Retiring = true
		// Another worker may be rendering the same chart.
		return chart, client.IgnoreAlreadyExists(a.put(ctx, task.Request, job.stored))
	}
	if repository, tag, copied := strings.Cut(record.Spec.Copy, ":"); copied {
		if _, err := job.destination.pushOnce(ctx, repository, tag, func() (packedChart, error) {
			application := job.chart.Revision.Chart
			archive, err := job.source.fetchChart(ctx, application.Archive)
			return claim(packedChart{archive: archive, metadata: &helmchart.Metadata{
				APIVersion: helmchart.APIVersionV2, Name: application.Helm.Name, Version: application.Helm.Version, AppVersion: application.Helm.AppVersion,
			}}, err)
		}); err != nil {
			return err
		}
	}
	pushed, err := job.destination.pushOnce(ctx, record.Spec.Repository, record.Spec.Tag, func() (packedChart, error) {
		return claim(packUnits(record.Spec.Repository, record.Spec.Tag, []delivery.Unit{job.chart.Unit}))
	})
	if err != nil {
		return err
	}
	if pushed {
		renders.WithLabelValues(string(deliveryv1.RenderRelease)).Inc()
	}
	return a.Store.With(ctx, task.Request, func(view *store.View) error {
		switch stored := store.Get[deliveryv1.RenderTask](view, record.Namespace, record.Name); {
		case stored != nil:
			stored.Spec.Retiring, stored.Spec.Uncollected = false, ""
			return view.Put(stored)
		case job.stored != nil:
			return errors.New("a sweep has collected the chart meanwhile")
		}
		return view.Put(record.DeepCopy())
	})
}

func (a *Activities) put(ctx context.Context, request object.Request, record *deliveryv1.RenderTask) error {
	return a.Store.With(ctx, request, func(view *store.View) error { return view.Put(record) })
}

func (a *Activities) prepareRender(view *store.View, task delivery.Render) (*renderJob, error) {
	world := records.TargetWorld(view, task.Request.Ref, task.Obstacles)
	if !object.Present(world.Target) {
		return nil, nil
	}
	plan := delivery.PlanTarget(world)
	if !slices.Contains(records.Unrendered(view, plan), task.Chart) {
		return nil, nil
	}
	job := &renderJob{chart: plan.Charts[slices.IndexFunc(plan.Charts, func(chart *delivery.ReleaseChart) bool { return chart.Record.Name == task.Chart })]}
	job.stored = store.Get[deliveryv1.RenderTask](view, job.chart.Record.Namespace, task.Chart)
	var err error
	if job.destination, err = a.Connections.connect(view, world.Registry); err != nil {
		return nil, err
	}
	if revision := job.chart.Revision; revision.Chart.Archive != nil {
		namespace, name := revision.ComponentVersion.Namespace, revision.Chart.Archive.RegistryRef.Name
		source := store.Get[deliveryv1.Registry](view, namespace, name)
		if source == nil {
			return nil, fmt.Errorf("the chart is in Registry %s/%s, which does not exist", namespace, name)
		}
		job.source, err = a.Connections.connect(view, source)
	}
	return job, err
}

// pushOnce pushes what pack returns unless the tag exists, so that no tag ever changes content.
func (c *connection) pushOnce(ctx context.Context, path, tag string, pack func() (packedChart, error)) (pushed bool, _ error) {
	if exists, err := c.hasTag(ctx, path, tag); exists || err != nil {
		return false, err
	}
	repository, err := c.repository(path)
	if err != nil {
		return false, err
	}
	chart, err := pack()
	if err != nil {
		return false, err
	}
	return true, c.explain(chart.push(ctx, repository, tag))
}

func (c *connection) hasTag(ctx context.Context, path, tag string) (bool, error) {
	repository, err := c.repository(path)
	if err == nil {
		_, err = repository.Resolve(ctx, tag)
	}
	if errors.Is(err, errdef.ErrNotFound) {
		return false, nil
	}
	return err == nil, c.explain(err)
}
