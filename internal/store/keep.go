package store

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

// remembered kinds hold what no later pass could work out again.
var remembered = map[string]bool{"Approval": true, "Rollout": true}

// updateKnownFields replaces o's version like an update, but keeps the fields that only a newer worker knows.
func (v *View) updateKnownFields(o object.Object) error {
	stored := emptyLike(o)
	if err := v.store.client.Get(v.ctx, client.ObjectKeyFromObject(o), stored); err != nil {
		return err
	}
	// What the API server keeps for itself must not differ between the two, and the lock must be on the version that was read.
	stored.GetObjectKind().SetGroupVersionKind(o.GetObjectKind().GroupVersionKind())
	stored.SetResourceVersion(o.GetResourceVersion())
	stored.SetManagedFields(o.GetManagedFields())
	return v.store.client.Patch(v.ctx, o, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}))
}
