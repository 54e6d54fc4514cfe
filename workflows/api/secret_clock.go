package api

import (
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/wakeup"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

// secretClock stays open while a Rover's secret has an expiry ahead. It sends the reminders, and wakes the
// Rover when a grace period ends or the secret is due for rotation or expires. The times are in the
// credentials Secret and every pass of the Rover signals the clock, so a lost run costs nothing.
type secretClock struct {
	table credentials.Timetable
	// announced is the last moment that the Rover was woken for. If it cannot act, waking it again would not help.
	announced time.Time
}

func runSecretClock(ctx workflow.Context, ref object.Ref) error {
	c := &secretClock{}
	if err := workflow.SetQueryHandler(ctx, approval.StateQuery, func() (credentials.Timetable, error) { return c.table, nil }); err != nil {
		return err
	}
	return reconcile.Loop{Pass: c.pass, DueIn: func() time.Duration { return c.table.Wait }}.Run(ctx, ref)
}

func (c *secretClock) pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	request.Kind = "Rover"
	table, err := step.Run(ctx, step.Doing("reviewing the secret"), secrets.ReviewSecret, request)
	if err == nil {
		err = c.publish(ctx, request.Ref, table)
	}
	if err != nil {
		return reconcile.End, err
	}
	if table.Overdue.After(c.announced) {
		if err := step.Do(ctx, step.Doing("waking the Rover"), waker.Wake, wakeup.Call{Ref: request.Ref, Cause: "the secret's clock"}); err != nil {
			return reconcile.End, err
		}
		c.announced = table.Overdue
	}
	if table.Wait == 0 && table.Overdue.IsZero() {
		return reconcile.End, nil
	}
	return reconcile.Wait, nil
}

func (c *secretClock) publish(ctx workflow.Context, rover object.Ref, table credentials.Timetable) error {
	previous := c.table.Phase
	c.table = table
	if table.Phase == "" {
		return nil
	}
	workflow.SetCurrentDetails(ctx, fmt.Sprintf("**%s** expires at %s", table.Phase, credentials.FormatTime(table.ExpiresAt)))
	if table.Phase == previous {
		return nil
	}
	keyword := temporal.NewSearchAttributeKeyKeyword
	return workflow.UpsertTypedSearchAttributes(ctx,
		keyword(approval.EnvironmentAttribute).ValueSet(rover.Environment()),
		keyword(approval.TeamAttribute).ValueSet(names.Team(rover.Namespace)),
		keyword(approval.StateAttribute).ValueSet(string(table.Phase)))
}
