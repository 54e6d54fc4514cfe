package runner

import (
	"context"
	"log/slog"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// oneTask stands in for a Temporal that hands out one activity, which ends once a heartbeat has been accepted twice.
type oneTask struct {
	workflowservice.UnimplementedWorkflowServiceServer
	timeout time.Duration
	// answer answers the nth heartbeat, and says whether the activity is cancelled.
	answer func(ctx context.Context, n int32) (bool, error)

	handed          atomic.Bool
	beats, accepted atomic.Int32
	outcome         chan string
}

func (*oneTask) DescribeNamespace(context.Context, *workflowservice.DescribeNamespaceRequest) (*workflowservice.DescribeNamespaceResponse, error) {
	return &workflowservice.DescribeNamespaceResponse{}, nil
}

func (s *oneTask) PollActivityTaskQueue(ctx context.Context, _ *workflowservice.PollActivityTaskQueueRequest) (*workflowservice.PollActivityTaskQueueResponse, error) {
	if s.handed.Swap(true) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return &workflowservice.PollActivityTaskQueueResponse{
		TaskToken: []byte("token"), ActivityId: "1", ActivityType: &commonpb.ActivityType{Name: "work"}, Attempt: 1,
		WorkflowType: &commonpb.WorkflowType{Name: "flow"}, WorkflowExecution: &commonpb.WorkflowExecution{WorkflowId: "flow", RunId: "run"},
		ScheduledTime: timestamppb.Now(), StartedTime: timestamppb.Now(),
		StartToCloseTimeout: durationpb.New(time.Hour), HeartbeatTimeout: durationpb.New(s.timeout),
	}, nil
}

func (s *oneTask) RecordActivityTaskHeartbeat(ctx context.Context, _ *workflowservice.RecordActivityTaskHeartbeatRequest) (*workflowservice.RecordActivityTaskHeartbeatResponse, error) {
	cancelled, err := s.answer(ctx, s.beats.Add(1))
	if err == nil && !cancelled {
		s.accepted.Add(1)
	}
	return &workflowservice.RecordActivityTaskHeartbeatResponse{CancelRequested: cancelled}, err
}

func (s *oneTask) RespondActivityTaskCompleted(context.Context, *workflowservice.RespondActivityTaskCompletedRequest) (*workflowservice.RespondActivityTaskCompletedResponse, error) {
	s.outcome <- "completed"
	return &workflowservice.RespondActivityTaskCompletedResponse{}, nil
}

func (s *oneTask) RespondActivityTaskFailed(context.Context, *workflowservice.RespondActivityTaskFailedRequest) (*workflowservice.RespondActivityTaskFailedResponse, error) {
	s.outcome <- "failed"
	return &workflowservice.RespondActivityTaskFailedResponse{}, nil
}

func (s *oneTask) RespondActivityTaskCanceled(context.Context, *workflowservice.RespondActivityTaskCanceledRequest) (*workflowservice.RespondActivityTaskCanceledResponse, error) {
	s.outcome <- "cancelled"
	return &workflowservice.RespondActivityTaskCanceledResponse{}, nil
}

func (s *oneTask) work(ctx context.Context) error {
	for s.accepted.Load() < 2 && ctx.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
	return ctx.Err()
}

func (s *oneTask) run(t *testing.T) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server := grpc.NewServer()
	workflowservice.RegisterWorkflowServiceServer(server, s)
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()

	temporal, err := client.Dial(client.Options{HostPort: listener.Addr().String(), Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	require.NoError(t, err)
	defer temporal.Close()
	w := New(temporal, "queue", worker.Options{DisableWorkflowWorker: true})
	w.RegisterActivityWithOptions(s.work, activity.RegisterOptions{Name: "work"})
	require.NoError(t, w.Start())
	defer w.Stop()
	select {
	case outcome := <-s.outcome:
		return outcome
	case <-time.After(30 * time.Second):
		return "still running"
	}
}

func TestAnActivityLastsAsLongAsTemporalWaitsForIt(t *testing.T) {
	failing := func(times int32, code codes.Code) func(context.Context, int32) (bool, error) {
		return func(_ context.Context, n int32) (bool, error) {
			if n > times {
				return false, nil
			}
			return false, status.Error(code, "not now")
		}
	}
	slow := func(ctx context.Context, n int32) (bool, error) {
		if n == 1 {
			time.Sleep(1500 * time.Millisecond)
		}
		return false, ctx.Err()
	}
	for name, c := range map[string]struct {
		timeout time.Duration
		answer  func(context.Context, int32) (bool, error)
		want    string
	}{
		"a slow answer":    {time.Minute, slow, "completed"},
		"a short outage":   {time.Minute, failing(3, codes.Unavailable), "completed"},
		"a busy server":    {time.Minute, failing(3, codes.ResourceExhausted), "completed"},
		"a long outage":    {2 * time.Second, failing(1000, codes.Unavailable), "failed"},
		"a forgotten task": {time.Minute, failing(1000, codes.NotFound), "failed"},
		"a cancellation":   {time.Minute, func(context.Context, int32) (bool, error) { return true, nil }, "cancelled"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, c.want, (&oneTask{timeout: c.timeout, answer: c.answer, outcome: make(chan string, 1)}).run(t))
		})
	}
}
