package credentials

import (
	"time"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/rules/notice"
)

// staleReminder is the age at which a reminder is no longer sent. Its Notification, which alone says that
// it has been, is kept for longer.
const staleReminder = 30 * 24 * time.Hour

// Reminder is a message that a secret is about to expire.
type Reminder struct {
	At time.Time
	// Before is the tightest threshold that has been reached.
	Before time.Duration
}

// Timetable returns what is due under a policy, and the reminder that should have been sent by now, or nil.
func (k Keyring) Timetable(policy *adminv1.SecretRotation, now time.Time) (Timetable, *Reminder) {
	table := Timetable{Phase: PhaseValid, ExpiresAt: k.ExpiresAt, PreviousExpiresAt: k.PreviousExpiresAt, RenewAt: k.RenewAt(policy)}
	switch {
	case policy == nil || k.ExpiresAt.IsZero():
		return Timetable{}, nil
	case k.Next != "":
		return Timetable{Phase: PhaseRotating}, nil
	case k.Expired:
		return Timetable{Phase: PhaseExpired, ExpiresAt: k.ExpiresAt}, nil
	case k.Previous != "":
		table.Phase = PhaseGrace
	}
	latest, next := notice.Reminders(k.ExpiresAt, policy.NotificationThresholds, now)
	for _, moment := range []time.Time{table.PreviousExpiresAt, table.RenewAt, table.ExpiresAt} {
		if moment.After(now) {
			next = notice.Earliest(next, moment)
		} else if moment.After(table.Overdue) {
			table.Overdue = moment
		}
	}
	if !next.IsZero() {
		table.Wait = next.Sub(now)
	}
	if latest.IsZero() || now.Sub(latest) > staleReminder {
		return table, nil
	}
	reminder := &Reminder{At: latest}
	for _, threshold := range policy.NotificationThresholds {
		if before := threshold.Before.Duration; before >= k.ExpiresAt.Sub(now) && (reminder.Before == 0 || before < reminder.Before) {
			reminder.Before = before
		}
	}
	return table, reminder
}
