// Package cluster holds the workflow that builds a cluster, for the command line and for the Cluster resource alike.
package cluster

import (
	"context"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/clusters"
	"github.com/windlass-dev/windlass/activities/flux"
	"github.com/windlass-dev/windlass/activities/git"
	"github.com/windlass-dev/windlass/activities/helm"
	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/tofu"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

const (
	stepTimeout = 6 * time.Hour
	// heartbeatTimeout is longer than other steps', as a false alarm would cut an installation short.
	heartbeatTimeout = 15 * time.Second
	firstPause       = 5 * time.Second
	longestPause     = 10 * time.Minute
)

// These only name the activities. The worker holds the ones that run.
var (
	home       *clusters.Home
	status     *kube.Status
	machines   *tofu.Activities
	network    *helm.Network
	repository *git.Activities
	bootstrap  *flux.Bootstrap
)

var activities = map[deploy.Step]func(context.Context, object.Ref) error{
	deploy.Machines:   machines.MakeMachines,
	deploy.Kubernetes: machines.InstallKubernetes,
	deploy.Network:    network.InstallNetwork,
	deploy.Keys:       bootstrap.InstallKeys,
	deploy.Repository: repository.PublishRepository,
	deploy.Flux:       bootstrap.InstallFlux,
	deploy.Delivery:   bootstrap.FollowTarget,
	deploy.Destroy:    machines.DestroyMachines,
}

// Register registers the domain's workflow.
func Register(r worker.WorkflowRegistry) {
	r.RegisterWorkflowWithOptions(run, workflow.RegisterOptions{Name: deploy.Kind})
}

// flow keeps order and time. What is done is recorded with the cluster, so a new run goes on where a lost one stopped.
type flow struct {
	Step     deploy.Step   `json:"step,omitempty"`
	State    common.Reason `json:"state,omitempty"`
	Failures int           `json:"failures,omitempty"`
	Cause    string        `json:"cause,omitempty"`
}

func run(ctx workflow.Context, ref object.Ref) error {
	f := &flow{}
	if err := workflow.SetQueryHandler(ctx, approval.StateQuery, func() (flow, error) { return *f, nil }); err != nil {
		return err
	}
	return reconcile.Loop{Pass: f.pass}.Run(ctx, ref)
}

// pass runs the first step that is due.
func (f *flow) pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	turn, err := step.Run(ctx, step.Doing("finding the next step"), home.AdvanceCluster, request)
	if verdict, halted := step.Halted(err); halted {
		f.publish(ctx, request.Ref, verdict.Reason)
	} else if err == nil && turn.Step == "" && f.State != "" {
		f.publish(ctx, request.Ref, common.ReasonProvisioned)
	}
	if err != nil || turn.Step == "" {
		return reconcile.End, err
	}
	if turn.Step != f.Step {
		*f = flow{Step: turn.Step, State: f.State}
	}
	workflow.SetCurrentDetails(ctx, "Step **"+string(turn.Step)+"**")
	// The command line's Temporal has no operator to define the attributes.
	if !turn.Attended {
		f.publish(ctx, request.Ref, common.ReasonProvisioning)
	}

	err = workflow.ExecuteActivity(uninterrupted(ctx, turn.Step), activities[turn.Step], request.Ref).Get(ctx, nil)
	if err == nil || turn.Attended {
		return reconcile.Again, err
	}
	// The run stays open for the answer, or else the operator would start another to plan again and again.
	if verdict, halted := step.Halted(err); halted {
		f.Cause = verdict.Message
		f.publish(ctx, request.Ref, verdict.Reason)
		return reconcile.Wait, step.Do(ctx, step.Doing("reporting"), status.ReportVerdict, object.Report{Ref: request.Ref, Verdict: verdict})
	}
	if f.Cause = step.Cause(err); temporal.IsTimeoutError(err) {
		f.Cause = "its worker stopped, or it took too long"
	}
	pause := min(firstPause<<min(f.Failures, 10), longestPause)
	f.Failures++
	f.publish(ctx, request.Ref, common.ReasonError)
	step.Report(ctx, object.Because(common.ReasonError, "step %s failed, and is tried again in %s: %s", turn.Step, pause, f.Cause))
	return reconcile.Again, workflow.Sleep(ctx, pause)
}

// publish lets queries in Temporal find the run by the reason of the Cluster's Ready condition.
func (f *flow) publish(ctx workflow.Context, ref object.Ref, state common.Reason) {
	if state == f.State {
		return
	}
	f.State = state
	keyword := temporal.NewSearchAttributeKeyKeyword
	if err := workflow.UpsertTypedSearchAttributes(ctx,
		keyword(approval.EnvironmentAttribute).ValueSet(ref.Environment()),
		keyword(approval.TeamAttribute).ValueSet(names.Team(ref.Namespace)),
		keyword(approval.StateAttribute).ValueSet(string(state)),
	); err != nil {
		workflow.GetLogger(ctx).Warn("cannot set the search attributes", "error", err)
	}
}

// uninterrupted lets a step finish although the cluster has changed: an edit is no reason to leave machines half made.
func uninterrupted(ctx workflow.Context, name deploy.Step) workflow.Context {
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: stepTimeout, HeartbeatTimeout: heartbeatTimeout, Summary: string(name), RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
	})
}
