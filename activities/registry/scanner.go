package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
	"github.com/windlass-dev/windlass/internal/wake"
)

// Scanner holds the activities that fill the catalog.
type Scanner struct {
	Store       *store.Store
	Connections *Connections
	Temporal    client.Client
}

// AskForScan makes a Registry's workflow scan everything.
func (s *Scanner) AskForScan(ctx context.Context, ref object.Ref) error {
	_, err := wake.Ask(ctx, s.Temporal, wake.TaskQueue(discovery.Domain), ref, discovery.ScanSignal, discovery.Ask{})
	return err
}

// PlanScan brings a Registry's Schedule in line and says what to scan. If that is nothing, it writes the status.
func (s *Scanner) PlanScan(ctx context.Context, task discovery.Task) (discovery.Plan, error) {
	return store.Compute(ctx, s.Store, task.Request, func(view *store.View) (discovery.Plan, error) {
		ref := task.Request.Ref
		registry := store.Get[deliveryv1.Registry](view, ref.Namespace, ref.Name)
		if !object.Present(registry) {
			// A failed read looks the same, and is retried. The Schedule then comes back.
			return discovery.Plan{Leaving: true}, s.keepSchedule(ctx, ref, nil)
		}
		plan := discovery.Plan{Scheduled: registry.Spec.ScanInterval != nil}
		if err := s.keepSchedule(ctx, ref, registry.Spec.ScanInterval); err != nil {
			return plan, err
		}
		if _, err := s.Connections.connect(view, registry); err != nil {
			return plan, view.Conclude(registry, object.Blocked("%v", err))
		}
		edited := registry.Status.ObservedGeneration != registry.Generation
		task.Whole = task.Whole || plan.Scheduled && (edited || len(task.Repositories) == 0)
		if (plan.Scheduled || registry.Spec.WebhookPath != "") && (task.Whole || len(task.Repositories) > 0) {
			plan.Scan = &task
			return plan, nil
		}
		return plan, view.Conclude(registry, standing(view, registry))
	})
}

// standing is the verdict on a Registry that has no fault of its own.
func standing(view *store.View, registry *deliveryv1.Registry) object.Verdict {
	if registry.Spec.WebhookPath == "" {
		return discovery.Summary(registry)
	}
	if registry.Spec.WebhookSecretRef == nil {
		return object.Blocked("the webhook refuses every request; set spec.webhookSecretRef to a Secret with the key token")
	}
	if _, err := view.Reveal(registry.Namespace, discovery.WebhookToken(registry.Spec)); err != nil {
		return object.Blocked("the webhook refuses every request: %v", err)
	}
	return discovery.Summary(registry)
}

func (s *Scanner) keepSchedule(ctx context.Context, ref object.Ref, interval *metav1.Duration) error {
	id := discovery.ScheduleID(ref)
	handle := s.Temporal.ScheduleClient().GetHandle(ctx, id)
	description, err := handle.Describe(ctx)
	_, absent := errors.AsType[*serviceerror.NotFound](err)
	switch {
	case err != nil && !absent:
		return fmt.Errorf("reading the Schedule %s: %w", id, err)
	case interval == nil && absent:
		return nil
	case interval == nil:
		return handle.Delete(ctx)
	}
	spec := client.ScheduleSpec{Intervals: []client.ScheduleIntervalSpec{{Every: interval.Round(time.Second)}}}
	if absent {
		_, err = s.Temporal.ScheduleClient().Create(ctx, client.ScheduleOptions{
			ID: id, Spec: spec, Overlap: enums.SCHEDULE_OVERLAP_POLICY_SKIP, CatchupWindow: time.Minute,
			Action: &client.ScheduleWorkflowAction{ID: id, Workflow: discovery.ScanWorkflow, Args: []any{ref}, TaskQueue: wake.TaskQueue(discovery.Domain)},
		})
		return err
	}
	if slices.Equal(description.Schedule.Spec.Intervals, spec.Intervals) {
		return nil
	}
	return handle.Update(ctx, client.ScheduleUpdateOptions{DoUpdate: func(current client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
		schedule := current.Description.Schedule
		schedule.Spec = &spec
		return &client.ScheduleUpdate{Schedule: &schedule}, nil
	}})
}

// ScanRegistry brings the catalog in line with a Registry, and says in its status how that went.
func (s *Scanner) ScanRegistry(ctx context.Context, task discovery.Task) error {
	return s.Store.With(ctx, task.Request, func(view *store.View) error {
		registry := store.Get[deliveryv1.Registry](view, task.Request.Namespace, task.Request.Name)
		if !object.Present(registry) {
			return nil
		}
		scan, failure := s.startScan(view, registry, task)
		if failure == nil {
			failure = scan.run(ctx)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return cmp.Or(view.SetStatus(registry, func() {
			if scan != nil {
				registry.Status.Versions = int64(scan.catalog.Count())
				registry.Status.Problems = discovery.Problems(registry.Status.Problems, scan.problems, scan.covers)
			}
			if failure != nil {
				object.Because(common.ReasonError, "scanning: %v; retrying", failure).Apply(registry)
			} else {
				standing(view, registry).Apply(registry)
			}
		}), failure)
	})
}

// ClearCatalog removes what a departing Registry has discovered, except what is in use.
func (s *Scanner) ClearCatalog(ctx context.Context, request object.Request) error {
	return s.Store.With(ctx, request, func(view *store.View) error {
		if object.Present(store.Get[deliveryv1.Registry](view, request.Namespace, request.Name)) {
			return nil
		}
		catalog := readCatalog(view, &deliveryv1.Registry{ObjectMeta: metav1.ObjectMeta{Namespace: request.Namespace, Name: request.Name}})
		return removeVersions(view, catalog, catalog.Gone(nil, func(string) bool { return true }))
	})
}
