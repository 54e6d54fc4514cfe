// Package store is how activities read and write Kubernetes objects. Reads stay inside one environment
// and come from a cache that is known to be fresh enough. Writes happen only where something differs.
package store

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

const (
	labelIndex = "label"
	// cachePatience is how long a read waits for the cache before it asks the API server instead.
	cachePatience = 250 * time.Millisecond
	// conflictAttempts bounds the immediate retries after losing a race; later ones back off.
	conflictAttempts = 4
)

// uncached kinds are secret, large, or mostly other people's.
var uncached = map[string]bool{
	"Secret": true, "ApiSpecification": true, "EventSpecification": true, "RoleBinding": true, "Event": true, "Lease": true,
	"ConfigMap": true, "ConfigBundle": true, "Deployment": true, "StatefulSet": true, "DaemonSet": true,
	"Job": true, "PersistentVolumeClaim": true, "StorageClass": true,
}

// Store hands out Views.
type Store struct {
	client client.Client
	cache  cache.Informers

	mu        sync.Mutex
	informers map[string]toolscache.SharedIndexInformer
	written   object.Marks
	doubted   map[string]*doubts
}

// New returns a Store. The client must not read from a cache. Without informers, every read is live.
func New(live client.Client, informers cache.Informers) *Store {
	return &Store{client: live, cache: informers, informers: map[string]toolscache.SharedIndexInformer{}, written: object.Marks{}, doubted: map[string]*doubts{}}
}

// With runs work on a View of the request's environment, and returns the first read error or else
// work's own. If a write loses a race, work runs again on live data.
func (s *Store) With(ctx context.Context, request object.Request, work func(*View) error) error {
	view := &View{ctx: ctx, store: s, environment: request.Environment(), seen: request.Seen, failure: new(error)}
	for attempt := 1; ; attempt++ {
		err := work(view)
		if *view.failure != nil {
			return *view.failure
		}
		if attempt == conflictAttempts || !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
			return err
		}
		view = view.Live()
	}
}

// Compute is With for work that has a result.
func Compute[T any](ctx context.Context, s *Store, request object.Request, work func(*View) (T, error)) (T, error) {
	var result T
	err := s.With(ctx, request, func(view *View) (err error) {
		result, err = work(view)
		return err
	})
	return result, err
}

// informer returns the cache of prototype's kind, starting it on first use, or nil if there is none.
func (s *Store) informer(ctx context.Context, prototype object.Object) (toolscache.SharedIndexInformer, error) {
	kind := scheme.Kind(prototype)
	if s.cache == nil || uncached[kind] {
		return nil, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if informer, started := s.informers[kind]; started {
		return informer, nil
	}
	generic, err := s.cache.GetInformer(ctx, prototype, cache.BlockUntilSynced(false))
	if err != nil {
		return nil, err
	}
	informer, ok := generic.(toolscache.SharedIndexInformer)
	if !ok {
		return nil, fmt.Errorf("the cache of %s has no index", kind)
	}
	if err := informer.AddIndexers(toolscache.Indexers{labelIndex: ownLabels}); err != nil {
		return nil, err
	}
	s.informers[kind] = informer
	return informer, nil
}

func ownLabels(item any) ([]string, error) {
	var pairs []string
	if o, ok := item.(object.Object); ok {
		for key, value := range o.GetLabels() {
			if strings.HasPrefix(key, "windlass.dev/") {
				pairs = append(pairs, key+"="+value)
			}
		}
	}
	return pairs, nil
}

// wrote makes later reads wait for a write of this process.
func (s *Store) wrote(kind string, version uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written[kind] = max(s.written[kind], version)
}

func (s *Store) lastWrite(kind string) uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.written[kind]
}

// Version returns a resourceVersion as a number, or 0.
func Version(resourceVersion string) uint64 {
	version, _ := strconv.ParseUint(resourceVersion, 10, 64)
	return version
}

func position(informer toolscache.SharedIndexInformer) uint64 {
	return Version(informer.GetStore().LastStoreSyncResourceVersion())
}

// soon reports whether reached turns true within cachePatience.
func soon(ctx context.Context, reached func() bool) bool {
	for deadline := time.Now().Add(cachePatience); !reached(); time.Sleep(time.Millisecond) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}
