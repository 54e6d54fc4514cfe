// Package code holds the workflow of CodeInstances.
package code

import (
	"time"

	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/helm"
	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/stores"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/code"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

// maxPause is longer than a step's, because each failed upgrade costs a revision and runs the chart's hooks.
const maxPause = 2 * time.Minute

var (
	kubernetes *kube.Code
	outside    *stores.Activities
	releases   *helm.Instances
)

// Register registers the domain's workflow.
func Register(registry worker.WorkflowRegistry) {
	registry.RegisterWorkflowWithOptions(func(ctx workflow.Context, ref object.Ref) error {
		return reconcile.Loop{Pass: new(instanceFlow).pass}.Run(ctx, ref)
	}, workflow.RegisterOptions{Name: code.Kind})
}

// instanceFlow does not wait for pods: a change in a workload starts another run.
type instanceFlow struct {
	// pause is how long the flow waited after Helm's last failure.
	pause time.Duration
}

func (f *instanceFlow) pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	task, err := step.Run(ctx, step.Doing("reading the instance"), kubernetes.PlanInstance, request.Ref)
	if err != nil || task == nil {
		return reconcile.End, err
	}
	var volume code.VolumePlan
	if !task.Leaving {
		if volume, err = prepare(ctx, *task); err != nil {
			return reconcile.End, err
		}
		task.Volume = volume.Volume
	}
	survey, err := step.Run(ctx, step.Doing("looking at the releases"), releases.SurveyReleases, *task)
	switch {
	case err != nil:
		return reconcile.End, err
	case survey.Stale:
		return reconcile.Again, f.runHelm(ctx, *task)
	case task.Leaving:
		return reconcile.End, step.Do(ctx, step.Doing("cleaning up"), kubernetes.ForgetInstance, *task)
	}
	outcome := code.Outcome{Task: *task, Installation: survey.Installation, VolumeVerdict: volume.Verdict}
	return reconcile.End, step.Do(ctx, step.Doing("reporting"), kubernetes.ReportInstance, outcome)
}

func prepare(ctx workflow.Context, task code.Task) (code.VolumePlan, error) {
	if err := step.Do(ctx, step.Doing("checking the stores"), outside.CheckStores, task); err != nil {
		return code.VolumePlan{}, err
	}
	if err := step.Do(ctx, step.Doing("keeping the Secrets"), kubernetes.KeepInstanceSecrets, task); err != nil {
		return code.VolumePlan{}, err
	}
	return step.Run(ctx, step.Doing("checking the backup volume"), kubernetes.SettleBackupVolume, task)
}

// runHelm makes one attempt, and leaves the next to another pass, which checks everything again.
func (f *instanceFlow) runHelm(ctx workflow.Context, task code.Task) error {
	const doing = "running Helm"
	if f.pause == 0 {
		step.Report(ctx, object.Because(common.ReasonProvisioning, doing))
	}
	// Each workload that Helm writes signals this workflow, which must not cut Helm short.
	undisturbed, _ := workflow.NewDisconnectedContext(ctx)
	err := workflow.ExecuteActivity(step.Durable(undisturbed, doing, 1), releases.ApplyReleases, task).Get(undisturbed, nil)
	if _, halted := step.Halted(err); halted || err == nil {
		f.pause = 0
		return err
	}
	step.Report(ctx, object.Because(common.ReasonError, "%s: %s; retrying", doing, step.Cause(err)))
	f.pause = min(2*f.pause+time.Second, maxPause)
	return workflow.Sleep(ctx, f.pause)
}
