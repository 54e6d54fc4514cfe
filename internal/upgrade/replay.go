// Package upgrade finds out whether this version of Windlass can take over from the one that is running.
package upgrade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	workflowapi "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"golang.org/x/sync/errgroup"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Failure is an open workflow that this version could not go on with.
type Failure struct {
	Workflow string `json:"workflow"`
	Type     string `json:"type"`
	Cause    string `json:"cause"`
}

// Replay is the outcome of replaying the open workflows.
type Replay struct {
	Open int `json:"open"`
	// Replayed counts those that can go on. One whose history was not read is neither that nor a failure.
	Replayed int       `json:"replayed"`
	Failures []Failure `json:"failures,omitempty"`
}

// registry notes the names that are registered with a replayer.
type registry struct {
	worker.WorkflowReplayer
	types []string
}

func (r *registry) RegisterWorkflowWithOptions(run any, options workflow.RegisterOptions) {
	r.types = append(r.types, options.Name)
	r.WorkflowReplayer.RegisterWorkflowWithOptions(run, options)
}

// ReplayOpen runs the history of each open workflow that concerns picks through the code that register
// registers. No activity runs, and Temporal is only read.
func ReplayOpen(ctx context.Context, temporal client.Client, register func(worker.WorkflowRegistry), concerns func(taskQueue, id string) bool) (Replay, error) {
	const parallelReplays = 4
	replayer, err := worker.NewWorkflowReplayerWithOptions(worker.WorkflowReplayerOptions{DisableDeadlockDetection: true})
	if err != nil {
		return Replay{}, err
	}
	code := &registry{WorkflowReplayer: replayer}
	register(code)
	open, err := listOpen(ctx, temporal)
	if err != nil {
		return Replay{}, fmt.Errorf("listing the open workflows: %w", err)
	}
	open = slices.DeleteFunc(open, func(run *workflowapi.WorkflowExecutionInfo) bool {
		return !concerns(run.GetTaskQueue(), run.GetExecution().GetWorkflowId())
	})

	var mu sync.Mutex
	outcome := Replay{Open: len(open)}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReplays)
	for _, run := range open {
		group.Go(func() error {
			id, kind := run.GetExecution().GetWorkflowId(), run.GetType().GetName()
			events, err := completedTasks(ctx, temporal, id, run.GetExecution().GetRunId())
			if err != nil {
				return fmt.Errorf("reading the history of %s: %w", id, err)
			}
			err = code.replay(kind, events)
			mu.Lock()
			defer mu.Unlock()
			if err == nil {
				outcome.Replayed++
				return nil
			}
			const maxCause = 500
			cause, _, _ := strings.Cut(err.Error(), "\n")
			outcome.Failures = append(outcome.Failures, Failure{id, kind, object.Shorten(cause, maxCause)})
			return nil
		})
	}
	err = group.Wait()
	slices.SortFunc(outcome.Failures, func(a, b Failure) int { return cmp.Compare(a.Workflow, b.Workflow) })
	return outcome, err
}

func listOpen(ctx context.Context, temporal client.Client) (open []*workflowapi.WorkflowExecutionInfo, _ error) {
	for request := (&workflowservice.ListWorkflowExecutionsRequest{Query: "ExecutionStatus = 'Running'"}); ; {
		page, err := temporal.ListWorkflow(ctx, request)
		if err != nil {
			return nil, err
		}
		open = append(open, page.GetExecutions()...)
		if request.NextPageToken = page.GetNextPageToken(); len(request.NextPageToken) == 0 {
			return open, nil
		}
	}
}

// completedTasks returns a history without the workflow task that is still to be done, for which any code will do.
// It is empty if no task is complete, or the run has ended since it was listed.
func completedTasks(ctx context.Context, temporal client.Client, id, runID string) ([]*history.HistoryEvent, error) {
	var events []*history.HistoryEvent
	completed, undone := false, 0
	for all := temporal.GetWorkflowHistory(ctx, id, runID, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); all.HasNext(); {
		event, err := all.Next()
		if _, gone := errors.AsType[*serviceerror.NotFound](err); gone {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		switch event.GetEventType() {
		case enums.EVENT_TYPE_WORKFLOW_TASK_COMPLETED:
			completed, undone = true, 0
		case enums.EVENT_TYPE_WORKFLOW_TASK_SCHEDULED:
			undone = cmp.Or(undone, len(events))
		case enums.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_TIMED_OUT:
			return nil, nil
		}
		events = append(events, event)
	}
	if !completed {
		return nil, nil
	}
	return events[:cmp.Or(undone, len(events))], nil
}

func (r *registry) replay(kind string, events []*history.HistoryEvent) error {
	if !slices.Contains(r.types, kind) {
		return errors.New("this version has no such workflow")
	}
	if len(events) == 0 {
		return nil
	}
	started := events[0].GetWorkflowExecutionStartedEventAttributes()
	return r.ReplayWorkflowHistoryWithOptions(log.NewStructuredLogger(slog.New(slog.DiscardHandler)), &history.History{Events: events}, worker.ReplayWorkflowHistoryOptions{
		OriginalExecution: workflow.Execution{ID: started.GetWorkflowId(), RunID: started.GetOriginalExecutionRunId()},
	})
}
