package delivery

import (
	"strings"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

// pollInterval is how often the clusters in flight are asked.
const pollInterval = 3 * time.Second

// rolloutFlow stays open while a revision is on its way. It keeps the time and nothing else: all progress
// is in the Rollout, so a new run goes on where a lost one stopped.
type rolloutFlow struct{ state delivery.RolloutState }

func runRollout(ctx workflow.Context, ref object.Ref) error {
	f := &rolloutFlow{}
	if err := workflow.SetQueryHandler(ctx, approval.StateQuery, func() (delivery.RolloutState, error) { return f.state, nil }); err != nil {
		return err
	}
	return reconcile.Loop{Pass: f.pass}.Run(ctx, ref)
}

func (f *rolloutFlow) pass(ctx workflow.Context, request object.Request) (reconcile.Next, error) {
	state, err := step.Run(ctx, step.Doing("advancing the rollout"), kubernetes.AdvanceRollout, request)
	if err == nil {
		err = f.publish(ctx, state)
	}
	switch {
	case err != nil || state.Candidate == "":
		return reconcile.End, err
	case state.Due == 0:
		return reconcile.Wait, nil
	case len(state.Awaited) == 0:
		return reconcile.Again, workflow.Sleep(ctx, state.Due)
	}
	if err := workflow.Sleep(ctx, min(state.Due, pollInterval)); err != nil {
		return reconcile.Again, err
	}
	// Each answer signals this workflow, which must not cut the other questions short.
	asking, _ := workflow.NewDisconnectedContext(ctx)
	return reconcile.Again, step.Do(asking, step.Step{Doing: "asking the clusters", Long: true, BestEffort: true}, clusters.ObserveClusters, delivery.Survey{Targets: state.Awaited})
}

func (f *rolloutFlow) publish(ctx workflow.Context, state delivery.RolloutState) error {
	previous := f.state
	f.state = state
	workflow.SetCurrentDetails(ctx, "**"+string(state.Phase)+"** "+state.Stage+"\n\n    "+strings.Join(strings.Fields(state.Message), " "))
	if state.Phase == previous.Phase || state.Phase == "" {
		return nil
	}
	return workflow.UpsertTypedSearchAttributes(ctx, temporal.NewSearchAttributeKeyKeyword(approval.StateAttribute).ValueSet(string(state.Phase)))
}
