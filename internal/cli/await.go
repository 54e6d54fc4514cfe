package cli

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/roverapi"
)

// awaited is an object that has been applied, with what was last heard of it.
type awaited struct {
	convert.Manifest
	status roverapi.Status
	// overdue is set once the time is up, so that later stages do not wait for it again.
	overdue bool
	// shown are the notes that have been printed.
	shown []string
}

func (o *awaited) working() bool { return o.status.OverallStatus == "" || o.status.Working() }

func (o *awaited) fine() bool {
	return o.status.OverallStatus == roverapi.Complete || o.status.AwaitsOnlyApproval()
}

// settle follows the objects until none is being worked on. One that is blocked may only be waiting to hear
// of another in the batch, so it goes on until nothing has happened for the given time.
func (a *applier) settle(ctx context.Context, quiet time.Duration) error {
	deadline, lastNews := time.Now().Add(a.timeout), time.Now()
	return wait.PollUntilContextCancel(ctx, a.interval, true, func(ctx context.Context) (bool, error) {
		done := true
		for _, o := range a.awaited {
			if o.status.OverallStatus == roverapi.Complete || quiet == 0 && o.overdue {
				continue
			}
			if err := a.follow(ctx, o); err != nil {
				return false, err
			}
			if o.overdue = o.overdue || o.working() && time.Now().After(deadline); o.working() && !o.overdue {
				lastNews, done = time.Now(), false
			}
		}
		stuck := slices.ContainsFunc(a.awaited, func(o *awaited) bool { return !o.fine() && !o.overdue })
		return done && (!stuck || time.Since(lastNews) >= quiet), nil
	})
}

// follow reads an object's status, and prints what is new while it is being worked on.
func (a *applier) follow(ctx context.Context, o *awaited) error {
	status, err := a.plane.Status(ctx, o.Object)
	if apierrors.IsServiceUnavailable(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("waiting for %s: %w", fullName(o.Object), err)
	}
	if o.status = status; status.OverallStatus == roverapi.Complete {
		return a.tell(o.Object, "ready")
	}
	for _, note := range slices.Concat(status.Errors, status.Infos) {
		if o.working() && !slices.Contains(o.shown, note.String()) {
			o.shown = append(o.shown, note.String())
			a.say(slog.LevelInfo, fullName(o.Object), note.String())
		}
	}
	return nil
}

// conclude waits for the last objects, and says what each that is not ready lacks. An approval is no error.
func (a *applier) conclude(ctx context.Context) (unready, err error) {
	const quiet = 3 * time.Second
	if err := a.settle(ctx, min(quiet, a.timeout)); err != nil {
		return nil, err
	}
	count := 0
	for _, o := range a.awaited {
		level := slog.LevelInfo
		if !o.fine() {
			level = slog.LevelError
			count++
		}
		if o.working() {
			a.say(level, fullName(o.Object), fmt.Sprintf("not ready after %s; Windlass keeps working on it", a.timeout))
		}
		for _, note := range o.status.All() {
			a.say(level, fullName(o.Object), note.String())
		}
		if o.status.AwaitsOnlyApproval() {
			err = a.tell(o.Object, "awaits approval")
		}
	}
	if count > 0 {
		unready = fmt.Errorf("%d of the stored objects cannot be used yet", count)
	}
	return unready, err
}
