package store

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// doubts are the objects of one kind with a write that failed, but may have taken effect.
type doubts struct {
	// settling is held by the one reader that asks the API server about them.
	settling sync.Mutex
	// failures counts those writes, so that settling one does not forget a later one. The Store's mutex guards it.
	failures map[client.ObjectKey]int
}

// refused reports whether err says that a write had no effect.
func refused(err error) bool {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	return answered && status.Status().Code < http.StatusInternalServerError
}

// doubt keeps later reads off a cache that may lack a write to one of the objects.
func (s *Store) doubt(objects ...object.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range objects {
		kind := scheme.Kind(o)
		if s.cache == nil || uncached[kind] || o.GetName() == "" {
			continue
		}
		if s.doubted[kind] == nil {
			s.doubted[kind] = &doubts{failures: map[client.ObjectKey]int{}}
		}
		s.doubted[kind].failures[client.ObjectKeyFromObject(o)]++
	}
}

// settle turns the doubts about prototype's kind into a mark, by reading those objects live. It reports whether it could.
func (s *Store) settle(ctx context.Context, prototype object.Object, informer toolscache.SharedIndexInformer) bool {
	kind := scheme.Kind(prototype)
	s.mu.Lock()
	d := s.doubted[kind]
	none := d == nil || len(d.failures) == 0
	s.mu.Unlock()
	if none {
		return true
	}
	if !soon(ctx, d.settling.TryLock) {
		return false
	}
	defer d.settling.Unlock()
	s.mu.Lock()
	open := maps.Clone(d.failures)
	s.mu.Unlock()
	for key, failures := range open {
		version, known := s.versionShowing(ctx, key, emptyLike(prototype), informer)
		if !known {
			return false
		}
		s.wrote(kind, version)
		s.mu.Lock()
		if d.failures[key] == failures {
			delete(d.failures, key)
		}
		s.mu.Unlock()
	}
	return true
}

// versionShowing returns the position from which a cache shows an object as it is now. An absence has
// no resourceVersion, so that is known only once the cache shows it.
func (s *Store) versionShowing(ctx context.Context, key client.ObjectKey, empty object.Object, informer toolscache.SharedIndexInformer) (version uint64, known bool) {
	if err := s.client.Get(ctx, key, empty); !apierrors.IsNotFound(err) {
		return Version(empty.GetResourceVersion()), err == nil
	}
	known = soon(ctx, func() bool {
		if position(informer) < s.lastWrite(scheme.Kind(empty)) {
			return false
		}
		_, exists, _ := informer.GetStore().GetByKey(toolscache.NewObjectName(key.Namespace, key.Name).String())
		return !exists
	})
	return position(informer), known
}
