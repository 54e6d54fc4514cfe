package api

import (
	"context"
	"slices"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
)

// propagation times the writes to one Kong that must reach all its workers before the next is safe.
// It outlives a pass, so a change in the meantime does not start the wait over.
type propagation struct{ writes []spreading }

type spreading struct {
	name string
	done time.Time
}

// see calls a Kong activity, and again after each wait that it asks for, until it has nothing left to do.
func (p *propagation) see(ctx workflow.Context, s step.Step, activity func(context.Context, api.ZoneTask) (api.Progress, error), task api.ZoneTask) (api.Progress, error) {
	for {
		task.Settled = p.settled(workflow.Now(ctx))
		progress, err := step.Run(ctx, s, activity, task)
		if err != nil {
			return progress, err
		}
		p.track(progress, workflow.Now(ctx))
		if len(p.writes) == 0 {
			return progress, nil
		}
		step.Report(ctx, object.Because(common.ReasonProvisioning, "waiting %s for a change to reach every Kong worker in Zone %s", progress.Delay, task.Zone))
		soonest := slices.MinFunc(p.writes, func(a, b spreading) int { return a.done.Compare(b.done) })
		wait := max(soonest.done.Sub(workflow.Now(ctx)), time.Millisecond)
		if err := workflow.NewTimerWithOptions(ctx, wait, workflow.TimerOptions{Summary: "Kong propagation"}).Get(ctx, nil); err != nil {
			return progress, err
		}
	}
}

func (p *propagation) settled(now time.Time) []string {
	var names []string
	for _, write := range p.writes {
		if !now.Before(write.done) {
			names = append(names, write.name)
		}
	}
	return names
}

// track starts the clock on new writes, and forgets those that the activity no longer waits for.
func (p *propagation) track(progress api.Progress, now time.Time) {
	p.writes = slices.DeleteFunc(p.writes, func(write spreading) bool { return !slices.Contains(progress.Settling, write.name) })
	for _, name := range progress.Settling {
		if !slices.ContainsFunc(p.writes, func(write spreading) bool { return write.name == name }) {
			p.writes = append(p.writes, spreading{name, now.Add(progress.Delay)})
		}
	}
}
