package store

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Patch writes only what edit changes in o. It is for other people's objects, whose other fields must stay.
func (v *View) Patch(o object.Object, edit func()) error {
	patch := client.MergeFrom(clone(o))
	edit()
	return v.each([]object.Object{o}, func(o object.Object) error {
		return client.IgnoreNotFound(v.store.client.Patch(v.ctx, o, patch))
	})
}
