package registry

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote/errcode"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

const (
	parallelCollections = 8
	collectionTimeout   = 20 * time.Second
)

// refusedError is a deletion that the registry has heard and turned down.
type refusedError struct{ error }

// deleteTag deletes by digest, which every registry that deletes at all supports.
func (c *connection) deleteTag(ctx context.Context, path, tag string) error {
	if tag == "" {
		return nil
	}
	repository, err := c.repository(path)
	if err != nil {
		return err
	}
	manifest, err := repository.Resolve(ctx, tag)
	if err == nil {
		err = repository.Delete(ctx, manifest)
	}
	if errors.Is(err, errdef.ErrNotFound) {
		return nil
	}
	if refusal, ok := errors.AsType[*errcode.ErrorResponse](err); ok && refusal.StatusCode < http.StatusInternalServerError {
		return refusedError{c.explain(err)}
	}
	return c.explain(err)
}

// wayTo returns the connection to where a record's chart is. It returns nil if there is no way any more:
// a Registry's credentials are never sent to the host that it named before.
func (a *Activities) wayTo(view *store.View, record *deliveryv1.RenderTask) (_ *connection, leaving bool) {
	registry := store.Get[deliveryv1.Registry](view, record.Spec.Registry.Namespace, record.Spec.Registry.Name)
	if registry == nil || registry.Spec.Hostname != record.Spec.Hostname {
		return nil, true
	}
	way, _ := a.Connections.connect(view, registry) // Without its Secret there is no way, for now.
	return way, object.Deleting(registry)
}

// RetireTarget deletes a Target's bootstrap charts, oldest first so that the cluster never falls back to
// one. The cluster keeps running what it has. Charts that the registry refuses to delete stay there.
func (a *Activities) RetireTarget(ctx context.Context, request object.Request) error {
	var record *deliveryv1.RenderTask
	way, err := store.Compute(ctx, a.Store, request, func(view *store.View) (*connection, error) {
		if record = store.Get[deliveryv1.RenderTask](view, request.Namespace, delivery.BootstrapRecordName(request.Name)); record == nil {
			return nil, nil
		}
		way, _ := a.wayTo(view.Everywhere(), record)
		return way, nil
	})
	if way == nil || err != nil {
		return err
	}
	charts := append(slices.Clone(record.Spec.Earlier), deliveryv1.EarlierBootstrap{Tag: record.Spec.Tag})
	if next := record.Spec.Pushing; next != nil && next.Hostname == record.Spec.Hostname {
		charts = append(charts, deliveryv1.EarlierBootstrap{Tag: next.Tag})
	}
	for _, chart := range charts {
		err := way.deleteTag(ctx, record.Spec.Repository, chart.Tag)
		if _, refused := errors.AsType[refusedError](err); refused {
			slog.WarnContext(ctx, "a deleted Target's charts stay in the registry", "target", request.String(), "cause", err)
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// CollectCharts deletes the release charts that no kept bootstrap chart names, and has those that have gone
// missing rendered again. A chart is marked in one sweep and deleted in the next, so that a Target which
// has planned with it in between finds the mark, or has published.
func (a *Activities) CollectCharts(ctx context.Context) error {
	// A sweep acts on live reads of single records, so any cache will do to find them.
	request := object.Request{Seen: object.Marks{"RenderTask": 0}}
	all, err := store.Compute(ctx, a.Store, request, func(view *store.View) ([]*deliveryv1.RenderTask, error) {
		return store.All[deliveryv1.RenderTask](view.Everywhere()), nil
	})
	users, kept := map[string][]*deliveryv1.RenderTask{}, map[string]bool{}
	for _, record := range all {
		for _, release := range record.Spec.Releases {
			name := delivery.ReleaseRecordName(record.Spec.Hostname, release.Repository, release.Tag)
			users[name] = append(users[name], record)
		}
		for _, tag := range delivery.OtherReleaseTags(record.Spec) {
			kept[delivery.Key(record.Namespace, tag)] = true
		}
	}
	var group errgroup.Group
	group.SetLimit(parallelCollections)
	for _, record := range slices.DeleteFunc(all, func(record *deliveryv1.RenderTask) bool { return record.Spec.Type != deliveryv1.RenderRelease }) {
		group.Go(func() error {
			ctx, cancel := context.WithTimeout(ctx, collectionTimeout)
			defer cancel()
			defer a.lock(record.Name)()
			return a.Store.With(ctx, request, func(view *store.View) error {
				view = view.Everywhere()
				current := store.Get[deliveryv1.RenderTask](view, record.Namespace, record.Name)
				switch {
				case current == nil || current.ResourceVersion != record.ResourceVersion:
					return nil
				case view.Hold(object.Ref{Kind: "Registry", Namespace: record.Spec.Registry.Namespace, Name: record.Spec.Registry.Name}, "") != nil:
					return nil
				case len(users[record.Name]) > 0:
					return a.verify(ctx, view, current, users[record.Name])
				case kept[delivery.Key(record.Namespace, record.Spec.Tag)]:
					if _, leaving := a.wayTo(view, current); leaving {
						return view.Delete(current)
					}
					return nil
				}
				return a.retire(ctx, view, current)
			})
		})
	}
	return errors.Join(err, group.Wait())
}

// verify forgets a release chart that the registry has lost, and those of its users' bootstrap charts
// that have gone with it. The deletion wakes the Targets. A registry that does not answer proves nothing.
func (a *Activities) verify(ctx context.Context, view *store.View, record *deliveryv1.RenderTask, users []*deliveryv1.RenderTask) error {
	way, leaving := a.wayTo(view, record)
	if successor := users[0]; leaving && successor.Spec.Registry != record.Spec.Registry {
		// The Targets have moved to another Registry on the same host.
		record.Spec.Registry, record.Labels[delivery.RegistryLabel] = successor.Spec.Registry, successor.Labels[delivery.RegistryLabel]
		return view.Put(record)
	}
	lost := func(record *deliveryv1.RenderTask) bool {
		exists, err := way.hasTag(ctx, record.Spec.Repository, record.Spec.Tag)
		return !exists && err == nil
	}
	if way == nil || !lost(record) {
		return nil
	}
	for _, user := range users {
		if user = store.Get[deliveryv1.RenderTask](view, user.Namespace, user.Name); user != nil && user.Spec.Content != "" && lost(user) {
			user.Spec.Content = ""
			if err := view.Put(user); err != nil {
				return err
			}
		}
	}
	return view.Delete(record)
}

func (a *Activities) retire(ctx context.Context, view *store.View, record *deliveryv1.RenderTask) error {
	if !record.Spec.Retiring {
		record.Spec.Retiring = true
		return view.Put(record)
	}
	way, leaving := a.wayTo(view, record)
	err := errors.New("the Registry's credentials are missing")
	if way != nil {
		err = way.deleteTag(ctx, record.Spec.Repository, record.Spec.Tag)
		if repository, tag, copied := strings.Cut(record.Spec.Copy, ":"); copied && err == nil {
			err = way.deleteTag(ctx, repository, tag)
		}
	}
	// A Registry that is being deleted gets this one try, so that its deletion finishes.
	if err == nil || leaving {
		return view.Delete(record)
	}
	if record.Spec.Uncollected == err.Error() {
		return nil
	}
	record.Spec.Uncollected = err.Error()
	return view.Put(record)
}
