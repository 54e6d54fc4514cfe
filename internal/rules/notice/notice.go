// Package notice is how every domain asks for a Notification.
package notice

import (
	"encoding/json"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// The purposes of Windlass's own messages, apart from those on Approvals.
const (
	Onboarded      notificationv1.Purpose = "onboarded"
	MembersChanged notificationv1.Purpose = "team-members-changed"
	TokenRotated   notificationv1.Purpose = "token-rotated"
	SecretRotated  notificationv1.Purpose = "secret-rotation-completed"
	SecretExpiring notificationv1.Purpose = "secret-rotation-expiring"
)

// New returns a message about an object, for all channels in a namespace. One occasion always gives
// one name, so asking twice sends once.
func New[Properties any](about object.Ref, namespace string, purpose notificationv1.Purpose, occasion string, properties Properties) *notificationv1.Notification {
	encoded, err := json.Marshal(properties)
	utilruntime.Must(err)
	return &notificationv1.Notification{
		ObjectMeta: about.Derive(namespace, string(purpose)+"."+names.Digest(about.String(), occasion)[:16]),
		Spec: notificationv1.NotificationSpec{
			Purpose: purpose, Sender: notificationv1.Sender{Type: "System", Name: "Windlass"}, Properties: &runtime.RawExtension{Raw: encoded},
		},
	}
}

// Reminders returns the latest moment to remind of a deadline that is not after now, and the next one.
// Either is zero if there is none. No reminder is due once the deadline has come.
func Reminders(deadline time.Time, thresholds []adminv1.NotificationThreshold, now time.Time) (latest, next time.Time) {
	if !now.Before(deadline) {
		return latest, next
	}
	for _, threshold := range thresholds {
		moment := deadline.Add(-threshold.Before.Duration)
		if !moment.After(now) {
			repeat := threshold.Before.Duration
			if threshold.Repeat != nil && threshold.Repeat.Duration > 0 {
				repeat = threshold.Repeat.Duration
			}
			if moment = moment.Add(now.Sub(moment).Truncate(repeat)); moment.After(latest) {
				latest = moment
			}
			moment = moment.Add(repeat)
		}
		if moment.Before(deadline) {
			next = Earliest(next, moment)
		}
	}
	return latest, next
}

// Earliest returns the earliest of the times that are not zero.
func Earliest(times ...time.Time) time.Time {
	if times = slices.DeleteFunc(slices.Clone(times), time.Time.IsZero); len(times) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(times, time.Time.Compare)
}
