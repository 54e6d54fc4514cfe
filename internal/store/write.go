package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

const parallelWrites = 8

// Changes are the writes that would bring an owner's objects in line with a plan.
type Changes struct {
	write  []object.Object
	remove []object.Object
	taken  error
}

// Empty reports whether the objects are in line already.
func (c Changes) Empty() bool { return len(c.write) == 0 && len(c.remove) == 0 && c.taken == nil }

// Diff compares the wanted objects with the stored ones. Objects of the kinds in prune that are derived
// from owner and not wanted are to be removed. A wanted object that carries a resourceVersion is an edit
// of that version, and is refused if the stored one has moved on.
func (v *View) Diff(owner object.Ref, want []object.Object, prune ...object.Object) Changes {
	var changes Changes
	wanted := map[object.Ref]bool{}
	for _, next := range want {
		ref := object.RefTo(scheme.Kind(next), next)
		wanted[ref] = true
		current := v.get(emptyLike(next), ref.Namespace, ref.Name)
		switch {
		case current == nil:
			changes.write = append(changes.write, clone(next))
		case !owner.Owns(current):
			changes.taken = object.Blocked("%s %s/%s exists and does not belong to this %s; delete it, or choose another name",
				ref.Kind, ref.Namespace, ref.Name, owner.Kind).Halt()
		default:
			if updated := overlay(current, next); !equality.Semantic.DeepEqual(current, updated) {
				changes.write = append(changes.write, updated)
			}
		}
	}
	for _, prototype := range prune {
		for _, current := range v.list(prototype, "", common.OwnerLabel, owner.Digest()) {
			if !wanted[object.RefTo(scheme.Kind(current), current)] && owner.Owns(current) && !object.Deleting(current) {
				changes.remove = append(changes.remove, current)
			}
		}
	}
	return changes
}

// Sync is Diff followed by the writes, removals first.
func (v *View) Sync(owner object.Ref, want []object.Object, prune ...object.Object) error {
	changes := v.Diff(owner, want, prune...)
	return errors.Join(v.Delete(changes.remove...), v.each(changes.write, v.put), changes.taken)
}

// overlay returns next with current's metadata, so that labels and annotations of others survive.
func overlay(current, next object.Object) object.Object {
	updated := clone(next)
	updated.GetObjectKind().SetGroupVersionKind(current.GetObjectKind().GroupVersionKind())
	metadata(current).DeepCopyInto(metadata(updated))
	updated.SetLabels(union(current.GetLabels(), next.GetLabels()))
	updated.SetAnnotations(union(current.GetAnnotations(), next.GetAnnotations()))
	if version := next.GetResourceVersion(); version != "" {
		updated.SetResourceVersion(version)
	}
	return updated
}

func metadata(o object.Object) *metav1.ObjectMeta {
	return o.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta)
}

func emptyLike(o object.Object) object.Object {
	return reflect.New(reflect.TypeOf(o).Elem()).Interface().(object.Object)
}

func union(base, top map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, base)
	maps.Copy(merged, top)
	return merged
}

// Put creates o or, if it carries a resourceVersion, replaces that version.
func (v *View) Put(o object.Object) error { return v.each([]object.Object{o}, v.put) }

func (v *View) put(o object.Object) error {
	if o.GetResourceVersion() == "" {
		return v.store.client.Create(v.ctx, o)
	}
	if remembered[scheme.Kind(o)] {
		return v.updateKnownFields(o)
	}
	return v.store.client.Update(v.ctx, o)
}

// Delete removes objects that were read before, but not newer ones of the same name.
func (v *View) Delete(objects ...object.Object) error {
	err := v.each(objects, func(o object.Object) error {
		return client.IgnoreNotFound(v.store.client.Delete(v.ctx, o, client.Preconditions{UID: new(o.GetUID())}))
	})
	for i := 0; err == nil && i < len(objects); i++ {
		err = v.markDeletion(objects[i])
	}
	if err != nil {
		v.store.doubt(objects...) // Some may be gone, and have no mark.
	}
	return err
}

// markDeletion makes later reads wait for a deletion. The API server does not say which resourceVersion
// a deletion has, so this waits for the cache to show it and takes the cache's position.
func (v *View) markDeletion(o object.Object) error {
	informer, err := v.store.informer(v.ctx, emptyLike(o))
	if err != nil || informer == nil {
		return err
	}
	shown := func() bool {
		if position(informer) < Version(o.GetResourceVersion()) {
			return false
		}
		item, _, _ := informer.GetStore().GetByKey(toolscache.MetaObjectToName(o).String())
		current, exists := item.(object.Object)
		return !exists || current.GetUID() != o.GetUID() || object.Deleting(current)
	}
	for !soon(v.ctx, shown) {
		if err := v.ctx.Err(); err != nil {
			return err
		}
	}
	v.store.wrote(scheme.Kind(o), position(informer))
	return nil
}

// SetStatus writes the status that edit leaves in o, unless it is the one that o had.
func (v *View) SetStatus(o object.Reconciled, edit func()) error { return v.setStatus(o, edit, "") }

// SetSharedStatus is SetStatus for a status that several activities write at once. It is refused if o has moved on.
func (v *View) SetSharedStatus(o object.Reconciled, edit func()) error {
	return v.setStatus(o, edit, fmt.Sprintf(`{"op":"replace","path":"/metadata/resourceVersion","value":%q},`, o.GetResourceVersion()))
}

// setStatus is the only place where a status is written.
func (v *View) setStatus(o object.Reconciled, edit func(), guard string) error {
	before := clone(o)
	edit()
	if equality.Semantic.DeepEqual(before, o) {
		return nil
	}
	var encoded struct {
		Status json.RawMessage `json:"status"`
	}
	whole, err := json.Marshal(o)
	if err == nil {
		err = json.Unmarshal(whole, &encoded)
	}
	if err != nil {
		return err
	}
	// The test keeps a verdict off a newer object of the same name, whose generations start over.
	patch := fmt.Appendf(nil, `[{"op":"test","path":"/metadata/uid","value":%q},%s{"op":"add","path":"/status","value":%s}]`, o.GetUID(), guard, encoded.Status)
	return v.each([]object.Object{o}, func(o object.Object) error {
		return client.IgnoreNotFound(v.store.client.Status().Patch(v.ctx, o, client.RawPatch(types.JSONPatchType, patch)))
	})
}

// Conclude states a verdict in o's conditions.
func (v *View) Conclude(o object.Reconciled, verdict object.Verdict) error {
	return v.SetStatus(o, func() { verdict.Apply(o) })
}

// SetFinalizer makes o hold a finalizer, or not.
func (v *View) SetFinalizer(o object.Object, finalizer string, held bool) error {
	if slices.Contains(o.GetFinalizers(), finalizer) == held {
		return nil
	}
	patch := client.MergeFromWithOptions(clone(o), client.MergeFromWithOptimisticLock{})
	if held {
		o.SetFinalizers(append(o.GetFinalizers(), finalizer))
	} else {
		o.SetFinalizers(slices.DeleteFunc(o.GetFinalizers(), func(name string) bool { return name == finalizer }))
	}
	return v.each([]object.Object{o}, func(o object.Object) error {
		return client.IgnoreNotFound(v.store.client.Patch(v.ctx, o, patch))
	})
}

// Release lets o's deletion finish.
func (v *View) Release(o object.Object) error { return v.SetFinalizer(o, common.Finalizer, false) }

// each is the gate that every write passes.
func (v *View) each(objects []object.Object, write func(object.Object) error) error {
	if *v.failure != nil {
		return *v.failure
	}
	var group errgroup.Group
	group.SetLimit(parallelWrites)
	for _, o := range objects {
		group.Go(func() error {
			ref := object.RefTo(scheme.Kind(o), o)
			if !v.covers(ref.Namespace, ref.Name) {
				return fmt.Errorf("%s is outside environment %s", ref, v.environment)
			}
			if err := write(o); err != nil {
				if !refused(err) {
					v.store.doubt(o)
				}
				return fmt.Errorf("writing %s: %w", ref, err)
			}
			v.store.wrote(ref.Kind, Version(o.GetResourceVersion()))
			return nil
		})
	}
	return group.Wait()
}
