package delivery

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

const (
	maxRenderBackoff = time.Minute
	maxRenderRounds  = 5
)

// targetFlow renders a Target's release charts, and publishes the bootstrap chart that names them.
type targetFlow struct {
	// backoff is the last wait after a chart could not be rendered or deleted.
	backoff time.Duration
}

func runTarget(ctx workflow.Context, ref object.Ref) error {
	return reconcile.Loop{Pass: new(targetFlow).pass}.Run(ctx, ref)
}

func (f *targetFlow) pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	task := delivery.TargetTask{Request: request}
	work, err := step.Run(ctx, step.Doing("planning"), kubernetes.PlanTarget, task)
	// A chart that fails can let another binding win its slot, so each round of renders ends in a new plan.
	for round := 0; err == nil && len(work.Unrendered) > 0 && round < maxRenderRounds; round++ {
		if err = render(ctx, &task, work.Unrendered); err == nil {
			work, err = step.Run(ctx, step.Doing("planning"), kubernetes.PlanTarget, task)
		}
	}
	if err != nil {
		return reconcile.End, err
	}
	untidy := false
	switch {
	case work.Retire:
		err = step.Do(ctx, step.Step{Doing: "deleting the charts", BestEffort: work.BestEffort}, charts.RetireTarget, request)
		task.Retired = true
	case work.Publish:
		untidy, err = step.Run(ctx, step.Doing("publishing"), charts.PublishTarget, task)
	}
	if err != nil {
		return reconcile.End, err
	}
	again, err := step.Run(ctx, step.Doing("reporting"), kubernetes.ReportTarget, task)
	switch {
	case err != nil || !again && len(task.Obstacles) == 0 && !untidy:
		return reconcile.End, err
	case again && len(task.Obstacles) == 0:
		return reconcile.Again, nil
	}
	f.backoff = min(2*f.backoff+time.Second, maxRenderBackoff)
	return reconcile.Again, workflow.Sleep(ctx, f.backoff)
}

// render gives each chart one attempt. Retrying here would let one broken Release hold up the others.
func render(ctx workflow.Context, task *delivery.TargetTask, records []string) error {
	var jobs []workflow.Future
	for _, record := range records {
		jobs = append(jobs, workflow.ExecuteActivity(step.Durable(ctx, "rendering "+record, 1), charts.RenderRelease, delivery.Render{TargetTask: *task, Chart: record}))
	}
	for i, job := range jobs {
		if err := job.Get(ctx, nil); err != nil && !temporal.IsCanceledError(err) {
			task.Obstacles = append(task.Obstacles, delivery.Obstacle{Chart: records[i], Cause: step.Cause(err)})
		}
	}
	return ctx.Err()
}
