package cli

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/importer"
	"github.com/windlass-dev/windlass/internal/roverapi"
)

// arrived reports whether an object lacks nothing but decisions. A request that waits or was refused is no error: the source had it so.
func (o *awaited) arrived() bool {
	return !o.working() && !slices.ContainsFunc(o.status.All(), func(note roverapi.Note) bool { return !importer.Decided(note.Cause) })
}

// await follows what a plan has stored, and says what each object that is not ready lacks.
func (i *importing) await(ctx context.Context, plan *importer.Plan) error {
	seen := map[string]bool{}
	for _, step := range plan.Steps {
		if place := step.Namespace + "/" + fullName(step.Object()); isAwaited(step.Object()) && !seen[place] {
			seen[place], i.awaited = true, append(i.awaited, &awaited{Manifest: convert.Manifest{Place: place, Object: step.Object()}})
		}
	}
	if err := i.followAll(ctx); err != nil {
		return err
	}
	unready := 0
	for _, o := range i.awaited {
		level := slog.LevelError
		switch {
		case o.arrived():
			level = slog.LevelInfo
		case i.partial && !o.working():
			level = slog.LevelWarn // It may wait for what was left out.
		default:
			unready++
		}
		if o.working() {
			i.say(level, o.Place, fmt.Sprintf("not ready after %s; Windlass keeps working on it", i.timeout))
		}
		for _, note := range o.status.All() {
			i.say(level, o.Place, note.String())
		}
	}
	if unready > 0 {
		return fmt.Errorf("%d of the stored objects cannot be used yet; run the same command again to wait for them", unready)
	}
	return nil
}

// followAll ends once all objects have arrived, or none has for the length of the timeout. Among thousands,
// one that reads as blocked may only be waiting for its turn.
func (i *importing) followAll(ctx context.Context) error {
	left, lastArrival := slices.Clone(i.awaited), time.Now()
	return wait.PollUntilContextCancel(ctx, i.interval, true, func(ctx context.Context) (bool, error) {
		for _, o := range left {
			if err := i.follow(ctx, o); err != nil {
				return false, err
			}
			if o.arrived() {
				lastArrival = time.Now()
			}
		}
		left = slices.DeleteFunc(left, (*awaited).arrived)
		return len(left) == 0 || time.Since(lastArrival) > i.timeout, nil
	})
}
