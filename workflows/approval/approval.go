// Package approval holds the workflow that waits for people to decide.
package approval

import (
	"reflect"
	"strconv"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

const refusalsKept = 10

var kubernetes *kube.Approvals

// Register registers the domain's workflow.
func Register(registry worker.WorkflowRegistry) {
	registry.RegisterWorkflowWithOptions(run, workflow.RegisterOptions{Name: approval.Kind})
}

// flow holds nothing that must last: Decisions are stored in Kubernetes before they count.
type flow struct {
	decide workflow.ReceiveChannel
	// unstored is a signal that has been taken from the channel and is not a Decision yet.
	unstored *approval.Signal
	received int
	state    approval.State
	dueIn    time.Duration
}

func run(ctx workflow.Context, ref object.Ref) error {
	f := &flow{decide: workflow.GetSignalChannel(ctx, approval.DecideSignal)}
	if err := workflow.SetQueryHandler(ctx, approval.StateQuery, func() (approval.State, error) { return f.state, nil }); err != nil {
		return err
	}
	return reconcile.Loop{
		Pass:  f.pass,
		Busy:  func() bool { return f.unstored != nil || f.decide.Len() > 0 },
		DueIn: func() time.Duration { return f.dueIn },
	}.Run(ctx, ref)
}

func (f *flow) pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	if err := f.storeSignal(ctx, request); err != nil {
		return reconcile.End, err
	}
	standing, err := step.Run(ctx, step.Doing("applying Decisions"), kubernetes.ApplyDecisions, request)
	if err != nil || standing.Summary == nil {
		return reconcile.End, err
	}
	if err := f.publish(ctx, request.Ref, standing.Summary); err != nil || !standing.Open {
		return reconcile.End, err
	}
	f.dueIn = standing.DueIn
	return reconcile.Wait, nil
}

// storeSignal turns the oldest waiting signal into a Decision, or notes why it was refused.
func (f *flow) storeSignal(ctx workflow.Context, request object.Request) error {
	if f.unstored == nil {
		payload, received := reconcile.Receive(f.decide)
		if !received {
			return nil
		}
		f.received++
		f.unstored = &approval.Signal{
			Request:  object.Request{Ref: request.Ref},
			Decision: "signal-" + names.Digest(workflow.GetInfo(ctx).OriginalRunID, strconv.Itoa(f.received))[:16],
			Payload:  string(payload[:min(len(payload), approval.MaxSignalBytes+1)]),
		}
	}
	refusal, err := step.Run(ctx, step.Doing("storing a signal"), kubernetes.StoreSignal, *f.unstored)
	if err != nil {
		return err
	}
	f.unstored = nil
	if refusal != "" {
		f.state.RefusedSignals = append(f.state.RefusedSignals, refusal)
		f.state.RefusedSignals = f.state.RefusedSignals[max(0, len(f.state.RefusedSignals)-refusalsKept):]
	}
	return nil
}

// publish shows the Approval in the Temporal UI, and lets queries there find it.
func (f *flow) publish(ctx workflow.Context, ref object.Ref, summary *approval.Summary) error {
	previous := f.state.Summary
	f.state.Summary = summary
	if reflect.DeepEqual(previous, summary) {
		return nil
	}
	workflow.SetCurrentDetails(ctx, summary.Markdown())
	keyword := temporal.NewSearchAttributeKeyKeyword
	if err := workflow.UpsertTypedSearchAttributes(ctx,
		keyword(approval.EnvironmentAttribute).ValueSet(ref.Environment()),
		keyword(approval.TeamAttribute).ValueSet(summary.Decider),
		keyword(approval.RequesterAttribute).ValueSet(summary.Requester),
		keyword(approval.StateAttribute).ValueSet(summary.State),
	); err != nil {
		return err
	}
	// Unlike the details, a memo comes with each row of a list, and needs no worker to be read.
	return workflow.UpsertMemo(ctx, map[string]any{"request": summary.Request(), "commands": summary.Commands})
}
