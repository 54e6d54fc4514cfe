package operator

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/operatorservice/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/windlass-dev/windlass/internal/wake"
)

const (
	identityInterval = 3 * time.Second
	upkeepInterval   = 30 * time.Second
	// resyncInterval bounds how long anything that every watch and sweep has missed can last.
	resyncInterval = time.Hour
	sweepTimeout   = 15 * time.Minute
)

// keepUp rebuilds from the resources whatever Temporal has lost. A wiped database shows as a new namespace id.
func (w *waker) keepUp(ctx context.Context) {
	var knownID string
	var lastUpkeep, lastResync time.Time
	for ; ctx.Err() == nil; sleep(ctx, identityInterval) {
		id, err := w.namespaceID(ctx)
		if err != nil {
			slog.Warn("cannot reach Temporal; retrying", "namespace", w.namespace, "error", err)
			continue
		}
		if id == knownID && time.Since(lastUpkeep) < upkeepInterval {
			continue
		}
		if lastUpkeep = time.Now(); w.prepareTemporal(ctx) != nil {
			lastUpkeep = time.Time{}
		}
		if id != knownID || time.Since(lastResync) > resyncInterval {
			knownID, lastResync = id, time.Now()
			w.wakeAll("resync")
		}
		w.nudgeUnsettled(ctx)
	}
}

func (w *waker) namespaceID(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	description, err := w.temporal.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: w.namespace})
	return description.GetNamespaceInfo().GetId(), err
}

func (w *waker) prepareTemporal(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for name, d := range w.domains {
		err = errors.Join(err, w.ensureSearchAttributes(ctx, d.searchAttributes))
		for id, workflow := range d.sweeps {
			err = errors.Join(err, w.ensureSchedule(ctx, id, workflow, wake.TaskQueue(name)))
		}
	}
	if err != nil {
		slog.Error("cannot prepare Temporal; retrying", "error", err)
	}
	return err
}

func (w *waker) ensureSearchAttributes(ctx context.Context, keywords []string) error {
	if len(keywords) == 0 {
		return nil
	}
	service := w.temporal.OperatorService()
	existing, err := service.ListSearchAttributes(ctx, &operatorservice.ListSearchAttributesRequest{Namespace: w.namespace})
	missing := map[string]enums.IndexedValueType{}
	for _, keyword := range keywords {
		if _, exists := existing.GetCustomAttributes()[keyword]; !exists {
			missing[keyword] = enums.INDEXED_VALUE_TYPE_KEYWORD
		}
	}
	if err == nil && len(missing) > 0 {
		_, err = service.AddSearchAttributes(ctx, &operatorservice.AddSearchAttributesRequest{Namespace: w.namespace, SearchAttributes: missing})
	}
	if err != nil {
		return fmt.Errorf("adding the Keyword search attributes %v (an administrator can, with temporal operator search-attribute create): %w", keywords, err)
	}
	return nil
}

func (w *waker) ensureSchedule(ctx context.Context, id, workflow, taskQueue string) error {
	intervals := []client.ScheduleIntervalSpec{{Every: w.driftInterval}}
	handle := w.temporal.ScheduleClient().GetHandle(ctx, id)
	description, err := handle.Describe(ctx)
	if _, absent := errors.AsType[*serviceerror.NotFound](err); absent {
		_, err = w.temporal.ScheduleClient().Create(ctx, client.ScheduleOptions{
			ID: id, Spec: client.ScheduleSpec{Intervals: intervals},
			Overlap: enums.SCHEDULE_OVERLAP_POLICY_SKIP, CatchupWindow: upkeepInterval,
			Action: &client.ScheduleWorkflowAction{ID: id, Workflow: workflow, TaskQueue: taskQueue, WorkflowExecutionTimeout: sweepTimeout},
		})
	} else if err == nil && !slices.Equal(description.Schedule.Spec.Intervals, intervals) {
		err = handle.Update(ctx, client.ScheduleUpdateOptions{DoUpdate: func(current client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
			schedule := current.Description.Schedule
			schedule.Spec = &client.ScheduleSpec{Intervals: intervals}
			return &client.ScheduleUpdate{Schedule: &schedule}, nil
		}})
	}
	if err != nil {
		return fmt.Errorf("keeping the Schedule %s: %w", id, err)
	}
	return nil
}
