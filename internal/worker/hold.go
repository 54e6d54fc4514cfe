package worker

import (
	"context"
	"slices"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/interceptor"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

var (
	// neverHeld are the workflows that carry out people's decisions, and tell people of them.
	neverHeld = []string{"Approval", "Notification"}
	// mindHolds are the activities that run under a hold: to say so, or to take away access that has ended.
	mindHolds = []string{"ReportVerdict", "PlanRover", "SyncGateway"}
)

// holdInterceptor halts the activities of an object that is paused, so that no workflow has to ask.
type holdInterceptor struct {
	interceptor.WorkerInterceptorBase
	store *store.Store
}

func (i *holdInterceptor) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &heldActivity{interceptor.ActivityInboundInterceptorBase{Next: next}, i.store}
}

type heldActivity struct {
	interceptor.ActivityInboundInterceptorBase
	store *store.Store
}

func (a *heldActivity) ExecuteActivity(ctx context.Context, input *interceptor.ExecuteActivityInput) (any, error) {
	ref, holdable := subjectOf(activity.GetInfo(ctx))
	if !holdable {
		return a.Next.ExecuteActivity(ctx, input)
	}
	// A pass begins with an activity that says how fresh its reads must be. For the later ones any cache will do.
	request := object.Request{Ref: ref, Seen: object.Marks{ref.Kind: 0}}
	for _, argument := range input.Args {
		switch first := argument.(type) {
		case object.Request:
			request.Seen = first.Seen
		case object.Ref:
			request.Seen = nil
		}
	}
	if err := a.store.With(ctx, request, func(view *store.View) error {
		if view.Hold(ref, "") == nil {
			return nil
		}
		// Nothing would wake a run that a stale cache has ended.
		return view.Live().Hold(ref, "").Err()
	}); err != nil {
		return nil, err
	}
	return a.Next.ExecuteActivity(ctx, input)
}

// subjectOf returns the object whose pause would halt an activity.
func subjectOf(info activity.Info) (object.Ref, bool) {
	ref, named := object.ParseRef(info.WorkflowExecution.ID)
	if !named || info.WorkflowType == nil || slices.Contains(neverHeld, info.WorkflowType.Name) || slices.Contains(mindHolds, info.ActivityType.Name) {
		return ref, false
	}
	ref.Kind = info.WorkflowType.Name
	_, err := scheme.New(ref.Kind)
	return ref, err == nil
}
