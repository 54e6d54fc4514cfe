package operator

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/operatorservice/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/wake"
)

const (
	identityInterval = 3 * time.Second
	upkeepInterval   = 30 * time.Second
	// resyncInterval bounds how long anything that every watch and sweep has missed can last.
	resyncInterval = time.Hour
	sweepTimeout   = 15 * time.Minute
)

// temporalReady has no labels, but as a vector it has no sample either until the operator leads.
var temporalReady = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
	Name: "windlass_temporal_ready", Help: "1 while Temporal answers, and has the namespace, search attributes and Schedules.",
}, nil)

// keepUp rebuilds from the resources whatever Temporal has lost. A wiped database shows as a new namespace id.
func (w *waker) keepUp(ctx context.Context) {
	var knownID string
	var lastUpkeep, lastResync time.Time
	for ; ctx.Err() == nil; process.Sleep(ctx, identityInterval) {
		id, err := w.namespaceID(ctx)
		if err != nil {
			temporalReady.WithLabelValues().Set(0)
			slog.Warn("cannot reach Temporal; retrying", "namespace", w.namespace, "error", err)
			lastUpkeep = time.Time{}
			continue
		}
		if id == knownID && time.Since(lastUpkeep) < upkeepInterval {
			continue
		}
		if err := w.prepareTemporal(ctx); err != nil {
			temporalReady.WithLabelValues().Set(0)
			slog.Error("cannot prepare Temporal; retrying", "error", err)
			lastUpkeep = time.Time{}
		} else {
			temporalReady.WithLabelValues().Set(1)
			lastUpkeep = time.Now()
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
	if _, absent := errors.AsType[*serviceerror.NamespaceNotFound](err); absent {
		return "", fmt.Errorf("%w An administrator must run: temporal operator namespace create --namespace %s", err, w.namespace)
	}
	return description.GetNamespaceInfo().GetId(), err
}

func (w *waker) prepareTemporal(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var keywords []string
	for name, d := range w.domains {
		keywords = append(keywords, d.searchAttributes...)
		for id, workflow := range d.sweeps {
			err = errors.Join(err, w.ensureSchedule(ctx, id, workflow, wake.TaskQueue(name)))
		}
	}
	slices.Sort(keywords)
	return errors.Join(err, w.ensureSearchAttributes(ctx, slices.Compact(keywords)))
}

func (w *waker) ensureSearchAttributes(ctx context.Context, keywords []string) error {
	missing := map[string]enums.IndexedValueType{}
	var selfHosted, cloud strings.Builder
	for _, keyword := range keywords {
		// Only administrators may list search attributes in Temporal Cloud, but anyone may query by one.
		_, err := w.temporal.CountWorkflow(ctx, &workflowservice.CountWorkflowExecutionsRequest{Query: keyword + `="-"`})
		if _, unknown := errors.AsType[*serviceerror.InvalidArgument](err); unknown {
			missing[keyword] = enums.INDEXED_VALUE_TYPE_KEYWORD
			fmt.Fprintf(&selfHosted, " --name %s --type Keyword", keyword)
			fmt.Fprintf(&cloud, " --search-attribute %s=Keyword", keyword)
		} else if err != nil {
			return fmt.Errorf("looking for the search attribute %s: %w", keyword, err)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	_, err := w.temporal.OperatorService().AddSearchAttributes(ctx, &operatorservice.AddSearchAttributesRequest{Namespace: w.namespace, SearchAttributes: missing})
	if err != nil {
		return fmt.Errorf("adding search attributes: %w. An administrator must run: temporal operator search-attribute create --namespace %[2]s%[3]s"+
			" (in Temporal Cloud: tcld namespace search-attributes add --namespace %[2]s%[4]s)", err, w.namespace, &selfHosted, &cloud)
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
		return fmt.Errorf("keeping the Schedule %s, which needs write permission in the namespace %s: %w", id, w.namespace, err)
	}
	return nil
}
