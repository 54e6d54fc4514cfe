package insight

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	temporal "go.temporal.io/sdk/client"
	"google.golang.org/protobuf/types/known/timestamppb"

	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/attempts"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// recording is a Temporal with one run: a real history, up to some event.
type recording struct {
	events  []*historypb.HistoryEvent
	pending []*workflowpb.PendingActivityInfo
}

func recorded(t *testing.T, name string, events int) *recording {
	file, err := os.Open("../../tests/replay/histories/" + name + ".json")
	require.NoError(t, err)
	defer file.Close()
	history, err := temporal.HistoryFromJSON(file, temporal.HistoryJSONOptions{})
	require.NoError(t, err)
	return &recording{events: history.GetEvents()[:events]}
}

func (r *recording) DescribeWorkflowExecution(context.Context, string, string) (*description, error) {
	if len(r.events) == 0 {
		return nil, serviceerror.NewNotFound("no run")
	}
	return &description{PendingActivities: r.pending, WorkflowExecutionInfo: &workflowpb.WorkflowExecutionInfo{Status: enums.WORKFLOW_EXECUTION_STATUS_RUNNING}}, nil
}

func (r *recording) GetWorkflowHistory(context.Context, string, string, bool, enums.HistoryEventFilterType) temporal.HistoryEventIterator {
	return &recording{events: r.events}
}

func (*recording) ListWorkflow(context.Context, *workflowservice.ListWorkflowExecutionsRequest) (*workflowservice.ListWorkflowExecutionsResponse, error) {
	return &workflowservice.ListWorkflowExecutionsResponse{}, nil
}

func (r *recording) HasNext() bool { return len(r.events) > 0 }

func (r *recording) Next() (event *historypb.HistoryEvent, _ error) {
	event, r.events = r.events[0], r.events[1:]
	return event, nil
}

func TestAttemptsAddUpAcrossTheFastAndTheDurableOnes(t *testing.T) {
	rover := saying(&roverv1.Rover{ObjectMeta: at(web, "shop")}, attempts.Failure{Doing: "writing to Kong in Zone main", Cause: "old", Count: 1}.Verdict())
	run, next, inspector := recorded(t, "rover-halted-retried", 10), time.Now().Add(8*time.Second).UTC(), inspecting(rover)
	run.pending = []*workflowpb.PendingActivityInfo{{
		ActivityId: run.events[9].GetActivityTaskScheduledEventAttributes().GetActivityId(), Attempt: 5, NextAttemptScheduleTime: timestamppb.New(next),
	}}
	inspector.Temporal = run
	e, _, _ := why(t, inspector, rover)
	require.Len(t, e.Tree.Causes, 1)
	assert.Equal(t, "no answer from Kong's Admin API: EOF", e.Tree.Causes[0].Message)
	assert.Equal(t, &Retry{Attempts: 5, Next: next}, e.Tree.Causes[0].Retry)
}

func TestASleepingWorkflowRetriesWhenItsTimerFires(t *testing.T) {
	cluster := saying(&clusterv1.Cluster{ObjectMeta: at("fleet", "edge")}, object.Because(common.ReasonError, "step kubernetes failed, and is tried again in 1s: it stopped"))
	cluster.Status.Steps = []clusterv1.StepStatus{{Name: "kubernetes", State: clusterv1.StepFailed}}
	run, inspector := recorded(t, "cluster-timer", 23), inspecting(cluster)
	inspector.Temporal = run
	e, way, _ := why(t, inspector, cluster)
	assert.Equal(t, "Cluster edge > kubernetes: Failing", way)
	timer := run.events[22]
	assert.Equal(t, &Retry{Attempts: 1, Next: timer.GetEventTime().AsTime().Add(timer.GetTimerStartedEventAttributes().GetStartToFireTimeout().AsDuration())}, e.Tree.Causes[0].Retry)
}

func TestAChangeWithoutARunIsTheOperatorsFault(t *testing.T) {
	rover := &roverv1.Rover{ObjectMeta: at(web, "shop")}
	inspector := inspecting(rover)
	inspector.Temporal = &recording{}
	_, way, _ := why(t, inspector, rover)
	assert.Equal(t, "Rover shop > the operator: Failing", way)

	timeline, err := inspector.History(t.Context(), refOf(rover))
	require.NoError(t, err)
	assert.Len(t, timeline.Entries, 1)
	assert.Contains(t, strings.Join(timeline.Notes, " "), "its database is new")
}

func TestADeletedObjectStillHasItsRuns(t *testing.T) {
	inspector, ref := inspecting(), object.Ref{Kind: "Rover", Namespace: web, Name: "shop"}
	_, err := inspector.History(t.Context(), ref)
	assert.ErrorContains(t, err, "not found")

	inspector.Temporal = recorded(t, "rover-halted-retried", 17)
	timeline, err := inspector.History(t.Context(), ref)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, timeline.Write(&text))
	assert.Regexp(t, `(?s)Change .*woken.*Retry .*writing to Kong in Zone main failed: no answer.*writing the credentials stopped: waiting for the key.*`+
		`writing to Kong in Zone main succeeded.*the run finished.*does not exist any more`, text.String())
}
