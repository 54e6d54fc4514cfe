package registry

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

const (
	// scanBatch is how many packages are read before they are written, and so what an interruption can waste.
	scanBatch = 200
	// scanWorkers also bounds how many archives are in memory.
	scanWorkers = 8
)

// scan is one look at a Registry.
type scan struct {
	*connection

	view     *store.View
	registry *deliveryv1.Registry
	task     discovery.Task
	filter   discovery.Filter
	catalog  *discovery.Catalog
	listed   []discovery.Package

	mu       sync.Mutex
	problems []deliveryv1.ScanProblem
	// unlisted are the repositories that did not answer. Nothing is concluded about their versions.
	unlisted map[string]bool
	indexes  map[string]func() (discovery.Index, error)
}

func (s *Scanner) startScan(view *store.View, registry *deliveryv1.Registry, task discovery.Task) (*scan, error) {
	filter, err := discovery.NewFilter(registry.Spec.Discovery)
	if err != nil {
		return nil, err
	}
	c, err := s.Connections.connect(view, registry)
	if err != nil {
		return nil, err
	}
	task.Whole = task.Whole || discovery.SourceOf(registry.Spec) != deliveryv1.SourceOCI
	return &scan{
		connection: c, view: view, registry: registry, task: task, filter: filter, catalog: readCatalog(view, registry),
		unlisted: map[string]bool{}, indexes: map[string]func() (discovery.Index, error){},
	}, nil
}

func readCatalog(view *store.View, registry *deliveryv1.Registry) *discovery.Catalog {
	return discovery.NewCatalog(registry, store.List[deliveryv1.Component](view, registry.Namespace, "", ""),
		store.List[deliveryv1.ComponentVersion](view, registry.Namespace, "", ""))
}

// packageReader returns a package's contents, or nil if it is something else or is in the catalog as it is.
type packageReader func(context.Context, *discovery.Package) (*discovery.Contents, error)

func (s *scan) run(ctx context.Context) error {
	list, read := s.listTags, packageReader(s.readTag)
	switch discovery.SourceOf(s.spec) {
	case deliveryv1.SourceHelmRepository:
		list, read = s.listIndex, s.readIndexed
	case deliveryv1.SourceS3:
		list, read = s.listBucket, s.readObject
	}
	listed, err := list(ctx)
	if err != nil {
		return err
	}
	// The order decides who gets a name that two packages ask for.
	slices.SortStableFunc(listed, discovery.Compare)
	s.listed = slices.CompactFunc(listed, func(a, b discovery.Package) bool { return discovery.Compare(a, b) == 0 })
	for batch := range slices.Chunk(s.listed, scanBatch) {
		if err := s.enter(ctx, slices.Clone(batch), read); err != nil {
			return err
		}
	}
	return removeVersions(s.view, s.catalog, s.catalog.Gone(s.listed, func(location string) bool { return s.covers(location) && !s.unlisted[location] }))
}

// covers reports whether the scan set out to look at a location.
func (s *scan) covers(location string) bool {
	return s.task.Whole || slices.Contains(s.task.Repositories, location)
}

func (s *scan) leaveOut(location, version string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.problems = append(s.problems, discovery.Problem(location, version, err))
}

func sideBySide[T any](items []T, work func(i int, item T) error) error {
	var group errgroup.Group
	group.SetLimit(scanWorkers)
	for i, item := range items {
		group.Go(func() error { return work(i, item) })
	}
	return group.Wait()
}

// enter reads packages and writes their ComponentVersions. A package's own faults stop only that package.
func (s *scan) enter(ctx context.Context, batch []discovery.Package, read packageReader) error {
	contents := make([]*discovery.Contents, len(batch))
	err := sideBySide(batch, func(i int, p discovery.Package) (err error) {
		if s.catalog.Current(p) {
			return nil
		}
		if contents[i], err = read(ctx, &batch[i]); err != nil {
			contents[i] = nil
			s.leaveOut(p.Location, p.Version, err)
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	versions := make([]*deliveryv1.ComponentVersion, len(batch))
	for i, p := range batch {
		if contents[i] != nil {
			versions[i] = s.catalog.Enter(p, contents[i])
		}
	}
	err = sideBySide(versions, func(i int, version *deliveryv1.ComponentVersion) error {
		if version == nil {
			return nil
		}
		err := s.view.Put(version)
		if apierrors.IsInvalid(err) || apierrors.IsRequestEntityTooLargeError(err) {
			s.leaveOut(batch[i].Location, batch[i].Version, err)
			return nil
		}
		return err
	})
	for _, version := range versions {
		if version != nil && version.ResourceVersion == "" {
			s.catalog.Forget(version)
		}
	}
	return cmp.Or(err, sideBySide(s.catalog.MissingComponents(), func(_ int, component *deliveryv1.Component) error { return s.view.Put(component) }))
}

// removeVersions deletes those of some versions that no Release names, and the Components that this empties.
func removeVersions(view *store.View, catalog *discovery.Catalog, versions []*deliveryv1.ComponentVersion) error {
	used := map[string]bool{}
	if len(versions) > 0 {
		for _, release := range store.All[deliveryv1.Release](view.Everywhere()) {
			used[release.Labels[delivery.VersionLabel]] = true
		}
	}
	versions = slices.DeleteFunc(versions, func(version *deliveryv1.ComponentVersion) bool {
		return used[delivery.RefValue(version.Namespace, version.Name)]
	})
	if err := view.Delete(object.Objects(versions)...); err != nil {
		return err
	}
	for _, version := range versions {
		catalog.Forget(version)
	}
	return view.Delete(object.Objects(catalog.EmptyComponents(versions))...)
}
