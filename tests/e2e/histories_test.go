package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// histories returns the history of every run that matches a visibility query.
func histories(ctx context.Context, query string) ([]*history.History, error) {
	var all []*history.History
	for request := (&workflowservice.ListWorkflowExecutionsRequest{Query: query}); ; {
		page, err := temporal.ListWorkflow(ctx, request)
		if err != nil {
			return nil, err
		}
		for _, run := range page.GetExecutions() {
			recorded := &history.History{}
			events := temporal.GetWorkflowHistory(ctx, run.GetExecution().GetWorkflowId(), run.GetExecution().GetRunId(), false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
			for events.HasNext() {
				event, err := events.Next()
				if err != nil {
					return nil, err
				}
				recorded.Events = append(recorded.Events, event)
			}
			all = append(all, recorded)
		}
		if request.NextPageToken = page.GetNextPageToken(); len(request.NextPageToken) == 0 {
			return all, nil
		}
	}
}

// replayAll replays all that the tests made Windlass do, which finds nondeterminism that no recorded history shows yet.
func replayAll(ctx context.Context) error {
	all, err := histories(ctx, "")
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(recorded *history.History) bool { return len(recorded.GetEvents()) < 5 })
	slices.SortFunc(all, func(a, b *history.History) int { return len(a.GetEvents()) - len(b.GetEvents()) })
	for _, recorded := range all {
		if err := fixture.Replay(recorded); err != nil {
			return fmt.Errorf("replaying %s: %w", recorded.GetEvents()[0].GetWorkflowExecutionStartedEventAttributes().GetWorkflowId(), err)
		}
		if *recordTo != "" {
			if err := record(recorded); err != nil {
				return err
			}
		}
	}
	fmt.Printf("replayed %d histories\n", len(all))
	return nil
}

var (
	identities = regexp.MustCompile(`"identity":\s*"[^"]*"`)
	stickyName = regexp.MustCompile(`"name":\s*"[^"]*:[0-9a-f-]{36}"`)
)

// record writes a history unless the folder has one of the same shape.
func record(recorded *history.History) error {
	path := filepath.Join(*recordTo, shape(recorded)+".json")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	data, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(recorded)
	if err != nil {
		return err
	}
	// Identities and the names of sticky queues hold the machine's name.
	data = stickyName.ReplaceAll(identities.ReplaceAll(data, []byte(`"identity":"test"`)), []byte(`"name":"sticky"`))
	return os.WriteFile(path, append(data, '\n'), 0o644)
}

// shape names a history by its workflow and the turns that it took.
func shape(recorded *history.History) string {
	turnOfActivity := map[string]string{"SyncClient": "client", "ClearGateway": "teardown", "StoreSignal": "signal", "WakeDrifted": "repair"}
	turnOfEvent := map[enums.EventType]string{
		enums.EVENT_TYPE_TIMER_FIRED: "timer", enums.EVENT_TYPE_ACTIVITY_TASK_CANCEL_REQUESTED: "interrupted",
		enums.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW: "continued",
	}
	var turns []string
	for _, event := range recorded.GetEvents() {
		var local struct{ ActivityType string }
		for _, payload := range event.GetMarkerRecordedEventAttributes().GetDetails()["data"].GetPayloads() {
			_ = json.Unmarshal(payload.GetData(), &local)
		}
		turns = append(turns, turnOfEvent[event.GetEventType()], turnOfActivity[local.ActivityType],
			turnOfActivity[event.GetActivityTaskScheduledEventAttributes().GetActivityType().GetName()])
		if failure := event.GetMarkerRecordedEventAttributes().GetFailure(); failure != nil {
			turns = append(turns, map[bool]string{true: "halted", false: "retried"}[failure.GetApplicationFailureInfo().GetNonRetryable()])
		}
	}
	slices.Sort(turns)
	kind := recorded.GetEvents()[0].GetWorkflowExecutionStartedEventAttributes().GetWorkflowType().GetName()
	return strings.ToLower(kind) + strings.Join(slices.Compact(turns), "-")
}
