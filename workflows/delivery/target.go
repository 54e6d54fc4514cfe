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

const maxRenderBackoff = time.Minute

// targetFlow renders a Target's release charts, and publishes the bootstrap chart that names them.
type targetFlow struct {
	// backoff is the last wait after a failed render.
	backoff time.Duration
}

func runTarget(ctx workflow.Context, ref object.Ref) error {
	return reconcile.Loop{Pass: new(targetFlow).pass}.Run(ctx, ref)
}

func (f *targetFlow) pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	work, err := step.Run(ctx, step.Doing("planning"), kubernetes.PlanTarget, request)
	if err != nil {
		return reconcile.End, err
	}
	task := delivery.TargetTask{Request: request}
	if task.Obstacles, err = render(ctx, request, work.Unrendered); err != nil {
		return reconcile.End, err
	}
	switch {
	case work.Retire:
		err = step.Do(ctx, step.Step{Doing: "deleting the charts", BestEffort: work.BestEffort}, charts.RetireTarget, request)
	case work.Publish || len(work.Unrendered) > 0:
		err = step.Do(ctx, step.Doing("publishing"), charts.PublishTarget, task)
	}
	if err != nil {
		return reconcile.End, err
	}
	if again, err := step.Run(ctx, step.Doing("reporting"), kubernetes.ReportTarget, task); again || err != nil {
		return reconcile.Again, err
	}
	if len(task.Obstacles) == 0 {
		return reconcile.End, nil
	}
	f.backoff = min(2*f.backoff+time.Second, maxRenderBackoff)
	return reconcile.Again, workflow.Sleep(ctx, f.backoff)
}

// render gives each chart one attempt. Retrying here would let one broken Release hold up the others.
func render(ctx workflow.Context, request object.Request, records []string) ([]delivery.Obstacle, error) {
	var obstacles []delivery.Obstacle
	var jobs []workflow.Future
	for _, record := range records {
		jobs = append(jobs, workflow.ExecuteActivity(step.Durable(ctx, "rendering "+record, 1), charts.RenderRelease, delivery.Render{Request: request, Chart: record}))
	}
	for i, job := range jobs {
		if err := job.Get(ctx, nil); err != nil && !temporal.IsCanceledError(err) {
			obstacles = append(obstacles, delivery.Obstacle{Chart: records[i], Cause: step.Cause(err)})
		}
	}
	if len(jobs) > 0 && ctx.Err() != nil {
		return nil, workflow.ErrCanceled
	}
	return obstacles, nil
}
