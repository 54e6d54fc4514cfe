package approval

import (
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/internal/rules/notice"
)

// Clock is an environment's rules for time, at one moment.
type Clock struct {
	settings adminv1.ApprovalSettings
	now      time.Time
	// known is false without an Environment, as in the midst of a restore. Deadlines then stay as they are.
	known bool
}

// ClockOf returns the Clock of an Environment, which may be nil.
func ClockOf(environment *adminv1.Environment, now time.Time) Clock {
	if environment == nil {
		return Clock{now: now}
	}
	return Clock{environment.Spec.Approvals, now, true}
}

// Advance applies the deadlines that have passed, and sets those that are missing. A deadline counts from
// when it is set, so that a new setting takes nobody's access at once.
func (c Clock) Advance(a *approvalv1.Approval) {
	spec := &a.Spec
	if spec.Action != Subscribe {
		return
	}
	lapse(a, c.now)
	if !c.known {
		return
	}
	switch standing := spec.State == granted || spec.State == suspended; {
	case !standing || passed(spec.ExpiresAt, c.now):
	case c.settings.ExpireAfter == nil:
		spec.ExpiresAt = nil
	case spec.ExpiresAt == nil:
		spec.ExpiresAt, spec.Announced.RemindedAt = c.in(c.settings.ExpireAfter.Duration), c.in(0)
	}
	switch {
	case !Waiting(a) || c.settings.PendingTimeout == nil:
		spec.AnswerBy = nil
	case spec.AnswerBy == nil:
		spec.AnswerBy = c.in(c.settings.PendingTimeout.Duration)
	}
}

// lapse applies the deadlines that have passed. A suspension outlasts the expiry, or expiring would lift
// it from the team's other applications.
func lapse(a *approvalv1.Approval, now time.Time) {
	spec := &a.Spec
	if spec.State == granted && passed(spec.ExpiresAt, now) {
		spec.State = expired
	}
	if !Waiting(a) || !passed(spec.AnswerBy, now) {
		return
	}
	if asksAnew(spec) {
		answer(spec, rejected)
	}
	if spec.State == semigranted {
		spec.State = rejected
	}
	spec.AnswerBy, spec.TimedOut = nil, true
}

// Due reports whether a needs a pass although nobody has touched it.
func (c Clock) Due(a *approvalv1.Approval) bool {
	advanced := a.DeepCopy()
	c.Advance(advanced)
	return !equality.Semantic.DeepEqual(a.Spec, advanced.Spec) || !c.dueReminder(a).IsZero()
}

// Standing describes a for its workflow.
func (c Clock) Standing(a *approvalv1.Approval) Standing {
	standing := Standing{Summary: new(Summarize(a)), Open: NeedsWorkflow(a)}
	_, next := c.reminders(a)
	for _, deadline := range []*metav1.Time{a.Spec.ExpiresAt, a.Spec.AnswerBy} {
		if deadline != nil && deadline.After(c.now) {
			next = notice.Earliest(next, deadline.Time)
		}
	}
	if !next.IsZero() {
		standing.DueIn = next.Sub(c.now)
	}
	return standing
}

func (c Clock) reminders(a *approvalv1.Approval) (latest, next time.Time) {
	if a.Spec.State != granted || a.Spec.Withdrawn || a.Spec.ExpiresAt == nil {
		return latest, next
	}
	return notice.Reminders(a.Spec.ExpiresAt.Time, c.settings.Reminders, c.now)
}

// dueReminder returns the moment of the reminder that has not been sent, or zero. Missed ones count as one.
func (c Clock) dueReminder(a *approvalv1.Approval) time.Time {
	latest, _ := c.reminders(a)
	if reminded := a.Spec.Announced.RemindedAt; reminded != nil && !latest.Truncate(time.Second).After(reminded.Time) {
		return time.Time{}
	}
	return latest
}

// in rounds down to the second, as storing does.
func (c Clock) in(duration time.Duration) *metav1.Time {
	return new(metav1.NewTime(c.now.Add(duration).Truncate(time.Second)))
}

func passed(deadline *metav1.Time, now time.Time) bool {
	return deadline != nil && !deadline.After(now)
}

func formatTime(t *metav1.Time) string {
	if t == nil {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
