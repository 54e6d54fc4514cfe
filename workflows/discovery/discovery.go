// Package discovery holds the workflow of Registries, which fills the catalog.
package discovery

import (
	"encoding/json"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/registry"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

const (
	scanAttempts        = 4
	scanTimeout         = 30 * time.Minute
	repositoriesPerPass = 200
)

// These only name the activities. The worker holds the ones that run.
var (
	kubernetes *kube.Delivery
	scanner    *registry.Scanner
)

// Register registers the domain's workflows.
func Register(r worker.WorkflowRegistry) {
	r.RegisterWorkflowWithOptions(runRegistry, workflow.RegisterOptions{Name: "Registry"})
	r.RegisterWorkflowWithOptions(tick, workflow.RegisterOptions{Name: discovery.ScanWorkflow})
}

// tick hands a scheduled scan to the Registry's own workflow, so that no two scans ever overlap.
func tick(ctx workflow.Context, ref object.Ref) error {
	return workflow.ExecuteActivity(step.Durable(ctx, ref.String(), scanAttempts), scanner.AskForScan, ref).Get(ctx, nil)
}

// registryFlow keeps a Registry's Schedule, and scans when that or the webhook asks.
type registryFlow struct {
	asks workflow.ReceiveChannel
	// What has been asked for stays here until a scan has ended, so that an interruption loses nothing.
	whole        bool
	repositories []string
}

func runRegistry(ctx workflow.Context, ref object.Ref) error {
	f := &registryFlow{asks: workflow.GetSignalChannel(ctx, discovery.ScanSignal)}
	return reconcile.Loop{Pass: f.pass, Busy: f.busy}.Run(ctx, ref)
}

func (f *registryFlow) busy() bool { return f.asks.Len() > 0 || f.whole || len(f.repositories) > 0 }

func (f *registryFlow) listen() {
	for payload, received := reconcile.Receive(f.asks); received; payload, received = reconcile.Receive(f.asks) {
		var ask discovery.Ask
		if json.Unmarshal(payload, &ask) != nil || ask.Repository == "" {
			f.whole = true
		} else if !slices.Contains(f.repositories, ask.Repository) {
			f.repositories = append(f.repositories, ask.Repository)
		}
	}
}

func (f *registryFlow) pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	f.listen()
	task := discovery.Task{Request: request, Whole: f.whole, Repositories: f.repositories[:min(len(f.repositories), repositoriesPerPass)]}
	scheduled, err := carryOut(ctx, task)
	if !temporal.IsCanceledError(err) {
		f.whole, f.repositories = false, f.repositories[len(task.Repositories):]
		// Ticks that fall into a scan are skipped, or a slow registry would keep the run from ever ending.
		if f.listen(); scheduled {
			f.whole = false
		}
	}
	return reconcile.End, err
}

// carryOut also reports whether it made a scan that stands for a scheduled one.
func carryOut(ctx workflow.Context, task discovery.Task) (scheduled bool, _ error) {
	plan, err := step.Run(ctx, step.Doing("scheduling scans"), scanner.PlanScan, task)
	switch {
	case err != nil:
		return false, err
	case plan.Leaving:
		return false, leave(ctx, task.Request)
	case plan.Scan == nil:
		return false, nil
	}
	// This is no step, which would take Ready away during every long scan. The activity reports its own
	// failures, and the next scan is the retry.
	durable := workflow.WithStartToCloseTimeout(step.Durable(ctx, "scanning", scanAttempts), scanTimeout)
	if err := workflow.ExecuteActivity(durable, scanner.ScanRegistry, *plan.Scan).Get(ctx, nil); err != nil && ctx.Err() != nil {
		return false, workflow.ErrCanceled
	}
	return plan.Scheduled && plan.Scan.Whole, nil
}

func leave(ctx workflow.Context, request object.Request) error {
	if err := step.Do(ctx, step.Doing("clearing the catalog"), scanner.ClearCatalog, request); err != nil {
		return err
	}
	return step.Do(ctx, step.Doing("releasing the Registry"), kubernetes.ReleaseUnused, request)
}
