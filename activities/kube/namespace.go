package kube

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// ensureNamespace makes owner's namespace, and never takes over one that somebody else made.
func ensureNamespace(view *store.View, owner object.Ref, name string, labels map[string]string) error {
	wanted := owner.Derive("", name)
	maps.Copy(wanted.Labels, labels)
	namespace := store.Get[corev1.Namespace](view, "", name)
	switch {
	case namespace == nil:
		return view.Put(&corev1.Namespace{ObjectMeta: wanted})
	case !owner.Owns(namespace):
		return object.Blocked("the namespace %s exists, and Windlass did not make it; delete it, or choose another name", name).Halt()
	case object.Deleting(namespace):
		return object.Blocked("waiting for the old namespace %s to go away", name).Halt()
	}
	before := maps.Clone(namespace.Labels)
	maps.Copy(namespace.Labels, wanted.Labels)
	if maps.Equal(before, namespace.Labels) {
		return nil
	}
	return view.Put(namespace)
}

// removeNamespace starts the deletion of owner's namespace, and reports whether it is gone.
func removeNamespace(view *store.View, owner object.Ref, name string) (bool, error) {
	namespace := store.Get[corev1.Namespace](view, "", name)
	switch {
	case namespace == nil || !owner.Owns(namespace):
		return true, nil
	case object.Deleting(namespace):
		return false, nil
	}
	return false, view.Delete(namespace)
}
