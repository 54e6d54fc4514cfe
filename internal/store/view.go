package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// View is one activity's window on one environment. Like a bufio.Scanner it keeps its first read error:
// after that it reads nothing and refuses to write, so a failed read is never mistaken for an absence.
type View struct {
	ctx         context.Context
	store       *Store
	environment string
	everywhere  bool
	seen        object.Marks
	failure     *error
}

// Live returns a View that asks the API server for everything.
func (v *View) Live() *View {
	live := *v
	live.seen = nil
	return &live
}

// Everywhere returns a View of all environments, for the few rules that keep them apart.
func (v *View) Everywhere() *View {
	wide := *v
	wide.everywhere = true
	return &wide
}

// Marks returns marks with which a later activity, on any worker, sees this View's reads and writes.
func (v *View) Marks() object.Marks {
	v.store.mu.Lock()
	defer v.store.mu.Unlock()
	if len(v.store.written) == 0 {
		return v.seen
	}
	return v.seen.Merge(v.store.written)
}

// Get returns an object, or nil if there is none.
func Get[T any, P object.Pointer[T]](v *View, namespace, name string) P {
	found, _ := v.get(P(new(T)), namespace, name).(P)
	return found
}

// List returns the objects that carry a label, ordered by namespace and name.
// An empty namespace stands for all, and so does an empty label.
func List[T any, P object.Pointer[T]](v *View, namespace, label, value string) []P {
	var typed []P
	for _, o := range v.list(P(new(T)), namespace, label, value) {
		typed = append(typed, o.(P))
	}
	return typed
}

// All returns every object of a kind.
func All[T any, P object.Pointer[T]](v *View) []P {
	if v.everywhere {
		return List[T, P](v, "", "", "")
	}
	return List[T, P](v, "", common.EnvironmentLabel, v.environment)
}

// Owned returns the objects of a kind that are derived from owner.
func Owned[T any, P object.Pointer[T]](v *View, owner object.Ref) []P {
	return List[T, P](v, "", common.OwnerLabel, owner.Digest())
}

// Find returns the object that ref names, or nil if there is none.
func (v *View) Find(ref object.Ref) object.Object {
	empty, err := scheme.New(ref.Kind)
	if err != nil {
		v.fail(err)
		return nil
	}
	return v.get(empty, ref.Namespace, ref.Name)
}

// Err returns the first read error, for work that is about to act outside the View.
func (v *View) Err() error { return *v.failure }

func (v *View) fail(err error) {
	if *v.failure == nil {
		*v.failure = err
	}
}

// covers reports whether an object is in the View's environment. A Namespace goes by its own name.
func (v *View) covers(namespace, name string) bool {
	return v.everywhere || names.Environment(cmp.Or(namespace, name)) == v.environment
}

// cached returns the cache of prototype's kind if it is fresh enough, or soon becomes so.
func (v *View) cached(prototype object.Object) toolscache.Indexer {
	if len(v.seen) == 0 {
		return nil
	}
	informer, err := v.store.informer(v.ctx, prototype)
	if err != nil || informer == nil || !informer.HasSynced() || !v.store.settle(v.ctx, prototype, informer) {
		return nil
	}
	kind := scheme.Kind(prototype)
	needed := max(v.seen[kind], v.store.lastWrite(kind))
	if !soon(v.ctx, func() bool { return position(informer) >= needed }) {
		return nil
	}
	return informer.GetIndexer()
}

func (v *View) get(empty object.Object, namespace, name string) object.Object {
	if !v.covers(namespace, name) {
		v.fail(fmt.Errorf("%s %s/%s is outside environment %s", scheme.Kind(empty), namespace, name, v.environment))
	}
	if *v.failure != nil {
		return nil
	}
	if indexer := v.cached(empty); indexer != nil {
		item, exists, err := indexer.GetByKey(toolscache.NewObjectName(namespace, name).String())
		if err == nil && !exists {
			return nil
		}
		if o, ok := item.(object.Object); ok {
			return clone(o)
		}
	}
	err := v.store.client.Get(v.ctx, client.ObjectKey{Namespace: namespace, Name: name}, empty)
	if err != nil {
		if !apierrors.IsNotFound(err) {
			v.fail(fmt.Errorf("reading %s %s/%s: %w", scheme.Kind(empty), namespace, name, err))
		}
		return nil
	}
	return empty
}

func (v *View) list(prototype object.Object, namespace, label, value string) []object.Object {
	if *v.failure != nil {
		return nil
	}
	var found []object.Object
	keep := func(item runtime.Object) error {
		o := item.(object.Object)
		if v.covers(o.GetNamespace(), o.GetName()) && (namespace == "" || o.GetNamespace() == namespace) {
			found = append(found, clone(o))
		}
		return nil
	}
	var err error
	if indexer := v.cached(prototype); indexer != nil {
		err = listCached(indexer, label, value, keep)
	} else {
		err = v.listLive(prototype, namespace, label, value, keep)
	}
	if err != nil {
		v.fail(fmt.Errorf("listing %s objects: %w", scheme.Kind(prototype), err))
		return nil
	}
	slices.SortFunc(found, func(a, b object.Object) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return found
}

func listCached(indexer toolscache.Indexer, label, value string, each func(runtime.Object) error) error {
	items, err := indexer.ByIndex(labelIndex, label+"="+value)
	if label == "" {
		items = indexer.List()
	}
	for _, item := range items {
		err = cmp.Or(err, each(item.(runtime.Object)))
	}
	return err
}

func (v *View) listLive(prototype object.Object, namespace, label, value string, each func(runtime.Object) error) error {
	kind := scheme.GroupVersionKind(prototype)
	list, err := scheme.Scheme.New(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err != nil {
		return err
	}
	options := []client.ListOption{client.InNamespace(namespace)}
	if label != "" {
		options = append(options, client.MatchingLabels{label: value})
	}
	if err := v.store.client.List(v.ctx, list.(client.ObjectList), options...); err != nil {
		return err
	}
	return meta.EachListItem(list, each)
}

func clone(o object.Object) object.Object { return o.DeepCopyObject().(object.Object) }
