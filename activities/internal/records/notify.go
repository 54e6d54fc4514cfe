package records

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/store"
)

// Notify creates the Notifications that do not exist and that some channel would carry. Their own
// workflows send them, so the caller never waits for a channel.
func Notify(view *store.View, notifications ...*notificationv1.Notification) error {
	for _, n := range notifications {
		carried := slices.ContainsFunc(store.List[notificationv1.NotificationChannel](view, n.Namespace, "", ""), func(channel *notificationv1.NotificationChannel) bool {
			return !slices.Contains(channel.Spec.Ignore, n.Spec.Purpose)
		})
		if !carried || store.Get[notificationv1.Notification](view, n.Namespace, n.Name) != nil {
			continue
		}
		if err := view.Put(n); err != nil && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
			return err
		}
	}
	return nil
}
