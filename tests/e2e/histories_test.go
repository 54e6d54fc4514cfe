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

	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

func histories(ctx context.Context, query string) ([]*history.History, error) {
	return fixture.Histories(ctx, temporal, query)
}

// replayAll replays all that the tests made Windlass do, which finds nondeterminism that no recorded history shows yet.
// It also holds each history to the limits on size.
func replayAll(ctx context.Context) error {
	all, err := histories(ctx, "")
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(recorded *history.History) bool { return len(recorded.GetEvents()) < 5 })
	slices.SortFunc(all, func(a, b *history.History) int { return len(a.GetEvents()) - len(b.GetEvents()) })
	var largest fixture.Footprint
	for _, recorded := range all {
		if err := largest.Add(ctx, recorded); err != nil {
			return err
		}
		if err := fixture.Replay(recorded); err != nil {
			return fmt.Errorf("replaying %s: %w", recorded.GetEvents()[0].GetWorkflowExecutionStartedEventAttributes().GetWorkflowId(), err)
		}
		if *recording {
			if err := record(recorded); err != nil {
				return err
			}
		}
	}
	fmt.Printf("replayed %d histories; at most %s\n", len(all), largest)
	return nil
}

var (
	identities = regexp.MustCompile(`"identity":\s*"[^"]*"`)
	stickyName = regexp.MustCompile(`"name":\s*"[^"]*:[0-9a-f-]{36}"`)
)

// record writes a history unless the folder has one of the same shape.
func record(recorded *history.History) error {
	path := filepath.Join(historiesDir, shape(recorded)+".json")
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
	turnOfActivity := map[string]string{
		"SyncClient": "client", "ClearGateway": "teardown", "StoreSignal": "signal", "WakeDrifted": "repair",
		"SyncBroker": "broker", "SweepBroker": "broker", "ClearBroker": "teardown",
	}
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
